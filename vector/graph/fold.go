package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/algo/index"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// Folding may compute this many elements, and foldPerWeight more for each one in
// the graph. That keeps the time and memory of compiling linear in the file's size.
const (
	foldAllowance = 1 << 24
	foldPerWeight = 6
)

// maxOpenFold is the most elements that a result with open axes may have, as a mask of 512 by 512 does. A larger
// one would be a weight that the file does not hold, and of which most runs need only a small part.
const maxOpenFold = 1 << 18

func (c *compiler) allowance() int { return foldAllowance + foldPerWeight*c.weights }

// afford takes work from the allowance, if there is enough left.
func (c *compiler) afford(work int) bool {
	if work > c.allowance()-c.spent {
		return false
	}
	c.spent += work
	return true
}

// spend takes work from the allowance, or refuses the node.
func (c *compiler) spend(work int) {
	if !c.afford(work) {
		refuse("the constants to compute exceed the limit of %d elements plus %d for each weight",
			foldAllowance, foldPerWeight)
	}
}

// fold runs the tasks that together write new buffers, if they read only
// constants. Work that is too long is left for run time.
func (c *compiler) fold(tasks []*task) bool {
	var work int64
	for _, t := range tasks {
		if slices.ContainsFunc(t.reads(), func(v view) bool { return !v.isConstant() }) || !t.ignoresLengths() {
			return false
		}
		if t.out[0].isOpen() && t.out[0].size > maxOpenFold {
			return false
		}
		work += max(t.op.Work(t.closed().call()), int64(t.out[0].count()))
	}
	if work > int64(c.allowance()) || !c.afford(int(work)) {
		return false
	}
	for _, t := range tasks {
		for _, out := range t.out {
			if !out.isConstant() {
				out.hold(make([]byte, out.bytes()))
			}
		}
		t.evaluate()
	}
	return true
}

// ignoresLengths reports whether each element that t writes is the same, and in the same place, at all lengths.
func (t *task) ignoresLengths() bool {
	switch t.op.(type) {
	case elementwise.Map:
		return t.out[0].shift == nil
	case gemm.MatMul:
		return !t.in[0].dim(t.in[0].rank() - 1).isOpen()
	case index.Gather:
		return !anyOpen(t.in[0].dims()[t.out[0].rank():])
	}
	return !slices.ContainsFunc(append(t.reads(), t.out...), view.isOpen)
}

// closed returns t at the largest lengths.
func (t *task) closed() *task {
	closed := *t
	closed.in = each(t.in, view.closed)
	closed.out = each(t.out, view.closed)
	closed.operands = each(t.operands, view.closed)
	return &closed
}

// evaluate computes a task whose inputs and outputs are constants.
func (t *task) evaluate() {
	if t.isCopy() {
		copyConstant(t.out[0], t.operands[t.expr.Index])
		return
	}
	arrays := func(views []view) []tensor.Array { return each(views, view.array) }
	t.op.Evaluate(op.Arrays{In: arrays(t.in), Out: arrays(t.out), Expr: t.expr, Operands: arrays(t.operands)})
}
