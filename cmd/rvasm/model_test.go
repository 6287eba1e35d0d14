package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/gotooltest"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
)

// chainModel returns an ONNX model that applies two operators to an input "x=y" of shape ?x4.
func chainModel(first, second string) []byte {
	field := func(number byte, content string) string {
		return string([]byte{number<<3 | 2, byte(len(content))}) + content
	}
	node := func(op, in, out string) string {
		return field(1, field(1, in)+field(2, out)+field(3, out)+field(4, op))
	}
	shape := field(2, field(1, field(2, "batch"))+field(1, "\x08\x04"))
	input := field(11, field(1, "x=y")+field(2, field(1, "\x08\x01"+shape)))
	graph := node(first, "x=y", "a") + node(second, "a", "b") + input + field(12, field(1, "b"))
	return []byte("\x08\x08" + field(7, graph) + field(8, "\x10\x11"))
}

func TestModelScripts(t *testing.T) {
	lenet, err := os.ReadFile("../../testdata/lenet.onnx")
	require.NoError(t, err)
	params := testscript.Params{Dir: "testdata/model", RequireExplicitExec: true}
	params.Setup = func(env *testscript.Env) error {
		write := func(name string, data []byte) error {
			return os.WriteFile(filepath.Join(env.WorkDir, name), data, 0o666)
		}
		return errors.Join(write("lenet.onnx", lenet), write("cut.onnx", lenet[:1000]),
			write("open.onnx", chainModel("Relu", "Neg")), write("odd.onnx", chainModel("Det", "Unique")))
	}
	require.NoError(t, gotooltest.Setup(&params))
	testscript.Run(t, params)
}

func TestDemo(t *testing.T) {
	cmd := asmtest.Go.Command(t, "run", "./testdata/demo")
	cmd.Dir = "../.."
	output := asmtest.Output(t, cmd)
	assert.Contains(t, output, "10 of 10 right")
	if _, err := exec.LookPath(asmtest.QEMU.Names[0]); err != nil {
		asmtest.Missing(t, "qemu-user")
	}
	assert.Contains(t, output, `10 of 10 right on linux/riscv64, backend "rvv"`)
}
