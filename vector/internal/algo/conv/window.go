package conv

import (
	"iter"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A Window slides along one spatial axis. Tap k of output o reads input
// o*Stride - Pad + k*Dilation, and taps outside [0, In) are skipped.
// Pad may be negative.
type Window struct{ In, Out, Size, Stride, Dilation, Pad int }

func (w Window) require(p *tile.Planner, name string) bool {
	fits := func(a, b int) bool { return a > 0 && b > 0 && a <= tensor.MaxElements/b }
	ok := w.In > 0 && fits(w.Out, w.Stride) && fits(w.Size, w.Dilation)
	ok = ok && -tensor.MaxElements <= w.Pad && w.Pad <= tensor.MaxElements
	const message = "the window along %s is %+v; all but Pad must be positive, and none may reach past %d"
	return p.Require(ok, message, name, w, tensor.MaxElements)
}

// input returns what tap k of output o reads.
func (w Window) input(o, k int) int { return o*w.Stride - w.Pad + k*w.Dilation }

// inputs yields, for a naive evaluation, each tap of output o and the input that
// it reads, if that lies within the image widened by the given padding.
func (w Window) inputs(o int, padding [2]int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for k := range w.Size {
			i := o*w.Stride - w.Pad + k*w.Dilation
			if i >= -padding[0] && i < w.In+padding[1] && !yield(k, i) {
				return
			}
		}
	}
}

// reach returns how many different inputs n outputs in a row read.
func (w Window) reach(n int) int { return min(n*w.Size, (n-1)*w.Stride+(w.Size-1)*w.Dilation+1) }

// A tapRange is the taps from first to just before end.
type tapRange struct{ first, end int }

func (r tapRange) len() int { return r.end - r.first }

func (r tapRange) has(k int) bool { return r.first <= k && k < r.end }

// tapsWithin returns the taps of output o that read from [lo, hi).
func (w Window) tapsWithin(o, lo, hi int) tapRange {
	firstFrom := func(i int) int { return min(tensor.CeilDiv(max(i-w.input(o, 0), 0), w.Dilation), w.Size) }
	taps := tapRange{firstFrom(lo), firstFrom(hi)}
	if taps.len() <= 0 {
		return tapRange{}
	}
	return taps
}

// taps returns the taps of output o that are inside the image.
func (w Window) taps(o int) tapRange { return w.tapsWithin(o, 0, w.In) }

func (w Window) sameTaps(o, p int) bool { return w.taps(o) == w.taps(p) }

// meanTaps returns how many taps of an output are inside the image, on average.
func (w Window) meanTaps() float64 {
	const samples = 256
	total, n := 0, 0
	for o := 0; o < w.Out; o += tensor.CeilDiv(w.Out, samples) {
		total += w.taps(o).len()
		n++
	}
	return float64(total) / float64(n)
}

// isInner reports whether no tap of any output falls on padding.
func (w Window) isInner() bool { return w.Pad <= 0 && w.input(w.Out-1, w.Size-1) < w.In }

// A tapGroup is taps that are inside the image for the same outputs of a tile.
type tapGroup struct {
	tapRange
	outputs []int // counted from the tile's first
}

// tapGroups cuts the taps of a tile wherever one of its outputs enters or leaves the image.
func (w Window) tapGroups(t tile.Tile) []tapGroup {
	var cuts []int
	for i := range t.Size {
		taps := w.taps(t.Sample + i)
		cuts = append(cuts, taps.first, taps.end)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	var groups []tapGroup
	for n, end := range cuts[1:] {
		group := tapGroup{tapRange: tapRange{cuts[n], end}}
		for i := range t.Size {
			if w.taps(t.Sample + i).has(group.first) {
				group.outputs = append(group.outputs, i)
			}
		}
		if len(group.outputs) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// A sharedInput is an input along one axis, counted from the first tap of a tile, with the taps that read it.
type sharedInput struct {
	offset  int
	readers []reader
}

type reader struct{ output, tap int }

// sharedInputs returns, in order, the inputs of a tile that are inside the image.
func (w Window) sharedInputs(t tile.Tile) []sharedInput {
	var list []sharedInput
	byOffset := func(in sharedInput, offset int) int { return in.offset - offset }
	for o := range t.Size {
		taps := w.taps(t.Sample + o)
		for k := taps.first; k < taps.end; k++ {
			offset := o*w.Stride + k*w.Dilation
			i, found := slices.BinarySearchFunc(list, offset, byOffset)
			if !found {
				list = slices.Insert(list, i, sharedInput{offset: offset})
			}
			list[i].readers = append(list[i].readers, reader{o, k})
		}
	}
	return list
}

// cutAround cuts n outputs, a multiple of step, into tiles of at most size, also
// multiples of it. The first and last take what does not divide, since at a
// border they need code of their own anyway.
func cutAround(n, size, step int) tile.Axis {
	n, size = n/step, max(size/step, 1)
	tiles := tensor.CeilDiv(n, size)
	if tiles < 2 {
		return tile.Cut(n*step, n*step)
	}
	ends := n - (tiles-2)*size
	return tile.Axis{}.Then(1, (ends+1)/2*step).Then(tiles-2, size*step).Then(1, ends/2*step)
}

// classify returns the tiles of a in runs that one piece of code can serve: those
// in which same holds for the outputs at each place.
func classify(a tile.Axis, same func(o, p int) bool) tile.Axis {
	var runs tile.Axis
	for _, r := range a {
		for i := range r.Count {
			last, start := len(runs)-1, r.Start+i*r.Size
			alike := last >= 0 && runs[last].Size == r.Size
			for k := 0; alike && k < r.Size; k++ {
				alike = same(runs[last].Start+k, start+k)
			}
			if alike {
				runs[last].Count++
			} else {
				runs = append(runs, tile.Run{Start: start, Count: 1, Size: r.Size})
			}
		}
	}
	return runs
}
