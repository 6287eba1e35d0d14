package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestExitStatus holds what a script cannot tell apart: 1 is for bad input, and 2 for bad usage.
func TestExitStatus(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("folder", 0o777))
	files := map[string][]byte{
		"empty":  nil,
		"f.s":    []byte("f: ret\n"),
		"-f.s":   nil,
		"m.onnx": chainModel("Relu", "Neg"),
	}
	for name, data := range files {
		require.NoError(t, os.WriteFile(name, data, 0o666))
	}
	want := map[string]int{
		"vet f.s -march=rv64gc -- -f.s":            0,
		"port f.s -pkg p -o p -func f=F()":         0,
		"model m.onnx -explain -shape x=y=1,4":     0,
		"dis empty":                                1,
		"model -explain empty":                     1,
		"fork f.s":                                 1,
		"kernel matmul -m 1 -k 1 -n 1 -o f.s":      1,
		"kernel matmul -m 1 -k 1 -n 1 -o k -pkg 1": 2,
		"model -dot m.onnx -shape x=y=1,4 m.onnx":  2,
		"gas -o f.s f.s":                           2,
	}
	for _, reader := range []string{"model -explain", "cost", "asm", "gas", "dis", "vet", "port -pkg p -o p"} {
		want[reader+" missing"], want[reader+" folder"] = 1, 1
	}
	want["vet folder"] = 0 // it searches a folder, and only warns if that has no assembly
	for _, c := range commands() {
		want["help "+c.name], want[c.name+" -unknown"] = 0, 2
	}
	for line, status := range want {
		cmd := exec.Command("rvasm", strings.Fields(line)...)
		output, _ := cmd.CombinedOutput()
		assert.Equal(t, status, cmd.ProcessState.ExitCode(), "rvasm %s\n%s", line, output)
	}
}
