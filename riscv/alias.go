package riscv

import "github.com/rvasm/rvasm/obj"

// Unalias rewrites an alias, such as NEG or VMSGTVV, to the instruction that it
// stands for. It leaves any other Prog as it is. Virtual registers survive it.
func Unalias(p *obj.Prog) {
	alias := Info(p.As)
	if alias.Base == obj.AXXX || unaliasCompareWithZero(p) {
		return
	}
	old := *p
	p.As, p.From, p.To, p.Reg, p.Reg3, p.Aux = alias.Base, obj.Addr{}, obj.Addr{}, obj.REG_NONE, obj.REG_NONE, 0
	operands := table[alias.Base].Operands
	for i := range operands {
		o := &operands[i]
		value := o.decode(p, alias.Bits)
		for j := range alias.Operands {
			given := &alias.Operands[j]
			if given.fieldBits()&o.fieldBits() != 0 {
				value = given.Get(&old)
				if immFields[given.imm].quirk == storedMinusOne {
					value.Offset--
				}
			}
		}
		o.Set(p, value)
	}
}

// fieldBits returns the bits of an instruction that the operand decides.
func (o *Operand) fieldBits() uint32 {
	if o.Class == ClassMask {
		return unmaskedBit
	}
	return uint32(o.regMask)*o.place | immFields[o.imm].encode(-1)
}

// unaliasCompareWithZero handles the unsigned x < 0 and x >= 0, where
// subtracting one from the immediate would wrap: they become x != x and x == x.
func unaliasCompareWithZero(p *obj.Prog) bool {
	if p.From.Offset != 0 {
		return false
	}
	switch p.As {
	case AVMSLTUVI:
		p.As = AVMSNEVV
	case AVMSGEUVI:
		p.As = AVMSEQVV
	case ATHVMSLTUVI:
		p.As = ATHVMSNEVV
	case ATHVMSGEUVI:
		p.As = ATHVMSEQVV
	default:
		return false
	}
	p.From = obj.RegAddr(p.Reg)
	return true
}

// ExpandVMSGE rewrites p, a vmsge.vx or vmsgeu.vx, to the two to four
// instructions that the specification gives for it, and returns the last.
// The scratch register tmp may be REG_NONE unless p is masked and writes V0.
func ExpandVMSGE(ctxt *obj.Link, p *obj.Prog, tmp obj.Reg, syntax Syntax) *obj.Prog {
	less, nand, xor, andn, or := AVMSLTVX, AVMNANDMM, AVMXORMM, AVMANDNMM, AVMORMM
	switch p.As {
	case AVMSGEUVX:
		less = AVMSLTUVX
	case ATHVMSGEVX, ATHVMSGEUVX:
		less, nand, xor, andn, or = ATHVMSLTVX, ATHVMNANDMM, ATHVMXORMM, ATHVMANDNOTMM, ATHVMORMM
		if p.As == ATHVMSGEUVX {
			less = ATHVMSLTUVX
		}
	}
	name, dest, masked := syntax.Mnemonic(p.As), p.To.Reg, p.Reg3 != obj.REG_NONE
	then := func(as obj.As, vd, vs2, vs1 obj.Reg) {
		mark := p.Mark | obj.Continued
		p = ctxt.Appendp(p)
		p.As, p.Mark, p.From, p.Reg, p.To = as, mark, obj.RegAddr(vs1), vs2, obj.RegAddr(vd)
	}
	p.As = less
	switch {
	case tmp != obj.REG_NONE && (p.Reg3 != REG_V0 || tmp == REG_V0 || tmp == dest):
		ctxt.Errorf(p.Pos,
			"%s: a scratch register needs a mask, and must differ from the mask and the destination", name)
	case !masked:
		then(nand, dest, dest, dest)
	case tmp == obj.REG_NONE && dest == REG_V0:
		ctxt.Errorf(p.Pos, "%s: the destination cannot be the mask without a scratch register", name)
	case tmp == obj.REG_NONE:
		then(xor, dest, dest, REG_V0)
	case dest == REG_V0:
		p.To.Reg, p.Reg3 = tmp, obj.REG_NONE
		then(andn, dest, dest, tmp)
	default:
		p.To.Reg, p.Reg3 = tmp, obj.REG_NONE
		then(andn, tmp, REG_V0, tmp)
		then(andn, dest, dest, REG_V0)
		then(or, dest, tmp, dest)
	}
	return p
}
