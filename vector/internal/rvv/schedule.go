package rvv

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/target"
)

// window is how far ahead of the oldest waiting instruction the scheduler looks.
const window = 96

// slack is how many cycles an instruction that nothing waits for may be put off.
const slack = 12

// loadLead is how many cycles before the end of a block its last load should be done.
const loadLead = 5

// A vector load of up to shortLoad cycles should issue leastLoadLead cycles before its use. Its address takes
// an instruction that can hide only behind another vector instruction, and then the load would come too late.
const shortLoad, leastLoadLead = 4, 10

// These say how many cycles early a value may be made. Any more would hold
// registers for nothing, and crowd the issue slots in one place.
const vectorLead, scalarLead = 8, 16

// integerLoadLead is shorter, since the addresses of vector loads need integer registers too.
const integerLoadLead = 4

// indexLead is how much sooner each instruction comes that makes an address
// of a loaded index. It finds a free slot only behind a vector instruction.
const indexLead = 5

// budgetFor returns the registers that moving an instruction up may bring into
// use, in a block that has peak of them as it stands. It leaves some scalar ones
// over, since allocation does not pack them perfectly, but always grants a few
// addresses: what lives through a loop unused can wait in the frame.
func budgetFor(peak usage) usage {
	return usage{max(20, peak[0]+4), max(24, peak[1]+2), vectorRegisters}
}

// A node is an instruction of the block that is being scheduled.
type node struct {
	target.Timing
	waits         int32 // unscheduled predecessors
	ready         int32 // when its operands arrive
	deadline      int32 // when it must issue, for the busiest unit never to wait
	firstOut      int32 // its edges, as a list in scheduler.edges
	run           int32 // which vector state it needs; -1 for none
	done          bool
	isSlowProduct bool
	indexes       bool  // it computes with an integer that the block has loaded
	defines       usage // the registers that it brings into use
	peak          usage // those in use at it, if the waiting instructions issue in their order
}

type edge struct{ to, latency, next int32 }

// A scheduler orders one block at a time, before registers are allocated. It
// moves an instruction up only if all that it passes still fit in registers.
type scheduler struct {
	*Code
	live     *liveness // as before scheduling, like pressure
	pressure []usage

	inBatch bool // the last integer instruction was a slow product

	insts []*inst
	start point
	nodes []node
	edges []edge
	runs  []int32 // the unscheduled instructions of each run
	ready []int32

	writer  []int32   // by vreg: 1 + the last node that wrote it
	readers [][]int32 // by vreg: the nodes that read it since
	pipe    pipeline
	budget  usage
}

// schedule orders each block. The scheduler that it returns can do one again.
func (c *Code) schedule(live *liveness, pressure []usage) *scheduler {
	s := &scheduler{Code: c, live: live, pressure: pressure}
	s.writer, s.readers = make([]int32, len(c.regs)), make([][]int32, len(c.regs))
	for _, b := range c.blocks {
		b.source = b.insts
		s.block(b)
	}
	return s
}

// maxRestraint is the restraint at which a block keeps the order that it came in.
const maxRestraint = 4

func (s *scheduler) block(b *block) {
	b.insts, s.insts, s.start = b.source, b.source, s.live.starts[b.index]
	if b.jumps {
		s.insts = b.insts[:len(b.insts)-1]
	}
	if len(s.insts) <= 2 || b.restraint == maxRestraint {
		b.restraint = maxRestraint
		return
	}
	s.describe(s.pressure[s.start:])
	s.budget[vectorClass] -= [maxRestraint]int16{0, 4, 8, vectorRegisters}[b.restraint]
	s.link()
	s.markIndexing()
	s.setDeadlines()
	b.insts = append(s.order(), b.source[len(s.insts):]...)
}

// restrain schedules the coldest block within the spans again, with fewer
// registers to move instructions with; failing that, all blocks. It reports whether any had some to give up.
func (s *scheduler) restrain(spans []span) bool {
	var coldest *block
	for _, span := range spans {
		for _, b := range s.blocks[s.blockAt(s.live, span.start).index : s.blockAt(s.live, span.end-1).index+1] {
			if b.restraint < maxRestraint && (coldest == nil || b.weight < coldest.weight) {
				coldest = b
			}
		}
	}
	changed := false
	for _, b := range s.blocks {
		if b.restraint < maxRestraint && (coldest == nil || b == coldest) {
			b.restraint++
			s.block(b)
			changed = true
		}
	}
	return changed
}

func (s *scheduler) describe(pressure []usage) {
	s.nodes, s.runs = s.nodes[:0], s.runs[:0]
	runs, peak := runsOf(s.insts), usage{}
	for i, in := range s.insts {
		n := node{Timing: s.timingOf(in), firstOut: -1, run: -1, peak: pressure[2*i].max(pressure[2*i+1])}
		n.isSlowProduct = in.class() == target.IntegerMultiply && n.Unit == target.IntegerUnit && n.Latency > 2*n.Busy
		if len(runs) > 0 && runs[0].start == i {
			runs, s.runs = runs[1:], append(s.runs, 0)
		}
		if in.config.needed() {
			n.run = int32(len(s.runs) - 1)
			s.runs[n.run]++
		}
		r := in.dst.reg
		if r != none && !s.live.at(r, s.start+2*point(i)) {
			n.defines[classIndex(s.regs[r].class)] = int16(s.regs[r].size)
		}
		s.nodes, peak = append(s.nodes, n), peak.max(n.peak)
	}
	s.budget = budgetFor(peak)
}

