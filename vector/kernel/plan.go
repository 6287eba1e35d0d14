package kernel

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// A Plan is a kernel made concrete for one target.
type Plan struct {
	// Pack is done once for a set of weights, and Run for each input.
	// Each step must be complete before the next starts.
	Pack, Run []Step

	// Packed is the size of the buffer that Pack writes and Run only reads.
	// Scratch is that of a buffer which holds nothing between runs.
	Packed, Scratch int

	Algorithm, Tile string // in words
	MulAdds         int64  // those of the direct algorithm
	Cycles          int64  // an estimate for Run
}

// A Step is a function with the signature func(out, in0, ... *float32, lo, hi int),
// which does the units of work from lo to just before hi. Units are independent:
// any split of them, in any order or at once, gives the same bits.
type Step struct {
	Func   *vector.Func // may serve several steps
	Args   []Buffer
	Lo, Hi int
	Grain  int   // the most units for one call, since Go cannot preempt assembly
	Cycles int64 // an estimate for all units
}

// A Buffer says what to pass for one pointer of a [Step].
type Buffer struct {
	Kind   BufferKind
	Index  int // which Input
	Offset int
}

// BufferKind names one of a kernel's buffers.
type BufferKind uint8

// The buffers of a kernel. They must not overlap, unless the descriptor allows it.
const (
	Input BufferKind = iota
	Output
	Packed
	Scratch
)

// output is the kernel's output.
var output = Buffer{Kind: Output}

// inputs returns n of the kernel's inputs, from number first on.
func inputs(first, n int) []Buffer {
	buffers := make([]Buffer, n)
	for i := range buffers {
		buffers[i] = Buffer{Kind: Input, Index: first + i}
	}
	return buffers
}

func (b Buffer) plus(n int) Buffer {
	b.Offset += n
	return b
}

// maxSqueeze is how often Build asks for a smaller tile before it gives up.
const maxSqueeze = 8

// Build adds the functions of op to pkg, under names that start with name, and
// returns how to call them. For the zero Target they are tuned for plain Go.
func Build(pkg *vector.Package, name string, op Op, target vector.Target) (*Plan, error) {
	if op == nil {
		return nil, errors.New("no kernel is described")
	}
	for squeeze := 0; ; squeeze++ {
		p := &planner{pkg: pkg, name: name, target: target, squeeze: squeeze}
		if op.plan(p); p.err == nil {
			for _, step := range p.Run {
				p.Cycles += step.Cycles
			}
			return &p.Plan, nil
		}
		for _, f := range p.funcs {
			pkg.Remove(f)
		}
		if !errors.Is(p.err, vector.ErrRegisters) || squeeze == maxSqueeze {
			return nil, p.err
		}
	}
}

// A planner gathers a Plan.
type planner struct {
	Plan
	pkg    *vector.Package
	name   string
	target vector.Target
	funcs  []*vector.Func
	err    error

	// squeeze counts the attempts that ran out of vector registers. Each should take fewer.
	squeeze int
}

// require reports a bad descriptor unless ok. It returns whether all is well so far.
func (p *planner) require(ok bool, format string, args ...any) bool {
	if !ok && p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	return p.err == nil
}

// MaxElements is the most elements that one tensor of a kernel may have.
const MaxElements = 1 << 29

// requireShape checks that the sizes are positive and within bounds, and that each of strides has one for each.
func (p *planner) requireShape(what string, shape []int, strides ...Strides) bool {
	size := 1
	for _, n := range shape {
		if !p.require(n > 0 && n <= MaxElements/size, "%s has the shape %v; sizes must be positive and their product at most %d", what, shape, MaxElements) {
			return false
		}
		size *= n
	}
	return p.require(!slices.ContainsFunc(strides, func(s Strides) bool { return len(s) != len(shape) }), "%s needs %d strides", what, len(shape))
}

// lineSize is the elements in a cache line.
const lineSize = 16

// reserve takes n elements of the packed or scratch buffer.
func (p *planner) reserve(kind BufferKind, n int) Buffer {
	size := &p.Scratch
	if kind == Packed {
		size = &p.Packed
	}
	b := Buffer{Kind: kind, Offset: roundUp(*size, lineSize)}
	*size = b.Offset + n
	return b
}

// goLanes is what stands for one vector register in plain Go.
const goLanes = 1

// lanes returns how many elements a group of lmul registers holds.
func (p *planner) lanes(lmul int) int {
	if p.target.IsGo() {
		return lmul * goLanes
	}
	return lmul * p.target.VLEN / 32
}

// lmul returns the size of the smallest group that holds n lanes.
func (p *planner) lmul(n int) int {
	lmul := 1
	for p.lanes(lmul) < n {
		lmul *= 2
	}
	return lmul
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func roundUp(a, b int) int { return ceilDiv(a, b) * b }

func product(sizes ...int) int {
	n := 1
	for _, size := range sizes {
		n *= size
	}
	return n
}
