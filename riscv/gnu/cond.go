package gnu

import (
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/gnu/internal/source"
)

// A condition is an open .if.
type condition struct {
	pos     obj.Pos
	active  bool // this branch is being assembled
	settled bool // no later branch can be
	inElse  bool
}

func (p *parser) skipping() bool {
	return len(p.conditions) > 0 && !p.conditions[len(p.conditions)-1].active
}

// conditional handles the directives that count even while skipping, and reports whether name is one.
func (p *parser) conditional(name string) bool {
	switch name {
	case ".if", ".ifne", ".ifeq", ".ifge", ".ifgt", ".ifle", ".iflt", ".ifdef", ".ifndef", ".ifnotdef",
		".ifb", ".ifnb", ".ifc", ".ifnc", ".ifeqs", ".ifnes":
		if len(p.conditions) == MaxDepth*MaxDepth {
			p.fatalf("more than %d conditionals are open", MaxDepth*MaxDepth)
		}
		p.conditions = append(p.conditions, condition{pos: p.pos, settled: p.skipping()})
	case ".else", ".elseif", ".elif", ".endif":
		if len(p.conditions) <= p.input().conditions && (p.input().macro != nil || len(p.conditions) == 0) {
			p.errorf("%s has no .if", name)
			return true
		}
	default:
		return false
	}
	c := &p.conditions[len(p.conditions)-1]
	switch {
	case name == ".endif":
		p.conditions = p.conditions[:len(p.conditions)-1]
	case c.inElse:
		p.errorf("%s comes after .else", name)
	case c.settled:
		c.active, c.inElse = false, name == ".else"
		p.rest()
	default:
		c.inElse = name == ".else"
		c.active = (c.inElse || p.test(name)) && !p.failed
		c.settled = c.active || p.failed
	}
	return true
}

func (p *parser) test(directive string) bool {
	switch directive {
	case ".ifdef", ".ifndef", ".ifnotdef":
		s := p.Lookup(p.name())
		return (s != nil && s.kind != undefined) == (directive == ".ifdef")
	case ".ifb", ".ifnb":
		return (p.rest() == "") == (directive == ".ifb")
	case ".ifc", ".ifnc":
		first := p.comparand(',')
		p.expect(',')
		return (first == p.comparand('\n')) == (directive == ".ifc")
	case ".ifeqs", ".ifnes":
		first := p.string()
		p.expect(',')
		return (first == p.string()) == (directive == ".ifeqs")
	}
	n := p.constant()
	switch directive {
	case ".ifeq":
		return n == 0
	case ".ifge":
		return n >= 0
	case ".ifgt":
		return n > 0
	case ".ifle":
		return n <= 0
	case ".iflt":
		return n < 0
	default:
		return n != 0
	}
}

// comparand takes a string of .ifc, which single quotes may enclose.
func (p *parser) comparand(stop byte) string {
	if p.peek() == '\'' {
		n := strings.IndexByte(p.s[p.i+1:], '\'')
		if n >= 0 {
			return p.take(p.i + n + 2)[1 : n+1]
		}
	}
	end := p.i
	for end < len(p.s) && p.s[end] != stop {
		if p.s[end] == '"' {
			end = source.QuoteEnd(p.s, end)
		} else {
			end++
		}
	}
	return source.Trim(p.take(end))
}
