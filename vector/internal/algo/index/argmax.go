package index

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// ArgMax stores where in each row the greatest element lies. Its input has the axes of its output, which is
// int32 or int64, and then that of the rows. As in NumPy a NaN wins, also for Smallest. An empty row gives 0.
type ArgMax struct {
	Smallest bool // look for the least element
	Last     bool // of equal ones take the last, and not the first
}

// Traits implements [op.Op].
func (ArgMax) Traits() op.Traits {
	return op.Traits{Name: "argmax", Inputs: []op.Port{{Name: "x"}}, Outputs: []op.Port{{Name: "out"}}}
}

// Work implements [op.Op].
func (ArgMax) Work(c op.Call) int64 { return int64(c.In[0].Count()) }

func (o ArgMax) order(t tensor.Type) order {
	return order{of: t, smallest: o.Smallest, nanIsBest: true}
}

// Evaluate implements [op.Op].
func (o ArgMax) Evaluate(c op.Arrays) {
	x, out := c.In[0], c.Out[0]
	for i := range tensor.Indices(out.Shape...) {
		row, best := rowOf(x, i), 0
		for j := range row {
			rank := o.order(x.Type).compare(row[j], row[best])
			if rank < 0 || rank == 0 && o.Last {
				best = j
			}
		}
		out.Set(i, tensor.Int(int64(best)))
	}
}

// rowOf returns the elements along the last axis of a, at an index of the others.
func rowOf(a tensor.Array, outer []int) []tensor.Number {
	row := make([]tensor.Number, a.Shape[len(outer)])
	index := append(slices.Clone(outer), 0)
	for j := range row {
		index[len(outer)] = j
		row[j] = a.At(index...)
	}
	return row
}

// Plan implements [op.Op].
func (o ArgMax) Plan(p *tile.Planner, c op.Call) {
	x, out := c.In[0], c.Out[0]
	ok := p.Require(x.Rank() > 0, "the input needs an axis") &&
		p.RequireShape("the output", out, x.Shape[:x.Rank()-1]...) &&
		p.Require(out.Type == vector.Int32 || out.Type == vector.Int64,
			"the output is %v, and must be int32 or int64", out.Type)
	if !ok {
		return
	}
	a := argMax{ArgMax: o, Vectors: p.Vectors(x.Type, tile.FullBudget), order: o.order(x.Type)}
	last := out.Rank()
	s := tile.NewSpace(a.order.bits(x), out.Insert(last, x.Shape[last], 0)).Simplify(0, last)
	a.x, a.out = s[0], s[1]
	tile.Cheapest(a.along(), a.across()).Build()
}

// An argMax is an ArgMax with its axes simplified. Its output has the stride 0 along the rows.
type argMax struct {
	ArgMax
	tile.Vectors
	order  order
	x, out tensor.Tensor
}

// passCycles estimates one pass over all elements, with the lanes along an axis.
func (a argMax) passCycles(along int) float64 {
	n := a.x.Shape[along]
	return float64(a.x.Count()/n) * a.CoverCycles(n, a.Lanes(searchLMUL), func(lmul int) float64 {
		return a.TransferCycles(a.x.Type, lmul, a.x.Strides[along]) + float64(keyCycles*searchLMUL)
	})
}

// along takes one row at a time: it finds the best key, and then looks for it.
func (a argMax) along() tile.Method {
	const rowCycles = 80 // for the reduction, and to start both passes
	last := a.x.Rank() - 1
	cycles := 2*a.passCycles(last) + float64(rowCycles*a.x.Count()/a.x.Shape[last])
	body := func(s tile.Stage, at []tile.Tile) {
		row, length := tile.Starts(at), s.Length(a.x, last)
		keys := func(v vector.Strip) vector.Value { return a.order.keys(v, s.LoadLanes(v, a.x, last, row...)) }
		best := greatest(s, length, a.order.worst(s), keys)
		isBest := func(v vector.Strip) vector.Value { return v.Eq(keys(v), best) }
		var place vector.Scalar
		if a.Last {
			place = greatest(s, length, s.Typed(vector.Int32, vector.Const(0)), func(v vector.Strip) vector.Value {
				return v.Select(isBest(v), v.Index(vector.Int32), vector.Const(0))
			})
		} else {
			place = find(s, s.Int(0), length, isBest)
		}
		s.Store(s.At(a.out, row...), place.Convert(a.out.Type))
	}
	return a.method("along rows", cycles, tile.EachOf(a.x, last), body)
}

// greatest returns the greatest of floor and n values. It passes over NaNs.
func greatest(s tile.Stage, n, floor vector.Scalar, values func(v vector.Strip) vector.Value) vector.Scalar {
	all := s.VectorLMUL(searchLMUL)
	most := all.Var(floor)
	all.Strip(n, func(v vector.Strip) { v.Set(most, v.Max(most, values(v))) })
	return all.ReduceMax(most)
}

// across gives each lane a row, and keeps the best key so far with its place.
func (a argMax) across() tile.Method {
	const updatePasses = 1.5 // comparing and selecting take half as long as making the keys
	last := a.x.Rank() - 1
	along := last - 1
	body := func(s tile.Stage, at []tile.Tile) {
		first, count := chunkOf(at[along], s.Length(a.x, along))
		rows := append(tile.Starts(at[:along]), first)
		s.Strip(count, func(v vector.Strip) {
			best, place := v.Var(a.order.worst(s)), v.Var(s.Typed(vector.Int32, vector.Const(0)))
			isBetter := v.Gt
			if a.Last {
				isBetter = v.Ge
			}
			s.Loop(s.Int(0), s.Length(a.x, last), func(j vector.Scalar) {
				keys := a.order.keys(v, s.LoadLanes(v, a.x, along, append(slices.Clip(rows), j)...))
				v.Where(isBetter(keys, best)).Set(place, j.Convert(vector.Int32))
				v.Set(best, v.Max(best, keys))
			})
			s.StoreLanes(v, a.out, along, v.Convert(a.out.Type, place), rows...)
		})
	}
	axes := append(tile.EachOf(a.x, along), chunks(a.x.Shape[along]))
	return a.method("across rows", updatePasses*a.passCycles(along), axes, body)
}

func (a argMax) method(how string, cycles float64, axes []tile.Axis, body func(tile.Stage, []tile.Tile)) tile.Method {
	return tile.Method{Cycles: cycles, Build: func() {
		a.Algorithm = "search " + how
		a.Emit(tile.Nest{Name: "ArgMax", Tensors: []tensor.Tensor{a.out, a.x}, Axes: axes, Cycles: cycles, Body: body})
	}}
}
