package outfile

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func signed(g Generator, files []File) []File {
	last := &files[len(files)-1]
	last.Data = append([]byte("// "+g.Signature()+"\n"), last.Data...)
	return files
}

func goPackage(names ...string) []File {
	return generated(append([]string{"rvasm.go", "rvasm_riscv64.s"}, names...)...)
}

func TestOnlyOutputOfTheSameKindIsReplaced(t *testing.T) {
	// All of these have a file named rvasm_riscv64.s. The unsigned ones have the names of the first release.
	outputs := []struct {
		generator Generator
		files     []File
	}{
		{Model, goPackage("model.go", "plan.go", "steps.go", "weights.bin")},
		{Model, signed(Model, goPackage("net.go"))},
		{Model, signed(Model, generated("rvasm_riscv64.s", "rvasm_riscv64.h"))},
		{Kernel, goPackage("kernel.go", "steps.go", "instance.go")},
		{Kernel, signed(Kernel, goPackage("conv.go"))},
		{Kernel, generated("rvasm_riscv64.s", "rvasm_riscv64.h")},
		{Functions, goPackage()},
		{Functions, goPackage("kernel.go", "model.go")},
		{Port, generated("rvasm_riscv64.s", "rvasm_port.go", "rvasm_riscv64.go")},
	}
	for i, old := range outputs {
		for j, next := range outputs {
			dir := t.TempDir()
			require.NoError(t, WriteDir(dir, old.files))
			before := names(t, dir)
			err := WriteDir(dir, next.files)
			if old.generator == next.generator {
				assert.NoError(t, err, "%d, then %d", i, j)
				continue
			}
			assert.ErrorContains(t, err, "output of "+string(old.generator)+", which "+string(next.generator))
			assert.Equal(t, before, names(t, dir))
		}
	}
}

func TestOutputsThatShareNoFileShareAFolder(t *testing.T) {
	dir := t.TempDir()
	for range 2 {
		require.NoError(t, WriteDir(dir, goPackage()))
		require.NoError(t, WriteDir(dir, generated("dot_riscv64.s", "dot_port.go")))
		require.NoError(t, WriteDir(dir, signed(Model, generated("net.s", "net.h"))))
		require.NoError(t, WriteDir(dir, signed(Kernel, generated("conv.s", "conv.h"))))
	}
}

func TestInterruptedOutputKeepsItsKind(t *testing.T) {
	for _, files := range [][]File{goPackage("net.go"), generated("net.s", "net.h")} {
		dir := t.TempDir()
		interrupt(t, dir, signed(Model, files), 2)
		require.NoError(t, WriteDir(dir, files))
	}
}

func TestRestFollowsData(t *testing.T) {
	dir := t.TempDir()
	rest := func(w io.Writer) error {
		_, err := io.WriteString(w, " and the rest")
		return err
	}
	require.NoError(t, WriteDir(dir, []File{{Name: "a.s", Data: []byte(Marker), Rest: rest}}))
	data, err := os.ReadFile(filepath.Join(dir, "a.s"))
	require.NoError(t, err)
	assert.Equal(t, Marker+" and the rest", string(data))
}
