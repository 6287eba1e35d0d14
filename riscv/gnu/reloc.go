package gnu

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A use is an operand whose value holds a symbol.
type use struct {
	prog    *obj.Prog
	operand *riscv.Operand
	expr    expr
	section *Section
}

// A fixup is a data item whose value holds a symbol.
type fixup struct {
	at      location
	expr    expr
	section *Section
	pos     obj.Pos
	size    uint8
	reloc   obj.RelocType // if the source chose one
}

func (p *parser) addFixup(at location, size int, e expr, reloc obj.RelocType) {
	p.chargeItems(3)
	if at.prog == nil {
		p.errorf("section %s has no contents; it can only take zeros", p.out.section.Name)
		return
	}
	p.fixups.add(fixup{at, e, p.out.section, p.pos, uint8(size), reloc})
	if e.tree == nil {
		p.out.section.addresses++
	}
}

func operandOf(q *obj.Prog, o *riscv.Operand) *obj.Addr {
	if o.Slot == riscv.SlotFrom {
		return &q.From
	}
	return &q.To
}

// evalForLinker is eval, except that it stops at an alias that other objects can see or replace.
// Such an alias is not a label yet if its offset depends on the layout.
func (p *parser) evalForLinker(e expr) value {
	if e.tree == nil && e.sym != nil && e.sym.kind != equated {
		return value{n: e.n, add: e.sym}
	}
	v := p.eval(e, 0)
	for n := e.n; v.add != nil && v.sub == nil && e.tree == nil && e.sym.kind == equated; n += e.n {
		if e.sym.Bind != elf.STB_LOCAL && v.add.kind == label {
			return value{n: n, add: e.sym}
		}
		e = e.sym.equation.expr
	}
	return v
}

// isLocal reports whether v is a place in the section that no linker can move.
func isLocal(v value, s *Section) bool {
	return v.isPlace() && v.add.Sect == s.LSym && v.add.Bind == elf.STB_LOCAL && v.add.ELFType != elf.STT_GNU_IFUNC
}

// bindUse turns an operand's expression into a branch target, a relocation or a constant.
func (p *parser) bindUse(u *use) {
	a, v := operandOf(u.prog, u.operand), p.evalForLinker(u.expr)
	isAddress := v.add != nil && v.sub == nil && !v.unknown
	n, absolute := absolutePart(a.Reloc, v.n)
	isBranch := u.operand.Class == riscv.ClassTarget
	switch {
	case isBranch && isLocal(v, u.section):
		u.prog.Target, a.Offset = v.add.at.prog, v.n+v.add.at.off
	case isAddress && (isBranch || a.Reloc != obj.R_NONE):
		a.Sym, a.Offset = &v.add.LSym, v.n
	case v.isConstant() && absolute:
		a.Offset, a.Reloc = n, obj.R_NONE
	case v.isConstant():
		a.Offset = v.n // a relocation without a symbol
	case isBranch || !absolute:
		p.errorf("%s needs a symbol plus a constant", riscv.Info(u.prog.As).Name)
	default:
		// Any value that fits holds the place until the distance is known.
		reloc := a.Reloc
		_, a.Offset, _ = u.operand.Range()
		a.Reloc = obj.R_NONE
		p.afterLayout(func() {
			a.Offset, _ = absolutePart(reloc, p.finalConstant(u.expr))
			p.encodeAgain(u.section, *u.prog)
		})
	}
}

// encodeAgain overwrites the bytes of an instruction that has been laid out with those of q.
func (p *parser) encodeAgain(s *Section, q obj.Prog) {
	bits, err := riscv.Encode(&q, riscv.GNUSyntax)
	if err != nil {
		p.errorf("%v", err)
	}
	var b [4]byte
	le.PutUint32(b[:], bits)
	copy(s.P[q.Pc:], b[:q.Size])
}

func (p *parser) finalValue(e expr) value {
	v := p.evalForLinker(e)
	if v.unknown || v.add == nil && v.sub != nil {
		p.errorf("cannot work out the value: %s", e.whyUnknown())
	}
	return v
}

func (p *parser) finalConstant(e expr) int64 {
	v := p.eval(e, 0)
	if !v.isConstant() {
		p.errorf("expected a constant, but %s", strings.TrimSuffix(e.whyUnknown(), " at this point"))
	}
	return v.n
}

// finalAddress returns e as a symbol plus a constant. After an error the symbol is a dummy.
func (p *parser) finalAddress(e expr) value {
	v := p.finalValue(e)
	if v.add == nil || v.sub != nil || p.failed {
		p.errorf("expected a symbol plus a constant")
		return value{add: new(Symbol)}
	}
	return v
}

// need puts s in the object, for a relocation to name.
func (p *parser) need(s *Symbol) *obj.LSym {
	s.needed = true
	return &s.LSym
}

