// Package tile is what all kernels are written with: the planner that gathers their
// steps, loop nests over axes that are cut into tiles, the block of accumulators with
// its arithmetic, and the estimates by which methods are chosen.
package tile

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Plan is a kernel made concrete for one target.
type Plan struct {
	// Pack is done once for a set of weights, and Run for each input.
	// Each step must be complete before the next starts.
	Pack, Run []Step

	// Packed and Scratch are the sizes of those buffers, in bytes. Each must start a cache line.
	Packed, Scratch int

	Algorithm, Tile string // in words
	MulAdds         int64  // those of the direct algorithm
	Cycles          int64  // an estimate for Run
}

// A Step is a call over a range of units, or else a loop of such steps.
//
// Its function has a pointer for each of Args and then the ints lo and hi, and does the units from lo to
// just before hi. Units are independent: any split of them, in any order or at once, gives the same bits.
// They are those of the largest shape, and one that lies beyond the present shape does nothing.
type Step struct {
	Func   *vector.Func // may serve several steps
	Args   []Pointer
	Lo, Hi int
	Grain  int   // the most units for one call, since Go cannot preempt assembly
	Cycles int64 // an estimate for all units, or for all turns of a loop

	// InGo says that the target's dialect cannot express Func, so that its form in plain Go must run.
	InGo bool

	// Loop, if it is set, stands in place of a function.
	Loop *Loop
}

// A Loop runs its steps again and again, with [tensor.Counter] at 0, 1 and so on. Loops do not nest.
type Loop struct {
	Turns  int             // at most
	Length tensor.Variable // holds the present number of turns, unless it is Fixed
	Steps  []Step
}

// A Pointer is an argument of a [Step]. The function applies the place's Shift itself.
type Pointer struct {
	tensor.Place
	Type tensor.Type // that the function's parameter points to
}

// Part returns s for n of its equal parts, from number first on.
func (s Step) Part(first, n, parts int) Step {
	units := s.Hi / parts
	s.Lo = first * units
	s.Hi = (first + n) * units
	s.Cycles = s.Cycles * int64(n) / int64(parts)
	return s
}
