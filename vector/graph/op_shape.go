package graph

import "slices"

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
func (n *call) reshaped(shape []int) view {
	x := n.value(0)
	source := x.view
	if x.unmerged != nil {
		source = *x.unmerged
	}
	out := n.reshape(source, shape)
	if out.buffer != source.buffer {
		n.results[0].unmerged = &source
	}
	return out
}

func (n *call) reshapeNode() view {
	x, shape, keepZero := n.input(0), n.dimensions(1), n.flag("allowzero")
	for axis, d := range shape {
		if d == 0 && !keepZero && axis < x.rank() {
			shape[axis] = x.shape[axis]
		}
	}
	open := slices.Index(shape, -1)
	if open >= 0 {
		rest := Count(with(shape, open, 1))
		if rest > 0 && x.count()%rest == 0 {
			shape[open] = x.count() / rest
		}
	}
	if Count(shape) != x.count() {
		refuse("shape %v cannot become %v", x.shape, shape)
	}
	return n.reshaped(shape)
}

func (n *call) flatten() view {
	x, axis := n.input(0), n.int("axis", 1)
	if axis != x.rank() {
		axis = axisOf(axis, x.rank())
	}
	return n.reshaped([]int{Count(x.shape[:axis]), Count(x.shape[axis:])})
}

func (n *call) squeeze() view {
	x := n.input(0)
	axes := axesOf(n.list("axes", 1), x.rank())
	var shape []int
	for axis, d := range x.shape {
		named := slices.Contains(axes, axis)
		if named && d != 1 {
			refuse("axis %d of shape %v is not 1", axis, x.shape)
		}
		if d != 1 || !named && axes != nil {
			shape = append(shape, d)
		}
	}
	return n.reshaped(shape)
}

func (n *call) unsqueeze() view {
	shape, list := slices.Clone(n.input(0).shape), n.list("axes", 1)
	if len(list) == 0 || len(list) > MaxRank {
		refuse("it needs from 1 to %d axes", MaxRank)
	}
	for _, axis := range slices.Sorted(slices.Values(axesOf(list, len(shape)+len(list)))) {
		shape = slices.Insert(shape, axis, 1)
	}
	return n.reshaped(shape)
}

func (n *call) expand() view {
	x := n.input(0)
	return x.broadcast(broadcastShape(x.shape, n.dimensions(1)))
}

func (n *call) tile() view {
	x, repeats := n.input(0), n.dimensions(1)
	if len(repeats) != x.rank() {
		refuse("it has %d repeats for %d axes", len(repeats), x.rank())
	}
	shape := slices.Clone(x.shape)
	for axis, times := range slices.Backward(repeats) {
		shape[axis] = checkedCount([]int{shape[axis], times})
		x = x.repeat(axis, times)
	}
	return n.reshape(x, shape)
}

// blocks returns the image and the block size of DepthToSpace or SpaceToDepth.
func (n *call) blocks() (x view, size int) {
	x, size = n.input(0), n.int("blocksize", 0)
	needRank(x, 4, 4)
	if size < 1 || size > maxWindow {
		refuse("blocksize %d is not from 1 to %d", size, maxWindow)
	}
	return x, size
}

func (n *call) depthToSpace() view {
	x, b := n.blocks()
	batch, c, h, w := x.shape[0], x.shape[1]/(b*b), x.shape[2], x.shape[3]
	if n.choice("mode", "DCR", "CRD") == "DCR" {
		x = n.reshape(x, []int{batch, b, b, c, h, w}).transpose(0, 3, 4, 1, 5, 2)
	} else {
		x = n.reshape(x, []int{batch, c, b, b, h, w}).transpose(0, 1, 4, 2, 5, 3)
	}
	return n.reshape(x, []int{batch, c, h * b, w * b})
}

func (n *call) spaceToDepth() view {
	x, b := n.blocks()
	batch, c, h, w := x.shape[0], x.shape[1], x.shape[2]/b, x.shape[3]/b
	x = n.reshape(x, []int{batch, c, h, b, w, b}).transpose(0, 3, 5, 1, 2, 4)
	return n.reshape(x, []int{batch, c * b * b, h, w})
}
