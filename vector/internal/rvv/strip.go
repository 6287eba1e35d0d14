package rvv

import (
	"slices"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// maxOverlapped is the most operations in a strip's body that are worth three more copies.
const maxOverlapped = 32

// A stripLoop is a Strip while it is lowered.
type stripLoop struct {
	*selector
	own   *region
	loop  *ir.Op
	left  vreg           // the elements still to do
	gains map[int64]vreg // by step, what a cursor gains over the strip in hand
}

func (l *selector) stripLoop(op *ir.Op) {
	left := l.addTo(l.newX(), l.value(op.Args[0]).reg, 0)
	r := &region{setup: l.cur, exit: &block{weight: l.cur.weight}}
	l.branch(riscv.ABGE, r.exit, reg(zero), reg(left))
	s := &stripLoop{l, r, op, left, map[int64]vreg{}}
	state := l.looseState(op.Shape.Family)
	first, length := len(l.blocks), none
	top := l.body(op, r, guessedTripCount, func() {
		wanted := left
		if op.Shape.Family.Group > 1 { // of up to two full strips, the machine may grant any half
			wanted = l.lesser(left, l.maxLength(state))
		}
		length = l.askLength(state, wanted)
		l.values[op.Outs[1].ID] = reg(length)
	})
	s.advance(top, length)
	l.emit(riscv.ASUB, reg(left), reg(left), reg(length))
	l.branch(riscv.ABNE, top, reg(left), reg(zero))

	head := leadingLoads(op)
	if l.overlaps && head != nil {
		general := slices.Clone(l.blocks[first:])
		l.blocks, l.overlapped = l.blocks[:first], true
		l.full = op.Shape
		s.overlap(head, l.maxLength(state), top)
		l.full = nil
		l.blocks = append(l.blocks, general...)
	}
	l.start(r.exit)
}

// gain returns a register that holds length * step.
func (s *stripLoop) gain(length vreg, step int64) vreg {
	if s.gains[step] == none {
		s.gains[step] = s.scaled(length, step)
	}
	return s.gains[step]
}

// advance moves the cursors past a strip.
func (s *stripLoop) advance(top *block, length vreg) {
	s.endIteration(s.own, top, func(*cursor) int64 { return 0 })
	s.own.cursors = slices.DeleteFunc(s.own.cursors, func(c *cursor) bool { return !c.carried })
	for _, c := range s.own.cursors {
		switch {
		case c.next != none:
			s.emit(copyAs, reg(c.reg), reg(c.next))
		case c.step != 0:
			s.emit(riscv.AADD, reg(c.reg), reg(c.reg), reg(s.gain(length, c.step)))
		}
		c.next = none
	}
}

// leadingLoads returns the loads of a strip that may be done a strip ahead. To a
// program that does not know how long strips are, that is just a longer strip.
func leadingLoads(loop *ir.Op) (head []*ir.Op) {
	position, length := loop.Outs[0], loop.Outs[1]
	inStrip := func(op *ir.Op) bool { return op.Shape != nil && op.Shape.Whole() == loop.Shape }
	ops := 0
	for op := range loop.Body.All() {
		if op.Code != ir.Reinterpret && op.Code != ir.Regroup { // those take no instruction
			ops++
		}
		storesIrregularly := op.Code.Stores() && (!inStrip(op) || op.Index.Scale(length) != 0)
		if ops > maxOverlapped || op.Code.Loops() || op.Code == ir.Raw || storesIrregularly {
			return nil
		}
	}
	varies := func(t ir.Term) bool { return t.Value.Block == loop.Body && t.Value != position }
	for _, op := range loop.Body.Ops {
		if op.Code.Stores() || op.Code >= ir.Loop {
			break
		}
		if op.Code != ir.Load || !inStrip(op) || op.Mask != nil || slices.ContainsFunc(op.Index.Terms, varies) {
			continue
		}
		if op.Index.Scale(position) == op.Span()*int64(op.Shape.Family.Parts()) {
			head = append(head, op)
		}
	}
	return head
}

// overlap writes a loop over pairs of full strips, in which each strip starts
// with the loads of the next, and then the strip that was loaded last. It leaves
// the rest to the general loop, whose cursors it shares.
func (s *stripLoop) overlap(head []*ir.Op, length vreg, general *block) {
	l, cursors := s.selector, len(s.own.cursors)
	l.start(&block{weight: s.own.setup.weight})
	pair := l.scaled(length, 2)
	least := l.x(riscv.AADD, reg(pair), reg(length))
	l.branch(riscv.ABLT, general, reg(s.left), least)
	l.next()
	clear(s.gains)
	for _, c := range s.own.cursors {
		if c.step != 0 {
			s.gain(length, c.step)
		}
	}
	l.values[s.loop.Outs[1].ID] = reg(length)
	even := s.load(head, none)
	top := l.start(&block{weight: general.weight * 2})
	odd := s.iterationLoadingAhead(head, even, top, length)
	next := s.iterationLoadingAhead(head, odd, top, length)
	for i, r := range next {
		if r.part == 0 {
			l.emit(copyAs, even[i], r).group = l.regs[r.reg].size
		}
	}
	l.emit(riscv.ASUB, reg(s.left), reg(s.left), reg(pair))
	l.branch(riscv.ABGE, top, reg(s.left), least)
	l.start(&block{weight: s.own.setup.weight})
	s.iteration(head, even, &block{}, length)
	l.emit(riscv.ASUB, reg(s.left), reg(s.left), reg(length))
	l.branch(riscv.ABEQ, s.own.exit, reg(s.left), reg(zero))
	if len(s.own.cursors) != cursors { // the general loop would not advance the new ones
		l.fail(ErrRegisters)
	}
}

// iterationLoadingAhead lowers one full strip and the leading loads of the next, whose results it returns.
func (s *stripLoop) iterationLoadingAhead(head []*ir.Op, loaded []arg, top *block, length vreg) []arg {
	b, start := s.cur, len(s.cur.insts)
	results := s.load(head, length)
	loads := len(b.insts) - start
	s.iteration(head, loaded, top, length)
	staggerLoads(b.insts[start:], loads)
	return results
}

// staggerLoads deals out the loads among the first n instructions to the runs that follow, if
// these differ only in SEW. Nothing overlaps a change of state, so each run should hide a load of its own.
func staggerLoads(insts []*inst, n int) {
	loads := slices.DeleteFunc(slices.Clone(insts[:n]), func(in *inst) bool { return !in.config.needed() })
	var leaders []*inst // the first instruction of each run
	for _, r := range runsOf(insts[n:]) {
		unfit := func(load *inst) bool {
			_, serves := r.config.merge(load.config)
			return !serves || !load.config.loose
		}
		if slices.ContainsFunc(loads, unfit) || slices.ContainsFunc(insts[:n+r.start+1], (*inst).hasEffect) {
			break
		}
		leaders = append(leaders, insts[n+r.start])
	}
	if len(leaders) < 2 || len(loads) < 2 {
		return
	}
	for i, load := range slices.Backward(loads) {
		from, to := slices.Index(insts, load), slices.Index(insts, leaders[i*len(leaders)/len(loads)])
		copy(insts[from:], insts[from+1:to+1])
		insts[to], load.trails = load, true
	}
}

func (in *inst) hasEffect() bool { return in.effect }

// load does the loads of head for the strip that lies ahead elements on, and returns their results.
func (s *stripLoop) load(head []*ir.Op, ahead vreg) (results []arg) {
	l := s.selector
	l.region = s.own
	for _, op := range head {
		l.op = op
		if ahead != none {
			l.ahead = s.gain(ahead, op.Index.Scale(s.own.index)*op.Base.Elem.Size())
		}
		l.vectorAccess(op)
		for _, v := range op.Outs {
			results = append(results, l.values[v.ID])
		}
	}
	l.op, l.ahead = s.loop, none
	l.endIteration(s.own, &block{}, func(*cursor) int64 { return 0 })
	return results
}

// iteration lowers the body of one full strip, whose leading loads gave the values loaded.
func (s *stripLoop) iteration(head []*ir.Op, loaded []arg, top *block, length vreg) {
	l := s.selector
	for _, op := range head {
		for _, v := range op.Outs {
			l.values[v.ID], loaded = loaded[0], loaded[1:]
		}
	}
	l.done = head
	l.enter(s.loop.Body, s.own)
	l.done = nil
	s.advance(top, length)
}
