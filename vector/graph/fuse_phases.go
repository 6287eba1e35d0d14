package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
)

// Detectors often start by moving each 2x2 block of pixels into the channels, with strided slices and a
// concatenation. A convolution of that is one of the image itself, with twice the window and the stride.

// fusePhases has each such convolution read the image, unless it would lose Winograd's algorithm by that.
func (c *compiler) fusePhases() {
	for _, t := range c.tasks {
		layer, ok := t.op.(conv.Conv)
		if !ok || layer.Groups != 1 || layer.Y.Dilation != 1 || layer.X.Dilation != 1 || t.pinned {
			continue
		}
		stacked, weights := t.in[imageInput], t.in[weightsInput]
		private := stacked.inArena() && stacked.readOnlyBy(t) && !holds(t.operands, stacked.buffer)
		if !weights.isConstant() || !private || stacked.open != nil || !stacked.covers() {
			continue
		}
		copies := stacked.liveWriters()
		blocks, ok := findBlocks(stacked, copies)
		if !ok || t.prefersWinograd() {
			continue
		}
		layer.Y, layer.X = widened(layer.Y, blocks.size[0]), widened(layer.X, blocks.size[1])
		t.op = layer
		t.in = slices.Concat([]view{blocks.image, blocks.spread(weights)}, t.in[weightsInput+1:])
		for _, m := range copies {
			t.nodes, m.dead = addNodes(t.nodes, m.nodes), true
		}
		t.link()
	}
}

// widened returns the window over pixels that does what w does over blocks of n of them.
func widened(w conv.Window, n int) conv.Window {
	return conv.Window{In: n * w.In, Out: w.Out, Size: n * w.Size, Stride: n * w.Stride, Dilation: 1, Pad: n * w.Pad}
}

// pixelBlocks say how an image has been stacked: each pixel of a block gives a run of the channels.
type pixelBlocks struct {
	image view   // over (n, y, x, c)
	size  [2]int // of a block, along y and x
	first []int  // the first channel for each pixel of a block, in row-major order
}

// findBlocks returns the blocks of which the copies make an image, if they do so.
func findBlocks(stacked view, copies []*task) (_ pixelBlocks, ok bool) {
	if len(copies) < 2 || len(copies) > maxWriters || stacked.shape[channelAxis]%len(copies) != 0 {
		return pixelBlocks{}, false
	}
	channels := stacked.shape[channelAxis] / len(copies)
	sources := make([]view, len(copies)) // of each run of channels
	for _, m := range copies {
		if !m.isCopy() || m.operands[0].shift != nil || m.out[0].rank() != stacked.rank() {
			return pixelBlocks{}, false
		}
		for i := range sources {
			if pixels(m.out[0]).equal(stacked.slice(channelAxis, i*channels, channels, 1)) {
				sources[i] = pixels(m.operands[0])
			}
		}
	}
	if slices.ContainsFunc(sources, func(v view) bool { return v.buffer == nil }) {
		return pixelBlocks{}, false
	}
	corner := slices.MinFunc(sources, func(a, b view) int { return a.offset - b.offset })
	for rows := 1; rows <= len(sources); rows++ {
		columns := len(sources) / rows
		if rows*columns != len(sources) || corner.strides[1]%rows != 0 || corner.strides[2]%columns != 0 {
			continue
		}
		b := pixelBlocks{image: corner, size: [2]int{rows, columns}}
		b.image.shape = []int{corner.shape[0], rows * corner.shape[1], columns * corner.shape[2], channels}
		b.image.strides = slices.Clone(corner.strides)
		b.image.strides[rowAxis] /= rows
		b.image.strides[columnAxis] /= columns
		for i := range sources {
			phase := b.image.slice(1, i/columns, corner.shape[1], rows).slice(2, i%columns, corner.shape[2], columns)
			b.first = append(b.first, channels*slices.IndexFunc(sources, phase.equal))
		}
		distinct := slices.Compact(slices.Sorted(slices.Values(b.first)))
		if distinct[0] == 0 && len(distinct) == len(sources) {
			return b, true
		}
	}
	return pixelBlocks{}, false
}

// spread returns the weights for the image, given those for its blocks.
func (b pixelBlocks) spread(weights view) view {
	const input, y, x = 1, 2, 3
	rows, columns, channels := b.size[0], b.size[1], b.image.shape[3]
	wide := zeros(weights.elem, []int{weights.shape[0], channels, rows * weights.shape[y], columns * weights.shape[x]})
	for i, first := range b.first {
		taps := wide.slice(y, i/columns, weights.shape[y], rows).slice(x, i%columns, weights.shape[x], columns)
		copyConstant(taps, weights.slice(input, first, channels, 1))
	}
	return wide
}
