package riscv

import (
	"errors"
	"fmt"

	"github.com/rvasm/rvasm/obj"
)

const unmaskedBit = 1 << 25

// Encode checks the machine instruction or alias p and returns its encoding,
// of Info(p.As).Size bytes. It does not compress. An immediate that has a
// relocation, and the distance to a Target or a symbol, are encoded as zero.
//
// The syntax decides how errors spell names, and whether the HINTs among the
// compressed instructions are allowed, which they are only in GNU syntax.
func Encode(p *obj.Prog, syntax Syntax) (uint32, error) {
	inst := Info(p.As)
	if inst.Size == 0 {
		return 0, notMachineError(p, syntax)
	}
	bits, bad := inst.encode(p, syntax == GNUSyntax)
	if bad != nil {
		return 0, fmt.Errorf("%s: %s", syntax.Mnemonic(p.As), bad.whyInvalid(p, syntax))
	}
	if inst.Is(groupRules) || p.Reg3 == REG_V0 && p.To.Reg == REG_V0 {
		v := inst.checkSomeVType(p, syntax)
		if v != nil {
			return 0, fmt.Errorf("%s: %w", syntax.Mnemonic(p.As), v)
		}
	}
	switch p.As {
	case AVMSLTUVI, AVMSGEUVI, ATHVMSLTUVI, ATHVMSGEUVI:
		q := *p
		if q.From.Offset == 0 {
			Unalias(&q)
			return Encode(&q, syntax)
		}
	case ATHLWD, ATHLWUD, ATHLDD:
		base := p.Reg
		if p.To.Reg == p.Reg3 || p.To.Reg == base || p.Reg3 == base {
			return 0, fmt.Errorf("%s: the two destinations and the base must all differ", syntax.Mnemonic(p.As))
		}
	case ACMMVSA01:
		if p.From.Reg == p.To.Reg {
			return 0, fmt.Errorf("%s: the two registers must differ", syntax.Mnemonic(p.As))
		}
	}
	return bits, nil
}

func notMachineError(p *obj.Prog, syntax Syntax) error {
	name := syntax.Mnemonic(p.As)
	if name != "" {
		return errors.New(name + " is not a machine instruction; preprocess the function first")
	}
	return fmt.Errorf("opcode %d is not a machine instruction", p.As)
}

// encode returns the bits of p, or the first operand whose value does not fit.
func (inst *Inst) encode(p *obj.Prog, hints bool) (bits uint32, bad *Operand) {
	bits = inst.Bits
	for i := range inst.Operands {
		o := &inst.Operands[i]
		if o.Class <= ClassV { // most are, so they skip the switch
			field, ok := o.encodeReg(o.plainReg(p), o.Class, hints)
			if !ok {
				return 0, o
			}
			bits |= field
			continue
		}
		var field uint32
		var ok bool
		switch o.Class {
		case ClassMask:
			if ok = p.Reg3 == REG_V0; p.Reg3 == obj.REG_NONE {
				field, ok = unmaskedBit, true
			}
		case ClassCarry:
			ok = p.Reg3 == REG_V0
		case ClassMem:
			field, ok = o.encodeMem(o.addr(p))
		case ClassTarget:
			field, ok = o.encodeTarget(p)
		default:
			field, ok = o.encodeConst(p, hints)
		}
		if !ok {
			return 0, o
		}
		bits |= field
	}
	return bits, nil
}

// addr returns the operand of p, which must be in From or To.
func (o *Operand) addr(p *obj.Prog) *obj.Addr {
	if o.Slot == SlotFrom {
		return &p.From
	}
	return &p.To
}

// plainReg returns the register that the operand is, or REG_END if it is something else.
func (o *Operand) plainReg(p *obj.Prog) obj.Reg {
	switch o.Slot {
	case SlotReg:
		return p.Reg
	case SlotReg3:
		return p.Reg3
	}
	a := o.addr(p)
	if a.Type <= obj.TYPE_REG {
		return a.Reg
	}
	return REG_END
}

func (o *Operand) encodeReg(r obj.Reg, class Class, hints bool) (uint32, bool) {
	n := uint32(r - class.Reg(0))
	if n >= 32 {
		return 0, o.Optional && r == obj.REG_NONE
	}
	return n & uint32(o.regMask) * o.place, o.regs>>n&1 != 0 && (n != 0 || hints || !o.zeroIsHint)
}

func (o *Operand) encodeMem(a *obj.Addr) (uint32, bool) {
	// Go's JALR takes a bare register.
	if a.Type != obj.TYPE_MEM && (a.Type != obj.TYPE_REG || o.imm != imm_i12 || o.Slot != SlotTo) {
		return 0, false
	}
	base, ok := o.encodeReg(a.Reg, ClassX, false)
	if a.Reloc != obj.R_NONE {
		return base, ok && o.relocatable()
	}
	f := &immFields[o.imm]
	return base | f.encode(a.Offset), ok && f.fits(a.Offset)
}

// relocatable reports whether some relocation fills in the operand's field.
func (o *Operand) relocatable() bool { return o.imm == imm_i12 || o.imm == imm_s12 || o.imm == imm_u20 }

func (o *Operand) encodeTarget(p *obj.Prog) (uint32, bool) {
	if p.Target != nil || p.To.Sym != nil {
		return 0, true
	}
	f := &immFields[o.imm]
	return f.encode(p.To.Offset), (p.To.Type == obj.TYPE_BRANCH || p.To.Type == obj.TYPE_CONST) && f.fits(p.To.Offset)
}

func (o *Operand) encodeConst(p *obj.Prog, hints bool) (uint32, bool) {
	f := &immFields[o.imm]
	if o.Slot >= SlotAux {
		v := o.aux(p)
		return f.encode(v), f.fits(v) && (o.Class != ClassRounding || Rounding(v).String() != "")
	}
	a := o.addr(p)
	if a.Reloc != obj.R_NONE {
		return 0, o.relocatable()
	}
	v := a.Offset
	switch {
	case o.Class == ClassUpper && 1<<19 <= v && v < 1<<20:
		v -= 1 << 20
	case o.Class == ClassStackAdj:
		v = stackSign(p.As)*v - savedBytes(p.Aux)
	}
	ok := a.Type == obj.TYPE_CONST && a.Sym == nil && f.allows(v, hints)
	if f.quirk == storedMinusOne {
		v--
	}
	return f.encode(v), ok
}

// savedBytes returns the least stack adjustment for the registers of a cm.push or cm.pop.
func savedBytes(rlist uint16) int64 {
	regs := int64(rlist) - 3
	if rlist == 15 { // s10 comes only with s11
		regs++
	}
	return (regs*8 + 15) &^ 15
}

func stackSign(as obj.As) int64 {
	if as == ACMPUSH {
		return -1
	}
	return 1
}
