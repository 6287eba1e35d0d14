package gnu

import (
	"strconv"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu/internal/source"
)

// AppendInst appends the machine instruction or alias p. If target is not
// empty, it stands for where a branch goes.
func AppendInst(b []byte, p *obj.Prog, target string) []byte {
	inst := riscv.Info(p.As)
	name, operands := inst.Name, inst.Operands
	plain := p.To.Offset == 0 && p.To.Reloc|p.From.Reloc == obj.R_NONE
	switch {
	case p.As == riscv.AJAL && p.From.Reg == riscv.REG_ZERO:
		name, operands = "j", operands[1:]
	case p.As == riscv.AJALR && p.From.Reg == riscv.REG_ZERO && p.To.Reg == riscv.REG_RA && plain:
		name, operands = "ret", nil
	}
	b = append(b, name...)
	n := len(operands) - 1
	if n >= 0 && operands[n].Class == riscv.ClassOrdering {
		operands = operands[:n]
		if p.Aux != 0 {
			b = append(append(b, '.'), riscv.Ordering(p.Aux).String()...)
		}
	}
	separator := "\t"
	for i := range operands {
		o := &operands[i]
		a := o.Get(p)
		if o.Class == riscv.ClassMask && a.Type == obj.TYPE_NONE ||
			o.Class == riscv.ClassRounding && o.Optional && a.Offset == int64(inst.GNUAux) {
			continue
		}
		b, separator = append(b, separator...), ", "
		if o.Class == riscv.ClassTarget {
			b = appendTarget(b, a, target)
		} else {
			b = appendOperand(b, o, a)
		}
	}
	switch p.From.Reloc {
	case obj.R_RISCV_TPREL_ADD:
		b = append(appendAddress(append(b, ", %tprel_add("...), p.From.Sym, p.From.Offset), ')')
	case obj.R_RISCV_TLSDESC_CALL:
		b = append(appendAddress(append(b, ", %tlsdesc_call("...), p.From.Sym, p.From.Offset), ')')
	}
	return b
}

func appendTarget(b []byte, a obj.Addr, target string) []byte {
	switch {
	case target != "":
		return appendName(b, target)
	case a.Sym != nil:
		return appendAddress(b, a.Sym, a.Offset)
	}
	return appendOffset(append(b, '.'), a.Offset)
}

func appendOperand(b []byte, o *riscv.Operand, a obj.Addr) []byte {
	switch o.Class {
	case riscv.ClassX, riscv.ClassF, riscv.ClassV, riscv.ClassCarry:
		if o.Parenthesized {
			return append(appendRegister(append(b, '('), a.Reg), ')')
		}
		return appendRegister(b, a.Reg)
	case riscv.ClassMask:
		return append(b, "v0.t"...)
	case riscv.ClassMem:
		_, greatest, _ := o.Range()
		if greatest != 0 {
			b = appendImmediate(b, a)
		}
		return append(appendRegister(append(b, '('), a.Reg), ')')
	case riscv.ClassUpper:
		if a.Reloc == obj.R_NONE {
			return strconv.AppendInt(append(b, "0x"...), a.Offset&0xfffff, 16)
		}
	case riscv.ClassCSR:
		return append(b, riscv.CSR(a.Offset).String()...)
	case riscv.ClassVType:
		return append(b, riscv.VType(a.Offset).String()...)
	case riscv.ClassTHeadVType:
		return append(b, riscv.THeadVType(a.Offset).String()...)
	case riscv.ClassRounding:
		return append(b, riscv.Rounding(a.Offset).String()...)
	case riscv.ClassFence:
		return append(b, riscv.FenceSet(a.Offset).String()...)
	case riscv.ClassFloatConst:
		return append(b, riscv.FloatConst(a.Offset).String()...)
	case riscv.ClassRegList:
		return appendRegisterList(b, a.Offset)
	}
	return appendImmediate(b, a)
}

func appendRegister(b []byte, r obj.Reg) []byte {
	if r == obj.REG_NONE {
		r = riscv.REG_ZERO
	}
	return append(b, riscv.GNUSyntax.RegName(r)...)
}

func appendRegisterList(b []byte, rlist int64) []byte {
	switch rlist {
	case 4:
		return append(b, "{ra}"...)
	case 5:
		return append(b, "{ra, s0}"...)
	case 15:
		rlist++ // s10 comes only with s11
	}
	return append(strconv.AppendInt(append(b, "{ra, s0-s"...), rlist-5, 10), '}')
}

func appendImmediate(b []byte, a obj.Addr) []byte {
	m := modifierFor(a.Reloc)
	if m != nil {
		b = append(append(b, '%'), m.name...)
		b = appendAddress(append(b, '('), a.Sym, a.Offset)
		return append(b, ')')
	}
	return strconv.AppendInt(b, a.Offset, 10)
}

func modifierFor(t obj.RelocType) *modifier {
	for i := 0; t != obj.R_NONE && i < len(modifiers); i++ {
		m := &modifiers[i]
		if t == m.lui || t == m.auipc || t == m.iType || t == m.sType {
			return m
		}
	}
	return nil
}

// RelocOperand returns the operand of p in which GNU syntax can write a relocation of type t, or nil.
func RelocOperand(p *obj.Prog, t obj.RelocType) *obj.Addr {
	if p.As == riscv.AADD && t == obj.R_RISCV_TPREL_ADD && p.From.Reg == riscv.REG_TP ||
		p.As == riscv.AJALR && t == obj.R_RISCV_TLSDESC_CALL {
		return &p.From
	}
	m, operands := modifierFor(t), riscv.Info(p.As).Operands
	if len(operands) == 0 {
		return nil
	}
	o := &operands[len(operands)-1]
	if o.Class == riscv.ClassTarget && t == branchReloc(p.As) || m != nil && m.reloc(p.As, o) == t {
		return operandOf(p, o)
	}
	return nil
}

func appendAddress(b []byte, s *obj.LSym, add int64) []byte {
	if s == nil {
		return strconv.AppendInt(b, add, 10)
	}
	return appendOffset(appendName(b, s.Name), add)
}

func appendOffset(b []byte, n int64) []byte {
	if n > 0 {
		b = append(b, '+')
	}
	if n != 0 {
		b = strconv.AppendInt(b, n, 10)
	}
	return b
}

// appendName appends a symbol's name, in quotes unless it reads as a name without them.
func appendName(b []byte, name string) []byte {
	plain := name != "" && !isDigit(name[0]) && lookupRegister(name) == obj.REG_NONE
	for i := 0; plain && i < len(name); i++ {
		plain = name[i] < 0x80 && source.IsNameByte(name[i])
	}
	if plain {
		return append(b, name...)
	}
	return appendQuoted(b, name)
}

func appendQuoted[S string | []byte](b []byte, s S) []byte {
	b = append(b, '"')
	for i := range len(s) {
		c := s[i]
		switch {
		case c == '"' || c == '\\':
			b = append(b, '\\', c)
		case c == '\n':
			b = append(b, `\n`...)
		case c < ' ' || c == 0x7f:
			b = append(b, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		default:
			b = append(b, c)
		}
	}
	return append(b, '"')
}
