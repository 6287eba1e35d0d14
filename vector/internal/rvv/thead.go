package rvv

import (
	"errors"
	"iter"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// ErrDialect is wrapped by each error that says that a function cannot be lowered to RVV 0.7.1.
var ErrDialect = errors.New("no form in RVV 0.7.1")

// theadPasses rewrite the RVV 1.0 instructions that selection has made as those of RVV 0.7.1.
// Each may use what a later one takes away. They go by the rows of the instruction table.
var theadPasses = []func(*legalizer){
	(*legalizer).refuseImpossible,
	(*legalizer).keepTails,
	(*legalizer).widenInLoads,
	(*legalizer).replaceMissing,
	(*legalizer).convertMasks,
	(*legalizer).giveCopiesStates,
	(*legalizer).roundUpGroups,
	(*legalizer).respell,
}

// maxTHeadBits is the widest element that the C906 has.
const maxTHeadBits = 32

// A legalizer rewrites selected instructions. It borrows a selector's means of making new ones.
type legalizer struct {
	*selector
	held arg // the mask that was last copied to v0, in the block in hand
}

func (c *Code) toTHead(how attempt) error {
	c.liveness() // what is dead need not be legal
	l := &legalizer{selector: &selector{
		Code:       c,
		attempt:    how,
		op:         &ir.Op{},
		entry:      &block{},
		invariants: map[invariant]vreg{},
	}}
	for _, pass := range theadPasses {
		pass(l)
		if l.err != nil {
			return l.err
		}
	}
	c.blocks[0].insts = append(l.entry.insts, c.blocks[0].insts...)
	return nil
}

// refuse ends lowering at the instruction in, for a reason.
func (l *legalizer) refuse(in *inst, reason string) {
	l.fail(in.site.Errorf("%w: %s", ErrDialect, reason))
}

func (l *legalizer) refuseImpossible() {
	for in := range l.all() {
		if in.raw {
			l.refuse(in, "a raw instruction is one of RVV 1.0 machines")
		}
		for o := range in.vectorOperands() {
			if o.Shape != riscv.ShapeMaskBits && o.EEW(in.config.sew) > maxTHeadBits {
				l.refuse(in, "the C906 has no 64-bit lanes")
			}
		}
		if in.config.needed() && in.config.sew.Bits() > maxTHeadBits {
			l.refuse(in, "the C906 has no 64-bit lanes")
		}
		if in.row().Is(riscv.Loads | riscv.Stores) {
			in.config.loose = false // the width of an access is SEW
		}
	}
}

// rewrite replaces each instruction by those that visit emits for it.
func (l *legalizer) rewrite(visit func(in *inst)) {
	for _, b := range l.blocks {
		l.cur, l.held = &block{insts: make([]*inst, 0, len(b.insts))}, arg{}
		for _, in := range b.insts {
			l.op.Site = in.site
			if in.as == copyAs && in.dst.reg == v0 {
				l.held = in.src[0]
			}
			visit(in)
		}
		b.insts = l.cur.insts
	}
}

// retain emits an instruction that exists.
func (l *legalizer) retain(in *inst) { l.cur.insts = append(l.cur.insts, in) }

// under emits a vector instruction that runs in the given state.
func (l *legalizer) under(state config, as obj.As, dst arg, src ...arg) *inst {
	in := l.emit(as, dst, src...)
	in.config, in.group = state, uint8(state.registers())
	return in
}

// vectorFor returns a new register for the elements of a state.
func (l *legalizer) vectorFor(state config) arg { return l.newGroup(state.registers()) }

// copyOne emits a copy of one vector register.
func (l *legalizer) copyOne(dst, src arg) *inst {
	in := l.emit(copyAs, dst, src)
	in.group = 1
	return in
}

// all yields the instructions of all blocks.
func (c *Code) all() iter.Seq[*inst] {
	return func(yield func(*inst) bool) {
		for _, b := range c.blocks {
			for _, in := range b.insts {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// definitions returns the instructions that write each register.
func (c *Code) definitions() [][]*inst {
	defs := make([][]*inst, len(c.regs))
	for in := range c.all() {
		defs[in.dst.reg] = append(defs[in.dst.reg], in)
	}
	return defs
}

func (in *inst) row() *riscv.Inst { return riscv.Info(in.as) }

// vectorOperands yields the vector registers and masks that in names, each with its description in the table.
func (in *inst) vectorOperands() iter.Seq2[*riscv.Operand, *arg] {
	return func(yield func(*riscv.Operand, *arg) bool) {
		args := []*arg{&in.dst, &in.src[0], &in.src[1], &in.src[2], &in.src[3]}
		if in.dst.kind == argNone {
			args = args[1:]
		}
		operands := in.row().Operands
		for i := range min(len(operands), len(args)) {
			o := &operands[i]
			if o.RegClass() == riscv.ClassV && args[i].kind == argReg && !yield(o, args[i]) {
				return
			}
		}
	}
}

// isMask reports whether an operand has a bit for each lane.
func isMask(o *riscv.Operand) bool { return o.Class != riscv.ClassV || o.Shape == riscv.ShapeMaskBits }

// isCopyOfVector reports whether in copies vector registers.
func (in *inst) isCopyOfVector() bool { return in.as == copyAs && in.group > 0 }

// resultState returns the state in which vmv.v.v covers the lanes that in writes.
func (in *inst) resultState() config {
	if in.as == copyAs || !in.config.needed() {
		return in.config
	}
	return in.config.at(sewOf(in.row().Operands[0].EEW(in.config.sew)))
}

// at returns a state for the same lanes with exactly that SEW.
func (c config) at(sew riscv.SEW) config {
	c.sew, c.loose, c.keeps = sew, false, 0
	return c
}

// forMasks returns a state for instructions on the masks of the same lanes.
func (c config) forMasks() config {
	c = c.at(c.leastWholeSEW())
	c.loose = true
	return c
}

// allLanes returns c with the greatest vl.
func (c config) allLanes() config {
	c.length, c.lanes = zero, 0
	return c
}

// leastWholeSEW returns the narrowest SEW whose LMUL is no fraction at c's ratio.
func (c config) leastWholeSEW() riscv.SEW { return riscv.SEW(max(c.ratio, 3) - 3) }

// isFractional reports whether LMUL is less than 1.
func (c config) isFractional() bool { return c.sew < c.leastWholeSEW() }

// registers returns how many registers a group takes.
func (c config) registers() int { return c.vtype().LMUL().Regs() }
