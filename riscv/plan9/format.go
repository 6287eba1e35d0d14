package plan9

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// Format returns one Prog in Go syntax, for listings and messages. Symbols have
// their full names, and a branch shows the Pc of its target.
func Format(p *obj.Prog) string {
	f := formatter{
		label:  func(target *obj.Prog) string { return strconv.Itoa(int(target.Pc)) },
		symbol: func(s *obj.LSym) string { return s.Name },
	}
	return f.prog(p)
}

// A formatter spells instructions, given how to spell names.
type formatter struct {
	label  func(*obj.Prog) string
	symbol func(*obj.LSym) string
}

func (f *formatter) prog(p *obj.Prog) string {
	if isByte(p) {
		return fmt.Sprintf("BYTE\t$0x%02x", byte(p.From.Offset))
	}
	inst := riscv.Info(p.As)
	operands := make([]string, 0, 6)
	if inst.Name == "" {
		operands = f.pseudoOperands(p)
	}
	for i := range inst.GoOperands {
		o := &inst.GoOperands[i]
		a := o.Get(p)
		if a.Type != obj.TYPE_NONE && (o.Class != riscv.ClassFence || p.Aux != uint16(inst.GoAux)) {
			operands = append(operands, f.operand(p, o, a))
		} else if o.Optional && o.Class == riscv.ClassX {
			operands = append(operands, regName(riscv.REG_ZERO))
		}
	}
	if len(operands) == 0 {
		return inst.GoName
	}
	return inst.GoName + suffix(p) + "\t" + strings.Join(operands, ", ")
}

func suffix(p *obj.Prog) string {
	inst := riscv.Info(p.As)
	switch {
	case p.Aux == uint16(inst.GoAux):
	case inst.Operand(riscv.ClassRounding) != nil:
		return "." + upper(riscv.Rounding(p.Aux))
	case inst.Operand(riscv.ClassOrdering) != nil:
		return "." + upper(riscv.Ordering(p.Aux))
	}
	return ""
}

func upper(s fmt.Stringer) string { return strings.ToUpper(s.String()) }

func (f *formatter) pseudoOperands(p *obj.Prog) []string {
	switch p.As {
	case obj.ANOP:
		return nil
	case riscv.AWORD:
		return []string{fmt.Sprintf("$0x%08x", uint32(p.From.Offset))}
	case obj.ATEXT:
		return f.textOperands(p)
	}
	var operands []string
	for _, a := range [...]obj.Addr{p.From, obj.RegAddr(p.Reg), p.To} {
		if a.Type != obj.TYPE_NONE && a != obj.RegAddr(obj.REG_NONE) {
			operands = append(operands, f.addr(p, a))
		}
	}
	return operands
}

func (f *formatter) textOperands(p *obj.Prog) []string {
	s := p.From.Sym
	if s == nil || s.Func == nil {
		return nil
	}
	size := "$" + strconv.FormatInt(p.To.Offset, 10)
	if s.Func.Args != obj.ArgsSizeUnknown {
		size += "-" + strconv.Itoa(int(s.Func.Args))
	}
	return []string{f.addr(p, s.Addr()), flagNames(s.Attribute), size}
}

var textflags = [...]struct {
	attr obj.Attribute
	name string
}{
	{obj.AttrNoProf, "NOPROF"}, {obj.AttrDuplicateOK, "DUPOK"}, {obj.AttrNoSplit, "NOSPLIT"},
	{obj.AttrReadOnly, "RODATA"},
	{obj.AttrNoPtr, "NOPTR"}, {obj.AttrWrapper, "WRAPPER"}, {obj.AttrNeedCtxt, "NEEDCTXT"}, {obj.AttrTLSBSS, "TLSBSS"},
	{obj.AttrNoFrame, "NOFRAME"}, {obj.AttrReflectMethod, "REFLECTMETHOD"}, {obj.AttrTopFrame, "TOPFRAME"},
	{obj.AttrABIWrapper, "ABIWRAPPER"},
}

func flagNames(attrs obj.Attribute) string {
	var names []string
	for _, flag := range textflags {
		if attrs.Has(flag.attr) {
			names = append(names, flag.name)
		}
	}
	if names == nil {
		return "0"
	}
	return strings.Join(names, "|")
}

func (f *formatter) operand(p *obj.Prog, o *riscv.Operand, a obj.Addr) string {
	class, v := o.Class, a.Offset
	switch {
	case (class == riscv.ClassMem || o.Parenthesized) && a.Type == obj.TYPE_REG:
		a.Type = obj.TYPE_MEM
	case a.Type != obj.TYPE_CONST || a.Sym != nil:
	case p.Mark&obj.Untracked != 0 && p.As == riscv.AADDI && p.To.Reg == riscv.REG_SP:
		return strconv.FormatInt(v, 10)
	case class == riscv.ClassUpper && 1<<19 <= v && v < 1<<20:
		a.Offset -= 1 << 20
	case class == riscv.ClassCSR && riscv.CSR(v).Name() != "":
		return upper(riscv.CSR(v))
	case class == riscv.ClassVType && !riscv.VType(v).Reserved():
		return upper(riscv.VType(v))
	case class == riscv.ClassTHeadVType && !isDigit(riscv.THeadVType(v).String()[0]):
		return upper(riscv.THeadVType(v))
	case class == riscv.ClassFence && v != 0:
		return upper(riscv.FenceSet(v))
	case class == riscv.ClassFloatConst:
		name := upper(riscv.FloatConst(v))
		if strings.Contains(name, ".") {
			return "$(" + name + ")"
		}
		return name
	}
	return f.addr(p, a)
}

func (f *formatter) addr(p *obj.Prog, a obj.Addr) string {
	switch {
	case a.Type == obj.TYPE_REG:
		return regName(a.Reg)
	case a.Type == obj.TYPE_BRANCH && p.Target != nil:
		return f.label(p.Target)
	case a.Type == obj.TYPE_FCONST:
		return "$(" + floatLiteral(math.Float64frombits(uint64(a.Offset))) + ")"
	case a.Type == obj.TYPE_MEM:
		return f.memory(a)
	case a.Type == obj.TYPE_ADDR || a.Sym != nil:
		return "$" + f.memory(a)
	case a.Offset >= 1<<16:
		return fmt.Sprintf("$%#x", a.Offset)
	}
	return "$" + strconv.FormatInt(a.Offset, 10)
}

func floatLiteral(v float64) string {
	s := strconv.FormatFloat(v, 'g', -1, 64)
	if !strings.ContainsAny(s, ".eIN") {
		s += ".0"
	}
	return s
}

func (f *formatter) memory(a obj.Addr) string {
	name := "_"
	if a.Sym != nil {
		name = f.symbol(a.Sym)
	}
	switch {
	case a.Name == obj.NAME_PARAM:
		return fmt.Sprintf("%s%+d(FP)", name, a.Offset)
	case a.Name == obj.NAME_AUTO:
		return fmt.Sprintf("%s%+d(SP)", name, a.Offset)
	case a.Sym == nil && a.Offset == 0:
		return "(" + regName(a.Reg) + ")"
	case a.Sym == nil:
		return fmt.Sprintf("%d(%s)", a.Offset, regName(a.Reg))
	case a.Sym.Has(obj.AttrStatic):
		name += "<>"
	case a.Sym.ABI != obj.ABI0:
		name += "<" + abiNames[obj.ABIInternal] + ">"
	}
	if a.Offset != 0 {
		return fmt.Sprintf("%s%+d(SB)", name, a.Offset)
	}
	return name + "(SB)"
}
