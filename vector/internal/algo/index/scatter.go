package index

import (
	"cmp"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// Scatter is the reverse of [Gather]. It copies the data to the output, and then takes the updates in row-major order:
//
//	out[i..., indices[i..., 0], ..., indices[i..., k-1]] = updates[i...]
//
// The shapes, the indices and the fault are as for a Gather whose output is the updates.
type Scatter struct {
	// Combine is KindAdd, KindMul, KindMin or KindMax for an update
	// that is combined with what is there, or zero for one that replaces it.
	Combine expr.Kind
}

// Traits implements [op.Op].
func (Scatter) Traits() op.Traits {
	return op.Traits{
		Name:    "scatter",
		Inputs:  []op.Port{{Name: "data"}, {Name: "indices"}, {Name: "updates"}},
		Outputs: []op.Port{{Name: "out"}, {Name: "fault"}},
	}
}

// Work implements [op.Op].
func (Scatter) Work(c op.Call) int64 { return int64(c.In[0].Count() + c.In[2].Count()) }

// outcome returns what is stored, given the update as the result and what is there as an operand.
func (o Scatter) outcome(t tensor.Type) *expr.Expr {
	if o.Combine == expr.KindResult {
		return nil
	}
	return expr.New(o.Combine, expr.Operand(0, t), expr.Result(t))
}

// Evaluate implements [op.Op].
func (o Scatter) Evaluate(c op.Arrays) {
	data, updates, out := c.In[0], c.In[2], c.Out[0]
	for i := range tensor.Indices(data.Shape...) {
		out.Set(i, data.At(i...))
	}
	outcome := o.outcome(data.Type)
	for i := range tensor.Indices(updates.Shape...) {
		if target, ok := lookUp(out, c.In[1], c.Out[1], i); ok {
			out.Set(target, outcome.Eval(updates.At(i...), func(int) tensor.Number { return out.At(target...) }))
		}
	}
}

// Plan implements [op.Op].
func (o Scatter) Plan(p *tile.Planner, c op.Call) {
	data, updates, out := c.In[0], c.In[2], c.Out[0]
	combines := slices.Contains([]expr.Kind{expr.KindAdd, expr.KindMul, expr.KindMin, expr.KindMax}, o.Combine)
	ok := p.RequireShape("the output", out, data.Shape...) &&
		p.Require(updates.Type == data.Type && out.Type == data.Type, "the tensors differ in type") &&
		p.Require(o.Combine == expr.KindResult || combines && o.Combine.Accepts(data.Type),
			"cannot combine updates of %v by %v", data.Type, o.Combine) &&
		checkLookup(p, updates, out, c.In[1], c.Out[1])
	if !ok {
		return
	}
	p.Algorithm = "scatter"
	elementwise.Copy(p, out, data)

	// Lanes must not meet, so they run only along a last axis on which the indices stay the same.
	l := newLookup(updates, out, c.In[1], c.Out[1], nil)
	if updates.Rank() == 0 || !l.sharesIndices() || l.space[looked].Strides.Last() == 0 {
		l.space = l.space.Pick(append(tensor.Axes(0, updates.Rank()), tensor.NewAxis)...)
	}
	last := l.space.Rank() - 1
	update := func(s tile.Stage, at []tile.Tile) {
		l.visit(s, at, func(v vector.Strip, index []vector.Scalar, target place) {
			value := s.LoadLanes(v, l.space[walked], last, index...)
			value = o.outcome(data.Type).Build(v, value, func(int) vector.Value { return target.load(v) })
			v.StoreStrided(target.start, vector.Const(cmp.Or(target.stride, 1)), value)
		})
	}
	const runCycles = 2 * stripCycles // with the check of its indices
	cycles := float64(runCycles*updates.Count()/l.space.Shape()[last]) +
		streamCycles(p.Vectors(data.Type, tile.FullBudget), updates.Count(), l.space, nil)

	// Updates may meet too, so all are one unit.
	body := func(s tile.Stage, _ []tile.Tile) { walk(s, l.axes(), nil, update) }
	p.Emit(tile.Nest{Name: "Scatter", Tensors: slices.Concat(c.Out, c.In[1:]), Cycles: cycles, Body: body})
}

// walk calls body for each combination of tiles, in order.
func walk(s tile.Stage, axes []tile.Axis, at []tile.Tile, body func(tile.Stage, []tile.Tile)) {
	if len(axes) == 0 {
		body(s, at)
		return
	}
	s.Over(axes[0], s.Int(0), func(t tile.Tile) { walk(s, axes[1:], append(slices.Clip(at), t), body) })
}