func (s *scheduler) depend(from, to, latency int32) {
	if from != to {
		s.edges = append(s.edges, edge{to, latency, s.nodes[from].firstOut})
		s.nodes[from].firstOut = int32(len(s.edges) - 1)
		s.nodes[to].waits++
	}
}

// link finds the dependences through registers and memory.
func (s *scheduler) link() {
	s.edges = s.edges[:0]
	var accesses, stores []int32
	lastVector := int32(-1)
	for i, in := range s.insts {
		i := int32(i)
		in.reads(func(r *vreg, _ bool) {
			w := s.writer[*r] - 1
			if w >= 0 {
				s.depend(w, i, s.nodes[w].Latency)
			}
			s.readers[*r] = append(s.readers[*r], i)
		})
		r := in.dst.reg
		if r != none {
			for _, reader := range s.readers[r] {
				s.depend(reader, i, 0)
			}
			w := s.writer[r] - 1
			if w >= 0 {
				s.depend(w, i, 0)
			}
			s.writer[r], s.readers[r] = i+1, s.readers[r][:0]
		}
		if in.trails && lastVector >= 0 {
			s.depend(lastVector, i, 0)
		}
		if in.config.needed() {
			lastVector = i
		}
		if in.access == nil {
			continue
		}
		earlier := stores
		if in.access.store {
			earlier, stores = accesses, append(stores, i)
		}
		for k := len(earlier) - 1; k >= 0 && i-earlier[k] < window; k-- {
			if in.access.conflicts(s.insts[earlier[k]].access, s.f.Disjoint) {
				s.depend(earlier[k], i, 0)
			}
		}
		accesses = append(accesses, i)
	}
	for _, in := range s.insts {
		in.reads(func(r *vreg, _ bool) { s.readers[*r] = s.readers[*r][:0] })
		s.writer[in.dst.reg] = 0
	}
}

// setDeadlines lays the work of the busiest unit end to end, and works back from that.
func (s *scheduler) setDeadlines() {
	var work [target.NumUnits]int32
	for _, n := range s.nodes {
		work[n.Unit] += n.Busy
	}
	busiest := target.Unit(slices.Index(work[:], slices.Max(work[:])))
	now := int32(0)
	for i := range s.nodes {
		n := &s.nodes[i]
		if n.Unit == busiest {
			n.deadline = now
			now += max(n.Busy, 1)
		} else {
			n.deadline = now + slack
		}
	}
	nextLoad := now - loadLead // what the next block needs should be there when this one ends
	for i := len(s.nodes) - 1; i >= 0; i-- {
		n := &s.nodes[i]
		for e := n.firstOut; e >= 0; e = s.edges[e].next {
			n.deadline = min(n.deadline, s.nodes[s.edges[e].to].deadline-s.edges[e].latency)
		}
		if n.indexes {
			n.deadline -= indexLead
		}
		if n.Unit == target.ScalarUnits && n.firstOut < 0 {
			n.deadline = min(n.deadline, now-slack)
		}
		if n.Unit == target.MemoryUnit && !s.insts[i].effect {
			if n.Latency <= shortLoad {
				n.deadline -= leastLoadLead - n.Latency
			}
			n.deadline = min(n.deadline, nextLoad-n.Busy)
			nextLoad = n.deadline
		}
	}
}

// markIndexing finds the scalar arithmetic that works on a loaded integer.
func (s *scheduler) markIndexing() {
	for i, n := range s.nodes {
		loadsInteger := n.Unit == target.ScalarUnits && s.insts[i].access != nil && n.defines[0] > 0
		for e := n.firstOut; e >= 0 && (loadsInteger || n.indexes); e = s.edges[e].next {
			to := s.edges[e].to
			s.nodes[to].indexes = s.nodes[to].Unit == target.ScalarUnits && s.insts[to].access == nil
		}
	}
}

func (s *scheduler) order() []*inst {
	order := make([]*inst, 0, len(s.insts)+1)
	s.pipe = pipeline{width: int32(s.core.IssueWidth)}
	oldest, run := int32(0), int32(0)
	for len(order) < len(s.insts) {
		for s.nodes[oldest].done {
			oldest++
		}
		for int(run) < len(s.runs) && s.runs[run] == 0 {
			run++
		}
		s.findReady(oldest, run)
		i := s.choose()
		s.issue(i, oldest)
		order = append(order, s.insts[i])
	}
	return order
}

