package examples

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector/cost"
)

// generated returns the generated files in dir, by name.
func generated(t *testing.T, dir string) map[string]string {
	paths, err := filepath.Glob(filepath.Join(dir, "rvasm*"))
	require.NoError(t, err)
	files := map[string]string{}
	for _, path := range paths {
		files[filepath.Base(path)] = read(t, path)
	}
	return files
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r", "")
}

// fresh returns what the generator writes today.
func fresh(t *testing.T) map[string]string {
	dir := t.TempDir()
	asmtest.Go.Run(t, "run", "./gen", dir)
	return generated(t, dir)
}

func TestGeneratedFilesAreCurrent(t *testing.T) {
	assert.True(t, maps.Equal(fresh(t), generated(t, ".")), "run go generate ./vector/examples")
}

// TestCycles holds the examples to the modelled cycles of the same methods with clang's intrinsics.
func TestCycles(t *testing.T) {
	names, sizes := []string{"Base64Encode", "HexEncode", "ValidUTF8", "Dot", "Grey", "ChaCha20"}, []int{4096, 65536}
	asmtest.LLVMMCA.Path(t)
	x60 := cost.CPUs()[0]
	measure := func(exe string) (costs []cost.Cost, results string) {
		results = asmtest.CPU{VLEN: x60.VLEN}.Run(t, exe)
		costs, err := cost.Regions(t.Context(), x60, exe)
		require.NoError(t, err)
		require.Len(t, costs, len(names)*len(sizes))
		return costs, results
	}
	files := map[string]string{"go.mod": "module m\ngo 1.26\n", "main.go": read(t, "testdata/speed/main.go")}
	for name, text := range generated(t, ".") {
		files[name] = strings.Replace(text, "package examples", "package main", 1)
	}
	ours, want := measure(asmtest.Build(t, asmtest.WriteFiles(t, files)))
	for _, tuning := range []string{"generic", x60.Name} {
		exe := filepath.Join(t.TempDir(), "clang")
		flags := []string{"--target=riscv64-linux-gnu", "-march=rv64gcv", "-mtune=" + tuning, "-O3", "-c"}
		asmtest.Clang.Run(t, append(flags, "-o", exe+".o", "testdata/speed/main.c")...)
		asmtest.GCC.Run(t, "-static", "-o", exe, exe+".o")
		theirs, got := measure(exe)
		assert.Equal(t, want, got, "both compute the same")
		for i, c := range ours {
			name, size := names[i%len(names)], sizes[i/len(names)]
			t.Logf("%s of %d: %d cycles, and %d with clang for %s", name, size, c.Cycles, theirs[i].Cycles, tuning)
			assert.Positive(t, c.Vector)
			assert.LessOrEqual(t, c.Cycles, theirs[i].Cycles, name)
		}
	}
}

func TestManualShowsTheExample(t *testing.T) {
	_, block, _ := strings.Cut(read(t, "../../docs/bytes.md"), "```go\n")
	block, _, _ = strings.Cut(block, "```")
	require.NotEmpty(t, block)
	assert.Contains(t, read(t, "gen/hex.go"), block)
}
