package runner

import (
	"sync"
	"sync/atomic"
)

const (
	chunkCycles     = 10_000 // less work than this is not worth sharing
	chainCycles     = 4_000  // the same in a chain, whose steps are short and whose threads are all awake
	chunksPerThread = 4      // in a long step, so that a slow thread holds the others up less
	awaitSpins      = 20_000 // before sleeping: most waits are shorter than waking takes
)

// A team spreads steps over goroutines. They take chunks in order, and each
// waits for the earlier steps, so none needs another to be running.
type team struct {
	buffers *buffers
	phases  []phase
	help    func() // made once, so that starting a helper allocates nothing

	phase      *phase       // the one in progress
	total      int64        // its chunks, over all turns
	next, done atomic.Int64 // counts of those
	sleep      sync.Mutex
	wake       sync.Cond
	running    sync.WaitGroup
}

// A phase is the body of a loop, or the steps between two loops.
type phase struct {
	loop    *loop
	steps   []step
	chunks  []chunk
	helpers int
}

// A chunk is one call of a step. One without a step starts a turn of a loop.
type chunk struct {
	step       *step
	lo, hi     int
	first, end int64 // its step's chunks
}

// newTeam returns nil if one goroutine would do all the work.
func newTeam(b *buffers, steps []step, threads int) *team {
	if threads == 1 {
		return nil
	}
	t := &team{buffers: b, phases: phasesOf(steps)}
	helpers := 0
	for i := range t.phases {
		t.phases[i].divide(threads)
		helpers += t.phases[i].helpers
	}
	if helpers == 0 {
		return nil
	}
	t.wake.L = &t.sleep
	t.help = func() {
		t.work()
		t.running.Done()
	}
	return t
}

func phasesOf(steps []step) []phase {
	var phases []phase
	start := 0
	for i, s := range steps {
		if s.loop != nil {
			phases = append(phases, phase{steps: steps[start:i]}, phase{loop: s.loop, steps: s.loop.steps})
			start = i + 1
		}
	}
	return append(phases, phase{steps: steps[start:]})
}

// divide cuts the steps into chunks.
func (p *phase) divide(threads int) {
	least := int64(chunkCycles)
	if p.loop != nil {
		p.chunks = append(p.chunks, chunk{end: 1})
		if len(p.steps) > 1 && p.steps[0].kernel != p.steps[len(p.steps)-1].kernel {
			least = chainCycles
		}
	}
	for i := range p.steps {
		s := &p.steps[i]
		units := s.hi - s.lo
		parts := int(min(max(s.cycles/least, 1), int64(chunksPerThread*threads)))
		if parts > threads {
			parts -= parts % threads
		}
		parts = min(max(parts, (units+s.grain-1)/s.grain), units)
		first := int64(len(p.chunks))
		edge := func(part int) int { return s.lo + int(int64(units)*int64(part)/int64(parts)) }
		for part := range parts {
			p.chunks = append(p.chunks, chunk{s, edge(part), edge(part + 1), first, first + int64(parts)})
		}
		p.helpers = max(p.helpers, min(parts, threads)-1)
	}
}

func (t *team) run() {
	for i := range t.phases {
		p := &t.phases[i]
		switch {
		case p.helpers > 0:
			t.share(p)
		case p.loop != nil:
			t.buffers.repeat(p.loop)
		default:
			t.buffers.run(p.steps)
		}
	}
}

func (t *team) share(p *phase) {
	t.phase = p
	t.total = int64(len(p.chunks))
	if p.loop != nil {
		t.total *= p.loop.presentTurns(t.buffers)
	}
	t.next.Store(0)
	t.done.Store(0)
	t.running.Add(p.helpers)
	for range p.helpers {
		go t.help()
	}
	t.work()
	t.running.Wait()
}

func (t *team) work() {
	chunks := t.phase.chunks
	for ticket := t.next.Add(1) - 1; ticket < t.total; ticket = t.next.Add(1) - 1 {
		turn := ticket / int64(len(chunks))
		earlier := turn * int64(len(chunks))
		c := &chunks[ticket-earlier]
		t.await(earlier + c.first)
		if c.step == nil {
			*t.buffers.variable(loopCounter) = turn
		} else {
			c.step.call(t.buffers, c.lo, c.hi)
		}
		if t.done.Add(1) == earlier+c.end {
			t.sleep.Lock()
			t.wake.Broadcast()
			t.sleep.Unlock()
		}
	}
}

func (t *team) await(done int64) {
	for range awaitSpins {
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
