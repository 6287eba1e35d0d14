// Package elementwise has the kernel that computes an expression at each index of a shape.
package elementwise

import (
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// Map stores the value of its epilogue at each index of its output. It does all element-wise work, and
// copies, converts, transposes, slices and fills. It has no input but the epilogue's operands, and no
// result. The output may be an operand with the same strides and size of element. Any axis may be open.
type Map struct{}

// Traits implements [op.Op].
func (Map) Traits() op.Traits {
	return op.Traits{Name: "map", Outputs: []op.Port{{Name: "out"}}, Epilogue: true}
}

// Work implements [op.Op].
func (Map) Work(c op.Call) int64 { return int64(c.Out[0].Count()) }

// Evaluate implements [op.Op].
func (Map) Evaluate(c op.Arrays) {
	for index := range tensor.Indices(c.Out[0].Shape...) {
		c.Store(tensor.Number{}, index)
	}
}

// Plan implements [op.Op].
func (Map) Plan(p *tile.Planner, c op.Call) {
	out := c.Out[0]
	ok := p.Require(c.Expr != nil && !c.Expr.Has(expr.KindResult), "a map needs an expression without Result") &&
		p.RequireEpilogue(c.Epilogue(), out.Type, out.Shape, out)
	if ok {
		plan(p, "Map", out, c.Epilogue())
	}
}

// Compute adds a step, under the given name, that stores the value of a well-formed e in out.
func Compute(p *tile.Planner, name string, out tensor.Tensor, e tile.Epilogue) {
	p.Aside(func() { plan(p, name, out, e) })
}

// Copy adds a step that copies a tensor into another layout or type.
func Copy(p *tile.Planner, to, from tensor.Tensor) {
	value := expr.Convert(to.Type, expr.Operand(0, from.Type))
	Compute(p, "Copy", to, tile.Epilogue{Expr: value, Operands: []tensor.Tensor{from}})
}

// Fill adds a step that sets each element of a tensor.
func Fill(p *tile.Planner, t tensor.Tensor, value tensor.Number) {
	Compute(p, "Fill", t, tile.Epilogue{Expr: expr.Const(t.Type, value)})
}

// A job is a map with its axes simplified.
type job struct {
	tile.Vectors
	name  string
	space tile.Space // of the output and then the operands
	expr  *expr.Expr

	lanes  int // of a vector
	unroll int // the vectors in one turn of a loop
}

func plan(p *tile.Planner, name string, out tensor.Tensor, e tile.Epilogue) {
	space := tile.NewSpace(out, e.Operands...).Simplify(0, out.Rank())
	p.Choose(func(budget tile.Budget) []tile.Method {
		j := job{Vectors: p.Vectors(e.Expr.Widest(space.Widest()), budget), name: name, space: space, expr: e.Expr}
		j.chooseVectors()
		return []tile.Method{tile.Cheapest(j.tiled(), j.narrow())}
	})
}

// chooseVectors sets the length of a vector, and how many go in one turn of a loop.
func (j *job) chooseVectors() {
	const longWork = 64 // cycles for a register, beyond which two vectors hide each other's waits
	lmul, unroll := 4, 4
	if j.expr.Cycles() > longWork {
		unroll = 2
	}
	switch {
	case j.IsGo():
		unroll = 1
	case j.Core.Chains:
		lmul, unroll = tile.MaxLMUL, unroll/2
	}
	j.lanes, j.unroll = j.Lanes(j.Budget.Group(lmul)), unroll
}

func (j job) out() tensor.Tensor          { return j.space[0] }
func (j job) operand(i int) tensor.Tensor { return j.space[1+i] }
