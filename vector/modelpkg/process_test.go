package modelpkg_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

// programWith returns a module with g's package and one of the programs in testdata.
func programWith(t *testing.T, name string, g *graph.Graph) string {
	dir := newModule(t)
	generate(t, dir, "net", g)
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", name))))
	return dir
}

func TestTimersFireOnOneThread(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	dir := programWith(t, "timer", n.Done(n.Op("Softmax", nil, n.Input("x", 1000))))
	assert.Equal(t, "rvv fired\n", asmtest.CPU{VLEN: 256}.Run(t, asmtest.Build(t, dir)))
}

func TestWeightsAreResidentOnce(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux do the weights lie outside Go's heap")
	}
	const layers, size = 8, 1024
	const weights = 4 * layers * size * size
	n := modeltest.NewNet(17, 1)
	x := n.Input("x", 1, size)
	for range layers {
		x = n.Op("MatMul", nil, x, n.Weights(size, size, size))
	}
	output := asmtest.Output(t, hostGo(t, programWith(t, "resident", n.Done(x)), "run", "."))
	var peak, afterNew, heapGoal, afterMany float64
	_, err := fmt.Sscan(output, &peak, &afterNew, &heapGoal, &afterMany)
	require.NoError(t, err, output)
	assert.Less(t, peak, 1.5*weights)
	assert.InEpsilon(t, weights, afterNew, 0.1)
	assert.Less(t, heapGoal, 0.25*weights)
	assert.Less(t, afterMany, 10.0*weights, "twelve abandoned instances must not pile up")
}

// releasedFiles are those that the first release wrote beside rvasm.go and its own kin.
const releasedFiles = "kernels_v512_other.go kernels_v512_riscv64.go kernels_v512_riscv64.s " +
	"kernels_v256_other.go kernels_v256_riscv64.go kernels_v256_riscv64.s " +
	"kernels_v128_other.go kernels_v128_riscv64.go kernels_v128_riscv64.s " +
	"kernels_go.go model.go model_test.go plan.go steps.go weights.bin"

func TestReleasedFolderIsReplacedCleanly(t *testing.T) {
	const old = "// " + outfile.Marker + "\n\nreleased\n"
	files := map[string]string{"rvasm.go": old + "\n// Generated with this file: " + releasedFiles + "\n"}
	for name := range strings.FieldsSeq(releasedFiles + " rvasm_other.go rvasm_riscv64.go rvasm_riscv64.s") {
		files[name] = old
	}
	files["memory.go"] = "package net\n"
	dir := asmtest.WriteFiles(t, files)
	m := build(t, "net", twoHeads())
	require.NoError(t, m.Write(dir))

	want := map[string]string{"memory.go": files["memory.go"]}
	generated, err := m.Files()
	require.NoError(t, err)
	for _, f := range generated {
		want[f.Name] = string(f.Data)
	}
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, len(want))
	for _, entry := range entries {
		assert.True(t, want[entry.Name()] == readFile(t, filepath.Join(dir, entry.Name())), entry.Name())
	}
}
