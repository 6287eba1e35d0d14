package plan9

import "math"

// expr parses an integer expression, which wraps around at 64 bits.
func (p *parser) expr() uint64 {
	v := p.term()
	for {
		switch {
		case p.accept('+'):
			v += p.term()
		case p.accept('-'):
			v -= p.term()
		case p.accept('|'):
			v |= p.term()
		case p.accept('^'):
			v ^= p.term()
		default:
			return v
		}
	}
}

func (p *parser) term() uint64 {
	v := p.factor()
	for {
		op := p.peek().kind
		switch op {
		case '*':
			p.next()
			v *= p.factor()
		case '&':
			p.next()
			v &= p.factor()
		case '/', '%':
			p.next()
			v = p.divide(op, v, p.factor())
		case tShl:
			p.next()
			v <<= p.shiftCount(p.factor())
		case tShr:
			p.next()
			if int64(v) < 0 {
				p.errorf("right shift of a value with its top bit set")
			}
			// The count takes the rest of the term, as in go tool asm: a>>b&c is a>>(b&c).
			v >>= p.shiftCount(p.nested(p.term))
		default:
			return v
		}
	}
}

func (p *parser) divide(op kind, a, b uint64) uint64 {
	switch {
	case b == 0:
		p.errorf("division by zero")
		return 0
	case int64(a) < 0:
		p.errorf("division of a value with its top bit set")
		return 0
	case op == '/':
		return a / b
	}
	return a % b
}

func (p *parser) shiftCount(n uint64) uint64 {
	if int64(n) < 0 {
		p.errorf("negative shift count")
	}
	return n
}

func (p *parser) factor() uint64 {
	t := p.next()
	switch t.kind {
	case tInt:
		return t.val
	case '+':
		return p.nested(p.factor)
	case '-':
		return -p.nested(p.factor)
	case '~':
		return ^p.nested(p.factor)
	case '(':
		v := p.nested(p.expr)
		p.expect(')')
		return v
	case tIdent:
		p.errorf("%v is not a constant; is an #include or a #define missing?", t)
	default:
		p.errorf("expected a number, found %v", t)
	}
	return 0
}

func (p *parser) nested(parse func() uint64) uint64 {
	if p.depth >= maxExprDepth {
		p.errorf("expression nests more than %d deep", maxExprDepth)
		return 0
	}
	p.depth++
	v := parse()
	p.depth--
	return v
}

// atFloat reports whether a floating-point constant follows, with signs and parentheses.
func (p *parser) atFloat() bool {
	for _, t := range p.toks[p.at:] {
		if t.kind != '(' && t.kind != '+' && t.kind != '-' {
			return t.kind == tFloat
		}
	}
	return false
}

// float parses what atFloat has seen.
func (p *parser) float() float64 {
	open, negative := 0, false
	t := p.next()
	for ; t.kind != tFloat; t = p.next() {
		if t.kind == '(' {
			open++
		}
		negative = negative != (t.kind == '-')
	}
	for range open {
		p.expect(')')
	}
	if negative {
		return -math.Float64frombits(t.val)
	}
	return math.Float64frombits(t.val)
}
