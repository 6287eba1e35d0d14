package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
)

// markSparseRows lets a product of one row by constant weights skip the zeros of that row, where a
// Relu or the like has cut it off at zero. The weights must be finite, since zero times infinity is a NaN.
func (c *compiler) markSparseRows() {
	if !slices.ContainsFunc(c.tasks, (*task).multipliesOneRow) {
		return
	}
	a := analyzeBounds(c.tasks)
	for _, t := range c.tasks {
		if t.multipliesOneRow() && a.boundsOf(t.in[0]).low == 0 && a.boundsOf(t.in[weightsInput]).most() < math.Inf(1) {
			product := t.op.(gemm.MatMul)
			product.SparseA = true
			t.op = product
		}
	}
}

func (t *task) multipliesOneRow() bool {
	if _, ok := t.op.(gemm.MatMul); !ok {
		return false
	}
	row := t.in[0]
	return row.elem.IsFloat() && row.count() == row.shape[len(row.shape)-1] && t.in[weightsInput].isConstant()
}
