package rows

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// withEpilogue returns the traits of a kernel that has one input, one output and an epilogue.
func withEpilogue(name string) op.Traits {
	return op.Traits{Name: name, Inputs: []op.Port{{Name: "x"}}, Outputs: []op.Port{{Name: "out"}}, Epilogue: true}
}

// resultType returns the type in which an epilogue takes the result, or else that of the output.
func resultType(e *expr.Expr, out tensor.Type) tensor.Type {
	for _, node := range e.Nodes() {
		if node.Kind == expr.KindResult {
			return node.Type
		}
	}
	return out
}

// floatEpilogue checks a call that computes in float32. Its input, its output and the result that its
// epilogue takes may each be float16 too, so it returns the epilogue with the conversions for that.
func floatEpilogue(p *tile.Planner, c op.Call) (e tile.Epilogue, ok bool) {
	x, out := c.In[0], c.Out[0]
	e = c.Epilogue()
	if resultType(c.Expr, out.Type) == vector.Float16 {
		e.Expr = e.Expr.After(expr.Convert(vector.Float16, expr.Result(vector.Float32)))
	}
	if out.Type == vector.Float16 && e.Expr != nil && e.Expr.Type == vector.Float32 {
		e.Expr = expr.Convert(vector.Float16, e.Expr)
	}
	ok = p.Require(x.Type == vector.Float32 || x.Type == vector.Float16,
		"the input is %v, and must be float32 or float16", x.Type)
	return e, ok && p.RequireEpilogue(e, vector.Float32, out.Shape, out)
}

// alongLastAxis checks a call that maps each row of floats to one of its output, and returns k for its tensors.
func (k rowKernel) alongLastAxis(p *tile.Planner, c op.Call) (_ rowKernel, ok bool) {
	if !requireRows(p, c.In[0], c.Out[0]) {
		return k, false
	}
	e, ok := floatEpilogue(p, c)
	k.space = tile.NewSpace(c.In[0], slices.Concat(c.Out, c.Operands)...)
	k.free, k.result, k.epilogue = c.In[0].Rank()-1, vector.Float32, e.Expr
	return k, ok
}

// requireRows checks a kernel that maps each row along the last axis of in to one of out.
func requireRows(p *tile.Planner, in, out tensor.Tensor) bool {
	return p.Require(in.Rank() > 0, "the input needs an axis") && p.RequireShape("the output", out, in.Shape...)
}

// eachRow calls visit for each row along the last axis of a, with its elements
// and a function that gives the index of one. It is for naive evaluation.
func eachRow(a tensor.Array, visit func(row []tensor.Number, index func(j int) []int)) {
	last := a.Rank() - 1
	row := make([]tensor.Number, a.Shape[last])
	for outer := range tensor.Indices(a.Shape[:last]...) {
		full := append(slices.Clone(outer), 0)
		index := func(j int) []int {
			full[last] = j
			return full
		}
		for j := range row {
			row[j] = a.At(index(j)...)
		}
		visit(row, index)
	}
}
