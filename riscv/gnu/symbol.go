package gnu

import (
	"debug/elf"
	"math"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
)

// A Symbol is a name of the source. After assembly, a symbol that lies in a
// section has the Sect and Value of its LSym set.
type Symbol struct {
	obj.LSym
	Bind    elf.SymBind
	ELFType elf.SymType

	other      uint8
	kind       symbolKind
	bound      bool // a directive chose Bind
	referenced bool // an expression holds the symbol, so .set must leave it as it is
	needed     bool // the object names it
	anonymous  bool // no name leads to it: it is made up, or was set anew
	dotL       bool // its name starts with .L; the name itself is rarely in the cache
	at         location
	subsection *subsection
	equation   *equation
}

type symbolKind uint8

const (
	undefined symbolKind = iota
	label
	equated
	common
)

// Label returns the Prog that the symbol labels in a code section, or nil.
func (s *Symbol) Label() *obj.Prog {
	if s.kind != label || s.at.prog == nil || s.at.prog.As != obj.ANOP || s.at.off != 0 {
		return nil
	}
	return s.at.prog
}

// Visibility returns what .hidden, .internal or .protected has given the symbol.
func (s *Symbol) Visibility() elf.SymVis { return elf.ST_VISIBILITY(s.other) }

// Temporary reports whether the name is one that stays out of the object unless a relocation needs it.
func (s *Symbol) Temporary() bool {
	return s.anonymous || s.Bind == elf.STB_LOCAL && s.dotL
}

func (s *Symbol) isUndefined() bool { return s != nil && s.kind == undefined }

const (
	numericPrefix = ".Lnum"
	dotName       = ".Ldot"
)

// describe names the symbol as the source does.
func (s *Symbol) describe() string {
	if s.anonymous && s.Name == dotName {
		return `"."`
	}
	if digits, ok := strings.CutPrefix(s.Name, numericPrefix); ok && s.anonymous {
		return "label " + digits
	}
	return quote(s.Name)
}

func (p *parser) newSymbol(name string) *Symbol {
	if len(p.spareSymbols) == 0 {
		p.spareSymbols = obj.Prefault(make([]Symbol, min(16+len(p.Symbols), 1024)))
	}
	s := &p.spareSymbols[0]
	p.spareSymbols = p.spareSymbols[1:]
	s.Name, s.Pos, s.Index = name, p.pos, int32(len(p.Symbols))
	s.dotL = strings.HasPrefix(name, ".L")
	p.Symbols = grown(p.Symbols, s)
	p.chargeItems(3 + len(name)/32)
	return s
}

// reference returns what a name in an expression stands for.
func (p *parser) reference(name string) expr {
	if name == "." {
		return expr{sym: p.labelHere(dotName)}
	}
	s := p.symbol(name)
	if s.kind == equated && s.equation.kind == formula {
		return p.reread(s)
	}
	if s.kind == equated && s.equation.expr.isConstant() {
		return s.equation.expr
	}
	s.referenced = true
	return expr{sym: s}
}

func (p *parser) labelHere(name string) *Symbol {
	s := p.newSymbol(name)
	s.anonymous = true
	p.place(s)
	return s
}

// place defines s at the current location.
func (p *parser) place(s *Symbol) {
	section := p.out.section
	if section == p.absolute {
		s.kind, s.Pos, s.equation = equated, p.pos, &equation{expr: expr{n: section.Size}, kind: fixed}
		return
	}
	s.kind, s.Pos, s.at, s.subsection, s.Sect = label, p.pos, p.here(), p.out, p.out.section.LSym
}

// checkUndefined reports whether s is still to be defined, which is an error if it is not.
func (p *parser) checkUndefined(s *Symbol) bool {
	if s.kind != undefined {
		p.errorf("%s is already defined at %s", s.describe(), p.where(s.Pos))
	}
	return s.kind == undefined
}

func (p *parser) defineLabel(name string, quoted bool) {
	switch {
	case isDecimal(name) && !quoted:
		s := p.numericReference(name, true)
		p.place(s)
		*p.numericLabel(name) = numericLabel{last: s}
	case isDigit(name[0]) && !quoted || name == ".":
		p.errorf("%s cannot be a label", quote(name))
	default:
		s := p.symbol(name)
		if p.checkUndefined(s) {
			p.place(s)
		}
	}
}

// A numericLabel is what 1b and 1f stand for.
type numericLabel struct{ last, next *Symbol }

func (p *parser) numericLabel(digits string) *numericLabel {
	digits = strings.TrimLeft(digits, "0")
	l := p.numeric[digits]
	if l == nil {
		l = new(numericLabel)
		p.numeric[digits] = l
	}
	return l
}

func (p *parser) numericReference(digits string, forward bool) *Symbol {
	l := p.numericLabel(digits)
	if !forward && l.last != nil {
		return l.last
	}
	if !forward {
		p.errorf("no label %s comes before %[1]sb", digits)
	}
	if l.next == nil {
		l.next = p.newSymbol(numericPrefix + digits)
		l.next.anonymous, l.next.referenced = true, true
	}
	return l.next
}

