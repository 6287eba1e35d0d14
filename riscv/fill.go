package riscv

import (
	"fmt"

	"github.com/rvasm/rvasm/obj"
)

// Imm is an immediate operand.
type Imm int64

// Addr returns v as an operand.
func (v Imm) Addr() obj.Addr { return obj.ConstAddr(int64(v)) }

// Mem returns the operand offset(base).
func Mem(base obj.Reg, offset int64) obj.Addr { return obj.MemAddr(base, offset) }

// Fill makes p the instruction as with the given operands, which come in the
// order of the specification and of GNU syntax, the destination first:
//
//	Fill(p, AADDI, REG_X10, REG_X10, Imm(4))
//	Fill(p, AVSETVLI, REG_X5, REG_X11, NewVType(E32, M4, TA|MA))
//	Fill(p, AVLE32V, REG_V8, Mem(REG_X10, 0), REG_V0) // masked
//	Fill(p, ABNEZ, REG_X11, loop)                     // loop is a *obj.Prog
//
// A rounding mode or an ordering that is left out is that of Go syntax. The
// MOV family takes a destination and a source, CALL and JMP a target, and
// PCALIGN and WORD a constant.
//
// Fill checks how many operands there are and of what form. Their values are
// checked when p is encoded, so registers may still be virtual.
func Fill(p *obj.Prog, as obj.As, args ...obj.Arg) error {
	inst := Info(as)
	if inst.GoName == "" {
		return fmt.Errorf("opcode %d is not an instruction", as)
	}
	*p = obj.Prog{As: as, Aux: uint16(inst.GoAux), Link: p.Link, Pos: p.Pos, Mark: p.Mark}
	operands := inst.Operands
	if inst.Name == "" {
		operands = pseudoOperands(as)
	}
	if len(args) > len(operands) || len(args) < len(operands) && !operands[len(args)].Optional {
		return fmt.Errorf("%s takes %s, not %d", inst.GoName, countOperands(operands), len(args))
	}
	for i, arg := range args {
		o := &operands[i]
		if arg == nil {
			return fmt.Errorf("%s: operand %d is nil", inst.GoName, i+1)
		}
		a := arg.Addr()
		if target, ok := arg.(*obj.Prog); ok {
			if target == nil {
				return fmt.Errorf("%s: the label is nil", inst.GoName)
			}
			p.Target = target
		}
		if !o.takesForm(a) || !o.Set(p, a) {
			return fmt.Errorf("%s: operand %d cannot be %s", inst.GoName, i+1, describe(a, GoSyntax))
		}
	}
	return nil
}

func (o *Operand) takesForm(a obj.Addr) bool {
	switch o.Class {
	case ClassNone:
		return true
	case ClassX, ClassF, ClassV, ClassMask, ClassCarry:
		return a.Type == obj.TYPE_REG
	case ClassMem:
		return a.Type == obj.TYPE_MEM
	case ClassTarget:
		return a.Type == obj.TYPE_BRANCH || a.Sym != nil
	}
	return a.Type == obj.TYPE_CONST
}

var (
	moveOperands    = []Operand{{Slot: SlotTo}, {Slot: SlotFrom}}
	compareOperands = []Operand{
		{Class: ClassX, Slot: SlotTo}, {Class: ClassF, Slot: SlotReg}, {Class: ClassF, Slot: SlotFrom},
	}
	tableOperands  = []Operand{{Class: ClassImm, Slot: SlotFrom}, {Slot: SlotTo}}
	returnOperands = []Operand{{Slot: SlotTo, Optional: true}}
)

// pseudoOperands returns the operands that Fill takes for what only Go syntax has.
func pseudoOperands(as obj.As) []Operand {
	switch as {
	case obj.ANOP, obj.AUNDEF, obj.ATEXT:
		return nil
	case obj.ARET:
		return returnOperands
	case obj.ACALL, obj.AJMP, AGETCALLERPC:
		return moveOperands[:1]
	case obj.APCALIGN, AWORD:
		return tableOperands[:1]
	case obj.APCDATA, obj.AFUNCDATA:
		return tableOperands
	case AFNES, AFNED:
		return compareOperands
	}
	return moveOperands
}

func countOperands(operands []Operand) string {
	required := 0
	for required < len(operands) && !operands[required].Optional {
		required++
	}
	switch {
	case required < len(operands):
		return fmt.Sprintf("%d to %d operands", required, len(operands))
	case required == 1:
		return "1 operand"
	}
	return fmt.Sprintf("%d operands", required)
}
