package riscv

import (
	"encoding/binary"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/internal/index"
)

// A pattern matches the encodings of one row.
type pattern struct {
	mask, bits uint32
	as         obj.As
}

// Decode reads the instruction at the start of code into p and reports whether
// it is one of isa's that [Encode] accepts, and so gives the same bytes again.
// It never yields an alias. A branch has no Target: its distance is in To.Offset.
//
// Either way, p.Size and p.Bits are the length and the bits of the instruction.
// Size is 0 if code is too short.
func Decode(p *obj.Prog, code []byte, isa ISA) bool {
	*p = obj.Prog{}
	var bits uint32
	var size uint8
	switch {
	case len(code) >= 2 && code[0]&3 != 3:
		bits, size = uint32(binary.LittleEndian.Uint16(code)), 2
	case len(code) >= 4:
		bits, size = binary.LittleEndian.Uint32(code), 4
	default:
		return false
	}
	for _, candidate := range decodeIndex[index.Key(bits)] {
		if bits&candidate.mask != candidate.bits || !isa.Supports(&table[candidate.as]) {
			continue
		}
		*p = obj.Prog{As: candidate.as, Bits: bits, Size: size}
		operands := table[p.As].Operands
		for i := range operands {
			operands[i].Set(p, operands[i].decode(p, bits))
		}
		if again, err := Encode(p, GNUSyntax); err == nil && again == bits {
			return true
		}
	}
	*p = obj.Prog{Bits: bits, Size: size}
	return false
}

// decode returns the operand's value in bits. The operands before it are in p already.
func (o *Operand) decode(p *obj.Prog, bits uint32) obj.Addr {
	switch o.Class {
	case ClassX, ClassF, ClassV:
		return obj.RegAddr(o.decodeReg(bits))
	case ClassMask:
		if bits&unmaskedBit != 0 {
			return obj.Addr{}
		}
		return obj.RegAddr(REG_V0)
	case ClassCarry:
		return obj.RegAddr(REG_V0)
	}
	v := immFields[o.imm].decode(bits)
	switch o.Class {
	case ClassMem:
		return obj.MemAddr(o.decodeReg(bits), v)
	case ClassTarget:
		return obj.Addr{Type: obj.TYPE_BRANCH, Offset: v}
	case ClassStackAdj:
		v = stackSign(p.As) * (v + savedBytes(p.Aux))
	}
	return obj.ConstAddr(v)
}

// decodeReg returns the first allowed register whose low bits are those of the field.
func (o *Operand) decodeReg(bits uint32) obj.Reg {
	var n uint32
	if o.place != 0 {
		n = bits / (o.place & -o.place) & uint32(o.regMask)
	}
	for ; n < 32; n += uint32(o.regMask) + 1 {
		if o.regs>>n&1 != 0 {
			return o.RegClass().Reg(int(n))
		}
	}
	return REG_END
}
