package gnu

import (
	"math/bits"
	"strings"

	"github.com/rvasm/rvasm/riscv/gnu/internal/source"
)

// An expr is n plus the address of sym plus the value of tree. Most are only n.
type expr struct {
	n    int64
	sym  *Symbol
	tree *operation
}

// An operation is arithmetic that must wait for the value of a symbol.
type operation struct {
	x, y expr
	op   operator
}

func (e expr) isConstant() bool { return e.sym == nil && e.tree == nil }

type operator uint8

const (
	opNone operator = iota
	opLogicalOr
	opLogicalAnd
	opEq
	opNe
	opLt
	opLe
	opGt
	opGe
	opAdd
	opSub
	opOr
	opOrNot
	opXor
	opAnd
	opMul
	opDiv
	opRem
	opShl
	opShr
)

// precedence is that of GNU as, where the bitwise operators bind tighter than + and -.
func (op operator) precedence() int {
	switch {
	case op >= opMul:
		return 6
	case op >= opOr:
		return 5
	case op >= opAdd:
		return 4
	case op >= opEq:
		return 3
	}
	return int(op)
}

// Longer spellings come before their prefixes.
var operators = [...]struct {
	text string
	op   operator
}{
	{"+", opAdd}, {"-", opSub}, {"*", opMul}, {"/", opDiv}, {"%", opRem}, {"<<", opShl}, {">>", opShr},
	{"==", opEq}, {"!=", opNe}, {"<>", opNe}, {"<=", opLe}, {">=", opGe}, {"<", opLt}, {">", opGt},
	{"||", opLogicalOr}, {"&&", opLogicalAnd}, {"|", opOr}, {"&", opAnd}, {"^", opXor}, {"!", opOrNot},
}

// operator returns the binary operator that comes next, and its length.
func (sc *scanner) operator() (operator, int) {
	c := sc.peek()
	if c == 0 || c == ',' || c == '(' || c == ')' {
		return opNone, 0
	}
	for i := range operators {
		o := &operators[i]
		if o.text[0] == c && strings.HasPrefix(sc.s[sc.i:], o.text) {
			return o.op, len(o.text)
		}
	}
	return opNone, 0
}

func (p *parser) expr() expr {
	if n, ok := p.plainNumber(); ok {
		return expr{n: n}
	}
	return p.binary(1)
}

// plainNumber takes the commonest expression of all, a short decimal or hexadecimal number, if that is all of it.
func (sc *scanner) plainNumber() (n int64, ok bool) {
	const mostDigits = 15 // fit in 63 bits
	s, start, sign := sc.s, sc.i, int64(1)
	if start < len(s) && s[start] == '-' {
		start, sign = start+1, -1
	}
	i := start
	if strings.HasPrefix(s[start:], "0x") {
		start += len("0x")
		for i = start; i < len(s) && digitValue(s[i]) < 16; i++ {
			n = n<<4 | int64(digitValue(s[i]))
		}
	} else {
		for ; i < len(s) && isDigit(s[i]); i++ {
			n = n*10 + int64(s[i]-'0')
		}
		if i > start+1 && s[start] == '0' { // octal
			return 0, false
		}
	}
	if i == start || i-start > mostDigits || i < len(s) && s[i] != ',' && s[i] != '(' {
		return 0, false
	}
	sc.i = i
	return sign * n, true
}

func (p *parser) binary(precedence int) expr {
	x := p.unary()
	for {
		op, n := p.operator()
		if op.precedence() < precedence {
			return x
		}
		p.moveTo(p.i + n)
		x = p.combine(op, x, p.binary(op.precedence()+1))
	}
}

func (p *parser) combine(op operator, x, y expr) expr {
	switch {
	case x.isConstant() && y.isConstant():
		return expr{n: p.arithmetic(op, x.n, y.n)}
	case y.isConstant() && (op == opAdd || op == opSub):
		x.n = p.arithmetic(op, x.n, y.n)
		return x
	case x.isConstant() && op == opAdd:
		y.n += x.n
		return y
	}
	p.chargeItems(1)
	return expr{tree: &operation{x, y, op}}
}

func (p *parser) unary() expr {
	c := p.peek()
	switch {
	case isDigit(c):
		return p.number()
	case source.IsNameByte(c):
		return p.reference(p.word())
	case c == '"':
		return p.reference(p.name())
	case c == '\'' && p.i+1 < len(p.s):
		p.i++
		n := p.character()
		if !p.accept('\'') {
			p.moveTo(p.i)
		}
		return expr{n: int64(n)}
	case c == '(' || c == '[' || c == '+' || c == '-' || c == '~' || c == '!':
		if p.nesting == MaxExprDepth {
			p.errorf("expression is nested more than %d deep", MaxExprDepth)
			return expr{}
		}
		p.accept(c)
		p.nesting++
		x := p.prefixed(c)
		p.nesting--
		return x
	}
	p.expected("an expression")
	return expr{}
}

