package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A depthwise window walks an image a few channels at a time. If the pixels lie a multiple of four cache
// lines apart, those channels fall in a quarter of the cache's sets or fewer, and the rows that it
// comes back to are gone. One unused line after each pixel spreads them over all sets.
const crowdedPitch = 4 * cacheLine

// spreadPixels adds that line in each image which a depthwise window reads, if only windows use it.
func (c *compiler) spreadPixels() {
	pitches := map[*buffer]int{} // in elements
	for _, t := range c.tasks {
		if t.walksChannelsApart() {
			image := t.in[imageInput]
			pitch := image.strides[columnAxis]
			crowded := pitch > 0 && pitch*tensor.Size(image.elem)%crowdedPitch == 0
			if crowded && image.inArena() && image.bytes() <= maxBytes/2 {
				pitches[image.buffer] = pitch
			}
		}
	}
	for _, t := range c.tasks {
		_, isWindow := t.op.(conv.Banded)
		for _, v := range append(t.reads(), t.out...) {
			if pitches[v.buffer] != 0 && (!isWindow || t.pinned || !v.hasPitch(pitches[v.buffer])) {
				delete(pitches, v.buffer)
			}
		}
	}
	spread := func(b *buffer, elements int) int {
		return elements / pitches[b] * (pitches[b] + cacheLine/tensor.Size(b.elem))
	}
	restride := func(v view) view {
		if pitches[v.buffer] != 0 {
			v.strides = append(each(v.strides[:channelAxis], func(n int) int { return spread(v.buffer, n) }), 1)
		}
		return v
	}
	for _, t := range c.tasks {
		t.in, t.out, t.operands = each(t.in, restride), each(t.out, restride), each(t.operands, restride)
	}
	for b := range pitches {
		b.size, b.ring.elements = spread(b, b.size), spread(b, b.ring.elements)
	}
}

// walksChannelsApart reports whether t is a depthwise convolution or a pool, of more than one row of taps.
func (t *task) walksChannelsApart() bool {
	switch op := t.op.(type) {
	case conv.Conv:
		return op.Y.Size > 1 && op.Groups == t.in[imageInput].shape[channelAxis]
	case conv.Pool:
		return op.Y.Size > 1
	}
	return false
}

// hasPitch reports whether v is an image whose channels lie within pixels
// of its buffer that are so many elements apart.
func (v view) hasPitch(pitch int) bool {
	if v.rank() != channelAxis+1 || v.shift != nil || v.size%pitch != 0 || v.ring.elements%pitch != 0 {
		return false
	}
	wholePixels := !slices.ContainsFunc(v.strides[:channelAxis], func(n int) bool { return n%pitch != 0 })
	return wholePixels && v.strides[channelAxis] == 1 && v.offset+v.shape[channelAxis] <= pitch
}
