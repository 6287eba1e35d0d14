package rvv

import (
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// guessedTripCount stands for the iterations of a loop whose bounds come at run time.
const guessedTripCount = 8

// start makes b the next block, and the current one.
func (l *selector) start(b *block) *block {
	l.blocks, l.cur, l.inV0 = append(l.blocks, b), b, arg{}
	return b
}

// next starts a block that runs as often as the current one.
func (l *selector) next() *block { return l.start(&block{weight: l.cur.weight}) }

// branch ends the current block with a conditional branch.
func (l *selector) branch(as obj.As, target *block, src ...arg) {
	l.cur.branch, l.cur.target = l.newInst(as, arg{}, src...), target
}

// jump ends the current block with a jump or a return.
func (l *selector) jump(as obj.As, target *block) {
	if !l.cur.final {
		l.branch(as, target)
		l.cur.final = true
	}
}

func (l *selector) control(op *ir.Op) {
	switch op.Code {
	case ir.Loop:
		l.countedLoop(op)
	case ir.Strip:
		l.stripLoop(op)
	case ir.Forever:
		r := &region{setup: l.cur, exit: &block{weight: l.cur.weight}}
		top := l.body(op, r, guessedTripCount, nil)
		l.endIteration(r, top, func(*cursor) int64 { return 0 })
		l.jump(obj.AJMP, top)
		l.start(r.exit)
	case ir.If:
		l.conditional(op)
	case ir.Break:
		l.jump(obj.AJMP, l.loopExit())
	case ir.Return:
		l.leave(op.Args)
	}
	if op.Code != ir.Loop {
		clear(l.computed)
	}
}

func (l *selector) loopExit() *block {
	r := l.region
	for r.exit == nil {
		r = r.parent
	}
	return r.exit
}

// enter lowers b in the region r.
func (l *selector) enter(b *ir.Block, r *region) {
	op := l.op
	r.parent, r.block, l.region = l.region, b, r
	clear(l.computed)
	l.block(b)
	l.region, l.op = r.parent, op
}

func (l *selector) conditional(op *ir.Op) {
	body := op.Body.Ops
	if op.Else == nil && len(body) == 1 && body[0].Code == ir.Break {
		l.branchIf(op.Args[0], true, l.loopExit())
		l.next()
		return
	}
	weight := l.cur.weight
	if op.Else == nil && len(body) > 0 && body[len(body)-1].Code == ir.Return {
		aside, n := &block{weight: 0.5}, len(l.blocks)
		l.branchIf(op.Args[0], true, aside)
		l.start(aside)
		l.enter(op.Body, &region{})
		l.blocks, l.cold = l.blocks[:n], append(l.cold, l.blocks[n:]...)
		l.start(&block{weight: weight})
		return
	}
	join, els := &block{weight: weight}, &block{weight: weight / 2}
	if op.Else == nil {
		els = join
	}
	l.branchIf(op.Args[0], false, els)
	l.start(&block{weight: weight / 2})
	l.enter(op.Body, &region{})
	if op.Else != nil {
		l.jump(obj.AJMP, join)
		l.start(els)
		l.enter(op.Else, &region{})
	}
	l.start(join)
}

// branchIf branches to target if the bool cond equals want.
func (l *selector) branchIf(cond *ir.Value, want bool, target *block) {
	code, x, y, signed := ir.Ne, arg{}, reg(zero), true
	def := cond.Def
	if def != nil && def.Code.Compares() && def.Args[0].Elem.IsInteger() {
		code, x, y, signed = def.Code, l.value(def.Args[0]), l.value(def.Args[1]), def.Args[0].Elem.IsSigned()
	} else {
		x = l.value(cond)
	}
	if code == ir.Le { // x <= y is not y < x
		code, x, y, want = ir.Lt, y, x, !want
	}
	pair := [...]obj.As{riscv.ABEQ, riscv.ABNE}
	switch {
	case code == ir.Ne:
		want = !want
	case code == ir.Lt && signed:
		pair = [...]obj.As{riscv.ABLT, riscv.ABGE}
	case code == ir.Lt:
		pair = [...]obj.As{riscv.ABLTU, riscv.ABGEU}
	}
	if want {
		l.branch(pair[0], target, x, y)
	} else {
		l.branch(pair[1], target, x, y)
	}
}

// body lowers the body of a loop, after whatever begin emits, and returns its first block.
func (l *selector) body(op *ir.Op, r *region, tripCount float64, begin func()) *block {
	if len(op.Outs) > 0 {
		r.index = op.Out()
	}
	top := l.start(&block{weight: l.cur.weight * tripCount})
	if begin != nil {
		begin()
	}
	l.enter(op.Body, r)
	return top
}

// endIteration readies each carried cursor for the next iteration, adding what gain says.
func (l *selector) endIteration(r *region, top *block, gain func(*cursor) int64) {
	if l.cur.final {
		l.next()
	}
	l.region, top.last = r, l.cur
	for _, c := range r.cursors {
		if c.carried {
			l.move(c, c.first+gain(c))
		}
	}
	l.region = r.parent
}

func (l *selector) countedLoop(op *ir.Op) {
	from := ir.AffineOf(op.Args[0])
	tripCount := ir.AffineOf(op.Args[1]).AddScaled(from, -1)
	if tripCount.IsConst() && tripCount.Const <= 0 {
		return
	}
	r := &region{setup: l.cur, exit: &block{weight: l.cur.weight}, from: from}
	count, guess := none, float64(tripCount.Const)
	if !tripCount.IsConst() {
		lo, hi := l.value(op.Args[0]), l.value(op.Args[1])
		count, guess = l.x(riscv.ASUB, hi, lo).reg, guessedTripCount
		l.branch(riscv.ABGE, r.exit, lo, hi)
		l.next()
	}
	entry, firstReg := l.cur, vreg(len(l.regs))
	top := l.body(op, r, guess, nil)
	l.endIteration(r, top, func(c *cursor) int64 { return c.step })
	bottom := l.cur
	if top != bottom || count != none {
		clear(l.computed)
	}

	// The test at the bottom compares a cursor with its last value, so it needs no counter.
	counter := &cursor{step: 1}
	l.cur = entry
	i := slices.IndexFunc(r.cursors, func(c *cursor) bool { return c.step != 0 })
	if i >= 0 {
		counter = r.cursors[i]
	} else {
		counter.reg = l.addTo(l.newX(), zero, 0)
		bottom.insts = append(bottom.insts, l.newInst(riscv.AADDI, reg(counter.reg), reg(counter.reg), imm(1)))
	}
	var rest []*inst
	if top == bottom && (count != none || tripCount.Const > 1) {
		rest = l.rotate(entry, top, r.index, firstReg)
	}
	peeled := int64(min(len(rest), 1))
	var distance vreg
	if count == none {
		distance = l.loadConstant((tripCount.Const - peeled) * counter.step)
	} else {
		distance = l.scaled(l.addTo(l.newX(), count, -peeled), counter.step)
	}
	end := l.x(riscv.AADD, reg(counter.reg), reg(distance))
	l.cur = bottom
	l.branch(riscv.ABNE, top, reg(counter.reg), end)

	switch {
	case rest == nil:
	case count == none:
		r.exit.insts = rest
	default:
		last := l.start(&block{insts: rest, weight: entry.weight})
		entry.branch, entry.target = l.newInst(riscv.ABEQ, arg{}, reg(distance), reg(zero)), last
	}
	l.start(r.exit)
}