// prefixed takes what follows an opening bracket or a unary operator.
func (p *parser) prefixed(c byte) expr {
	switch c {
	case '+':
		return p.unary()
	case '-':
		return p.combine(opSub, expr{}, p.unary())
	case '~':
		return p.combine(opXor, p.unary(), expr{n: -1})
	case '!':
		return p.combine(opAnd, p.combine(opEq, p.unary(), expr{}), expr{n: 1})
	}
	x := p.expr()
	if c == '(' {
		p.expect(')')
	} else {
		p.expect(']')
	}
	return x
}

// number takes an integer, or a reference to a numeric label such as 1f.
func (p *parser) number() expr {
	text := p.word()
	last := text[len(text)-1]
	if last == 'b' || last == 'f' {
		label := text[:len(text)-1]
		if isDecimal(label) {
			return expr{sym: p.numericReference(label, last == 'f')}
		}
	}
	n, high := p.integer(text)
	if high != 0 {
		p.errorf("%s does not fit in 64 bits", quote(text))
	}
	return expr{n: int64(n)}
}

func isDecimal(s string) bool {
	for i := range len(s) {
		if !isDigit(s[i]) {
			return false
		}
	}
	return s != ""
}

// integer returns the value of a literal of up to 128 bits.
func (p *parser) integer(text string) (low, high uint64) {
	base, digits := uint64(10), text
	if len(text) > 1 && text[0] == '0' {
		base = 8
		switch {
		case len(text) == 2:
		case text[1]|0x20 == 'x':
			base, digits = 16, text[2:]
		case text[1]|0x20 == 'b':
			base, digits = 2, text[2:]
		}
	}
	for i := range len(digits) {
		d := uint64(digitValue(digits[i]))
		if d >= base {
			// Constants from C headers keep their suffixes.
			if i == 0 || strings.Trim(digits[i:], "uUlL") != "" {
				p.errorf("%s is not a number", quote(text))
			}
			break
		}
		over, product := bits.Mul64(high, base)
		carry, sum := bits.Mul64(low, base)
		low, d = bits.Add64(sum, d, 0)
		high, d = bits.Add64(product, carry, d)
		if over|d != 0 {
			p.errorf("%s is too large", quote(text))
			break
		}
	}
	return low, high
}

// arithmetic works on 64 bits, with wrap-around. A true comparison is -1.
func (p *parser) arithmetic(op operator, x, y int64) int64 {
	truth := func(b bool, yes int64) int64 {
		if b {
			return yes
		}
		return 0
	}
	switch op {
	case opAdd:
		return x + y
	case opSub:
		return x - y
	case opMul:
		return x * y
	case opDiv, opRem:
		if y == 0 {
			p.errorf("division by zero")
			return 0
		}
		if op == opDiv {
			return x / y
		}
		return x % y
	case opShl, opShr:
		if uint64(y) > 63 {
			p.errorf("shift count %d is not between 0 and 63", y)
			return 0
		}
		if op == opShl {
			return x << y
		}
		return int64(uint64(x) >> y)
	case opOr:
		return x | y
	case opOrNot:
		return x | ^y
	case opXor:
		return x ^ y
	case opAnd:
		return x & y
	case opLogicalOr:
		return truth(x != 0 || y != 0, 1)
	case opLogicalAnd:
		return truth(x != 0 && y != 0, 1)
	}
	return truth(op == opEq && x == y || op == opNe && x != y || op == opLt && x < y ||
		op == opLe && x <= y || op == opGt && x > y || op == opGe && x >= y, -1)
}

// constant takes an expression whose value must be known by now.
func (p *parser) constant() int64 {
	e := p.fold(p.expr())
	if !e.isConstant() {
		p.errorf("expected a constant, but %s", e.whyUnknown())
	}
	return e.n
}

// constantIn takes a constant between low and high. After an error it returns low.
func (p *parser) constantIn(what string, low, high int64) int64 {
	n := p.constant()
	if n < low || n > high {
		p.errorf("%s %d is not between %d and %d", what, n, low, high)
	}
	if p.failed {
		return low
	}
	return n
}

// whyUnknown explains why e is not a constant.
func (e expr) whyUnknown() string {
	for e.sym == nil {
		x := e.tree.x
		if x.isConstant() || e.tree.y.sym != nil && e.tree.y.sym.kind == undefined {
			e = e.tree.y
		} else {
			e = x
		}
	}
	if e.sym.kind == undefined {
		return e.sym.describe() + " is not defined at this point"
	}
	return "the value depends on the address of " + e.sym.describe()
}
