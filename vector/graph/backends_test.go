package graph_test

import (
	"testing"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/optest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// runOnEachBackend returns the outputs of p by its kernels' naive definitions. It checks
// that the generated code of each kernel, as plain Go and as RVV, makes the same of the same data.
func runOnEachBackend(t *testing.T, p *graph.Program, inputs [][]byte) [][]byte {
	var cases []optest.Case
	outputs := modeltest.Trace(p, inputs, func(kernel op.Op, c op.Arrays) {
		c.In, c.Out, c.Operands = snapshot(c.In), snapshot(c.Out), snapshot(c.Operands)
		cases = append(cases, optest.Case{Op: kernel, Arrays: c, Relative: 1e-4, Overall: 1e-5})
	})
	optest.Check(t, cases)
	return outputs
}

func snapshot(arrays []tensor.Array) (copies []tensor.Array) {
	for _, from := range arrays {
		to := tensor.NewArray(from.Tensor)
		for index := range tensor.Indices(from.Shape...) {
			to.Set(index, from.At(index...))
		}
		copies = append(copies, to)
	}
	return copies
}
