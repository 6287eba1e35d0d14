package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/algo/rows"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// markSparseInputs lets a product with constant weights skip the zeros
// of its input, where a Relu or the like has cut that off at zero.
func (c *compiler) markSparseInputs() {
	if !slices.ContainsFunc(c.tasks, (*task).maySkipZeros) {
		return
	}
	a := analyzeBounds(c.tasks)
	writers := map[*buffer]*task{}
	for _, t := range c.tasks {
		writers[t.out[0].buffer] = t
		if !t.maySkipZeros() {
			continue
		}
		x := t.in[0]
		writer := writers[x.buffer]
		if writer == nil || writer.reduces() { // a mean over many pixels is seldom zero
			continue
		}
		skipping, arithmetic := t.skippingZeros()
		var skips bool
		if x.elem.IsFloat() { // zero times infinity is a NaN, which must not be skipped
			skips = a.boundsOf(x).low == 0 && a.boundsOf(t.in[weightsInput]).most() < math.Inf(1)
		} else {
			skips = writer.rectifiesBytes(arithmetic.Zero)
		}
		if skips {
			t.op = skipping
		}
	}
}

func (t *task) reduces() bool {
	_, ok := t.op.(rows.Reduce)
	return ok
}

// rectifiesBytes reports whether t is a quantized layer that cuts its results off at their zero point.
// A quantizer either keeps a Relu, or replaces it by a grid that starts at zero.
func (t *task) rectifiesBytes(zero int) bool {
	_, isWindow := t.op.(conv.Banded)
	_, isProduct := t.op.(gemm.MatMul)
	hasFloor := func(e *expr.Expr) bool { return e.Kind == expr.KindRelu || e.Kind == expr.KindMax }
	least, _ := ir.Limits(t.out[0].elem)
	return (isWindow || isProduct) && (int64(zero) == least || slices.ContainsFunc(t.expr.Nodes(), hasFloor))
}

// keepsZeroToSkip reports whether a product should take the zero point from its bytes, and not from
// its sums. That costs a copy of them, but the elements that a Relu has cut off are then zeros to skip.
func (t *task) keepsZeroToSkip(data view, zero int) bool {
	weights := t.in[weightsInput]
	columns := weights.shape[t.outputAxis()]
	least, _ := ir.Limits(data.elem)
	skipping, _ := t.skippingZeros()
	rectified := data.inArena() && int64(zero) == least
	return skipping != nil && rectified && tile.ListsMayPay(weights.stored().count()/columns, columns)
}

func (t *task) maySkipZeros() bool {
	skipping, _ := t.skippingZeros()
	return skipping != nil && t.in[weightsInput].isConstant()
}

// skippingZeros returns t's kernel with leave to skip zeros, and its arithmetic, or nil if it has no use for that.
func (t *task) skippingZeros() (op.Op, tile.Products) {
	switch kernel := t.op.(type) {
	case gemm.MatMul:
		kernel.SparseA = true
		return kernel, kernel.Arithmetic
	case conv.Conv:
		kernel.SparseImage = true
		if kernel.Y.Size*kernel.X.Size == 1 {
			return kernel, kernel.Arithmetic
		}
	}
	return nil, tile.Products{}
}
