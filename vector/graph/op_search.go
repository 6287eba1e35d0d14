package graph

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/index"
)

// The operators in this file find the greatest or the least elements. Noise would decide between equal ones.

func argExtreme(smallest bool) func(*call) view {
	return func(n *call) view {
		x := n.input(0)
		axis := axisOf(n.int("axis", 0), x.rank())
		if x.shape[axis] == 0 {
			refuse("shape %v has no elements along axis %d", x.shape, axis)
		}
		op := index.ArgMax{Smallest: smallest, Last: n.flag("select_last_index")}
		kept := newLike(vector.Int64, with(x.shape, axis, 1), x)
		out := kept.moveLast(axis)
		out = out.split(out.shape[:x.rank()-1]...)
		n.emit(&task{op: op, in: []view{x.moveLast(axis)}, out: []view{out}, sensitivity: singular})
		if n.int("keepdims", 1) != 0 {
			return kept
		}
		return out
	}
}

func (n *call) topK() view {
	x := n.input(0)
	axis := axisOf(n.int("axis", -1), x.rank())
	var k int
	if n.since(10) {
		n.element(1) // k is a single number
		k = n.integers(1)[0]
	} else {
		n.require("k")
		k = n.int("k", 0)
	}
	if k < 0 || k > x.shape[axis] {
		refuse("cannot take %d elements along axis %d of shape %v", k, axis, x.shape)
	}
	n.allow("sorted") // they always are
	shape := with(x.shape, axis, k)
	values, indices := newLike(x.elem, shape, x), newLike(vector.Int64, shape, x)
	n.emit(&task{
		op:          index.TopK{Smallest: n.int("largest", 1) == 0},
		in:          []view{x.moveLast(axis)},
		out:         []view{values.moveLast(axis), indices.moveLast(axis)},
		bounds:      selected,
		sensitivity: singular,
	})
	if n.wants(1) {
		n.results[1].view = indices
	}
	return values
}
