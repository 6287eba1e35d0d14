package graph_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/internal/op"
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

func TestPointwiseLayersAfterReluSkipZeros(t *testing.T) {
	t.Parallel()
	n := modeltest.NewNet(17, 1)
	x := n.Op("Relu", nil, n.Conv(n.Input("x", 1, 3, 7, 5), 3, 48, 3, 1, 1))
	p := compile(t, n.Done(n.Conv(x, 48, 96, 1, 1, 1)))
	pointwise := p.Kernels[1].Call
	plan, err := op.Build(vector.NewPackage("p"), "k", pointwise, vector.Target{VLEN: 256})
	require.NoError(t, err)
	assert.Equal(t, "matmul without zeros", plan.Algorithm)
	runOnEachBackend(t, p, [][]byte{modeltest.Bytes(n.Uniform(3*7*5, -1, 1))})
}
