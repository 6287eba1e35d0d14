package riscv

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/rvasm/rvasm/obj"
)

// whyInvalid says why the operand's value in p cannot be encoded.
func (o *Operand) whyInvalid(p *obj.Prog, syntax Syntax) string {
	a := o.Get(p)
	switch o.Class {
	case ClassX, ClassF, ClassV:
		if a.Type != obj.TYPE_REG {
			return "expected " + o.wantedRegs(syntax) + ", found " + describe(a, syntax)
		}
		return o.whyInvalidReg(a.Reg, syntax)
	case ClassMask, ClassCarry:
		return "the mask must be " + syntax.RegName(REG_V0)
	case ClassMem:
		if a.Type != obj.TYPE_MEM || a.Reg == obj.REG_NONE {
			return "expected an address with a base register, found " + describe(a, syntax)
		}
		if !o.Allows(a.Reg) {
			return "base register: " + o.whyInvalidReg(a.Reg, syntax)
		}
		return o.whyOutOfRange("offset", a)
	case ClassTarget:
		if a.Type != obj.TYPE_BRANCH && a.Type != obj.TYPE_CONST {
			return "expected a label, found " + describe(a, syntax)
		}
		return o.whyOutOfRange("distance", a)
	case ClassRounding:
		if o.imm == imm_rtz {
			return "the rounding mode must be " + syntax.spell("rtz")
		}
		return fmt.Sprintf("rounding mode %d is reserved", a.Offset)
	case ClassStackAdj:
		least := stackSign(p.As) * savedBytes(p.Aux)
		return fmt.Sprintf("the stack adjustment must be a multiple of 16 from %d to %d",
			least, least+48*stackSign(p.As))
	}
	if a.Type != obj.TYPE_CONST || a.Sym != nil && a.Reloc == obj.R_NONE {
		return "expected a constant, found " + describe(a, syntax)
	}
	return o.whyOutOfRange("immediate", a)
}

func describe(a obj.Addr, syntax Syntax) string {
	switch {
	case a.Type == obj.TYPE_NONE:
		return "nothing"
	case a.Type == obj.TYPE_REG:
		return syntax.RegName(a.Reg)
	case a.Sym != nil:
		return "the symbol " + a.Sym.Name
	case a.Type == obj.TYPE_CONST:
		return fmt.Sprint("the constant ", a.Offset)
	case a.Type == obj.TYPE_FCONST:
		return "a floating-point constant"
	case a.Type == obj.TYPE_BRANCH:
		return "a label"
	}
	return "an address"
}

func (o *Operand) whyInvalidReg(r obj.Reg, syntax Syntax) string {
	if o.Allows(r) || RegClass(r) == o.RegClass() && bits.OnesCount32(o.regs) > 16 {
		return syntax.RegName(r) + " is not allowed here"
	}
	return "expected " + o.wantedRegs(syntax) + ", found " + syntax.RegName(r)
}

func (o *Operand) wantedRegs(syntax Syntax) string {
	class := o.RegClass()
	switch n := bits.OnesCount32(o.regs); {
	case n > 16:
		return [...]string{ClassX: "an integer", ClassF: "a floating-point", ClassV: "a vector"}[class] + " register"
	case n == 16:
		return "an even register"
	}
	var names []string
	for n := range 32 {
		if o.regs>>n&1 != 0 {
			names = append(names, syntax.RegName(class.Reg(n)))
		}
	}
	return orList(names)
}

// orList returns "a, b or c".
func orList(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " or " + items[last]
}

func (o *Operand) whyOutOfRange(what string, a obj.Addr) string {
	least, greatest, step := o.Range()
	v := a.Offset
	switch {
	case a.Reloc != obj.R_NONE:
		return fmt.Sprintf("this %s cannot take a relocation", what)
	case least == greatest:
		return fmt.Sprintf("%s %d must be %d", what, v, least)
	case v < least || v > greatest:
		return fmt.Sprintf("%s %d must be in the range [%d, %d]", what, v, least, greatest)
	case v%step != 0:
		return fmt.Sprintf("%s %d must be a multiple of %d", what, v, step)
	}
	return what + " must not be 0"
}
