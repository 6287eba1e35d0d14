package index

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// Gather reads elements at indices that come at run time:
//
//	out[i...] = data[i..., indices[i..., 0], ..., indices[i..., k-1]]
//
// So the data have the axes of the output and then k more, and the indices have those of the output and then
// one of length k. Along an axis of the output either may have the length 1, and is then the same throughout.
// With the right views that is each of ONNX's Gather, GatherElements and GatherND.
//
// The indices are int32 or int64, and a negative one counts from the end. One that is out
// of range sets the second output, an int64, to 1, and leaves parts of the first unwritten.
type Gather struct{}

// Traits implements [op.Op].
func (Gather) Traits() op.Traits {
	return op.Traits{
		Name:     "gather",
		Inputs:   []op.Port{{Name: "data"}, {Name: "indices"}},
		Outputs:  []op.Port{{Name: "out"}, {Name: "fault"}},
		Epilogue: true,
	}
}

// Work implements [op.Op].
func (Gather) Work(c op.Call) int64 { return int64(c.Out[0].Count()) }

// Evaluate implements [op.Op].
func (Gather) Evaluate(c op.Arrays) {
	for i := range tensor.Indices(c.Out[0].Shape...) {
		if source, ok := lookUp(c.In[0], c.In[1], c.Out[1], i); ok {
			c.Store(c.In[0].At(source...), i)
		}
	}
}

// Plan implements [op.Op].
func (Gather) Plan(p *tile.Planner, c op.Call) {
	data, out := c.In[0], c.Out[0]
	if !checkLookup(p, out, data, c.In[1], c.Out[1]) || !p.RequireEpilogue(c.Epilogue(), data.Type, out.Shape, out) {
		return
	}
	l := newLookup(out, data, c.In[1], c.Out[1], c.Operands)
	l.space = l.space.Simplify(0, out.Rank())
	p.Choose(func(budget tile.Budget) (methods []tile.Method) {
		if budget < tile.FullBudget { // strips take the largest groups that fit by themselves
			return nil
		}
		for along := range l.space.Rank() {
			methods = append(methods, l.withLanes(along).gather(p.Vectors(data.Type, budget), c))
		}
		return methods
	})
}

// gather returns the method whose lanes run along the last axis.
func (l lookup) gather(v tile.Vectors, c op.Call) tile.Method {
	const (
		checkCycles = 12 // to load and check one index as a scalar
		laneCycles  = 4  // for each element, to do that in a vector and gather by it
	)
	out, last := l.space[walked], l.space.Rank()-1
	runs := out.Count() / out.Shape[last]
	cycles := float64(runs*(stripCycles+checkCycles)) + streamCycles(v, out.Count(), l.space, c.Expr)
	algorithm := "gather of rows"
	if !l.sharesIndices() {
		algorithm, cycles = "gather of elements", cycles+float64(laneCycles*out.Count())
	}
	epilogue := tile.Epilogue{Expr: c.Expr, Operands: l.space[firstOperand:]}
	body := func(s tile.Stage, at []tile.Tile) {
		l.visit(s, at, func(v vector.Strip, index []vector.Scalar, data place) {
			s.StoreLanes(v, out, last, epilogue.Apply(s, v, data.load(v), last, index...), index...)
		})
	}
	return tile.Method{Cycles: cycles, Build: func() {
		v.Algorithm = algorithm
		tensors := slices.Concat(c.Out, c.In, l.space)
		v.Emit(tile.Nest{Name: "Gather", Tensors: tensors, Axes: l.axes(), Cycles: cycles, Body: body})
	}}
}
