package graph_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

func TestZerosAreSkippedOnlyBeforeFiniteWeights(t *testing.T) {
	const depth, columns = 40, 64
	skips := func(before step, weight float64) bool {
		n := modeltest.NewNet(17, 1)
		weights := n.Uniform(depth*columns, -1, 1)
		weights[77] = float32(weight)
		row := before(n, n.Input("x", 1, depth))
		p := compile(t, n.Done(n.Op("MatMul", nil, row, n.Floats([]int{depth, columns}, weights...))))
		return p.Kernels[len(p.Kernels)-1].Call.Op.(gemm.MatMul).SparseA
	}
	assert.True(t, skips(node("Relu"), 1))
	assert.True(t, skips(node("Clip", 0, 6), 1))
	assert.False(t, skips(node("Tanh"), 1), "it gives few zeros")
	assert.False(t, skips(node("Relu"), math.Inf(-1)))
	assert.False(t, skips(node("Relu"), math.NaN()))
}
