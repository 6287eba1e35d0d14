package gnu

import (
	"cmp"
	"debug/elf"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

var spanOptions = riscv.Options{Syntax: riscv.GNUSyntax, Compress: true}

// A variableData is data whose size depends on addresses.
type variableData struct {
	action  func() (changed bool)
	pos     obj.Pos
	section *Section
}

func (p *parser) duringLayout(resize func() bool) {
	p.chargeItems(2)
	p.variableData.add(variableData{resize, p.pos, p.out.section})
}

// finish does what can be done once all statements are read.
func (p *parser) finish() {
	p.checkFramesClosed()
	p.run(p.early)
	p.defineSectionNames()
	p.checkDefined()
	p.epoch++
	p.labelAliases()
	for u := range p.uses.all {
		if p.resume(u.prog.Pos) {
			p.bindUse(u)
		}
	}
	for _, s := range p.Sections {
		s.join()
	}
}

// defineSectionNames lets the name of a section or group stand for its start.
func (p *parser) defineSectionNames() {
	define := func(sym *Symbol, s *Section) {
		start := p.startOf(s)
		sym.kind, sym.Sect, sym.subsection, sym.at = label, start.Sect, start.subsection, start.at
	}
	for _, s := range p.Sections {
		named := p.Lookup(s.Name)
		if named.isUndefined() && !named.bound {
			define(named, s)
		}
		if s.Group != nil {
			sym := p.Symbols[s.Group.Index]
			if sym.isUndefined() && !sym.bound && !sym.referenced {
				define(sym, s)
			}
		}
	}
}

func (p *parser) checkDefined() {
	for _, s := range p.Symbols {
		if s.kind == undefined && s.referenced && s.Temporary() && p.resume(s.Pos) {
			p.errorf("%s is not defined", s.describe())
		}
	}
}

// These bound the search for a layout, in items that the rounds visit. Small sources get some 1,000 rounds.
const maxLayoutWork, roundCost = 16 * MaxItems, MaxItems / 64

// layOut gives everything its address. It goes round until the sizes that depend on addresses are stable.
func (p *parser) layOut() {
	for _, s := range p.Sections {
		s.stale = true
	}
	p.laidOut = true
	for work := 0; ; work += p.items + int(p.data>>6) + roundCost {
		for _, s := range p.Sections {
			if s.stale && s.Type != elf.SHT_NOBITS {
				riscv.Span(p.ctxt, s.LSym, spanOptions)
			}
			s.stale, s.shift = false, 0
		}
		p.epoch++
		var changed *variableData
		for e := range p.variableData.all {
			if p.ctxt.Errors == 0 && p.resume(e.pos) && e.action() {
				changed, e.section.stale = e, true
			}
		}
		if changed == nil {
			return
		}
		if work > maxLayoutWork && p.resume(changed.pos) {
			p.fatalf("the size of this data depends on itself and does not settle")
			return
		}
	}
}

// fixedSize returns the size of q if that does not depend on the layout.
func fixedSize(q *obj.Prog) (int64, bool) {
	switch q.As {
	case obj.ANOP:
		return 0, true
	case obj.ABYTES:
		return q.To.Offset, true
	case obj.AFILL:
		return q.To.Offset * int64(q.Aux), q.Mark&variableSize == 0
	case obj.APCALIGN:
		return 0, false
	}
	inst := riscv.Info(q.As)
	if q.To.Type == obj.TYPE_BRANCH {
		neverShort := q.Mark&obj.NoCompress != 0 || q.From.Reg != riscv.REG_ZERO
		return int64(inst.Size), q.Mark&obj.NoRelax != 0 || q.As == riscv.AJAL && neverShort
	}
	// One that is not encoded yet has a symbol in it, and will not be compressed.
	return int64(cmp.Or(q.Size, inst.Size)), true
}
