package rvv

import (
	"cmp"
	"math/bits"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// A config is the vector state that an instruction needs. The zero config needs none.
type config struct {
	length vreg  // vl, if it is in a register; zero stands for the greatest
	lanes  uint8 // vl otherwise
	ratio  uint8 // log2 of SEW/LMUL
	sew    riscv.SEW
	loose  bool         // any SEW of the same ratio will do
	keeps  riscv.Policy // which of TA and MA it must not have
}

// maxImmediateLength is the greatest vl that vsetivli can ask for.
const maxImmediateLength = 31

func (c config) needed() bool { return c.length != none || c.lanes != 0 }

// merge returns a state that serves both c and d.
func (c config) merge(d config) (config, bool) {
	if c.length != d.length || c.lanes != d.lanes || c.ratio != d.ratio || !c.loose && !d.loose && c.sew != d.sew {
		return c, false
	}
	if c.loose && !d.loose {
		c.sew, c.loose = d.sew, false
	}
	c.keeps |= d.keeps
	return c, true
}

func (c config) vtype() riscv.VType {
	return riscv.NewVType(c.sew, riscv.LMUL(3+int(c.sew)-int(c.ratio)), (riscv.TA|riscv.MA)&^c.keeps)
}

// A run is a stretch of a block that one vector state serves.
type run struct {
	start  int
	config config
}

func runsOf(insts []*inst) []run {
	var runs []run
	for i, in := range insts {
		if !in.config.needed() {
			continue
		}
		n := len(runs) - 1
		if n >= 0 && !in.setsLength() {
			if merged, ok := runs[n].config.merge(in.config); ok {
				runs[n].config = merged
				continue
			}
		}
		runs = append(runs, run{i, in.config})
	}
	return runs
}

func log2(n int) int { return bits.Len(uint(n - 1)) }

func sewOf(bits int) riscv.SEW { return riscv.SEW(log2(bits) - 3) }

// maxRatio is log2 of the greatest SEW/LMUL, which may not exceed ELEN.
const maxRatio = 6

// ratio returns log2 of SEW/LMUL for a family.
func (l *selector) ratio(family *ir.Family) int {
	whole := family.Whole()
	ratio := l.snugRatio(whole)
	if l.core.Dialect == target.THead { // the widest type takes a whole register at least
		ratio = min(ratio, log2(min(whole.Widest, maxTHeadBits)))
	}
	return ratio - log2(family.Parts())
}

func (l *selector) snugRatio(family *ir.Family) int {
	if family.Lanes != 0 {
		return min(log2(l.f.VLEN)-log2(family.Lanes), maxRatio)
	}
	lmul := cmp.Or(family.LMUL, l.lmul)
	ratio := log2(family.Widest) - log2(lmul)
	if ratio > maxRatio || l.f.VLEN>>ratio < family.Group {
		const problem = "groups of %d %w are too small for the lanes that must stay together"
		l.fail(l.op.Site.Errorf(problem, lmul, ErrRegisters))
	}
	return min(ratio, maxRatio)
}

// looseState returns a state for the lanes of a family, without a length, whose SEW does not matter.
func (l *selector) looseState(family *ir.Family) config {
	ratio := l.ratio(family)
	// The widest type may be only in code that never runs, and not fit in a group.
	sew := min(sewOf(family.Whole().Widest/family.Parts()), riscv.SEW(ratio), riscv.E64)
	return config{ratio: uint8(ratio), sew: sew, loose: true}
}

// maxGroup is the most registers that a group or a segment can have.
const maxGroup = 8

// groupSize returns how many registers hold a vector of elem in the shape of the operation.
func (l *selector) groupSize(elem ir.Elem) int {
	if elem == ir.Bool {
		return 1
	}
	size := 1 << max(log2(elem.Bits())-l.ratio(l.op.Shape.Family), 0)
	if size > maxGroup {
		l.fail(l.op.Site.Errorf("%d lanes of %v take %d %w at VLEN %d, and a group has at most 8",
			l.op.Shape.Family.Lanes, elem, size, ErrRegisters, l.f.VLEN))
		return maxGroup
	}
	return size
}

// config returns the state for the shape of the operation, with SEW that of elem.
func (l *selector) config(elem ir.Elem) config {
	shape := l.op.Shape
	c := l.looseState(shape.Family)
	if elem != ir.Bool {
		c.sew, c.loose = sewOf(elem.Bits()), false
	}
	switch {
	case shape.Lanes == 0 && (shape.Length == nil || l.isFull(shape)):
		c.length = l.maxLength(c)
	case shape.Length != nil:
		c.length = l.lengthTimes(l.values[shape.Whole().Length.ID].reg, shape.Family.Parts())
	default:
		l.setLanes(&c, shape.Lanes)
	}
	return c
}

// isFull reports whether a shape belongs to a strip that has all lanes.
func (l *selector) isFull(shape *ir.Shape) bool { return l.full != nil && shape.Whole() == l.full }

// setLanes gives c a fixed vl.
func (l *selector) setLanes(c *config, lanes int) {
	if lanes <= maxImmediateLength {
		c.length, c.lanes = none, uint8(lanes)
	} else {
		c.length, c.lanes = l.fixedLength(lanes), 0
	}
}

// A multiple names a vl that is some times another, within one block.
type multiple struct {
	block  *block
	length vreg
	times  int
}

// lengthTimes returns a register for vl that holds a multiple of length.
func (l *selector) lengthTimes(length vreg, times int) vreg {
	key := multiple{l.cur, length, times}
	if l.multiples[key] == none {
		l.multiples[key] = l.pinned(l.scaled(length, int64(times)))
	}
	return l.multiples[key]
}

// pinned makes r fit to hold a vl: the instructions that name it have no operand to reload it into.
func (l *selector) pinned(r vreg) vreg {
	l.regs[r].pinned = true
	return r
}

// lesser returns a new register with the lesser of two numbers that are not negative.
func (l *selector) lesser(x, y vreg) vreg {
	excess := l.x(riscv.ASUB, reg(x), reg(y))
	return l.x(riscv.AADD, reg(y), l.x(riscv.AAND, excess, l.x(riscv.ASRAI, excess, imm(63)))).reg
}

// Lengths are made once, at entry, so that the dataflow sees that they are the same everywhere.

func (l *selector) fixedLength(lanes int) vreg {
	return l.once(invariant{bits: int64(lanes)}, func() vreg { return l.pinned(l.loadConstant(int64(lanes))) })
}

func (l *selector) maxLength(c config) vreg {
	return l.once(invariant{bits: -1 - int64(c.ratio)}, func() vreg { return l.askLength(c, zero) })
}

// askLength returns the vl that the machine grants for the number in avl, or VLMAX for zero.
func (l *selector) askLength(c config, avl vreg) vreg {
	r := l.pinned(l.newX())
	c.length, c.loose = r, true
	l.emit(riscv.AVSETVLI, reg(r), reg(avl)).config = c
	return r
}
