package rvv

import (
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// keepTails rewrites the instructions that must leave the lanes past vl as they are. RVV 0.7.1
// zeroes those, so the result goes elsewhere, and a merge over all lanes puts it in place.
// That zeroing also gives the merge its mask, out of vmset.m.
func (l *legalizer) keepTails() {
	defs := l.definitions()
	onlyDefinition := func(r vreg) *inst {
		if len(defs[r]) != 1 {
			return &inst{}
		}
		return defs[r][0]
	}
	l.rewrite(func(in *inst) {
		keeps, old := in.config.keeps, in.keep
		in.config.keeps = 0
		if keeps&riscv.TA == 0 {
			l.retain(in)
			return
		}
		if keeps&riscv.MA == 0 && !ir.ReadsDestination(in.row()) {
			in.keep = arg{}
		}
		length, fill := onlyDefinition(in.config.length), onlyDefinition(old.reg)
		hasNoTail := length.setsLength() && length.src[0].reg == zero
		keepsZeros := fill.as == riscv.AVMVVI && fill.src[0].imm == 0
		if hasNoTail || keepsZeros {
			l.retain(in)
			return
		}
		l.mergeInto(old, in)
	})
}

// mergeInto emits in, and gives its destination the lanes of old past vl.
func (l *legalizer) mergeInto(old arg, in *inst) {
	state, dst, fresh := in.resultState(), in.dst, in.src[0]
	if in.as != riscv.AVMVVV {
		fresh = l.vectorFor(state)
		in.dst = fresh
		l.retain(in)
	}
	body := l.under(state.forMasks(), riscv.AVMSETM, l.newGroup(1)).dst
	l.copyOne(reg(v0), body)
	l.under(state.allLanes(), riscv.AVMERGEVVM, dst, old, fresh, reg(v0).clashing())
	l.restoreV0()
}

// restoreV0 gives v0 back the mask that selection put there. Mostly nothing reads that, and the copy goes dead.
func (l *legalizer) restoreV0() {
	if l.held.reg != none {
		l.copyOne(reg(v0), l.held)
	}
}

// convertMasks serves the instructions whose LMUL will be rounded up to 1. In RVV 0.7.1 a lane
// of a mask takes SEW/LMUL bits, so theirs differ from the masks of the wider types in the same
// lanes. At LMUL 1 a mask is laid out as a vector of SEW, and is resized as integers are.
func (l *legalizer) convertMasks() {
	l.rewrite(func(in *inst) {
		state := in.config
		if !state.needed() || state.loose || !state.isFractional() {
			l.retain(in)
			return
		}
		narrow, common := state.sew, state.leastWholeSEW()
		var result arg
		usesV0 := false
		for o, a := range in.vectorOperands() {
			switch {
			case !isMask(o):
			case a == &in.dst:
				result, in.dst = in.dst, l.newGroup(1)
			case a.reg == v0:
				l.copyOne(reg(v0), l.resize(state, l.newGroup(1), narrow, l.held, common, unsigned))
				usesV0 = true
			default:
				*a = l.resize(state, l.newGroup(1), narrow, *a, common, unsigned).clashing()
			}
		}
		l.retain(in)
		if result.reg != none {
			l.resize(state, result, common, in.dst, narrow, unsigned)
		}
		if usesV0 {
			l.restoreV0()
		}
	})
}
