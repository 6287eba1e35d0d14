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

func TestCostScript(t *testing.T) { runCostScript(t, "cost.txtar") }

func TestCostScriptForTHead(t *testing.T) {
	asmtest.THeadCPU().Emulator(t)
	runCostScript(t, "thead.txtar")
}

func runCostScript(t *testing.T, name string) {
	asmtest.QEMU.Path(t)
	asmtest.LLVMMCA.Path(t)
	cache, err := os.UserCacheDir() // where the other releases of QEMU lie
	require.NoError(t, err)
	setup := func(env *testscript.Env) error {
		env.Setenv("XDG_CACHE_HOME", cache)
		return os.WriteFile(filepath.Join(env.WorkDir, "open.onnx"), chainModel("Relu", "Softmax"), 0o666)
	}
	params := testscript.Params{Files: []string{"testdata/cost/" + name}, RequireExplicitExec: true, Setup: setup}
	require.NoError(t, gotooltest.Setup(&params))
	testscript.Run(t, params)
}
