package runner

import "unsafe"

// The indices of an instance's buffers.
const (
	arenaBuffer     = iota // its tensors, and the kernels' scratch memory
	packedBuffer           // what packing writes
	residentBuffer         // the weights that runs read as they are
	variablesBuffer        // its variables
	stagingBuffer          // the weights of one kernel, while they are packed
	firstArgument          // the slices of the call in progress
)

// A buffer is memory that steps address.
type buffer struct {
	data   unsafe.Pointer
	length int // in elements
}

func bufferOf[T any](x []T) buffer { return buffer{unsafe.Pointer(unsafe.SliceData(x)), len(x)} }

// at returns the address that lies offset bytes into a buffer.
func (b *buffers) at(index, offset int) unsafe.Pointer { return unsafe.Add(b[index].data, offset) }

func (b *buffers) variable(number int) *int64 { return (*int64)(b.at(variablesBuffer, 8*number)) }

// A step does the independent units from lo to hi of a kernel, or else it is a loop.
type step struct {
	kernel int
	lo, hi int
	grain  int   // units in one call at most, since Go cannot preempt assembly
	cycles int64 // a rough estimate
	loop   *loop
	call   func(b *buffers, lo, hi int)
}

// A loop repeats its steps.
type loop struct {
	turns  int
	length int // the variable with the present number of turns, or 0
	steps  []step
}

// loopCounter is the variable that counts the turns of a loop.
const loopCounter = 1

func (l *loop) presentTurns(b *buffers) int64 {
	if l.length == 0 {
		return int64(l.turns)
	}
	return min(*b.variable(l.length), int64(l.turns))
}

// run does steps in order, on this goroutine.
func (b *buffers) run(steps []step) {
	for i := range steps {
		s := &steps[i]
		if s.loop != nil {
			b.repeat(s.loop)
		}
		for lo := s.lo; lo < s.hi; lo += s.grain {
			s.call(b, lo, lo+min(s.grain, s.hi-lo))
		}
	}
}

func (b *buffers) repeat(l *loop) {
	for turn := range l.presentTurns(b) {
		*b.variable(loopCounter) = turn
		b.run(l.steps)
	}
}