func (p *parser) addReloc(s *Section, at int64, size int, typ obj.RelocType, e expr) {
	v := p.finalAddress(e)
	if typ == obj.R_NONE {
		p.errorf("expected a constant, but %s", e.whyUnknown())
	}
	s.R = append(s.R, obj.Reloc{Sym: p.need(v.add), Add: v.n, Off: int32(at), Siz: uint8(size), Type: typ})
}

// applyFixups fills in all that waited for addresses.
func (p *parser) applyFixups() {
	unpaired := p.resolvePCRelative()
	for _, s := range p.Sections {
		s.R = withRoom(s.R, s.addresses)
	}
	for f := range p.fixups.all {
		if p.resume(f.pos) {
			p.applyFixup(f)
		}
	}
	p.run(p.late)
	for _, s := range p.Sections {
		if !slices.IsSortedFunc(s.R, byOffset) {
			slices.SortStableFunc(s.R, byOffset)
		}
		for _, r := range s.R {
			if r.Sym != nil {
				p.noteRelocation(p.Symbols[r.Sym.Index], r.Type)
			}
		}
	}
	p.checkPaired(unpaired)
}

func byOffset(a, b obj.Reloc) int { return cmp.Compare(a.Off, b.Off) }

func (p *parser) noteRelocation(s *Symbol, typ obj.RelocType) {
	s.needed = true
	switch typ {
	case obj.R_RISCV_TPREL_HI20, obj.R_RISCV_TPREL_LO12_I, obj.R_RISCV_TPREL_LO12_S, obj.R_RISCV_TPREL_ADD,
		obj.R_RISCV_TLS_GOT_HI20, obj.R_RISCV_TLS_GD_HI20, obj.R_RISCV_TLSDESC_HI20,
		obj.R_RISCV_TLS_DTPREL32, obj.R_RISCV_TLS_DTPREL64:
		s.ELFType = elf.STT_TLS
	}
}

func (p *parser) applyFixup(f *fixup) {
	at, size, v := f.at.offset(), int(f.size), p.finalValue(f.expr)
	relocate := func(typ obj.RelocType, s *Symbol, add int64) {
		f.section.R = grown(f.section.R, obj.Reloc{Sym: &s.LSym, Add: add, Off: int32(at), Siz: f.size, Type: typ})
	}
	width := obj.RelocType(slices.Index([]int{1, 2, 4, 8}, size))
	switch {
	case p.failed:
	case f.reloc != obj.R_NONE:
		p.addReloc(f.section, at, size, f.reloc, f.expr)
	case v.isConstant():
		var b [8]byte
		p.fits(v.n, size)
		le.PutUint64(b[:], uint64(v.n))
		copy(f.section.P[at:], b[:size])
	case v.sub != nil && size == 4 && v.sub.Sect == f.section.LSym && f.section.Name == ".eh_frame":
		// Linkers take this section apart, and expect one relocation for each pointer.
		relocate(obj.R_RISCV_32_PCREL, v.add, v.n+at-v.sub.at.offset())
	case v.sub != nil:
		relocate(obj.R_RISCV_ADD8+width, v.add, v.n)
		relocate(obj.R_RISCV_SUB8+width, v.sub, 0)
	case size == 8:
		relocate(obj.R_RISCV_64, v.add, v.n)
	case size == 4:
		relocate(obj.R_RISCV_32, v.add, v.n)
	default:
		p.errorf("the address of %s does not fit in %d bits", v.add.describe(), 8*size)
	}
}

// reloc handles .reloc OFFSET, TYPE[, SYMBOL].
func (p *parser) reloc() {
	section, place := p.out.section, p.fold(p.expr())
	if place.isConstant() {
		place.sym = p.startOf(section)
	}
	p.expect(',')
	r := obj.Reloc{Type: p.relocType()}
	var target expr
	if p.accept(',') {
		target = p.expr()
	}
	p.afterLayout(func() {
		at, v := p.eval(place, 0), p.finalValue(target)
		if !at.isPlace() || v.sub != nil {
			p.errorf(".reloc needs a place in a section, and a symbol plus a constant")
			return
		}
		s, offset := at.add.Sect, at.add.at.offset()+at.n
		if offset < 0 || offset > int64(len(s.P)) {
			p.errorf("offset %d lies outside section %s", offset, s.Name)
		}
		r.Off, r.Add = int32(offset), v.n
		if v.add != nil {
			r.Sym = &v.add.LSym
		}
		s.R = append(s.R, r)
	})
}

func (p *parser) relocType() obj.RelocType {
	name := p.word()
	p.chargeExpansion(lookupCost)
	if rest, ok := strings.CutPrefix(name, "BFD_RELOC_"); ok {
		name = "R_RISCV_" + rest
	}
	for t := range obj.R_RISCV_TLSDESC_CALL + 1 {
		if t.String() == name {
			return t
		}
	}
	p.errorf("unknown relocation %s", quote(name))
	return obj.R_NONE
}
