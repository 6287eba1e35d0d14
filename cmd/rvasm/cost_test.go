package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/gotooltest"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
)

func TestCostScripts(t *testing.T) {
	asmtest.QEMU.Path(t)
	asmtest.LLVMMCA.Path(t)
	params := testscript.Params{Dir: "testdata/cost", RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		return os.WriteFile(filepath.Join(env.WorkDir, "open.onnx"), chainModel("Relu", "Softmax"), 0o666)
	}}
	require.NoError(t, gotooltest.Setup(&params))
	testscript.Run(t, params)
}
