package kernel

import "slices"

// A Window slides along one spatial axis. Tap k of output o reads input
// o*Stride - Pad + k*Dilation, and taps outside [0, In) are skipped.
// Pad may be negative.
type Window struct{ In, Out, Size, Stride, Dilation, Pad int }

func (p *planner) requireWindow(name string, w Window) bool {
	fits := func(a, b int) bool { return a > 0 && b > 0 && a <= MaxElements/b }
	return p.require(w.In > 0 && fits(w.Out, w.Stride) && fits(w.Size, w.Dilation) && -MaxElements <= w.Pad && w.Pad <= MaxElements,
		"the window along %s is %+v; all but Pad must be positive, and none may reach past %d", name, w, MaxElements)
}

// input returns what tap k of output o reads.
func (w Window) input(o, k int) int { return o*w.Stride - w.Pad + k*w.Dilation }

// A tapRange is the taps from first to just before end.
type tapRange struct{ first, end int }

func (r tapRange) len() int { return r.end - r.first }

func (r tapRange) has(k int) bool { return r.first <= k && k < r.end }

// tapsWithin returns the taps of output o that read from [lo, hi).
func (w Window) tapsWithin(o, lo, hi int) tapRange {
	firstFrom := func(i int) int { return min(ceilDiv(max(i-w.input(o, 0), 0), w.Dilation), w.Size) }
	if r := (tapRange{firstFrom(lo), firstFrom(hi)}); r.len() > 0 {
		return r
	}
	return tapRange{}
}

// taps returns the taps of output o that are inside the image.
func (w Window) taps(o int) tapRange { return w.tapsWithin(o, 0, w.In) }

// meanTaps returns how many taps of an output are inside the image, on average.
func (w Window) meanTaps() float64 {
	const samples = 256
	step, total, n := ceilDiv(w.Out, samples), 0, 0
	for o := 0; o < w.Out; o, n = o+step, n+1 {
		total += w.taps(o).len()
	}
	return float64(total) / float64(n)
}

// isInner reports whether no tap of any output falls on padding.
func (w Window) isInner() bool { return w.Pad <= 0 && w.input(w.Out-1, w.Size-1) < w.In }

// A stretch is taps that are inside the image for the same outputs of a tile.
type stretch struct {
	tapRange
	outputs []int // counted from the tile's first
}

// stretches cuts the taps of a tile wherever one of its outputs enters or leaves the image.
func (w Window) stretches(t tile) []stretch {
	var cuts []int
	for i := range t.size {
		r := w.taps(t.sample + i)
		cuts = append(cuts, r.first, r.end)
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	var list []stretch
	for n, end := range cuts[1:] {
		s := stretch{tapRange: tapRange{cuts[n], end}}
		for i := range t.size {
			if w.taps(t.sample + i).has(s.first) {
				s.outputs = append(s.outputs, i)
			}
		}
		if len(s.outputs) > 0 {
			list = append(list, s)
		}
	}
	return list
}

// cutAround cuts n outputs, a multiple of step, into tiles of at most size, also
// multiples of it. The first and last take what does not divide, since at a
// border they need code of their own anyway.
func cutAround(n, size, step int) axis {
	n, size = n/step, max(size/step, 1)
	tiles := ceilDiv(n, size)
	if tiles < 2 {
		return cut(n*step, n*step)
	}
	ends := n - (tiles-2)*size
	return axis{}.then(1, (ends+1)/2*step).then(tiles-2, size*step).then(1, ends/2*step)
}

// classify returns the tiles of a in runs that one piece of code can serve: those
// in which same holds for the outputs at each place.
func classify(a axis, same func(o, p int) bool) axis {
	var runs axis
	for _, r := range a {
		for i := range r.count {
			last, start := len(runs)-1, r.start+i*r.size
			alike := last >= 0 && runs[last].size == r.size
			for k := 0; alike && k < r.size; k++ {
				alike = same(runs[last].start+k, start+k)
			}
			if alike {
				runs[last].count++
			} else {
				runs = append(runs, run{start, 1, r.size})
			}
		}
	}
	return runs
}

func (w Window) sameTaps(o, p int) bool { return w.taps(o) == w.taps(p) }