// eachSymbol calls f for a list of names.
func (p *parser) eachSymbol(f func(*Symbol)) {
	for more := true; more; more = p.accept(',') && !p.atEnd() {
		name := p.name()
		if !p.failed {
			f(p.symbol(name))
		}
	}
}

func (p *parser) bind(b elf.SymBind) {
	p.eachSymbol(func(s *Symbol) {
		if b != elf.STB_GLOBAL || s.Bind == elf.STB_LOCAL {
			s.Bind, s.bound = b, true
		}
	})
}

func (p *parser) visibility(v elf.SymVis) {
	p.eachSymbol(func(s *Symbol) { s.other = s.other&objelf.STO_RISCV_VARIANT_CC | uint8(v) })
}

// typeName takes a word that may have @ or % before it, or quotes around it.
func (p *parser) typeName() string {
	if p.peek() == '"' {
		return p.string()
	}
	_ = p.accept('@') || p.accept('%')
	return p.word()
}

func (p *parser) symbolType() {
	s := p.symbol(p.name())
	p.accept(',')
	name := p.typeName()
	switch name {
	case "function", "STT_FUNC":
		if s.ELFType != elf.STT_GNU_IFUNC {
			s.ELFType = elf.STT_FUNC
		}
	case "object", "STT_OBJECT", "common", "STT_COMMON":
		s.ELFType = elf.STT_OBJECT
	case "tls_object", "STT_TLS":
		s.ELFType = elf.STT_TLS
	case "notype", "STT_NOTYPE":
		s.ELFType = elf.STT_NOTYPE
	case "gnu_indirect_function", "STT_GNU_IFUNC":
		s.ELFType = elf.STT_GNU_IFUNC
	case "gnu_unique_object":
		s.ELFType, s.Bind, s.bound = elf.STT_OBJECT, objelf.STB_GNU_UNIQUE, true
	default:
		p.errorf("unknown symbol type %s", quote(name))
	}
}

func (p *parser) symbolSize() {
	s := p.symbol(p.name())
	p.expect(',')
	e := p.expr()
	p.afterLayout(func() { s.Size = p.finalConstant(e) })
}

// commonSymbol handles .comm, and .lcomm if local.
func (p *parser) commonSymbol(local bool) {
	s := p.symbol(p.name())
	p.expect(',')
	size := p.constantIn("size", 0, math.MaxInt64)
	align := int64(1)
	for align < 16 && align < size {
		align *= 2
	}
	if p.accept(',') {
		align = p.alignment(false)
	}
	if p.failed || s.kind != common && !p.checkUndefined(s) {
		return
	}
	s.ELFType, s.Size = elf.STT_OBJECT, max(s.Size, size)
	if !local && (!s.bound || s.Bind != elf.STB_LOCAL) {
		s.kind, s.Bind, s.Value = common, elf.STB_GLOBAL, max(s.Value, align)
		return
	}
	current := p.out
	p.out = p.plainSection(".bss").subsection(p, 0)
	p.alignTo(align, 0, nil)
	p.place(s)
	p.fill(expr{n: size}, 1, 0)
	p.out = current
}

// weakReference handles .weakref: uses of the alias are weak uses of the target.
func (p *parser) weakReference() {
	name := p.name()
	p.expect(',')
	target := p.symbol(p.name())
	p.equate(name, equation{expr: expr{sym: target}, kind: reference})
	p.symbol(name).anonymous = true
	p.afterLayout(func() {
		if target.kind == undefined && !target.referenced && !target.bound {
			target.Bind = elf.STB_WEAK
		}
	})
}

// symbolVersion handles .symver, which makes an alias whose name holds the version.
func (p *parser) symbolVersion() {
	target := p.symbol(p.name())
	p.expect(',')
	name := p.checkName(p.field())
	remove := strings.Contains(name, "@@@") || p.accept(',') && p.word() == "remove"
	if !strings.Contains(name, "@") {
		p.errorf("%s has no @ and version", quote(name))
	}
	p.beforeLayout(func() {
		if target.kind == undefined {
			base, version, _ := strings.Cut(name, "@")
			target.Name = base + "@" + strings.TrimLeft(version, "@")
			return
		}
		alias := p.newSymbol(strings.Replace(name, "@@@", "@@", 1))
		if remove {
			alias.anonymous, target.Name, target.dotL = true, alias.Name, alias.dotL
			return
		}
		alias.kind, alias.equation = equated, &equation{expr: expr{sym: target}}
		alias.Bind, alias.other = target.Bind, target.other
	})
}

func (p *parser) where(pos obj.Pos) string {
	if pos.Line == 0 {
		return "the start"
	}
	return p.ctxt.FileName(pos.File) + ":" + strconv.Itoa(int(pos.Line))
}
