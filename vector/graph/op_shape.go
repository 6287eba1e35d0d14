package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/symbolic"
)

func (n *call) identity() view {
	n.results[0] = n.value(0)
	return n.results[0].view
}

func (n *call) dropout() view {
	n.allow("ratio", "seed", "is_test")
	if n.has(2) && n.number(2) != 0 {
		refuse("training mode is not supported")
	}
	return n.identity()
}

func (n *call) transpose() view {
	x := n.value(0)
	reversed := upTo(x.rank())
	slices.Reverse(reversed)
	perm := axesOf(n.ints("perm", reversed), x.rank())
	p := x.padding
	if p != nil {
		n.results[0].padding = &padding{p.node, p.inner.transpose(perm...), permute(p.before, perm)}
	}
	return x.transpose(perm...)
}

// reshaped returns the node's first input with another shape.
func (n *call) reshaped(dims []dim) view {
	x := n.value(0)
	if x.unmerged != nil {
		return n.reshapedFrom(*x.unmerged, dims)
	}
	return n.reshapedFrom(x.view, dims)
}

// reshapedFrom returns source with another shape as the node's result. A later node may do without the copy.
func (n *call) reshapedFrom(source view, dims []dim) view {
	out := n.reshapeTo(source, dims)
	if out.buffer != source.buffer {
		n.results[0].unmerged = &source
	}
	return out
}

func (n *call) reshapeNode() view {
	x, dims, keepZero := n.input(0), n.dimensions(1), n.flag("allowzero")
	for axis, d := range dims {
		if d.is(0) && !keepZero && axis < x.rank() {
			dims[axis] = x.dim(axis)
		}
	}
	count := elements(x.dims())
	inferred := slices.IndexFunc(dims, func(d dim) bool { return d.is(-1) })
	if inferred >= 0 {
		others := with(dims, inferred, fixed(1))
		rest := Count(largest(others))
		if 0 < rest && rest <= MaxElements && (x.isOpen() || anyOpen(others) || x.count()%rest == 0) {
			dims[inferred] = dimOf(count.Div(elements(others))).atMost(x.count())
		}
	}
	if Count(largest(dims)) > MaxElements || !n.equate(count, elements(dims)) {
		refuse("shape %v cannot become %v", x.dims(), dims)
	}
	return n.reshaped(dims)
}

func (n *call) flatten() view {
	x, axis := n.input(0), n.int("axis", 1)
	if axis != x.rank() {
		axis = axisOf(axis, x.rank())
	}
	return n.reshaped([]dim{merged(x.dims()[:axis]...), merged(x.dims()[axis:]...)})
}

func (n *call) squeeze() view {
	x := n.input(0)
	axes := axesOf(n.list("axes", 1), x.rank())
	var dims []dim
	for axis, d := range x.dims() {
		named := slices.Contains(axes, axis)
		if named && !n.equate(d.length, symbolic.Const(1)) {
			refuse("axis %d of shape %v is not 1", axis, x.dims())
		}
		if axes == nil && d.least() <= 1 {
			needFixed(x, "that is dropped if it is 1", axis)
		}
		if !named && (axes != nil || !d.is(1)) {
			dims = append(dims, d)
		}
	}
	return n.reshaped(dims)
}

func (n *call) unsqueeze() view {
	dims, list := n.input(0).dims(), n.list("axes", 1)
	if len(list) == 0 || len(list) > MaxRank {
		refuse("it needs from 1 to %d axes", MaxRank)
	}
	for _, axis := range slices.Sorted(slices.Values(axesOf(list, len(dims)+len(list)))) {
		dims = slices.Insert(dims, axis, fixed(1))
	}
	return n.reshaped(dims)
}

func (n *call) expand() view {
	x := n.input(0)
	return x.broadcastTo(n.broadcastDims(x.dims(), n.dimensions(1)))
}

func (n *call) tile() view {
	x, repeats := n.input(0), n.dimensions(1)
	if len(repeats) != x.rank() {
		refuse("it has %d repeats for %d axes", len(repeats), x.rank())
	}
	dims := x.dims()
	for axis, times := range slices.Backward(repeats) {
		dims[axis] = merged(dims[axis], times)
		x = x.stretch(axis, times)
	}
	return n.reshapeTo(x, dims)
}

// blocks returns the image and the block size of DepthToSpace or SpaceToDepth.
func (n *call) blocks() (x view, size int) {
	x, size = n.input(0), n.int("blocksize", 0)
	needRank(x, 4, 4)
	needFixed(x, "that is cut into blocks", 1, 2, 3)
	if size < 1 || size > maxWindow {
		refuse("blocksize %d is not from 1 to %d", size, maxWindow)
	}
	return x, size
}

func (n *call) depthToSpace() view {
	x, b := n.blocks()
	batch, c, h, w := x.dim(0), x.shape[1]/(b*b), x.shape[2], x.shape[3]
	if n.choice("mode", "DCR", "CRD") == "DCR" {
		x = n.reshapeTo(x, batched(batch, b, b, c, h, w)).transpose(0, 3, 4, 1, 5, 2)
	} else {
		x = n.reshapeTo(x, batched(batch, c, b, b, h, w)).transpose(0, 1, 4, 2, 5, 3)
	}
	return n.reshapeTo(x, batched(batch, c, h*b, w*b))
}

func (n *call) spaceToDepth() view {
	x, b := n.blocks()
	batch, c, h, w := x.dim(0), x.shape[1], x.shape[2]/b, x.shape[3]/b
	x = n.reshapeTo(x, batched(batch, c, h, b, w, b)).transpose(0, 3, 5, 1, 2, 4)
	return n.reshapeTo(x, batched(batch, c*b*b, h, w))
}

// batched returns a shape in which only the first axis may be open.
func batched(batch dim, shape ...int) []dim { return append([]dim{batch}, each(shape, fixed)...) }
