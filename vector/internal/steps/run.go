package steps

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// A step does the independent units from lo to hi of a kernel.
type step struct {
	kernel int
	lo, hi int
	grain  int   // units in one call at most, since Go cannot preempt assembly
	cycles int64 // a rough estimate
	call   func(b *buffers, lo, hi int)
}

func (b *buffers) at(buffer, offset int) *float32 { return (*float32)(unsafe.Add(b[buffer], 4*offset)) }

// run does steps in order, with a team for them if there is one.
func (b *buffers) run(steps []step, t *team) {
	if t != nil {
		t.run(b)
		return
	}
	for i := range steps {
		s := &steps[i]
		for lo := s.lo; lo < s.hi; lo += s.grain {
			s.call(b, lo, lo+min(s.grain, s.hi-lo))
		}
	}
}

const (
	chunkCycles     = 10_000 // less work than this is not worth sharing
	chunksPerThread = 4      // in a long step, so that a slow thread holds the others up less
	spins           = 20_000 // before sleeping: most waits are shorter than waking takes
)

// A team spreads steps over goroutines. They take chunks in order, and each
// waits for the earlier steps, so none needs another to be running.
type team struct {
	chunks  []chunk
	helpers int

	next, done atomic.Int64 // counts of chunks
	sleep      sync.Mutex
	wake       sync.Cond
	running    sync.WaitGroup
}

// A chunk is one call of a step.
type chunk struct {
	step       *step
	lo, hi     int
	first, end int64 // its step's chunks
}

// newTeam returns nil if one goroutine would do all the work.
func newTeam(steps []step, threads int) *team {
	if threads == 1 {
		return nil
	}
	t := new(team)
	t.wake.L = &t.sleep
	for i := range steps {
		s := &steps[i]
		units := s.hi - s.lo
		parts := int(min(max(s.cycles/chunkCycles, 1), int64(chunksPerThread*threads)))
		if parts > threads {
			parts -= parts % threads
		}
		parts = min(max(parts, (units+s.grain-1)/s.grain), units)
		first := int64(len(t.chunks))
		edge := func(part int) int { return s.lo + int(int64(units)*int64(part)/int64(parts)) }
		for part := range parts {
			t.chunks = append(t.chunks, chunk{s, edge(part), edge(part + 1), first, first + int64(parts)})
		}
		t.helpers = max(t.helpers, min(parts, threads)-1)
	}
	if t.helpers == 0 {
		return nil
	}
	return t
}

func (t *team) run(b *buffers) {
	t.next.Store(0)
	t.done.Store(0)
	for range t.helpers {
		t.running.Go(func() { t.work(b) })
	}
	t.work(b)
	t.running.Wait()
}

func (t *team) work(b *buffers) {
	for i := t.next.Add(1) - 1; i < int64(len(t.chunks)); i = t.next.Add(1) - 1 {
		c := &t.chunks[i]
		t.await(c.first)
		c.step.call(b, c.lo, c.hi)
		if t.done.Add(1) == c.end {
			t.sleep.Lock()
			t.wake.Broadcast()
			t.sleep.Unlock()
		}
	}
}

func (t *team) await(done int64) {
	for range spins {
		if t.done.Load() >= done {
			return
		}
	}
	t.sleep.Lock()
	for t.done.Load() < done {
		t.wake.Wait()
	}
	t.sleep.Unlock()
}

// allocate returns at least n elements, and one more, that start a cache line.
func allocate(n int) []float32 {
	const line = 64
	s := make([]float32, n+line/4)
	return s[-uintptr(unsafe.Pointer(&s[0]))%line/4:]
}
