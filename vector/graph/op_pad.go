package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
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
	x, pads := n.input(0), n.list("pads", 1)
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
	shape, before := slices.Clone(x.shape), make([]int, x.rank())
	for i, axis := range axes {
		first, last := pads[i], pads[i+len(axes)]
		kept := x.shape[axis] + min(first, 0) + min(last, 0)
		if kept < 1 {
			refuse("pads %v leave nothing of shape %v", pads, n.input(0).shape)
		}
		x = x.slice(axis, max(-first, 0), kept, 1)
		shape[axis], before[axis] = shape[axis]+first+last, max(first, 0)
	}
	if slices.Equal(shape, x.shape) {
		return x
	}
	if mode != "constant" {
		return n.continued(x, shape, before, mode)
	}
	if fill.isConstant() && fill.first() == (tensor.Number{}) {
		n.results[0].padding = &padding{n.node, x, before}
	}
	return n.surround(x, shape, before, fill)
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

// surround returns a tensor of the given shape with x in it and fill elsewhere.
func (c *compiler) surround(x view, shape, before []int, fill view) view {
	out := newLike(x.elem, shape, x)
	var parts []*task
	rest := out
	for _, axis := range out.order() {
		end := before[axis] + x.shape[axis]
		parts = append(parts,
			copyTask(rest.slice(axis, 0, before[axis], 1), fill),
			copyTask(rest.slice(axis, end, shape[axis]-end, 1), fill))
		rest = rest.slice(axis, before[axis], x.shape[axis], 1)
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
