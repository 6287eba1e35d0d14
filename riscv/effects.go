package riscv

import (
	"iter"

	"github.com/rvasm/rvasm/obj"
)

// A RegRef is one register, or group of registers, that a Prog names.
type RegRef struct {
	Reg   *obj.Reg // the Prog's own field, which a register allocator may rewrite
	Class Class    // ClassX, ClassF or ClassV; ClassNone for a virtual register of a MOV
	Role  Role
	Count int // consecutive registers
	Align int // what the first one's number must be a multiple of
}

// Regs yields the registers among p's operands, with the extent that they have
// under vt. It covers the MOV family and the other pseudo-instructions too.
func Regs(p *obj.Prog, vt VType) iter.Seq[RegRef] {
	return func(yield func(RegRef) bool) {
		inst := Info(p.As)
		if inst.Name == "" {
			pseudoRegs(p, yield)
			return
		}
		for i := range inst.Operands {
			o := &inst.Operands[i]
			class := o.RegClass()
			if class != ClassNone && *o.Reg(p) != obj.REG_NONE {
				count, align := o.Extent(vt)
				if !yield(RegRef{o.Reg(p), class, o.Role, count, align}) {
					return
				}
			}
		}
	}
}

func pseudoRegs(p *obj.Prog, yield func(RegRef) bool) {
	to := Use
	if p.To.Type == obj.TYPE_REG && p.As >= obj.A_ARCHSPECIFIC {
		to = Def
	}
	refs := [...]RegRef{{Reg: &p.To.Reg, Role: to}, {Reg: &p.Reg, Role: Use}, {Reg: &p.From.Reg, Role: Use}}
	for _, ref := range refs {
		if *ref.Reg != obj.REG_NONE && !yield(RegRef{ref.Reg, RegClass(*ref.Reg), ref.Role, 1, 1}) {
			return
		}
	}
}

// Flow says where control goes after an instruction.
type Flow uint8

const (
	FlowNext     Flow = iota // to the next Prog
	FlowBranch               // to Target, or out of the list if that is nil, or to the next Prog
	FlowJump                 // to Target, or out of the list if that is nil
	FlowCall                 // to a function, which is at Target if that is set, and back to the next Prog
	FlowIndirect             // to the address in a register
	FlowReturn               // nowhere in this function
)

// FlowOf returns where control goes after p, before or after preprocessing.
func FlowOf(p *obj.Prog) Flow {
	switch p.As {
	case obj.ACALL, ACJALR, ACMJALT:
		return FlowCall
	case obj.ARET, obj.AUNDEF:
		return FlowReturn
	case ACMJT:
		return FlowIndirect
	case AJAL, AJALR, ACJ, ACJR, obj.AJMP:
		switch {
		case p.From.Reg != obj.REG_NONE && p.From.Reg != REG_ZERO:
			return FlowCall
		case p.To.Reg == obj.REG_NONE:
			return FlowJump
		case p.To.Reg == REG_RA:
			return FlowReturn
		}
		return FlowIndirect
	}
	inst := Info(p.As)
	switch {
	case inst.Is(Branches):
		return FlowBranch
	case inst.Is(Stops):
		return FlowReturn
	}
	return FlowNext
}
