package plan9

import (
	"math"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

const maxOperands = 6

// An operand is an address, or a bare name: a label, a CSR or part of a vtype.
// n(PC) has TYPE_BRANCH.
type operand struct {
	obj.Addr
	name *word
}

// isBareNumber reports whether the operand is a number with neither a $ nor a register.
func (o *operand) isBareNumber() bool {
	return o.Type == obj.TYPE_MEM && o.Reg == obj.REG_NONE && o.Name == obj.NAME_NONE
}

// commonOperands parses a whole statement of registers, plain numbers and plain addresses,
// as most are, and reports whether it is one. It is only a faster way to the same result.
func (p *parser) commonOperands() ([]operand, bool) {
	toks := p.toks[p.at:] // the last is a tEnd, so every other has one after it
	for n := range p.operands {
		o := &p.operands[n]
		*o = operand{}
		size := 1
		switch t := &toks[0]; {
		case t.isPlainRegister():
			o.Type, o.Reg = obj.TYPE_REG, t.word.reg
		case t.kind == tIdent && t.word.reg == obj.REG_NONE:
			o.name = t.word
		case t.kind == '$' && toks[1].kind == tInt:
			o.Type, o.Offset, size = obj.TYPE_CONST, int64(toks[1].val), 2
		case t.kind == '$' && toks[1].kind == '-' && toks[2].kind == tInt:
			o.Type, o.Offset, size = obj.TYPE_CONST, -int64(toks[2].val), 3
		case t.kind == tInt && isPlainBase(toks[1:]):
			o.Type, o.Offset, o.Reg, size = obj.TYPE_MEM, int64(t.val), toks[2].word.reg, 4
		case isPlainBase(toks):
			o.Type, o.Reg, size = obj.TYPE_MEM, toks[1].word.reg, 3
		default:
			return nil, false
		}
		switch toks[size].kind {
		case ',':
			toks = toks[size+1:]
		case tEnd, ';':
			p.at = len(p.toks) - len(toks) + size
			return p.operands[:n+1], true
		default:
			return nil, false
		}
	}
	return nil, false
}

// isPlainRegister reports whether t is a register that every build mode allows.
func (t *token) isPlainRegister() bool {
	return t.kind == tIdent && t.word.reg != obj.REG_NONE && t.word.reg != riscv.REG_GP
}

func isPlainBase(toks []token) bool {
	return toks[0].kind == '(' && toks[1].isPlainRegister() && toks[2].kind == ')'
}

// operandList parses the rest of the statement.
func (p *parser) operandList() []operand {
	if ops, ok := p.commonOperands(); ok || p.atEnd() {
		return ops
	}
	colon := 0 // the number of the operand after a colon; Go reads a:b as b, a
	for n := range p.operands {
		p.operand(&p.operands[n])
		if p.accept(',') {
			continue
		}
		if !p.atEnd() {
			if colon == 0 && p.accept(':') {
				colon = n + 1
				continue
			}
			p.errorf("unexpected %v after operand %d", p.peek(), n+1)
		}
		if colon > 0 {
			p.operands[colon-1], p.operands[colon] = p.operands[colon], p.operands[colon-1]
		}
		return p.operands[:n+1]
	}
	p.errorf("too many operands")
	return nil
}

func (p *parser) operand(o *operand) {
	*o = operand{}
	immediate := p.accept('$')
	switch t := p.peek(); {
	case t.kind == tIdent && t.word.reg != obj.REG_NONE && !immediate:
		o.Type, o.Reg = obj.TYPE_REG, p.register()
		return
	case t.kind == '*' && !immediate: // as in CALL *X5
		p.next()
		o.Type, o.Reg = obj.TYPE_REG, p.register()
		return
	case t.kind == tIdent:
		p.named(o, immediate)
		return
	case t.kind == ',' || p.atEnd():
		p.errorf("missing operand")
		return
	case immediate && t.kind != tInt && p.atFloat():
		o.Type, o.Offset = obj.TYPE_FCONST, int64(math.Float64bits(p.float()))
		return
	case t.kind != '(' || p.toks[p.at+1].kind != tIdent:
		o.Offset = int64(p.expr())
	}
	o.Type = obj.TYPE_MEM
	if !p.accept('(') {
		if immediate {
			o.Type = obj.TYPE_CONST
		}
		return
	}
	if immediate {
		o.Type = obj.TYPE_ADDR
	}
	t := p.peek()
	if t.kind == tIdent && t.word.reg == obj.REG_NONE && t.word.text == "PC" && !immediate {
		p.next()
		o.Type = obj.TYPE_BRANCH
	} else {
		o.Reg = p.register()
	}
	p.expect(')')
}

func (p *parser) register() obj.Reg {
	t := p.next()
	if t.kind != tIdent || t.word.reg == obj.REG_NONE {
		p.errorf("%s", notRegister(t.String()))
		return obj.REG_NONE
	}
	if t.word.reg == riscv.REG_GP && p.ReserveX3 && t.word.text == "X3" {
		p.errorf("X3 is the global pointer in shared code; if that is meant, write GP")
	}
	return t.word.reg
}

func notRegister(name string) string {
	switch name {
	case "X4":
		return "X4 is the thread pointer; if that is meant, write TP"
	case "X27", "S11":
		return name + " holds the goroutine; if that is meant, write g"
	case "FP", "SB":
		return "an offset from " + name + " needs a name, as in x+0(" + name + ")"
	}
	return name + " is not a register or a defined constant"
}

// named parses an operand that starts with a name other than a register's.
func (p *parser) named(o *operand, immediate bool) {
	w := p.next().word
	if p.peek().kind == ',' || p.atEnd() {
		o.name = w
		if immediate && !isSpecial(w) {
			p.errorf("$%s is not a constant; is an #include or a #define missing?", w.text)
		}
		return
	}
	static, abi := p.selector(w)
	k := p.peek().kind
	if k == '+' || k == '-' {
		o.Offset = int64(p.expr())
	}
	o.Type = obj.TYPE_MEM
	if immediate {
		o.Type = obj.TYPE_ADDR
	}
	base := ""
	if p.accept('(') && p.peek().kind == tIdent {
		base = p.next().word.text
	}
	switch {
	case base == "SB":
		o.Name, o.Sym = p.symbol(w, static, abi)
	case base == "PC" && !immediate: // the name means nothing
		o.Type = obj.TYPE_BRANCH
	case base == "FP" || base == "SP":
		if w.local == nil {
			w.local = &obj.LSym{Name: w.text}
		}
		o.Name, o.Sym = obj.NAME_AUTO, w.local
		if base == "FP" {
			o.Name = obj.NAME_PARAM
		}
	default:
		p.errorf("%s is not a defined constant, so it must be followed by (SB), (FP) or (SP)", w.text)
	}
	p.expect(')')
}

// selector parses the optional <> or <ABI> after a symbol's name.
func (p *parser) selector(w *word) (static bool, abi obj.ABI) {
	if !p.accept('<') {
		return false, obj.ABI0
	}
	if p.accept('>') {
		return true, obj.ABI0
	}
	name := p.next().String()
	switch {
	case name != abiNames[obj.ABI0] && name != abiNames[obj.ABIInternal]:
		p.errorf("expected <>, <ABI0> or <ABIInternal> after %s", w.text)
	case !p.ABISelectors:
		p.errorf("%s<%s>: only the runtime's packages may name an ABI", w.text, name)
	case name == abiNames[obj.ABIInternal]:
		abi = obj.ABIInternal
	}
	p.expect('>')
	return false, abi
}

var abiNames = [...]string{obj.ABI0: "ABI0", obj.ABIInternal: "ABIInternal"}

func (p *parser) qualified(w *word) string {
	if w.text[0] == '.' {
		return p.prefix + w.text
	}
	return w.text
}

func (p *parser) symbol(w *word, static bool, abi obj.ABI) (obj.AddrName, *obj.LSym) {
	switch {
	case static:
		return obj.NAME_STATIC, p.ctxt.LookupStatic(p.qualified(w))
	case abi != obj.ABI0:
		return obj.NAME_EXTERN, p.ctxt.LookupABI(p.qualified(w), abi)
	case w.sym == nil:
		w.sym = p.ctxt.Lookup(p.qualified(w))
	}
	return obj.NAME_EXTERN, w.sym
}

func isSymbol(a obj.Addr) bool { return a.Name == obj.NAME_EXTERN || a.Name == obj.NAME_STATIC }

// symbolOperand parses name+offset(SB), with or without a $. After an error, the symbol is one of no consequence.
func (p *parser) symbolOperand(directive string) obj.Addr {
	var o operand
	p.operand(&o)
	if !isSymbol(o.Addr) {
		p.errorf("%s: expected a symbol, as in ·name(SB)", directive)
		return new(obj.LSym).Addr()
	}
	return o.Addr
}
