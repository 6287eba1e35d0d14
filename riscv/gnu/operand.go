package gnu

import (
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A pendingInst is an instruction that is being put together.
type pendingInst struct {
	obj.Prog
	symbolic expr           // the value of the one operand that is not a constant yet
	operand  *riscv.Operand // which operand that is, or nil
	bare     bool           // its address is a symbol without a base register
}

// A modifier is an operator such as %hi, with its relocation in each kind of instruction.
type modifier struct {
	name                     string
	lui, auipc, iType, sType obj.RelocType
}

var modifiers = [...]modifier{
	{name: "hi", lui: obj.R_RISCV_HI20},
	{name: "lo", iType: obj.R_RISCV_LO12_I, sType: obj.R_RISCV_LO12_S},
	{name: "pcrel_hi", auipc: obj.R_RISCV_PCREL_HI20},
	{name: "pcrel_lo", iType: obj.R_RISCV_PCREL_LO12_I, sType: obj.R_RISCV_PCREL_LO12_S},
	{name: "got_pcrel_hi", auipc: obj.R_RISCV_GOT_HI20},
	{name: "tprel_hi", lui: obj.R_RISCV_TPREL_HI20},
	{name: "tprel_lo", iType: obj.R_RISCV_TPREL_LO12_I, sType: obj.R_RISCV_TPREL_LO12_S},
	{name: "tls_ie_pcrel_hi", auipc: obj.R_RISCV_TLS_GOT_HI20},
	{name: "tls_gd_pcrel_hi", auipc: obj.R_RISCV_TLS_GD_HI20},
	{name: "tlsdesc_hi", auipc: obj.R_RISCV_TLSDESC_HI20},
	{name: "tlsdesc_load_lo", iType: obj.R_RISCV_TLSDESC_LOAD_LO12},
	{name: "tlsdesc_add_lo", iType: obj.R_RISCV_TLSDESC_ADD_LO12},
}

// reloc returns the modifier's relocation in an operand, or R_NONE if it cannot stand there.
func (m *modifier) reloc(as obj.As, o *riscv.Operand) obj.RelocType {
	least, greatest, _ := o.Range()
	switch {
	case as == riscv.ALUI:
		return m.lui
	case as == riscv.AAUIPC:
		return m.auipc
	case least != -2048 || greatest != 2047:
		return obj.R_NONE
	case riscv.Info(as).Is(riscv.Stores):
		return m.sType
	}
	return m.iType
}

// operand takes one operand of in.
func (p *parser) operand(in *pendingInst, o *riscv.Operand) {
	if o.Slot >= riscv.SlotAux || o.Class > riscv.ClassUpper {
		p.knownOperand(in, o)
		return
	}
	switch o.Class {
	case riscv.ClassX, riscv.ClassF, riscv.ClassV:
		if o.Parenthesized {
			in.setRegister(o, p.base())
		} else {
			in.setRegister(o, p.register(o.Class))
		}
	case riscv.ClassMask, riscv.ClassCarry:
		want := "v0"
		if o.Class == riscv.ClassMask {
			want = "v0.t"
		}
		p.keywordOf(want, func(word string) bool { return strings.EqualFold(word, want) })
		in.Reg3 = riscv.REG_V0
	case riscv.ClassMem:
		p.memory(in, o)
	case riscv.ClassTarget:
		e := p.target()
		// Whoever writes .+8 counts on the size of this instruction too.
		if !e.isConstant() && (e.n != 0 || e.tree != nil) {
			in.Mark |= obj.NoCompress
		}
		in.set(o, obj.Addr{Type: obj.TYPE_BRANCH}, e)
	case riscv.ClassImm, riscv.ClassUpper:
		e, reloc := p.immediate(in, o)
		if o.Class == riscv.ClassUpper && e.isConstant() && reloc == obj.R_NONE && uint64(e.n) >= 1<<20 {
			p.errorf("%s: %d is not between 0 and 0xfffff", riscv.Info(in.As).Name, e.n)
		}
		in.set(o, obj.Addr{Type: obj.TYPE_CONST, Reloc: reloc}, e)
	}
}

// knownOperand takes an operand whose value cannot wait for a later line.
func (p *parser) knownOperand(in *pendingInst, o *riscv.Operand) {
	n := p.special(o.Class)
	if !o.Set(&in.Prog, obj.ConstAddr(n)) {
		p.errorf("%s: %d is out of range", riscv.Info(in.As).Name, n)
	}
}

func (in *pendingInst) setRegister(o *riscv.Operand, r obj.Reg) {
	*o.Reg(&in.Prog) = r
	if o.Slot <= riscv.SlotTo {
		operandOf(&in.Prog, o).Type = obj.TYPE_REG
	}
}

// set gives an operand the form of a and the value e.
func (in *pendingInst) set(o *riscv.Operand, a obj.Addr, e expr) {
	a.Offset = e.n
	if !e.isConstant() || a.Reloc != obj.R_NONE {
		in.symbolic, in.operand = e, o
	}
	o.Set(&in.Prog, a)
}

// target takes where a branch or call goes.
func (p *parser) target() expr {
	e := p.expr()
	if p.accept('@') {
		p.keywordOf("plt", func(word string) bool { return word == "plt" })
	}
	return e
}

// immediate takes an expression, which a modifier may apply to.
func (p *parser) immediate(in *pendingInst, o *riscv.Operand) (expr, obj.RelocType) {
	if !p.accept('%') {
		c := p.peek()
		if c > '9' && p.atRegister() && p.Lookup(p.nextWord()) == nil {
			p.expected("a constant")
		}
		return p.fold(p.expr()), obj.R_NONE
	}
	name := strings.ToLower(p.word())
	i := slices.IndexFunc(modifiers[:], func(m modifier) bool { return m.name == name })
	if i < 0 {
		p.errorf("unknown operator %s", quote("%"+name))
		return expr{}, obj.R_NONE
	}
	reloc := modifiers[i].reloc(in.As, o)
	if reloc == obj.R_NONE {
		p.errorf("%s cannot take %%%s", riscv.Info(in.As).Name, name)
	}
	in.Mark |= obj.NoCompress // even if the value turns out to be a constant, as in llvm-mc
	e := p.fold(p.expr())
	if n, ok := absolutePart(reloc, e.n); ok && e.isConstant() {
		return expr{n: n}, obj.R_NONE
	}
	return e, reloc
}

// absolutePart returns %hi or %lo of a constant, if reloc is one of those.
func absolutePart(reloc obj.RelocType, n int64) (int64, bool) {
	high, low := riscv.SplitImm(n)
	switch reloc {
	case obj.R_RISCV_HI20:
		return high & 0xfffff, true
	case obj.R_RISCV_LO12_I, obj.R_RISCV_LO12_S:
		return low, true
	}
	return n, reloc == obj.R_NONE
}

// memory takes [OFFSET](BASE), or a bare symbol.
func (p *parser) memory(in *pendingInst, o *riscv.Operand) {
	var e expr
	a := obj.Addr{Type: obj.TYPE_MEM}
	if !p.atBase() {
		if p.atRegister() && p.Lookup(p.nextWord()) == nil {
			p.expected("an address such as 0(a0)")
		}
		e, a.Reloc = p.immediate(in, o)
	}
	in.bare = p.peek() != '(' && !e.isConstant() && a.Reloc == obj.R_NONE
	if !in.bare {
		a.Reg = p.base()
	}
	in.set(o, a, e)
}

func (p *parser) base() obj.Reg {
	p.expect('(')
	r := p.xreg()
	p.expect(')')
	return r
}

// keywordOf takes a word that must pass the test.
func (p *parser) keywordOf(what string, ok func(string) bool) {
	end := p.wordEnd()
	if ok(p.s[p.i:end]) {
		p.moveTo(end)
	} else {
		p.expected(what)
	}
}

// special takes an operand that has names of its own, and returns its number.
func (p *parser) special(class riscv.Class) (n int64) {
	switch class {
	case riscv.ClassCSR:
		return p.csr()
	case riscv.ClassVType:
		return p.vtype()
	case riscv.ClassTHeadVType:
		return p.theadVType()
	case riscv.ClassFloatConst:
		return p.floatConst()
	case riscv.ClassRegList:
		return p.registerList()
	case riscv.ClassRounding:
		p.keywordOf("a rounding mode: rne, rtz, rdn, rup, rmm or dyn", func(word string) bool {
			mode, ok := riscv.LookupRounding(word)
			n = int64(mode)
			return ok
		})
	case riscv.ClassFence:
		p.keywordOf("letters of iorw, in that order", func(word string) bool {
			set, ok := riscv.LookupFenceSet(word)
			n = int64(set)
			return ok
		})
	default:
		n = p.constant()
	}
	return n
}

func (p *parser) csr() int64 {
	word := p.nextWord()
	if csr, ok := riscv.LookupCSR(currentCSRName(word)); ok {
		p.word()
		return int64(csr)
	}
	if word != "" && !isDigit(word[0]) && p.Lookup(word) == nil {
		p.errorf("unknown CSR %s", quote(word))
	}
	return p.constantIn("CSR", 0, 4095)
}

// currentCSRName translates the names from before version 1.10 of the privileged specification.
func currentCSRName(name string) string {
	switch name {
	case "sptbr":
		return "satp"
	case "sbadaddr", "mbadaddr":
		return name[:1] + "tval"
	case "dscratch":
		return "dscratch0"
	}
	return name
}

// choice takes one of the words if it comes next, after a comma if that is
// asked for. It returns the word's index, or -1.
func (p *parser) choice(comma bool, words ...string) int {
	ahead := p.scanner
	if comma && !ahead.accept(',') {
		return -1
	}
	i := slices.Index(words, strings.ToLower(ahead.word()))
	if i >= 0 {
		p.scanner = ahead
	}
	return i
}

// vtypeNumber takes a vtype that is not spelled out.
func (p *parser) vtypeNumber() int64 {
	word := p.nextWord()
	if word != "" && !isDigit(word[0]) && p.Lookup(word) == nil {
		p.expected("an element width: e8, e16, e32 or e64")
	}
	return p.constant()
}

func (p *parser) vtype() int64 {
	sew := p.choice(false, "e8", "e16", "e32", "e64")
	if sew < 0 {
		return p.vtypeNumber()
	}
	lmul := riscv.M1
	i := p.choice(true, "mf8", "mf4", "mf2", "m1", "m2", "m4", "m8")
	if i >= 0 {
		lmul = riscv.MF8 + riscv.LMUL(i)
	}
	var policy riscv.Policy
	if p.choice(true, "tu", "ta") == 1 {
		policy |= riscv.TA
	}
	if p.choice(true, "mu", "ma") == 1 {
		policy |= riscv.MA
	}
	if p.choice(true, "d1", "d2", "d4", "d8") >= 0 {
		p.errorf("this vtype %s", needsTHead)
	} else if p.accept(',') {
		p.expected("a vtype such as e32, m1, ta, ma")
	}
	return int64(riscv.NewVType(riscv.SEW(sew), lmul, policy))
}

func (p *parser) theadVType() int64 {
	sew := p.choice(false, "e8", "e16", "e32", "e64", "e128", "e256", "e512", "e1024")
	if sew < 0 {
		return p.vtypeNumber()
	}
	lmul, ediv := p.choice(true, "m1", "m2", "m4", "m8"), p.choice(true, "d1", "d2", "d4", "d8")
	if p.accept(',') {
		p.expected("a vtype of RVV 0.7.1 such as e32, m1, d1")
	}
	return int64(max(ediv, 0)<<5 | sew<<2 | max(lmul, 0))
}

func (p *parser) floatConst() int64 {
	if p.choice(false, "min") == 0 {
		return int64(riscv.FloatMin)
	}
	// An integer could as well mean the number of the constant.
	ahead := p.scanner
	if isDecimal(strings.TrimLeft(ahead.field(), "+-")) {
		p.expected("a number with a point, min, inf or nan")
	}
	x := p.float(64)
	// As in llvm-mc, a literal counts once it is rounded to 32 bits.
	c, ok := riscv.LookupFloatConst(float64(float32(x)))
	if !ok {
		p.errorf("fli cannot load %g", x)
	}
	return int64(c)
}
