package vector_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector/cost"
)

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// outsideModule returns the files of a module named demo that uses the checkout.
func outsideModule(t *testing.T) map[string]string {
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	_, requirements, _ := strings.Cut(read(t, "../go.mod"), "\n")
	const mod = "module demo\n%s\nrequire github.com/rvasm/rvasm v0.0.0\nreplace github.com/rvasm/rvasm => %q\n"
	return map[string]string{
		"go.mod": fmt.Sprintf(mod, requirements, root),
		"go.sum": read(t, "../go.sum"),
	}
}

// TestTutorial runs the programs on the tutorial's page, in a module outside the checkout.
func TestTutorial(t *testing.T) {
	page, files := strings.ReplaceAll(read(t, "../docs/tutorial.md"), "\r", ""), outsideModule(t)
	for _, block := range regexp.MustCompile("(?s)```go\n// (\\S+)\n(.*?)```").FindAllStringSubmatch(page, -1) {
		files[block[1]] = block[2]
	}
	outputs := regexp.MustCompile("(?s)```text\n(.*?)```").FindAllStringSubmatch(page, -1)
	require.Len(t, outputs, 2)
	dir := asmtest.WriteFiles(t, files)
	goCommand := func(args ...string) *exec.Cmd {
		cmd := asmtest.Go.Command(t, args...)
		cmd.Dir = dir
		return cmd
	}
	asmtest.Output(t, goCommand("generate", "./..."))

	t.Run("host", func(t *testing.T) {
		assert.Equal(t, strings.ReplaceAll(outputs[0][1], "rvv", "go"), runOnHost(t, dir))
		assert.Contains(t, []string{"no vector unit here\n", outputs[1][1]},
			asmtest.Output(t, goCommand("run", "./jit")))
	})
	t.Run("emulated", func(t *testing.T) {
		for i, exe := range []string{asmtest.Build(t, dir), asmtest.Build(t, filepath.Join(dir, "jit"))} {
			for _, vlen := range []int{128, 1024} {
				assert.Equal(t, outputs[i][1], asmtest.CPU{VLEN: vlen}.Run(t, exe))
			}
		}
	})
	t.Run("cycles", func(t *testing.T) { testCycles(t, filepath.Join(dir, "blas")) })
}

// testCycles holds the generated package in dir to the modelled cycles of clang's code.
func testCycles(t *testing.T, dir string) {
	asmtest.LLVMMCA.Path(t)
	asmtest.QEMU.Path(t)
	files := map[string]string{"go.mod": "module m\ngo 1.26\n", "main.go": read(t, "testdata/speed/main.go")}
	generated, err := filepath.Glob(filepath.Join(dir, "rvasm*"))
	require.NoError(t, err)
	for _, path := range generated {
		files[filepath.Base(path)] = strings.Replace(read(t, path), "package blas", "package main", 1)
	}
	clang := filepath.Join(t.TempDir(), "clang")
	asmtest.Clang.Run(t, "--target=riscv64-linux-gnu", "-march=rv64gcv", "-O3", "-c", "-o", clang+".o",
		"testdata/speed/main.c")
	asmtest.GCC.Run(t, "-static", "-o", clang, clang+".o")
	measure := func(exe string) []cost.Cost {
		costs, err := cost.Regions(t.Context(), cost.CPUs()[0], exe)
		require.NoError(t, err)
		require.Len(t, costs, 6)
		return costs
	}
	theirs := measure(clang)
	for i, ours := range measure(asmtest.Build(t, asmtest.WriteFiles(t, files))) {
		t.Logf("%s of %d: %d cycles, and clang's %d", []string{"Saxpy", "Dot", "Index"}[i%3], []int{4096, 65536}[i/3],
			ours.Cycles, theirs[i].Cycles)
		assert.Positive(t, ours.Vector)
		assert.LessOrEqual(t, ours.Cycles, theirs[i].Cycles)
	}
}
