package cost

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// A trace is cut into windows, and each costs the cycles that it adds to the one
// before. Loops make the same pairs again and again, so few need simulating.
const (
	windowSize = 256 // instructions, at the least; more than any of the cores has in flight
	maxSamples = 96  // pairs to simulate for one region
)

// A window is some blocks in a row.
type window struct {
	vtype uint32 // the instruction that set it before them, or 0
	code  []uint32
}

// A pair is a window after another, and how often they ran so.
type pair struct {
	before, after *window
	times         int64
}

func (p pair) instructions() int64 { return p.times * int64(len(p.after.code)) }

// A region gathers the trace of one measured piece of a program. Its size follows that of the code, not the time.
type region struct {
	instructions, vector int64

	pairs   []pair             // in the order of their first run
	places  map[[2]*window]int // in pairs
	windows map[string]*window // by vtype and blocks
	last    *window

	// The window in hand:
	blocks []*block
	size   int
	vtype  uint32
	key    []byte
}

func newRegion() *region {
	return &region{places: map[[2]*window]int{}, windows: map[string]*window{}, last: &window{}}
}

func (r *region) add(b *block) {
	r.instructions += int64(len(b.code))
	r.vector += int64(b.vector)
	r.blocks = append(r.blocks, b)
	r.size += len(b.code)
	if r.size >= windowSize {
		r.cut()
	}
}

// cut ends the window in hand.
func (r *region) cut() {
	vtype := r.vtype
	r.key = binary.LittleEndian.AppendUint32(r.key[:0], vtype)
	for _, b := range r.blocks {
		r.key, r.vtype = binary.LittleEndian.AppendUint32(r.key, b.id), cmp.Or(b.vtype, r.vtype)
	}
	w := r.windows[string(r.key)]
	if w == nil {
		w = &window{vtype: vtype}
		for _, b := range r.blocks {
			w.code = append(w.code, b.code...)
		}
		r.windows[string(r.key)] = w
	}
	place, seen := r.places[[2]*window{r.last, w}]
	if !seen {
		place, r.pairs = len(r.pairs), append(r.pairs, pair{before: r.last, after: w})
		r.places[[2]*window{r.last, w}] = place
	}
	r.pairs[place].times++
	r.last, r.blocks, r.size = w, r.blocks[:0], 0
}

// A sample is a pair that stands for the given number of runs of itself.
type sample struct {
	pair
	weight float64
}

// samples returns all pairs if they are few. Otherwise it picks those at even
// steps through all the instructions, so that hot ones cannot be missed.
func (r *region) samples() (samples []sample) {
	step := float64(r.instructions) / maxSamples
	passed := step / 2
	for _, p := range r.pairs {
		weight := float64(p.times)
		if len(r.pairs) > maxSamples {
			from := math.Floor(passed / step)
			passed += float64(p.instructions())
			weight = (math.Floor(passed/step) - from) * step / float64(len(p.after.code))
		}
		if weight > 0 {
			samples = append(samples, sample{p, weight})
		}
	}
	return samples
}

// cycles models the region, given a function that tells the cycles of pieces of code that each start on an idle core.
func (r *region) cycles(simulate func([][]uint32) ([]int, error)) (int64, error) {
	samples := r.samples()
	var pieces [][]uint32
	for _, s := range samples {
		before := slices.Concat([]uint32{cmp.Or(s.before.vtype, nop)}, s.before.code)
		pieces = append(pieces, before, slices.Concat(before, s.after.code))
	}
	cycles, err := simulate(pieces)
	if err != nil {
		return 0, err
	}
	total := 0.0
	for i, s := range samples {
		total += s.weight * float64(cycles[2*i+1]-cycles[2*i])
	}
	return int64(math.Round(total)), nil
}

const nop = 0x13
