package rvv

import (
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/vet"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// raw lowers an instruction that the user has named, by its row of the table.
func (l *selector) raw(op *ir.Op) {
	row := riscv.Info(op.Raw.As)
	operands, args := row.Operands, op.Args
	var dst, keep arg
	if len(operands) > 0 && operands[0].Role&riscv.Def != 0 {
		dst, keep = l.rawDestination(op, &operands[0])
		operands = operands[1:]
		if ir.ReadsDestination(row) {
			args = args[1:]
		}
	}
	var src []arg
	if dst.reg == zero {
		dst, src = arg{}, append(src, dst)
	}
	for i := range operands {
		switch o := &operands[i]; {
		case o.Class == riscv.ClassMask:
			src = l.maskedBy(op, src...)
		case o.Class == riscv.ClassMem:
			src = append(src, l.vectorAddress(op))
		case len(args) > 0:
			src, args = append(src, l.rawSource(o, args)), args[ir.Fields(o):]
		}
	}
	if row.Is(riscv.TrimsVL) {
		// In a block of its own, nothing that needs the full vl can be scheduled after it.
		l.next()
		defer l.readLength(op.Outs[len(op.Outs)-1])
	}
	var in *inst
	if op.Shape == nil {
		in = l.emit(op.Raw.As, dst, src...)
	} else {
		in = l.emitVector(op.Raw.As, ir.Resized(ir.Uint8, op.Raw.SEW.Bits()), dst, src...)
		in.config.loose = op.Raw.AnySEW
		if op.Mask != nil {
			in.config.keeps = riscv.MA
		}
	}
	in.keep, in.raw, in.effect = keep, true, in.effect || row.Is(riscv.Stores|riscv.SideEffects|riscv.TrimsVL)
	in.rounds = vet.ReadsVXRM(op.Raw.As)
	if l.f.Ordered || row.Is(riscv.Loads|riscv.Stores) {
		in.access = barrier()
	}
	if len(op.Outs) > 0 && row.Operands[0].Class == riscv.ClassX {
		elem := op.Out().Elem
		if elem == ir.Bool {
			l.values[op.Out().ID] = l.x(riscv.ASLTU, reg(zero), dst)
		} else {
			l.values[op.Out().ID] = l.extend(elem, dst)
		}
	}
}

// readLength ends the block of a fault-only-first load with v, the vl that it left.
func (l *selector) readLength(v *ir.Value) {
	in := l.emit(riscv.ACSRRS, reg(l.newX()), imm(int64(riscv.CSR_VL)), reg(zero))
	in.access, l.values[v.ID] = barrier(), in.dst
	l.next()
}

// rawDestination returns the register for the results, and what it must hold beforehand.
func (l *selector) rawDestination(op *ir.Op, o *riscv.Operand) (dst, keep arg) {
	if len(op.Outs) == 0 {
		return reg(zero), keep
	}
	elem, fields := op.Out().Elem, ir.Fields(o)
	switch {
	case ir.ReadsDestination(riscv.Info(op.Raw.As)):
		keep = l.rawSource(o, op.Args)
		keep.clash = false
	case op.Mask != nil && o.Class == riscv.ClassV:
		keep = l.fill(elem, fields, func(int) arg { return l.vectorValue(l.f.NewConst(elem, 0)) })
	}
	if o.Class != riscv.ClassV {
		l.values[op.Out().ID] = reg(l.newScalar(elem))
		return l.values[op.Out().ID], keep
	}
	l.checkWhole(o, elem)
	r, size := l.newSegment(elem, fields)
	for i, v := range op.Outs[:fields] {
		l.values[v.ID] = arg{kind: argReg, reg: r, part: uint8(i * size)}
	}
	return reg(r), keep
}

// rawSource returns the operand o, given the arguments from its own on.
func (l *selector) rawSource(o *riscv.Operand, args []*ir.Value) arg {
	switch v := args[0]; o.Class {
	case riscv.ClassX, riscv.ClassF:
		return l.value(v)
	case riscv.ClassCarry:
		return l.mask(v)
	case riscv.ClassV:
		l.checkWhole(o, v.Elem)
		return l.fill(v.Elem, ir.Fields(o), func(i int) arg { return l.vectorValue(args[i]) }).clashing()
	default:
		return imm(v.Bits)
	}
}

func (l *selector) checkWhole(o *riscv.Operand, elem ir.Elem) {
	size := l.groupSize(elem)
	if o.Shape == riscv.ShapeWhole && size != int(o.Count) {
		const problem = "the instruction takes %d whole %w, and these lanes take %d"
		l.fail(l.op.Site.Errorf(problem, o.Count, ErrRegisters, size))
	}
}
