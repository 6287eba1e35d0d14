package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/gotooltest"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"rvasm": main, "asm": main})
}

func TestScripts(t *testing.T) {
	params := testscript.Params{Dir: "testdata/script", RequireExplicitExec: true}
	require.NoError(t, gotooltest.Setup(&params))
	testscript.Run(t, params)
}
