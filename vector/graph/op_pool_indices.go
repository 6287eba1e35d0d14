package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/algo/index"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// poolIndices returns MaxPool's second output: where in x, flattened, the first greatest element of
// each window lies. Few models ask for it, so it is a search in a copy that has each window as a row.
func (n *call) poolIndices(x view, windows []conv.Window) view {
	planes, pixels := x.shape[:2], x.shape[2:]
	windows = windows[len(windows)-len(pixels):]
	order := upTo(len(pixels))
	if n.flag("storage_order") {
		slices.Reverse(order)
	}
	n.spend(Count(pixels) + Count(planes))
	numbers := tabulate(vector.Int64, Count(pixels), func(i int) tensor.Number { return tensor.Int(int64(i)) })
	numbers.shape, numbers.strides = pixels, newView(vector.Int64, pixels, order).strides
	firsts := tabulate(vector.Int64, Count(planes), func(i int) tensor.Number {
		return tensor.Int(int64(i * Count(pixels)))
	})

	rows := n.windowRows(x, windows)
	dims := rows.dims()[:x.rank()]
	taps := rowMajor(vector.Int64, largest(dims)).opened(dims)
	within := rowMajor(vector.Int64, largest(dims)).opened(dims)
	n.emit(&task{op: index.ArgMax{}, in: []view{rows}, out: []view{taps}, sensitivity: singular})
	table := n.windowRows(numbers, windows).withUnitAxes(0, len(planes))
	n.emitChecked(&task{op: index.Gather{}, in: []view{table, taps.repeat(x.rank(), 1)}, out: []view{within}})
	return n.combine(expr.Add, within, alignAt(firsts.split(planes...).withDims(dims[:2]), 0, x.rank()))
}

// windowRows returns x with the outputs of windows in place of its last axes, and then an axis for all their taps.
func (c *compiler) windowRows(x view, windows []conv.Window) view {
	rank, taps := x.rank(), 1
	for i, w := range windows {
		axis := rank - len(windows) + i
		x = c.take(x, axis, c.tapsWithin(w))
		x = x.splitTo(slices.Replace(x.dims(), axis, axis+1, fixed(w.Out), fixed(w.Size))).moveLast(axis + 1)
		taps *= w.Size
	}
	return c.reshapeTo(x, append(x.dims()[:rank], fixed(taps)))
}

// tapsWithin lists the pixels of each window. A tap in the padding repeats the nearest one that is not.
func (c *compiler) tapsWithin(w conv.Window) (pixels []int) {
	c.spend(w.Out * w.Size)
	for out := range w.Out {
		start := out*w.Stride - w.Pad
		first := tensor.CeilDiv(max(-start, 0), w.Dilation)
		last := (w.In - 1 - start) / w.Dilation
		if first > last || start >= w.In {
			refuse("a window has only padding, and so no index")
		}
		for tap := range w.Size {
			pixels = append(pixels, start+min(max(tap, first), last)*w.Dilation)
		}
	}
	return pixels
}
