package gnu

import "debug/elf"

// An equation is the definition of an equated symbol, and its last value.
type equation struct {
	expr  expr
	value value
	epoch int
	busy  bool
	kind  equationKind
	text  string // of a formula
}

type equationKind uint8

const (
	variable equationKind = iota // may be set again
	fixed
	formula   // is worked out anew at each use
	reference // is only another name for its symbol, as from .weakref
)

// assign gives a name the value of the expression that comes next.
func (p *parser) assign(name string, kind equationKind) {
	if name == "." {
		p.org(p.expr(), 0)
		return
	}
	text := p.s[p.i:]
	e := p.fold(p.expr())
	if !p.failed {
		p.equate(name, equation{expr: e, kind: kind, text: text})
	}
}

func (p *parser) equate(name string, eq equation) {
	s := p.symbol(name)
	if (s.kind != equated || eq.kind != variable || s.equation.kind != variable) && !p.checkUndefined(s) {
		return
	}
	if s.kind == equated && s.referenced {
		// Earlier uses keep the earlier value.
		old := s
		s = p.successor(old)
		s.Bind, s.bound, s.ELFType, s.other = old.Bind, old.bound, old.ELFType, old.other
		old.Bind, old.anonymous = elf.STB_LOCAL, true
	}
	if s.equation == nil {
		s.equation = new(equation)
	}
	s.kind, s.Pos, *s.equation = equated, p.pos, eq
}

func (p *parser) set(kind equationKind) {
	name := p.name()
	p.expect(',')
	p.assign(name, kind)
}

// reread works out a formula with the values that its symbols have now.
func (p *parser) reread(s *Symbol) (e expr) {
	outer, text := p.scanner, s.equation.text
	if p.nesting == MaxExprDepth {
		p.errorf("%s is defined in terms of itself, or more than %d deep", s.describe(), MaxExprDepth)
	}
	if p.failed || !p.chargeExpansion(int64(len(text))+expansionCost) {
		return e
	}
	p.scanner = scanner{s: text}
	p.nesting++
	e = p.expr()
	p.nesting--
	p.scanner = outer
	if p.failed {
		p.rest()
	}
	return e
}

// labelAliases makes a label of each symbol in use that is set to a place. The
// linker must see the alias itself: another object may replace the symbol that
// it was set from, and an entry of the global offset table takes no addend.
func (p *parser) labelAliases() {
	var aliases []*Symbol
	for _, s := range p.Symbols {
		if s.kind != equated || !s.referenced || s.equation.kind == reference || !p.resume(s.Pos) {
			continue
		}
		v := p.evalEquated(s, 0)
		if v.isPlace() {
			aliases = append(aliases, s)
		}
	}
	for _, s := range aliases {
		v := s.equation.value
		s.kind, s.at = label, location{v.add.at.prog, v.add.at.off + v.n}
		s.inherit(v)
		p.resume(s.Pos)
		p.afterLayout(func() { s.inherit(v) }) // sizes are known only then
	}
	p.epoch++
}
