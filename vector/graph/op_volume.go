package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
)

// A volume is over (batch, channel, depth, y, x). The functions in this file
// slide 3-D windows over one with the 2-D kernels, by taking its planes as a batch.

const (
	volumeRank = 5
	depthAxis  = 2
)

// planes returns the images of a volume, with any axes after the depth but the last two as their channels.
func (c *compiler) planes(x view) view {
	dims, y := x.dims(), x.rank()-2
	return c.reshapeTo(x, []dim{merged(dims[:2]...), merged(dims[2:y]...), dims[y], dims[y+1]})
}

// depthFirst exchanges the channels and the depth.
func depthFirst(x view) view { return x.transpose(0, 2, 1, 3, 4) }

// stacked returns the volumes that have the given planes, like x in their batch.
func stacked(planes, x view, depth int) view {
	return depthFirst(planes.splitTo(slices.Concat(batched(x.dim(0), depth), planes.dims()[1:])))
}

// planesUnder returns an image for each place of a window along the depth of x. Its channels are, for each
// group, those of each plane under the window. A 2-D convolution of those is the 3-D one of x.
func (c *compiler) planesUnder(x view, w conv.Window, groups int) view {
	before := max(w.Pad, 0)
	first := before - w.Pad
	depth := max(before+w.In, first+reach(w))
	if depth > w.In {
		x = c.surround(x, with(x.dims(), depthAxis, fixed(depth)), []int{0, 0, before, 0, 0}, scalar(0))
	}
	apart := w.Dilation * x.strides[depthAxis]
	x = depthFirst(x.slice(depthAxis, first, w.Out, w.Stride))

	// Over (batch, place, group, tap, channel, y, x).
	const tapAxis = 3
	x = x.splitTo(slices.Replace(x.dims(), 2, 3, fixed(groups), fixed(x.shape[2]/groups))).repeat(tapAxis, w.Size)
	x.strides = with(x.strides, tapAxis, apart)
	return c.planes(x)
}

func (c *compiler) convolveVolume(x, w view, bias []view, groups int, windows []conv.Window) view {
	images := c.planesUnder(x, windows[0], groups)
	w = c.reshape(depthFirst(w), []int{w.shape[0], w.shape[1] * w.shape[2], w.shape[3], w.shape[4]})
	return stacked(c.convolve(value{view: images}, w, bias, groups, windows[1:]), x, windows[0].Out)
}

// convolveVolumeTransposed makes a transposed 2-D convolution of each phase along the depth.
func (c *compiler) convolveVolumeTransposed(x, w view, bias []view, groups int, windows []conv.Window) view {
	dims := batched(x.dim(0), groups*w.shape[1], windows[0].Out, windows[1].Out, windows[2].Out)
	out := newView(x.elem, largest(dims), []int{0, 2, 3, 4, 1}).opened(dims)
	var copies []*task
	for _, p := range phases(windows[0]) {
		part := alignAt(append(bias, scalar(0))[0], 1, volumeRank)
		if p.Size > 0 {
			taps := p.taps(w, depthAxis)
			taps = taps.split(slices.Concat([]int{groups, w.shape[0] / groups}, taps.shape[1:])...)
			taps = taps.transpose(0, 3, 1, 2, 4, 5)
			taps = c.reshape(taps, []int{w.shape[0] * p.Size, w.shape[1], w.shape[3], w.shape[4]})
			images := c.convolveTransposed(c.planesUnder(x, p.Window, groups), taps, bias, groups, windows[1:])
			part = stacked(images, x, p.Out)
		}
		copies = append(copies, copyTask(p.outputs(out, depthAxis), part))
	}
	c.emit(copies...)
	return out
}

// poolVolume pools each plane, and then along the depth.
func (c *compiler) poolVolume(kind conv.PoolKind, x view, windows []conv.Window, counted [3][2]int) view {
	inPlanes := conv.Pool{Kind: kind, CountY: counted[1], CountX: counted[2]}
	x = stacked(c.poolWindows(inPlanes, c.planes(depthFirst(x)), windows[1:], nil), x, windows[0].In)
	plane := x.dims()[depthAxis+1:]
	columns := c.reshapeTo(x, append(x.dims()[:depthAxis+1], merged(plane...)))
	alongDepth := []conv.Window{windows[0], keepAxis(merged(plane...).most)}
	out := c.poolWindows(conv.Pool{Kind: kind, CountY: counted[0]}, columns, alongDepth, nil)
	return out.splitTo(append(out.dims()[:depthAxis+1], plane...))
}
