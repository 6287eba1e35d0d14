package graph_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tile"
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

func TestQuantizedLayersSkipTheirLeastValue(t *testing.T) {
	const width = 64
	second := func(zero int8) gemm.MatMul {
		n := modeltest.NewNet(21, 1)
		scale, point := n.Floats(nil, 0.1), n.Constant(modeltest.Tensor(nil, zero))
		noPoint := n.Constant(modeltest.Tensor(nil, int8(0)))
		weights := n.Constant(modeltest.Tensor([]int{width, width}, slices.Repeat([]int8{3, -2}, width*width/2)...))
		x := n.InputLike(&graph.Tensor{Type: graph.Int8, Shape: []int{5, width}})
		for range 2 {
			x = n.Op("QLinearMatMul", nil, x, scale, point, weights, scale, noPoint, scale, point)
		}
		p := compile(t, n.Done(x))
		require.Len(t, p.Kernels, 2)
		assert.False(t, p.Kernels[0].Call.Op.(gemm.MatMul).SparseA, "nothing is known of an input")
		return p.Kernels[1].Call.Op.(gemm.MatMul)
	}
	assert.Equal(t, gemm.MatMul{Arithmetic: tile.Products{Zero: math.MinInt8}, SparseA: true}, second(math.MinInt8))
	assert.Equal(t, gemm.MatMul{}, second(-5))
}
