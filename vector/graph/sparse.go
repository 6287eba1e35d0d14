package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/op"
)

// markSparseInputs lets a product with constant weights skip the zeros of its input, where a Relu
// or the like has cut that off at zero. The weights must be finite, since zero times infinity is a NaN.
func (c *compiler) markSparseInputs() {
	if !slices.ContainsFunc(c.tasks, func(t *task) bool { return t.skippingZeros() != nil }) {
		return
	}
	a := analyzeBounds(c.tasks)
	for _, t := range c.tasks {
		skipping := t.skippingZeros()
		if skipping != nil && a.boundsOf(t.in[0]).low == 0 && a.boundsOf(t.in[weightsInput]).most() < math.Inf(1) {
			t.op = skipping
		}
	}
}

// skippingZeros returns t's kernel with leave to skip zeros, or nil if it has no use for that.
func (t *task) skippingZeros() op.Op {
	if len(t.in) <= weightsInput || !t.in[0].elem.IsFloat() || !t.in[weightsInput].isConstant() {
		return nil
	}
	switch kernel := t.op.(type) {
	case gemm.MatMul:
		kernel.SparseA = true
		return kernel
	case conv.Conv:
		kernel.SparseImage = true
		if kernel.Y.Size*kernel.X.Size == 1 {
			return kernel
		}
	}
	return nil
}
