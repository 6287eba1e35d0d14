package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/symbolic"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A padding says that a tensor is inner with zeros around it.
type padding struct {
	node   *Node
	inner  view
	before []int // zeros on each axis
}

func (n *call) pad() view {
	mode := n.choice("mode", "constant", "reflect", "edge", "wrap")
	x, pads := n.input(0), n.formulaList("pads", 1)
	var axes []int
	if n.has(3) {
		axes = n.integers(3)
	}
	axes = axesOrAll(axes, x.rank())
	if len(pads) != 2*len(axes) {
		refuse("it has %d pads for %d axes", len(pads), len(axes))
	}
	fill := scalarOf(x.elem, n.real("value", 0))
	if n.has(2) && n.input(2).count() > 0 {
		fill = n.reshape(n.input(2), nil)
		needSameType(x, fill)
	}
	added := make([][2]int, x.rank()) // before and after each fixed axis
	for i, axis := range axes {
		first, last := pads[i], pads[i+len(axes)]
		if x.dim(axis).isOpen() || !first.IsConst() || !last.IsConst() {
			x = n.padOpenAxis(x, axis, first, last, mode, fill)
			continue
		}
		before, after := dimOf(first).most, dimOf(last).most
		kept := x.shape[axis] + min(before, 0) + min(after, 0)
		if kept < 0 || kept == 0 && mode != "constant" && max(before, after) > 0 {
			refuse("pads %v leave nothing of shape %v", pads, n.input(0).dims())
		}
		x = x.slice(axis, max(-before, 0), kept, 1)
		added[axis] = [2]int{max(before, 0), max(after, 0)}
	}
	dims, before := x.dims(), make([]int, x.rank())
	for axis, ends := range added {
		if ends != [2]int{} {
			dims[axis], before[axis] = fixed(ends[0]+x.shape[axis]+ends[1]), ends[0]
		}
	}
	if slices.Equal(largest(dims), x.shape) {
		return x
	}
	if mode != "constant" {
		return n.continued(x, largest(dims), before, mode)
	}
	if x.count() > 0 && fill.isConstant() && fill.first() == (tensor.Number{}) {
		n.results[0].padding = &padding{n.node, x, before}
	}
	return n.surround(x, dims, before, fill)
}

// padOpenAxis pads one axis, where its length or the pads come at run time.
func (n *call) padOpenAxis(x view, axis int, first, last symbolic.Int, mode string, fill view) view {
	if first.Is(0) && last.Is(0) {
		return x
	}
	zero := symbolic.Const(0)
	size := x.dim(axis).length.Add(symbolic.Min(first, zero)).Add(symbolic.Min(last, zero))
	x = n.part(x, axis, symbolic.Max(first.Times(-1), zero), n.dimOf(size), 1)
	before, after := dimOf(symbolic.Max(first, zero)), dimOf(symbolic.Max(last, zero))
	checkedCount(with(x.shape, axis, before.most+x.shape[axis]+after.most))

	// Each border is a run of x's own elements.
	widest := symbolic.Max(before.length, after.length)
	var needed symbolic.Int
	var starts [2]symbolic.Int
	var step int
	switch mode {
	case "constant":
		border := func(d dim) view { return fill.broadcastTo(with(x.dims(), axis, d)) }
		return n.join(axis, []view{border(before), x, border(after)})
	case "edge":
		needed, starts = symbolic.Const(1), [2]symbolic.Int{zero, size.Plus(-1)}
	case "wrap":
		needed, starts, step = widest, [2]symbolic.Int{size.Sub(before.length), zero}, 1
	default:
		needed, starts, step = widest.Plus(1), [2]symbolic.Int{before.length, size.Plus(-2)}, -1
	}
	if !n.bound(needed, size) {
		refuse("axis %d of shape %v is too short for pads of %v and %v", axis, x.dims(), before, after)
	}
	border := func(start symbolic.Int, d dim) view {
		if step == 0 {
			return n.part(x, axis, start, fixed(1), 1).broadcastTo(with(x.dims(), axis, d))
		}
		return n.part(x, axis, start, d, step)
	}
	return n.join(axis, []view{border(starts[0], before), x, border(starts[1], after)})
}

// continued returns a tensor of the given shape with x in it, and x's own elements around that.
func (c *compiler) continued(x view, shape, before []int, mode string) view {
	checkedCount(shape)
	for _, axis := range slices.Backward(x.order()) {
		size := x.shape[axis]
		border := func(first, n int) view {
			c.spend(n)
			indices := make([]int, n)
			for i := range indices {
				indices[i] = continuedIndex(first+i, size, mode)
			}
			return c.take(x, axis, indices)
		}
		if shape[axis] > size {
			after := shape[axis] - size - before[axis]
			x = c.join(axis, []view{border(-before[axis], before[axis]), x, border(size, after)})
		}
	}
	return x
}

// continuedIndex returns the element of an axis that stands at index i outside it.
func continuedIndex(i, size int, mode string) int {
	switch period := max(2*size-2, 1); mode {
	case "edge":
		return min(max(i, 0), size-1)
	case "wrap":
		return (i%size + size) % size
	default:
		return min(tensor.Abs(i)%period, period-tensor.Abs(i)%period)
	}
}

// surround returns a tensor of the given shape with x in it, and elsewhere fill, which broadcasts to that shape.
func (c *compiler) surround(x view, dims []dim, before []int, fill view) view {
	fill = fill.broadcastTo(dims)
	out := newShaped(x.elem, dims, x, fill)
	var parts []*task
	rest := out
	for _, axis := range out.order() {
		if dims[axis].isOpen() {
			continue
		}
		end := before[axis] + x.shape[axis]
		between := func(v view, first, end int) view { return v.slice(axis, first, end-first, 1) }
		parts = append(parts,
			copyTask(between(rest, 0, before[axis]), between(fill, 0, before[axis])),
			copyTask(between(rest, end, dims[axis].most), between(fill, end, dims[axis].most)))
		rest, fill = between(rest, before[axis], end), between(fill, before[axis], end)
	}
	c.emit(append(parts, copyTask(rest, x))...)
	return out
}

// unpadded returns the image within x if only its spatial axes are padded, and moves
// that padding into the windows. It also returns how much it moved, and from which node.
func (x value) unpadded(windows []conv.Window) (image view, moved [2][2]int, from []*Node) {
	p := x.padding
	if p == nil || !slices.Equal(p.inner.shape[:2], x.shape[:2]) {
		return x.view, moved, nil
	}
	for axis := 2; axis < x.rank(); axis++ {
		i, size := axis-x.rank()+2, p.inner.shape[axis]
		moved[i] = [2]int{p.before[axis], x.shape[axis] - size - p.before[axis]}
		windows[i].In, windows[i].Pad = size, windows[i].Pad+p.before[axis]
	}
	return p.inner, moved, []*Node{p.node}
}
