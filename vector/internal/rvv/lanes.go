package rvv

import (
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// acrossLanes lowers the operations in which a lane's number matters.
func (l *selector) acrossLanes(op *ir.Op) arg {
	elem := op.Out().Elem
	if op.Code == ir.Iota {
		return l.v(riscv.AVIDV, elem)
	}
	if op.Code == ir.Lookup {
		return l.lookup(op)
	}
	x := l.vectorValue(op.Args[0])
	float := ""
	if elem.IsFloat() {
		float = "f"
	}
	switch op.Code {
	case ir.Count:
		return l.emitVector(riscv.AVCPOPM, ir.Bool, reg(l.newX()), x).dst
	case ir.FirstSet:
		return l.emitVector(riscv.AVFIRSTM, ir.Bool, reg(l.newX()), x).dst
	case ir.FirstLane:
		return l.firstLane(elem, x)
	case ir.Reduce:
		return l.firstLane(elem, l.reduce(op, x))
	case ir.Slide:
		return l.slide(elem, x, op.Args[1].Bits)
	case ir.Permute:
		return l.v(riscv.AVRGATHERVV, elem, x.clashing(), l.vectorValue(op.Args[1]).clashing())
	}
	direction := "down.v"
	if op.Code == ir.SlideUp {
		direction, x = "up.v", x.clashing()
	}
	as, enters := l.withOperand("v"+float+"slide1"+direction, "", op.Args[1])
	return l.v(as, elem, x, enters)
}

// slide moves x up by n of its fixed lanes, over zeros.
func (l *selector) slide(elem ir.Elem, x arg, n int64) arg {
	zeros, op := l.v(riscv.AVMVVI, elem, imm(0)), l.op
	stem := "vslideup.v"
	if n < 0 { // what lies past the last lane must not come in
		fewer := *op
		fewer.Shape = &ir.Shape{Family: op.Shape.Family, Lanes: op.Shape.Lanes + int(n)}
		l.op, stem = &fewer, "vslidedown.v"
	}
	as, distance := l.withOperand(stem, "", l.f.NewConst(ir.Int, max(n, -n)))
	in := l.emitVector(as, elem, l.newVector(elem), x.clashing(), distance)
	l.op, in.keep = op, zeros
	if n < 0 {
		in.config.keeps = riscv.TA
	}
	return in.dst
}

func (l *selector) firstLane(elem ir.Elem, x arg) arg {
	if elem.IsFloat() {
		return l.emitVector(riscv.AVFMVFS, elem, reg(l.newScalar(elem)), x).dst
	}
	lane := l.emitVector(riscv.AVMVXS, elem, reg(l.newX()), x).dst
	if elem.IsSigned() {
		return lane
	}
	return l.extend(elem, lane)
}

var reductions = [...]binaryOp{
	ir.Add: {"vredsum", "vredsum", "vfredusum"},
	ir.Min: {"vredmin", "vredminu", "vfredmin"},
	ir.Max: {"vredmax", "vredmaxu", "vfredmax"},
	ir.And: {"vredand", "vredand", ""},
	ir.Or:  {"vredor", "vredor", ""},
	ir.Xor: {"vredxor", "vredxor", ""},
}

// reduce returns a register whose first lane combines those of x.
func (l *selector) reduce(op *ir.Op, x arg) arg {
	elem := op.Out().Elem
	single := func() arg { return reg(l.newReg(riscv.ClassV, 1, op.Site)) }
	start := x // a lane may count twice, except in a sum
	if op.Mask != nil || op.Fold == ir.Add || op.Fold == ir.Xor {
		identity := l.f.NewConst(elem, ir.Identity(op.Fold, elem))
		switch {
		case isZero(identity):
			start = l.emitVector(riscv.AVMVSX, elem, single(), reg(zero)).dst
		case elem.IsFloat():
			start = l.emitVector(riscv.AVFMVSF, elem, single(), l.value(identity)).dst
		default:
			start = l.emitVector(riscv.AVMVSX, elem, single(), l.value(identity)).dst
		}
	}
	return l.emitVector(l.named(reductions[op.Fold].stem(elem)+".vs"), elem, single(), l.maskedBy(op, x, start)...).dst
}
