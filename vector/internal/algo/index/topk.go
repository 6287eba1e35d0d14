package index

import (
	"math/bits"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// TopK stores the k greatest elements along the last axis, from the greatest down, and as int64 where each lies.
// k is the length of the outputs' last axis. Of equal elements the first comes first, and a NaN is above all numbers.
type TopK struct {
	Smallest bool // take the least elements, from the least up
}

// Traits implements [op.Op].
func (TopK) Traits() op.Traits {
	outputs := []op.Port{{Name: "values"}, {Name: "indices"}}
	return op.Traits{Name: "topk", Inputs: []op.Port{{Name: "x"}}, Outputs: outputs}
}

// Work implements [op.Op].
func (TopK) Work(c op.Call) int64 { return int64(c.In[0].Count()) }

func (o TopK) order(t tensor.Type) order {
	return order{of: t, smallest: o.Smallest, nanIsBest: !o.Smallest}
}

// Evaluate implements [op.Op].
func (o TopK) Evaluate(c op.Arrays) {
	x, values, indices := c.In[0], c.Out[0], c.Out[1]
	last := x.Rank() - 1
	for i := range tensor.Indices(x.Shape[:last]...) {
		row, places := rowOf(x, i), tensor.Axes(0, x.Shape[last])
		slices.SortStableFunc(places, func(a, b int) int { return o.order(x.Type).compare(row[a], row[b]) })
		for j, place := range places[:min(values.Shape[last], len(places))] {
			index := append(slices.Clip(i), j)
			values.Set(index, row[place])
			indices.Set(index, tensor.Int(int64(place)))
		}
	}
}

// Plan implements [op.Op].
func (o TopK) Plan(p *tile.Planner, c op.Call) {
	x, values, indices := c.In[0], c.Out[0], c.Out[1]
	last := x.Rank() - 1
	if !p.Require(last >= 0 && values.Rank() == x.Rank(), "the input and the outputs need an axis, and the same rank") {
		return
	}
	n, k := x.Shape[last], values.Shape[last]
	ok := p.RequireShape("the output of values", values, append(slices.Clone(x.Shape[:last]), min(k, n))...) &&
		p.RequireShape("the output of indices", indices, values.Shape...) &&
		p.Require(values.Type == x.Type && indices.Type == vector.Int64, "the outputs must be %v and int64", x.Type)
	if !ok {
		return
	}
	p.Algorithm = "search with a heap"
	order := o.order(x.Type)
	x, values = order.bits(x), order.bits(values)

	// In a row of random order, about k*ln(n/k) elements enter the heap after the first k.
	const levelCycles, entryCycles = 24, 80
	entries := k * (1 + bits.Len(uint(n/k)))
	registers := n / p.Vectors(x.Type, tile.FullBudget).Lanes(1)
	perRow := keyCycles*registers + entries*(entryCycles+levelCycles*bits.Len(uint(k)))
	body := func(s tile.Stage, at []tile.Tile) {
		row := func(t tensor.Tensor) list { return list{s.At(t, tile.Starts(at)...), t.Strides.Last()} }
		length := s.Length(x, last)
		heap{s, row(values), row(indices)}.selectBest(order, row(x), length, s.Length(values, last).Min(length))
	}
	p.Emit(tile.Nest{
		Name: "TopK", Tensors: []tensor.Tensor{values, indices, x}, Axes: tile.EachOf(x, last),
		Cycles: float64(x.Count()/n) * float64(perRow), Body: body,
	})
}

// A list is elements that lie stride apart.
type list struct {
	start  vector.Slice
	stride int
}

func (l list) at(i vector.Scalar) vector.Slice { return l.start.From(i.Times(l.stride)) }

// A heap holds the best elements so far, with the worst of them at its root. It lives in a row of the outputs.
type heap struct {
	tile.Stage
	keys, places list
}

// An entry is an element's key and its place in the row.
type entry struct{ key, place vector.Scalar }

func (h heap) get(i vector.Scalar) entry { return entry{h.Load(h.keys.at(i)), h.Load(h.places.at(i))} }

func (h heap) put(i vector.Scalar, e entry) {
	h.Store(h.keys.at(i), e.key)
	h.Store(h.places.at(i), e.place)
}

func (e entry) isWorse(than entry) vector.Scalar {
	return e.key.Lt(than.key).Or(e.key.Eq(than.key).And(e.place.Gt(than.place)))
}

// selectBest leaves the best k of the n elements of x in the outputs. Vectors pass over all that are no better
// than the root, which are most, so the time grows as n, and as n*log(k) at the worst.
func (h heap) selectBest(o order, x list, n, k vector.Scalar) {
	zero := h.Int(0)
	keys := func(v vector.Strip, from vector.Scalar) vector.Value {
		return o.keys(v, v.LoadStrided(x.at(from), vector.Const(x.stride)))
	}
	element := func(i vector.Scalar) entry {
		one := h.Lanes(1)
		return entry{one.FirstLane(keys(one, i)), i.Convert(vector.Int64)}
	}
	countDown := func(from vector.Scalar, body func(i vector.Scalar)) {
		h.Loop(zero, from, func(turn vector.Scalar) { body(from.Sub(turn).Plus(-1)) })
	}

	countDown(k, func(i vector.Scalar) { h.sink(element(i), i, k) })
	h.If(k.Gt(zero), func() {
		next := h.Var(k)
		h.Forever(func() {
			start, root := next.Get(), h.Load(h.keys.start)
			found := find(h.Stage, start, n, func(v vector.Strip) vector.Value { return v.Gt(keys(v, start), root) })
			h.If(found.Ge(n), h.Break)
			h.sink(element(found), zero, k)
			h.Set(next, found.Plus(1))
		})
	})

	// The root goes to the end of the shrinking heap, with its element in place of its key.
	countDown(k, func(end vector.Scalar) {
		worst := h.get(zero).place
		h.sink(h.get(end), zero, end)
		h.put(end, entry{h.Load(x.at(worst.Convert(vector.Int))), worst})
	})
}

// sink puts e at a node or below it, in a heap of that size.
func (h heap) sink(e entry, node, size vector.Scalar) {
	hole := h.Var(node)
	h.Forever(func() {
		parent := hole.Get()
		left := parent.Times(2).Plus(1)
		h.If(left.Ge(size), h.Break)
		right := left.Plus(1).Min(size.Plus(-1))
		child := h.Select(h.get(right).isWorse(h.get(left)), right, left)
		worse := h.get(child)
		h.If(e.isWorse(worse), h.Break)
		h.put(parent, worse)
		h.Set(hole, child)
	})
	h.put(hole.Get(), e)
}
