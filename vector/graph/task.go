package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A task is a kernel while the passes work on it.
type task struct {
	op       op.Op
	in, out  []view     // with the axes that op documents
	expr     *expr.Expr // the epilogue, whose value goes to out[0], or nil
	operands []view     // of expr, shaped like op's results
	nodes    []*Node    // whose work it does

	// pinned says that op needs its tensors laid out as they are. Otherwise fusion may give them any strides.
	pinned bool

	// These tell [compiler.ruleOutWinograd] what op does to the values that it reads. Both may be left out.
	bounds      func(in bounds) bounds // of op's results, given those of in[0]
	sensitivity sensitivity

	chain *chain // or nil

	position int // tasks run by rising position
	dead     bool
}

// An epilogue's bounds, which leave a kernel enough registers for its own work.
const (
	maxOperations = 12
	maxOperands   = 4
	maxLaneBits   = 32 // unless the kernel's own results are wider
)

func mapTask(out view, e *expr.Expr, operands ...view) *task {
	return &task{op: elementwise.Map{}, out: []view{out}, expr: e, operands: operands}
}

func copyTask(to, from view) *task {
	return mapTask(to, expr.Operand(0, from.elem), from.broadcastLike(to))
}

func (t *task) reads() []view { return slices.Concat(t.in, t.operands) }

func (t *task) readsFrom(b *buffer) bool { return holds(t.in, b) || holds(t.operands, b) }

func holds(views []view, b *buffer) bool {
	return slices.ContainsFunc(views, func(v view) bool { return v.buffer == b })
}

func (t *task) isMap() bool {
	_, ok := t.op.(elementwise.Map)
	return ok
}

func (t *task) isCopy() bool { return t.isMap() && t.expr.Kind == expr.KindOperand }

// stored is the expression of what t stores in its first output.
func (t *task) stored() *expr.Expr {
	if t.expr == nil {
		return expr.Result(t.out[0].elem)
	}
	return t.expr
}

// splitAxes restates a map over a finer shape.
func (t *task) splitAxes(dims []dim) {
	split := func(v view) view { return v.splitTo(dims) }
	t.out = each(t.out, split)
	t.operands = each(t.operands, split)
}

// tidy makes constants of operands that have one known value, and keeps one of each other operand in use.
func (t *task) tidy() {
	if t.expr == nil {
		return
	}
	var kept []view
	t.expr = t.expr.Substitute(func(leaf *expr.Expr) *expr.Expr {
		if leaf.Kind != expr.KindOperand {
			return leaf
		}
		v := t.operands[leaf.Index]
		if v.isConstant() && v.stored().count() == 1 {
			return expr.Const(v.elem, v.first())
		}
		i := slices.IndexFunc(kept, v.equal)
		if i < 0 {
			i = len(kept)
			kept = append(kept, v)
		}
		return expr.Operand(i, v.elem)
	})
	t.operands = kept
	if t.expr.Kind == expr.KindResult {
		t.expr = nil
	}
}

// epilogueFits reports whether t's expression is within the bounds above.
func (t *task) epilogueFits() bool {
	if len(t.operands) > maxOperands || operations(t.expr) > maxOperations {
		return false
	}
	for _, node := range t.expr.Nodes() {
		if node.Kind == expr.KindResult {
			return t.expr.Widest(node.Type).Bits() <= max(node.Type.Bits(), maxLaneBits)
		}
	}
	return true
}

// operations counts the nodes of e, but for its leaves and the changes of type, which hold no further registers.
func operations(e *expr.Expr) int {
	isFree := func(e *expr.Expr) bool {
		return len(e.Args) == 0 || e.Kind == expr.KindConvert || e.Kind == expr.KindSaturate
	}
	return len(slices.DeleteFunc(e.Nodes(), isFree))
}

// call returns t as the kernels see it.
func (t *task) call() op.Call {
	return op.Call{
		Op:       t.op,
		In:       each(t.in, view.tensor),
		Out:      each(t.out, view.tensor),
		Expr:     t.expr,
		Operands: each(t.operands, view.tensor),
	}
}

// tensor returns v without its place. Each axis of size 1 gets the stride of a
// dense tensor, so that kernels see density where it is, and equal ones compare equal.
func (v view) tensor() tensor.Tensor {
	strides := slices.Clone(v.strides)
	dense := 1
	for axis, n := range slices.Backward(v.shape) {
		if n == 1 {
			strides[axis] = dense
		}
		dense = n * strides[axis]
	}
	t := tensor.Tensor{Type: v.elem, Shape: v.shape, Strides: strides, Open: v.variables(), Constant: v.isConstant()}
	if v.shift != nil {
		t.Place.Shift = tensor.Shift{By: v.shift.by.Variable(), Stride: v.shift.stride}
	}
	return t
}