// findReady lists the instructions that may issue next. The oldest always may.
func (s *scheduler) findReady(oldest, run int32) {
	s.ready = s.ready[:0]
	var passed usage // the peak among the waiting instructions so far
	for i := oldest; i < min(oldest+window, int32(len(s.nodes))); i++ {
		n := &s.nodes[i]
		if n.done {
			continue
		}
		if n.waits == 0 && n.run <= run && (i == oldest || s.fits(i, oldest, passed)) {
			s.ready = append(s.ready, i)
		}
		// An earlier load has the first claim to a free group.
		peak := n.peak
		if n.Unit == target.MemoryUnit {
			peak[vectorClass] += n.defines[vectorClass]
		}
		passed = passed.max(peak)
	}
}

func (s *scheduler) fits(i, oldest int32, passed usage) bool {
	for class, defines := range s.nodes[i].defines {
		excess := passed[class] + defines - s.budget[class]
		if defines > 0 && excess > 0 && excess > s.kills(i, oldest)[class] {
			return false
		}
	}
	return true
}

// kills returns the registers that would come free at once if node i issued now.
func (s *scheduler) kills(i, oldest int32) (freed usage) {
	in, seen := s.insts[i], none
	in.reads(func(r *vreg, _ bool) {
		if *r == seen || s.live.at(*r, s.start+2*point(i)+1) {
			return
		}
		seen = *r
		for k := i - 1; k >= oldest; k-- {
			if !s.nodes[k].done && s.insts[k].usesReg(*r) {
				return
			}
		}
		freed[classIndex(s.regs[*r].class)] += int16(s.regs[*r].size)
	})
	return freed
}

func (in *inst) usesReg(r vreg) bool {
	return in.src[0].reg == r || in.src[1].reg == r || in.src[2].reg == r || in.src[3].reg == r ||
		in.keep.reg == r || in.config.length == r
}

// batchProducts narrows the ready instructions down, such that integer products issue together.
// Results arrive in order, so on some cores whatever follows one waits out its long latency.
func (s *scheduler) batchProducts() {
	isSlow := func(i int32) bool { return s.nodes[i].isSlowProduct }
	if !slices.ContainsFunc(s.ready, isSlow) {
		return
	}
	inTime := func(i int32) bool {
		n := &s.nodes[i]
		return isSlow(i) && n.ready <= s.pipe.free[n.Unit]
	}
	isOtherArithmetic := func(i int32) bool { return s.nodes[i].Unit == target.IntegerUnit && !isSlow(i) }
	switch {
	case s.inBatch && slices.ContainsFunc(s.ready, inTime):
		s.ready = slices.DeleteFunc(s.ready, isOtherArithmetic)
	case slices.ContainsFunc(s.ready, isOtherArithmetic):
		s.ready = slices.DeleteFunc(s.ready, isSlow)
	}
}

// choose takes the most urgent instruction, unless another can issue before it without delaying it.
func (s *scheduler) choose() int32 {
	s.batchProducts()
	best := s.ready[0]
	for _, i := range s.ready[1:] {
		if s.nodes[i].deadline < s.nodes[best].deadline {
			best = i
		}
	}
	urgent := &s.nodes[best]
	due := s.pipe.earliest(urgent.Timing, urgent.ready)
	soonest := due + 1
	for _, i := range s.ready {
		n := &s.nodes[i]
		cycle := s.pipe.earliest(n.Timing, n.ready)
		if n == urgent || cycle > soonest || cycle == soonest && (cycle > due || n.deadline >= s.nodes[best].deadline) {
			continue
		}
		if n.deadline-urgent.deadline > s.lead(i) {
			continue
		}
		after := s.pipe
		after.issue(n.Timing, cycle)
		if after.earliest(urgent.Timing, urgent.ready) == due {
			best, soonest = i, cycle
		}
	}
	return best
}

// lead returns how many cycles early node i may issue.
func (s *scheduler) lead(i int32) int32 {
	defines := s.nodes[i].defines
	switch {
	case defines[vectorClass] > 0:
		return vectorLead
	case defines[0] > 0 && s.insts[i].access != nil:
		return integerLoadLead
	case defines != usage{}:
		return scalarLead
	}
	return math.MaxInt32
}

func (s *scheduler) issue(i, oldest int32) {
	n := &s.nodes[i]
	if i != oldest {
		freed := s.kills(i, oldest)
		for k := oldest; k < i; k++ {
			for class := range freed {
				s.nodes[k].peak[class] += n.defines[class] - freed[class]
			}
		}
	}
	cycle := s.pipe.earliest(n.Timing, n.ready)
	s.pipe.issue(n.Timing, cycle)
	n.done = true
	if n.Unit == target.IntegerUnit {
		s.inBatch = n.isSlowProduct
	}
	if n.run >= 0 {
		s.runs[n.run]--
	}
	for e := n.firstOut; e >= 0; e = s.edges[e].next {
		next := &s.nodes[s.edges[e].to]
		next.waits--
		next.ready = max(next.ready, cycle+s.edges[e].latency)
	}
}
