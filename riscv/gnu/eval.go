package gnu

import "github.com/rvasm/rvasm/obj"

// A value is what an expression comes to: n plus the address of add minus that
// of sub. No relocation can say more.
type value struct {
	n        int64
	add, sub *Symbol
	unknown  bool // it has no such form, or none yet
}

func (v value) isConstant() bool { return v.add == nil && v.sub == nil && !v.unknown }

// isPlace reports whether v is a label plus a constant.
func (v value) isPlace() bool {
	return v.add != nil && v.sub == nil && !v.unknown && v.add.kind == label
}

// fold returns e as a constant if that is known before layout, and else e itself.
func (p *parser) fold(e expr) expr {
	if e.isConstant() || e.tree == nil && e.sym.kind != equated {
		return e
	}
	p.epoch++
	v := p.eval(e, 0)
	if v.isConstant() || p.failed {
		return expr{n: v.n}
	}
	return e
}

// eval works out e as far as it can. An equated symbol is evaluated once in each epoch.
func (p *parser) eval(e expr, depth int) value {
	if depth > maxEvalDepth {
		p.errorf("expression has a chain of more than %d symbols and operators", maxEvalDepth)
	}
	if p.failed || !p.laidOut && !p.chargeExpansion(1) {
		return value{unknown: true}
	}
	var v value
	switch {
	case e.tree != nil:
		v = p.operate(e.tree.op, p.eval(e.tree.x, depth+1), p.eval(e.tree.y, depth+1))
	case e.sym == nil:
	case e.sym.kind == equated:
		v = p.evalEquated(e.sym, depth)
	default:
		v.add = e.sym
	}
	v.n += e.n
	return v
}

func (p *parser) evalEquated(s *Symbol, depth int) value {
	eq := s.equation
	if eq.busy {
		p.errorf("%s is defined in terms of itself", s.describe())
		return value{unknown: true}
	}
	if eq.epoch != p.epoch {
		eq.busy = true
		eq.value = p.eval(eq.expr, depth+1)
		eq.busy, eq.epoch = false, p.epoch
	}
	return eq.value
}

func (p *parser) operate(op operator, x, y value) value {
	switch {
	case x.unknown || y.unknown:
	case x.isConstant() && y.isConstant():
		return value{n: p.arithmetic(op, x.n, y.n)}
	case op == opAdd:
		return p.sum(x, y)
	case op == opSub:
		return p.sum(x, value{n: -y.n, add: y.sub, sub: y.add})
	case opEq <= op && op <= opGe:
		d := p.operate(opSub, x, y)
		if d.isConstant() {
			return value{n: p.arithmetic(op, d.n, 0)}
		}
		// Macros compare register names, which to an expression are undefined symbols.
		if op <= opNe && x.sub == nil && y.sub == nil && (x.add.isUndefined() || y.add.isUndefined()) {
			return value{n: p.arithmetic(op, 1, 0)}
		}
	}
	return value{unknown: true}
}

// sum adds two values, and cancels the symbols whose distance is known.
func (p *parser) sum(x, y value) value {
	n, adds, subs := x.n+y.n, [2]*Symbol{x.add, y.add}, [2]*Symbol{x.sub, y.sub}
	for i := range adds {
		for j := range subs {
			if d, ok := p.distance(subs[j], adds[i]); ok {
				n, adds[i], subs[j] = n+d, nil, nil
			}
		}
	}
	if adds[0] == nil {
		adds[0], adds[1] = adds[1], nil
	}
	if subs[0] == nil {
		subs[0], subs[1] = subs[1], nil
	}
	return value{n: n, add: adds[0], sub: subs[0], unknown: adds[1] != nil || subs[1] != nil}
}

// distance returns how far to lies past from, if that is known.
func (p *parser) distance(from, to *Symbol) (int64, bool) {
	switch {
	case from == nil || to == nil:
		return 0, false
	case from == to:
		return 0, true
	case from.kind != label || to.kind != label || from.Sect != to.Sect:
		return 0, false
	case p.laidOut || from.at.prog == to.at.prog:
		return to.at.offset() - from.at.offset(), true
	case from.subsection != to.subsection:
		return 0, false
	}
	from.subsection.measure()
	a, b := from.subsection.early[from.at.prog], from.subsection.early[to.at.prog]
	return b.offset + to.at.off - a.offset - from.at.off, a.fragment == b.fragment
}

// A fragmentOffset is where a Prog lies before layout: at an offset in one of the
// fragments that lie between the Progs whose size only layout can tell.
type fragmentOffset struct {
	fragment int
	offset   int64
}

// measure finds the fragmentOffset of each Prog that can hold a label. It goes on
// from where it stopped, so that all calls together take linear time.
func (s *subsection) measure() {
	if s.early == nil {
		s.early = map[*obj.Prog]fragmentOffset{s.head: {}}
		s.measured = s.head
	}
	for ; s.measured != s.tail; s.measured = s.measured.Link {
		if size, ok := fixedSize(s.measured); ok {
			s.reached.offset += size
		} else {
			s.reached = fragmentOffset{fragment: s.reached.fragment + 1}
		}
		next := s.measured.Link
		if next.As == obj.ANOP || next.As == obj.ABYTES {
			s.early[next] = s.reached
		}
	}
}
