package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/kernel"
)

// A task is a kernel while the passes work on it.
type task struct {
	op       kernel.Op    // without what the fields below say: shapes, strides and epilogue
	in       []view       // the inputs before the operands, with the axes that op documents
	out      view         // likewise
	expr     *kernel.Expr // the epilogue, or nil
	operands []view       // of expr, shaped like the result
	nodes    []*Node      // whose work it does

	position int // tasks run by rising position
	dead     bool
}

// An epilogue's bounds, which leave a kernel enough registers for its own work.
const (
	maxOperations = 12
	maxOperands   = 4
)

func copyTask(to, from view) *task {
	return &task{op: kernel.Map{}, out: to, expr: kernel.Operand(0), operands: []view{from.broadcast(to.shape)}}
}

func (t *task) reads() []view { return slices.Concat(t.in, t.operands) }

func (t *task) isMap() bool {
	_, ok := t.op.(kernel.Map)
	return ok
}

func (t *task) isCopy() bool { return t.isMap() && t.expr.Kind == kernel.ExprOperand }

func (t *task) takesEpilogue() bool {
	switch t.op.(type) {
	case kernel.Softmax, kernel.CumSum:
		return false
	}
	return true
}

// result is the expression of what t stores.
func (t *task) result() *kernel.Expr {
	if t.expr == nil {
		return kernel.Result()
	}
	return t.expr
}

// splitAxes restates a map over a finer shape.
func (t *task) splitAxes(shape []int) {
	t.out, t.operands = t.out.split(shape...), slices.Clone(t.operands)
	for i, v := range t.operands {
		t.operands[i] = v.split(shape...)
	}
}

// tidy makes constants of operands that have one known value, and keeps one of each other operand in use.
func (t *task) tidy() {
	if t.expr == nil {
		return
	}
	var kept []view
	t.expr = t.expr.Substitute(func(leaf *kernel.Expr) *kernel.Expr {
		if leaf.Kind != kernel.ExprOperand {
			return leaf
		}
		v := t.operands[leaf.Index]
		if v.constant != nil && v.stored().count() == 1 {
			return kernel.Const(v.constant.Floats[v.offset])
		}
		i := slices.IndexFunc(kept, v.equal)
		if i < 0 {
			i, kept = len(kept), append(kept, v)
		}
		return kernel.Operand(i)
	})
	t.operands = kept
	if t.expr.Kind == kernel.ExprResult {
		t.expr = nil
	}
}

func operations(e *kernel.Expr) int {
	return len(slices.DeleteFunc(e.Nodes(), func(e *kernel.Expr) bool { return len(e.Args) == 0 }))
}

// describe returns t's complete descriptor.
func (t *task) describe() kernel.Op {
	shape, out := t.out.shape, t.out.kernelStrides()
	epilogue := kernel.Epilogue{Expr: t.expr}
	for _, v := range t.operands {
		epilogue.Operands = append(epilogue.Operands, v.kernelStrides())
	}
	in := func(i int) kernel.Strides { return t.in[i].kernelStrides() }
	switch op := t.op.(type) {
	case kernel.Conv:
		op.Batch, op.InChannels, op.OutChannels, op.Bias = shape[0], t.in[0].shape[3], shape[3], len(t.in) > 2
		op.In, op.Weights, op.Out, op.Epilogue = in(0), in(1), out, epilogue
		return op
	case kernel.MatMul:
		m := len(shape) - 2
		op.Batch, op.M, op.K, op.N = shape[:m], shape[m], t.in[0].shape[m+1], shape[m+1]
		op.ConstB, op.Bias = t.in[1].constant != nil, len(t.in) > 2
		op.A, op.B, op.Out, op.Epilogue = in(0), in(1), out, epilogue
		return op
	case kernel.Pool:
		op.Batch, op.Channels, op.In, op.Out, op.Epilogue = shape[0], shape[3], in(0), out, epilogue
		return op
	case kernel.Reduce:
		op.Shape, op.Over, op.In, op.Out, op.Epilogue = shape, t.in[0].shape[len(shape):], in(0), out, epilogue
		return op
	case kernel.Softmax:
		op.Shape, op.In, op.Out = shape, in(0), out
		return op
	case kernel.LayerNorm:
		op.Shape, op.In, op.Out, op.Epilogue = shape, in(0), out, epilogue
		return op
	case kernel.CumSum:
		op.Shape, op.In, op.Out = shape, in(0), out
		return op
	case kernel.Resample:
		op.Shape, op.Length, op.In, op.Out, op.Epilogue = shape, t.in[0].shape[len(shape)-1], in(0), out, epilogue
		return op
	}
	return kernel.Map{Shape: shape, Out: out, Epilogue: epilogue}
}

// kernelStrides returns v's strides, with the one of a dense tensor along each
// axis of size 1. Kernels then see density where it is, and equal ones compare equal.
func (v view) kernelStrides() kernel.Strides {
	strides, dense := slices.Clone(v.strides), 1
	for axis, n := range slices.Backward(v.shape) {
		if n == 1 {
			strides[axis] = dense
		}
		dense = n * strides[axis]
	}
	return strides
}
