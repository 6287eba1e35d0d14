package index

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// Compact copies a tensor with open axes to memory where it lies in row-major order without
// gaps at its present shape, as in a caller's slice. Of the output only the type and the
// place count. It must have room for the largest input, but only the present elements are touched.
//
// A Compact and then a [Spread] make a reshape that merges or splits open axes.
// The epilogue of either, which may convert, has operands with the shape of the open tensor.
type Compact struct{}

// Spread is the reverse of [Compact]: its input lies without gaps at the present shape of its output.
type Spread struct{}

// Traits implements [op.Op].
func (Compact) Traits() op.Traits { return copyTraits("compact") }

// Traits implements [op.Op].
func (Spread) Traits() op.Traits { return copyTraits("spread") }

func copyTraits(name string) op.Traits {
	return op.Traits{Name: name, Inputs: []op.Port{{Name: "x"}}, Outputs: []op.Port{{Name: "out"}}, Epilogue: true}
}

// Work implements [op.Op].
func (Compact) Work(c op.Call) int64 { return int64(c.In[0].Count()) }

// Work implements [op.Op].
func (Spread) Work(c op.Call) int64 { return int64(c.Out[0].Count()) }

// Evaluate implements [op.Op].
func (Compact) Evaluate(c op.Arrays) { evaluateCopy(c, c.In[0], withoutGaps(c.Out[0], c.In[0].Shape)) }

// Evaluate implements [op.Op].
func (Spread) Evaluate(c op.Arrays) { evaluateCopy(c, withoutGaps(c.In[0], c.Out[0].Shape), c.Out[0]) }

func withoutGaps(a tensor.Array, shape []int) tensor.Array {
	a.Tensor = a.View(shape, tensor.DenseStrides(shape...))
	return a
}

func evaluateCopy(c op.Arrays, from, to tensor.Array) {
	for index := range tensor.Indices(from.Shape...) {
		to.Set(index, c.Finish(from.At(index...), index))
	}
}

// Plan implements [op.Op].
func (Compact) Plan(p *tile.Planner, c op.Call) {
	denseCopy{name: "Compact", Call: c, compacts: true}.plan(p, c.In[0], c.Out[0])
}

// Plan implements [op.Op].
func (Spread) Plan(p *tile.Planner, c op.Call) {
	denseCopy{name: "Spread", Call: c}.plan(p, c.Out[0], c.In[0])
}

// A denseCopy is a Compact or a Spread.
type denseCopy struct {
	op.Call
	name     string
	compacts bool

	dense tensor.Tensor
	space tile.Space // of the open tensor and the operands
	outer int        // the leading axes; the rest are walked as one run, of which only the first axis may be open
}

func (d denseCopy) plan(p *tile.Planner, open, dense tensor.Tensor) {
	ok := p.Require(dense.IsDense() && dense.Count() >= open.Count(),
		"the side without gaps must be dense, with room for %d elements", open.Count()) &&
		p.RequireEpilogue(d.Epilogue(), d.In[0].Type, open.Shape, d.Out[0])
	if !ok {
		return
	}
	d.dense, d.space = dense, tile.NewSpace(open, d.Operands...)
	kept := slices.DeleteFunc(tensor.Axes(0, open.Rank()), func(axis int) bool {
		return open.Shape[axis] == 1 && open.Length(axis) == tensor.Fixed
	})
	d.space = d.space.Pick(append([]int{tensor.NewAxis}, kept...)...)
	open = d.space[0]
	d.outer = open.Rank() - 1
	for d.outer > 0 && open.Length(d.outer) == tensor.Fixed && d.runsOn(d.outer-1) {
		d.outer--
	}
	p.Algorithm = "copy at the present shape"
	axes := append(tile.EachOf(open, d.outer), chunks(tensor.Product(open.Shape[d.outer:]...)))
	v := p.Vectors(open.Type, tile.FullBudget)
	cycles := float64(tensor.Product(open.Shape[:d.outer]...))*stripCycles +
		streamCycles(v, open.Count(), append(tile.Space{dense.View([]int{1}, tensor.Strides{1})}, d.space...), d.Expr)
	tensors := slices.Concat(d.Out, d.In, d.space)
	p.Emit(tile.Nest{Name: d.name, Tensors: tensors, Axes: axes, Cycles: cycles, Body: d.body})
}

// runsOn reports whether in each tensor a step along an axis is as far as all of the next one.
func (d denseCopy) runsOn(axis int) bool {
	return !slices.ContainsFunc(d.space, func(t tensor.Tensor) bool {
		return t.Strides[axis] != t.Strides[axis+1]*t.Shape[axis+1]
	})
}

func (d denseCopy) body(s tile.Stage, at []tile.Tile) {
	open, last := d.space[0], d.space.Rank()-1
	runLength := s.Length(open, d.outer).Times(tensor.Product(open.Shape[d.outer+1:]...))
	runNumber := s.Int(0)
	index := slices.Repeat([]vector.Scalar{s.Int(0)}, open.Rank())
	for axis := range d.outer {
		runNumber = runNumber.Mul(s.Length(open, axis)).Add(at[axis].Scalar)
		index[axis] = at[axis].Scalar
	}
	first, count := chunkOf(at[d.outer], runLength)
	index[last] = first
	dense := s.At(d.dense).From(runNumber.Mul(runLength).Add(first))
	epilogue := tile.Epilogue{Expr: d.Expr, Operands: d.space[1:]}
	s.Strip(count, func(v vector.Strip) {
		if d.compacts {
			v.Store(dense, epilogue.Apply(s, v, s.LoadLanes(v, open, last, index...), last, index...))
		} else {
			s.StoreLanes(v, open, last, epilogue.Apply(s, v, v.Load(dense), last, index...), index...)
		}
	})
}
