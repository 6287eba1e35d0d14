package rvv

import "github.com/rvasm/rvasm/riscv"

// giveCopiesStates gives each copy of a vector a state, since RVV 0.7.1 cannot move whole registers.
// A copy need only cover the lanes that its source was written in, and that state mostly holds already.
func (l *legalizer) giveCopiesStates() {
	written := make([]config, len(l.regs))
	for changed := true; changed; {
		changed = false
		for in := range l.all() {
			r := in.dst.reg
			if l.regs[r].class != riscv.ClassV {
				continue
			}
			state := covering(written[r], in.writtenLanes(written))
			changed = changed || state != written[r]
			written[r] = state
		}
	}
	for in := range l.all() {
		if !in.isCopyOfVector() {
			continue
		}
		size := int(min(in.group, l.regs[in.dst.reg].align))
		state := written[in.src[0].reg]
		if !state.needed() || state == anyLanes || !state.loose && state.registers() != size {
			state = config{sew: riscv.E8, ratio: uint8(3 - log2(size))}.allLanes()
		}
		in.config = state
	}
}

// anyLanes stands for a register that is written in states that have nothing in common.
var anyLanes = config{length: zero, ratio: 0xff}

// writtenLanes returns the state that covers what in writes, given those of all registers.
func (in *inst) writtenLanes(written []config) config {
	if in.as == copyAs {
		return written[in.src[0].reg]
	}
	switch in.row().Operands[0].Shape {
	case riscv.ShapeMaskBits:
		return in.config.forMasks()
	case riscv.ShapeElement:
		return anyLanes
	}
	return in.resultState()
}

// covering returns a state that has the lanes of both.
func covering(a, b config) config {
	switch {
	case !a.needed():
		return b
	case !b.needed() || a == b:
		return a
	case a.allLanes() != b.allLanes():
		return anyLanes
	case a.length != b.length:
		return a.allLanes()
	}
	a.lanes = max(a.lanes, b.lanes)
	return a
}

// roundUpGroups makes each fractional LMUL 1, which is the least that RVV 0.7.1 has. An
// operand of twice SEW is then a pair of registers, although its lanes fit in the first.
func (l *legalizer) roundUpGroups() {
	var pairs []vreg
	l.rewrite(func(in *inst) {
		state := &in.config
		switch {
		case !state.needed() || !state.isFractional():
		case state.loose:
			state.sew = state.leastWholeSEW()
		default:
			pairs = append(pairs, l.wideOperands(in)...)
			state.ratio = 3 + uint8(state.sew)
		}
		l.retain(in)
	})
	l.makePairs(pairs)
}

// wideOperands returns the registers of in that have elements of twice SEW. It copies a field out of its segment.
func (l *legalizer) wideOperands(in *inst) (regs []vreg) {
	add := func(a *arg) {
		if l.regs[a.reg].size > 1 {
			field := l.copyOne(l.newGroup(1), *a)
			field.config = in.config.at(in.config.sew + 1)
			field.config.ratio = 3 + uint8(field.config.sew)
			a.reg, a.part = field.dst.reg, 0
		}
		regs = append(regs, a.reg)
	}
	for o, a := range in.vectorOperands() {
		if o.Width != riscv.WidthDouble || o.Shape != riscv.ShapeGroup {
			continue
		}
		add(a)
		if a == &in.dst && in.keep.reg != none {
			add(&in.keep)
		}
	}
	return regs
}

// makePairs doubles the single registers, and those that they could share a place with.
func (l *legalizer) makePairs(work []vreg) {
	if len(work) == 0 {
		return
	}
	partners := make([][]vreg, len(l.regs))
	link := func(a, b vreg) {
		if a > v0 && b > v0 && l.regs[a].size == 1 && l.regs[b].size == 1 {
			partners[a], partners[b] = append(partners[a], b), append(partners[b], a)
		}
	}
	for in := range l.all() {
		if in.isCopyOfVector() {
			link(in.dst.reg, in.src[0].reg)
		}
		link(in.dst.reg, in.keep.reg)
	}
	paired := make([]bool, len(l.regs))
	for len(work) > 0 {
		r := work[0]
		work = work[1:]
		if !paired[r] {
			paired[r], l.regs[r].size, l.regs[r].align = true, 2, 2
			work = append(work, partners[r]...)
		}
	}
	for in := range l.all() {
		if in.isCopyOfVector() && paired[in.dst.reg] {
			in.group = 2 // it is still all of its destination
		}
	}
}
