package tile

import (
	"cmp"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Level is one loop of a nest: it walks an axis in tiles of Size elements.
type Level struct{ Axis, Size int }

// A Walk describes a loop nest as the caches see it.
type Walk struct {
	Shape  []int
	Levels []Level // the outermost first; an axis may come several times, with shrinking tiles

	// Lines counts the cache lines that the work on a box of the shape touches.
	Lines func(box []int) float64

	// Reach, if it is set, returns the part of the first cache's sets that those lines can lie in.
	Reach func(box []int) float64
}

// MissCycles estimates what the cache misses of w cost, if it starts with cold caches.
func (p *Planner) MissCycles(w Walk) float64 {
	first := w.misses(0, w.Shape, float64(p.Core.L1Bytes/p.Core.LineBytes))
	w.Reach = nil // the second cache has sets and ways enough
	second := w.misses(0, w.Shape, float64(p.Core.L2Bytes/p.Core.LineBytes))
	return first*float64(p.Core.L1MissCycles) + second*float64(p.Core.L2MissCycles)
}

// RereadCycles is the part of [Planner.MissCycles] that goes to lines which w has touched before.
func (p *Planner) RereadCycles(w Walk) float64 {
	return max(p.MissCycles(w)-w.Lines(w.Shape)*p.coldLineCycles(), 0)
}

// RevisitCycles returns what it costs to come back to some lines, after work that has touched so many in all.
func (p *Planner) RevisitCycles(lines, touched float64) float64 {
	lost := func(cacheBytes int) float64 { return Evicted(touched, float64(cacheBytes/p.Core.LineBytes)) }
	first := lost(p.Core.L1Bytes) * float64(p.Core.L1MissCycles)
	second := lost(p.Core.L2Bytes) * float64(p.Core.L2MissCycles)
	return lines * (first + second)
}

func (p *Planner) coldLineCycles() float64 { return float64(p.Core.L1MissCycles + p.Core.L2MissCycles) }

// misses counts those of the loops from one level inward, over a box. If one turn of a loop fits in the
// cache, the next finds there whatever the two share, and each line of the box is missed only once.
func (w Walk) misses(level int, box []int, capacity float64) float64 {
	if level == len(w.Levels) {
		return w.Lines(box)
	}
	loop, turn := w.Levels[level], slices.Clone(box)
	turn[loop.Axis] = min(loop.Size, box[loop.Axis])
	turns := float64(box[loop.Axis]) / float64(turn[loop.Axis])
	room := capacity
	if w.Reach != nil {
		room *= w.Reach(turn)
	}
	lost := Evicted(w.Lines(turn), room)
	if lost == 0 {
		return w.Lines(box)
	}
	return (1-lost)*w.Lines(box) + lost*turns*w.misses(level+1, turn, capacity)
}

// Evicted returns the part of a working set that a cache has lost when it is used again.
// Sets fill unevenly, so the losses start before the cache is full, and are not complete when it is.
func Evicted(size, capacity float64) float64 {
	const noneLost, allLost = 0.72, 1.2
	return min(max((size/capacity-noneLost)/(allLost-noneLost), 0), 1)
}

// Lines returns how many cache lines a box of t touches, on average.
func (p *Planner) Lines(t tensor.Tensor, box ...int) float64 {
	size, line := tensor.Size(t.Type), p.Core.LineBytes
	apart := func(axis int) int { return tensor.Abs(t.Strides[axis]) * size }
	axes := tensor.Axes(0, len(box))
	slices.SortFunc(axes, func(a, b int) int { return cmp.Compare(apart(a), apart(b)) })
	runs, run, aligned := 1, size, true // of adjacent bytes
	for _, axis := range axes {
		switch {
		case box[axis] == 1:
		case apart(axis) <= max(run, line):
			run += (box[axis] - 1) * apart(axis)
		default:
			runs *= box[axis]
			aligned = aligned && apart(axis)%line == 0
		}
	}
	if aligned {
		return float64(runs * tensor.CeilDiv(run, line))
	}
	return float64(runs) * float64(run+line-size) / float64(line)
}

// SetsReached returns the part of the first cache's sets that hold runs of n elements of type t, which
// start a stride apart. It is small if the runs are short and the stride has a large power of two in it.
func (p *Planner) SetsReached(t tensor.Type, n, stride int) float64 {
	apart := tensor.Abs(stride) * tensor.Size(t)
	period := min(max(apart&-apart, p.Core.LineBytes), p.Core.WayBytes())
	return min(float64(tensor.RoundUp(n*tensor.Size(t), p.Core.LineBytes))/float64(period), 1)
}
