package riscv

import "github.com/rvasm/rvasm/obj"

// An Operand describes one operand of an instruction.
type Operand struct {
	Class    Class
	Slot     Slot
	Role     Role // of its register, or for ClassMem of its base
	Optional bool // it may be left out; a register is then X0

	// Parenthesized marks a ClassX that is written as an address without an offset.
	Parenthesized bool

	// These describe a vector register.
	Width Width
	Shape Shape
	Count uint8 // fields of a ShapeSegment, registers of a ShapeWhole
	Float bool  // its elements are floating-point numbers

	imm        immID
	zeroIsHint bool   // X0 makes the instruction a HINT
	regMask    uint8  // the bits of the register's number that are encoded
	regs       uint32 // the numbers that the register may have
	place      uint32 // multiplying by it moves the number to its fields
}

// Class is the kind of an operand.
type Class uint8

// The classes from ClassImm on are constants, of TYPE_CONST.
const (
	ClassNone   Class = iota
	ClassX            // an integer register
	ClassF            // a floating-point register
	ClassV            // a vector register
	ClassMask         // V0 or nothing; v0.t in GNU syntax
	ClassCarry        // V0, as vadc and vmerge require it
	ClassMem          // a base register and an offset
	ClassTarget       // where a branch or jump goes

	ClassImm
	ClassUpper      // 20 bits, signed in Go syntax and unsigned in GNU syntax; a Prog may have either
	ClassCSR        // a [CSR]
	ClassVType      // a [VType]
	ClassTHeadVType // a [THeadVType]
	ClassRounding   // a [Rounding]; a suffix in Go syntax
	ClassOrdering   // an [Ordering]; a suffix in both syntaxes
	ClassFence      // a [FenceSet]
	ClassFloatConst // an index for fli; see [FloatConst]
	ClassRegList    // the rlist of cm.push: 4 is {ra}, 5 is {ra, s0}, and so on to 15, {ra, s0-s11}
	ClassStackAdj   // the bytes that cm.push or cm.pop adds to sp
)

// Slot is the field of a Prog that holds an operand.
type Slot uint8

// The fields of a Prog.
const (
	SlotFrom Slot = iota
	SlotTo
	SlotReg
	SlotReg3
	SlotAux
	SlotPred // bits 7 to 4 of Aux
	SlotSucc // bits 3 to 0 of Aux
)

// Role says whether an instruction reads a register, writes it, or both. A
// vector destination that is only Def still keeps the elements that the tail
// and mask policies leave undisturbed.
type Role uint8

// The roles.
const (
	Use Role = 1 << iota
	Def
)

// Width is the width of a vector operand's elements.
type Width uint8

// The widths, as multiples of SEW or in bits.
const (
	WidthEighth Width = iota + 1
	WidthQuarter
	WidthHalf
	WidthDouble
	WidthFixed8
	WidthFixed16
	WidthFixed32
	WidthFixed64

	WidthSEW Width = 0
)

// Shape says which registers a vector operand takes.
type Shape uint8

// The shapes.
const (
	ShapeGroup    Shape = iota // a group of EMUL registers
	ShapeSegment               // Count such groups
	ShapeWhole                 // Count registers, whatever the vtype
	ShapeElement               // the first element, or element group, of one register
	ShapeMaskBits              // one register, with a bit for each element
)

// Get returns the operand's value in p. A register or mask that is left out has TYPE_NONE.
func (o *Operand) Get(p *obj.Prog) obj.Addr {
	switch o.Slot {
	case SlotFrom:
		return p.From
	case SlotTo:
		return p.To
	case SlotReg, SlotReg3:
		r := *o.Reg(p)
		if r != obj.REG_NONE {
			return obj.RegAddr(r)
		}
		return obj.Addr{}
	}
	return obj.ConstAddr(o.aux(p))
}

func (o *Operand) aux(p *obj.Prog) int64 {
	switch o.Slot {
	case SlotPred:
		return int64(p.Aux >> 4)
	case SlotSucc:
		return int64(p.Aux & 15)
	}
	return int64(p.Aux)
}

// Set gives the operand the value a in p. It reports whether p has room for
// such a value; whether the instruction allows it shows when p is encoded.
func (o *Operand) Set(p *obj.Prog, a obj.Addr) bool {
	switch o.Slot {
	case SlotFrom:
		p.From = a
	case SlotTo:
		p.To = a
	case SlotReg, SlotReg3:
		*o.Reg(p) = a.Reg
		return a.Type == obj.TYPE_REG || a.Type == obj.TYPE_NONE
	case SlotPred:
		p.Aux = p.Aux&15 | uint16(a.Offset)<<4
	case SlotSucc:
		p.Aux = p.Aux&^15 | uint16(a.Offset)&15
	case SlotAux:
		p.Aux = uint16(a.Offset)
	}
	return o.Slot < SlotAux || a.Type == obj.TYPE_CONST && a.Sym == nil && o.aux(p) == a.Offset
}

// SetReg gives a register operand the value r in p, where it has none yet.
func (o *Operand) SetReg(p *obj.Prog, r obj.Reg) {
	switch o.Slot {
	case SlotFrom:
		p.From.Type, p.From.Reg = obj.TYPE_REG, r
	case SlotTo:
		p.To.Type, p.To.Reg = obj.TYPE_REG, r
	case SlotReg:
		p.Reg = r
	case SlotReg3:
		p.Reg3 = r
	}
}

// Reg returns the field of p that holds the operand's register or base
// register, or nil for an operand that lives in Aux.
func (o *Operand) Reg(p *obj.Prog) *obj.Reg {
	switch o.Slot {
	case SlotFrom:
		return &p.From.Reg
	case SlotTo:
		return &p.To.Reg
	case SlotReg:
		return &p.Reg
	case SlotReg3:
		return &p.Reg3
	}
	return nil
}

// RegClass returns the class of the operand's register or base register, or ClassNone.
func (o *Operand) RegClass() Class {
	switch o.Class {
	case ClassX, ClassF, ClassV:
		return o.Class
	case ClassMem:
		return ClassX
	case ClassMask, ClassCarry:
		return ClassV
	}
	return ClassNone
}

// Allows reports whether the operand's field can hold r.
func (o *Operand) Allows(r obj.Reg) bool {
	if o.Class == ClassMask || o.Class == ClassCarry {
		return r == REG_V0
	}
	return RegClass(r) == o.RegClass() && o.regs>>RegNum(r)&1 != 0
}

// Range returns the least and the greatest value of the operand's constant or
// offset, and what every value is a multiple of.
func (o *Operand) Range() (least, greatest, step int64) {
	f := &immFields[o.imm]
	return int64(f.min), int64(f.max), int64(f.step)
}
