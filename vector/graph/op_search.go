package graph

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/index"
	"github.com/rvasm/rvasm/vector/internal/symbolic"
)

// The operators in this file find the greatest or the least elements. Noise would decide between equal ones.

func argExtreme(smallest bool) func(*call) view {
	return func(n *call) view {
		x := n.input(0)
		axis := axisOf(n.int("axis", 0), x.rank())
		if !x.dim(axis).length.IsWritten() && !n.bound(symbolic.Const(1), x.dim(axis).length) {
			refuse("shape %v has no elements along axis %d", x.shape, axis)
		}
		op := index.ArgMax{Smallest: smallest, Last: n.flag("select_last_index")}
		kept := newShaped(vector.Int64, with(x.dims(), axis, fixed(1)), x)
		out := kept.dropAxis(axis)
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
	var k dim
	if n.since(10) {
		n.reshape(n.input(1), nil) // k is a single number
		k = n.dimensions(1)[0]
	} else {
		n.require("k")
		k = fixed(n.int("k", 0))
	}
	if k.most < 0 || !n.bound(k.length, x.dim(axis).length) {
		refuse("cannot take %v elements along axis %d of shape %v", k, axis, x.dims())
	}
	n.allow("sorted") // they always are
	dims := with(x.dims(), axis, k.atMost(x.shape[axis]))
	values, indices := newShaped(x.elem, dims, x), newShaped(vector.Int64, dims, x)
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
