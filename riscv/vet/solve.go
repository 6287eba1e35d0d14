package vet

import (
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A solver finds what is known at the start of each block of a graph. That only
// ever loses precision, in a bounded number of steps, so a walk visits each block a few times.
//
// Each call of a helper gets a walk of its own, so that what one caller sets does not come back to another.
type solver struct {
	*graph
	forFindings    bool // it follows calls and jumps through a register, and leaves out dead code
	keepsSavedRegs bool // a function preserves s0 to s11, as in C

	values *valueTable // nil unless the integer registers are followed
	budget int         // the Progs and table entries that may still be visited beyond the outermost walk
	round  int32       // counts the groups of starting points
	active []int       // the helpers that are being walked
	outer  walk
}

// These keep time linear. Past them, the state around a call is unknown.
const (
	baseBudget    = 2_000_000 // lets a small file call a long helper from many places
	budgetPerProg = 8
	maxCallDepth  = 8
)

// A walk follows the code from its entries, or from one call to its returns.
type walk struct {
	*solver
	nodes map[int]*node // by block; nil for the outermost walk, whose nodes are in the blocks
	work  []int
	link  obj.Reg // holds the return address
	exit  point   // at the returns
}

// A node is what one walk knows at the start of one block.
type node struct {
	point
	queued bool
}

func (s *solver) solve() {
	if s.forFindings && s.needsValues {
		s.values = newValueTable()
	}
	s.outer = walk{solver: s}
	s.budget = baseBudget + budgetPerProg*s.size
	s.round = 1
	for _, e := range s.entries {
		i := s.index[e.Prog]
		switch {
		case i == noBlock:
		case s.blocks[i].public:
			at := s.start(State{lostAt: e.Prog, vxrmLostAt: e.Prog})
			s.outer.reach(i, &at)
		case !s.forFindings || !s.blocks[i].targeted:
			s.startUnknown(i)
		}
	}
	s.outer.run()

	// What is left is reached in ways that are not known, if at all. Callers go before what they call.
	s.startLeftovers(func(b *block) bool { return !b.targeted && s.mayBeReached(b) })
	s.startLeftovers(s.mayBeReached)
}

func (s *solver) mayBeReached(b *block) bool {
	isLabel := func(p *obj.Prog) bool { return p.As == obj.ANOP }
	return !s.forFindings || s.hasIndirect || b.entry || b.has(isLabel)
}

func (s *solver) startLeftovers(wanted func(*block) bool) {
	for i := range s.blocks {
		if s.blocks[i].round == 0 && wanted(&s.blocks[i]) {
			s.round++
			s.startUnknown(i)
			s.outer.run()
		}
	}
}

// start returns a point at which no integer register is known.
func (s *solver) start(state State) point {
	if s.values == nil {
		return point{State: state}
	}
	return point{state, &registers{table: s.values}}
}

func (s *solver) unknown() *point {
	at := s.start(State{opaque: true})
	return &at
}

func (s *solver) startUnknown(i int) { s.outer.reach(i, s.unknown()) }

func (w *walk) isOutermost() bool { return w.nodes == nil }

func (w *walk) node(i int) *node {
	if w.isOutermost() {
		return &w.blocks[i].top
	}
	if w.nodes[i] == nil {
		w.nodes[i] = new(node)
	}
	return w.nodes[i]
}

// reach adds paths to the start of block i.
func (w *walk) reach(i int, at *point) {
	if i == noBlock {
		return
	}
	if w.blocks[i].round == 0 {
		w.blocks[i].round = w.round
	}
	n := w.node(i)
	if n.join(at) && !n.queued {
		n.queued = true
		w.work = append(w.work, i)
	}
}

// goTo follows an edge between two blocks. Code that was left over may be dead,
// so the vtype that it sets is not held against code that is reached without it.
func (w *walk) goTo(from, to int, at *point) {
	if to != noBlock && w.forFindings && w.isOutermost() {
		earlier := w.blocks[to].round
		if earlier != 0 && earlier < w.blocks[from].round {
			at = w.unknown()
		}
	}
	w.reach(to, at)
}

func (w *walk) run() {
	for len(w.work) > 0 {
		i := w.work[len(w.work)-1]
		w.work = w.work[:len(w.work)-1]
		w.visit(i)
	}
}

func (w *walk) visit(i int) {
	b, n := &w.blocks[i], w.node(i)
	n.queued = false
	at := n.clone()
	steps := 0
	for p := b.first; p != b.last; p = p.Link {
		w.step(&at, p)
		steps++
	}
	destination := at.regs.get(b.last.To.Reg) // before a call overwrites its link register
	w.step(&at, b.last)
	if !w.isOutermost() {
		w.budget -= steps + 1
		if b.called == nil {
			b.called = new(point)
		}
		b.called.join(&n.point)
	}

	switch riscv.FlowOf(b.last) {
	case riscv.FlowNext:
		w.goTo(i, w.next(i), &at)
	case riscv.FlowBranch:
		w.branch(i, &at)
	case riscv.FlowJump:
		w.jump(i, &at)
	case riscv.FlowCall:
		after := w.call(b.last, destination, &at)
		if after.reached() && w.mayReturn(i) {
			w.goTo(i, w.next(i), &after)
		}
	case riscv.FlowIndirect:
		w.jumpThrough(i, destination, &at)
	case riscv.FlowReturn:
		w.leave(i, &at)
	}
}

// branch queues the earlier of the two ways last, so that a loop settles before what follows it is visited.
// In a helper it heeds constants, by which a caller may choose the code that suits its vtype.
func (w *walk) branch(i int, at *point) {
	p := w.blocks[i].last
	taken, decided := false, false
	if !w.isOutermost() {
		taken, decided = at.regs.decides(*p)
	}
	switch {
	case decided && taken:
		w.jump(i, at)
	case decided:
		w.goTo(i, w.next(i), at)
	case w.target(p) > i:
		w.jump(i, at)
		w.goTo(i, w.next(i), at)
	default:
		w.goTo(i, w.next(i), at)
		w.jump(i, at)
	}
}

// jump follows a jump to a label or a symbol. One that leaves the known code is a tail call.
func (w *walk) jump(i int, at *point) {
	p := w.blocks[i].last
	target := w.target(p)
	switch {
	case target != noBlock:
		w.goTo(i, target, at)
	case w.isOutermost() || neverReturns(p.To.Sym):
	case p.To.Sym != nil && p.To.Offset == 0 && !p.To.Sym.Has(obj.AttrStatic) && w.link == riscv.REG_RA:
		after := w.afterPublic(p, at)
		w.exit.join(&after)
	default:
		w.exit.join(w.unknown())
	}
}

func (w *walk) jumpThrough(i int, destination value, at *point) {
	targets, complete := w.targetsOf(destination)
	for _, target := range targets {
		w.goTo(i, target, at)
	}
	switch {
	case complete || w.isOutermost():
	case w.blocks[i].last.To.Reg == w.link && len(targets) == 0:
		w.exit.join(at)
	default:
		w.exit.join(w.unknown())
	}
}

// leave follows a return, or an instruction that stops the program.
func (w *walk) leave(i int, at *point) {
	p := w.blocks[i].last
	switch {
	case p.As == obj.ARET && p.To.Sym != nil:
		w.jump(i, at)
	case w.isOutermost() || p.As == obj.AUNDEF || p.As == riscv.AUNIMP || p.As == riscv.ACUNIMP:
	case w.link == riscv.REG_RA || w.link == p.To.Reg:
		w.exit.join(at)
	default:
		w.exit.join(w.unknown())
	}
}

// targetsOf returns the blocks to which an address may lead, and whether it can lead to no others.
func (s *solver) targetsOf(v value) (targets []int, complete bool) {
	if !v.isAddress || s.budget < 0 {
		return nil, false
	}
	for _, referent := range v.choices() {
		for _, p := range s.referents[referent] {
			targets = append(targets, s.index[p])
		}
	}
	s.budget -= len(targets)
	return targets, v.complete
}

// call returns what is known after the call p. That is not reached if the callee never returns.
func (s *solver) call(p *obj.Prog, destination value, at *point) (after point) {
	targets, complete := s.targetsOf(destination)
	if !goesThroughRegister(p) {
		targets, complete = []int{s.target(p)}, true
	}
	if !complete {
		targets = append(targets, noBlock)
	}
	for _, target := range targets {
		var result point
		switch {
		case target != noBlock && (callsHelper(p) || !s.blocks[target].public):
			result = s.callHelper(target, linkOf(p), at)
		case callsHelper(p):
			result = *s.unknown()
		default:
			result = s.afterPublic(p, at)
		}
		if result.reached() {
			after.join(&result)
		}
	}
	return after
}

// afterPublic returns what is known after p, which calls a function that follows the calling convention.
func (s *solver) afterPublic(p *obj.Prog, at *point) point {
	after := point{State{lostAt: p, vxrmLostAt: p}, at.regs.clone()}
	after.regs.clobber(s.keepsSavedRegs)
	return after
}

func (s *solver) callHelper(entry int, link obj.Reg, at *point) point {
	if !s.forFindings || s.budget < 0 || len(s.active) == maxCallDepth || slices.Contains(s.active, entry) {
		s.startUnknown(entry)
		return *s.unknown()
	}
	s.active = append(s.active, entry)
	w := walk{solver: s, nodes: map[int]*node{}, link: link}
	w.reach(entry, at)
	w.run()
	s.active = s.active[:len(s.active)-1]
	return w.exit
}
