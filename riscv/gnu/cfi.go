package gnu

import (
	"cmp"
	"debug/elf"
	"math"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu/internal/dwarf"
)

// frames is the state of the .cfi directives.
type frames struct {
	all         []*frame
	open        map[*Section]*frame
	noEH, debug bool // which sections to write
}

type frame struct {
	dwarf.Frame
	pos        obj.Pos
	start, end location
	places     []location // of each step
	cfaOffset  int64
	remembered []int64
}

func (p *parser) cfi(name string) {
	f := p.frames.open[p.out.section]
	switch {
	case name == ".cfi_sections":
		p.frameSections()
	case p.out.tail == nil:
		p.errorf("%s is in section %s, which has no contents", name, p.out.section.Name)
	case name == ".cfi_startproc" && f == nil:
		p.startFrame()
	case name == ".cfi_startproc":
		p.errorf("the .cfi_startproc at %s is not closed with .cfi_endproc", p.where(f.pos))
	case f == nil:
		p.errorf("%s has no .cfi_startproc in this section", name)
	case name == ".cfi_endproc":
		f.end = p.here()
		delete(p.frames.open, p.out.section)
	case name == ".cfi_personality":
		p.framePointer(&f.Personality)
	case name == ".cfi_lsda":
		p.framePointer(&f.LSDA)
	case name == ".cfi_label":
		// glibc has an unused one to keep the rules after it out of the common entry, where they never go here.
		if !strings.HasPrefix(p.name(), ".L") {
			p.errorf(".cfi_label takes only a .L name that nothing refers to")
		}
	case name == ".cfi_signal_frame":
		f.Signal = true
	case name == ".cfi_return_column":
		f.ReturnColumn = p.dwarfRegister()
		if f.ReturnColumn > math.MaxUint8 {
			p.errorf("return column %d does not fit in a byte", f.ReturnColumn)
		}
	default:
		p.frameRule(f, name)
	}
}

func (p *parser) frameSections() {
	p.frames.noEH = true
	p.list(func() {
		name := p.word()
		switch name {
		case ".eh_frame":
			p.frames.noEH = false
		case ".debug_frame":
			p.frames.debug = true
		default:
			p.errorf("expected .eh_frame or .debug_frame, found %s", quote(name))
		}
	})
}

func (p *parser) startFrame() {
	f := &frame{pos: p.pos, start: p.here()}
	f.Start.Sym, f.ReturnColumn = p.out.section.LSym, 1
	if !p.atEnd() {
		f.Simple = p.word() == "simple"
		if !f.Simple {
			p.errorf(".cfi_startproc takes only the word simple")
		}
	}
	if p.frames.open == nil {
		p.frames.open = map[*Section]*frame{}
	}
	p.chargeItems(8)
	p.frames.open[p.out.section] = f
	p.frames.all = append(p.frames.all, f)
}

func (p *parser) framePointer(ptr *dwarf.Pointer) {
	encoding := dwarf.Encoding(p.constantIn("encoding", 0, 0xff))
	if encoding == dwarf.Omit {
		return
	}
	_, size := encoding.Reloc()
	if size == 0 {
		p.errorf("pointer encoding %#x has no relocation on RISC-V", uint8(encoding))
	}
	p.expect(',')
	e := p.expr()
	p.afterLayout(func() {
		v := p.finalAddress(e)
		*ptr = dwarf.Pointer{Address: dwarf.Address{Sym: p.need(v.add), Add: v.n}, Encoding: encoding}
	})
}

func (p *parser) frameRule(f *frame, name string) {
	step := func(op dwarf.Op, reg, offset int64) {
		p.chargeItems(2)
		f.Steps, f.places = grown(f.Steps, dwarf.Step{Op: op, Reg: reg, Offset: offset}), grown(f.places, p.here())
	}
	second := func() int64 { p.expect(','); return p.constant() }
	each := func(op dwarf.Op) { p.list(func() { step(op, p.dwarfRegister(), 0) }) }
	switch name {
	case ".cfi_def_cfa":
		reg := p.dwarfRegister()
		f.cfaOffset = second()
		step(dwarf.DefCFA, reg, f.cfaOffset)
	case ".cfi_def_cfa_offset":
		f.cfaOffset = p.constant()
		step(dwarf.DefCFAOffset, 0, f.cfaOffset)
	case ".cfi_adjust_cfa_offset":
		f.cfaOffset += p.constant()
		step(dwarf.DefCFAOffset, 0, f.cfaOffset)
	case ".cfi_def_cfa_register":
		step(dwarf.DefCFARegister, p.dwarfRegister(), 0)
	case ".cfi_offset":
		step(dwarf.Offset, p.dwarfRegister(), second())
	case ".cfi_rel_offset":
		step(dwarf.Offset, p.dwarfRegister(), second()-f.cfaOffset)
	case ".cfi_val_offset":
		step(dwarf.ValOffset, p.dwarfRegister(), second())
	case ".cfi_register":
		reg := p.dwarfRegister()
		p.expect(',')
		step(dwarf.Register, reg, p.dwarfRegister())
	case ".cfi_restore":
		each(dwarf.Restore)
	case ".cfi_undefined":
		each(dwarf.Undefined)
	case ".cfi_same_value":
		each(dwarf.SameValue)
	case ".cfi_escape":
		p.list(func() { step(dwarf.Escape, 0, p.constantIn("byte", -128, 255)&0xff) })
	case ".cfi_remember_state":
		f.remembered = append(f.remembered, f.cfaOffset)
		step(dwarf.RememberState, 0, 0)
	case ".cfi_restore_state":
		n := len(f.remembered) - 1
		if n < 0 {
			p.errorf(".cfi_restore_state has no .cfi_remember_state")
			return
		}
		f.cfaOffset, f.remembered = f.remembered[n], f.remembered[:n]
		step(dwarf.RestoreState, 0, 0)
	default:
		p.errorf("unknown directive %s", quote(name))
	}
}

// dwarfRegister takes a register's name or its DWARF number.
func (p *parser) dwarfRegister() int64 {
	r := p.anyRegister()
	switch {
	case r == obj.REG_NONE:
		return p.constantIn("register", 0, math.MaxInt32)
	case r >= riscv.REG_V0:
		return 96 + int64(r-riscv.REG_V0)
	case r >= riscv.REG_F0:
		return 32 + int64(r-riscv.REG_F0)
	default:
		return int64(r - riscv.REG_X0)
	}
}

func (p *parser) checkFramesClosed() {
	for _, f := range p.frames.all {
		if f.end == (location{}) && p.resume(f.pos) {
			p.errorf(".cfi_startproc is not closed with .cfi_endproc")
		}
	}
}

// byCommonEntry puts frames that share an entry together, in the order that llvm-mc gives them.
func byCommonEntry(a, b *frame) int {
	return cmp.Or(cmp.Compare(a.personality(), b.personality()), cmp.Compare(a.LSDA.Encoding, b.LSDA.Encoding))
}

func (f *frame) personality() string {
	if f.Personality.Sym == nil {
		return ""
	}
	return f.Personality.Sym.Name
}

func (p *parser) writeFrames() {
	if len(p.frames.all) == 0 {
		return
	}
	slices.SortStableFunc(p.frames.all, byCommonEntry)
	list := make([]*dwarf.Frame, len(p.frames.all))
	for i, f := range p.frames.all {
		f.Start.Add = f.start.offset()
		f.Size = f.end.offset() - f.Start.Add
		// Rules in a later subsection lie outside the function.
		steps := f.Steps[:0]
		for j, s := range f.Steps {
			s.PC = f.places[j].offset() - f.Start.Add
			if 0 <= s.PC && s.PC <= f.Size {
				steps = append(steps, s)
			}
		}
		f.Steps = steps
		list[i] = &f.Frame
	}
	if !p.frames.noEH {
		dwarf.AppendFrames(p.table(".eh_frame", elf.SHF_ALLOC, 8), list, false)
	}
	if p.frames.debug {
		dwarf.AppendFrames(p.table(".debug_frame", 0, 8), list, true)
	}
}

// table returns a section that the assembler itself appends to, after what the source put there.
func (p *parser) table(name string, flags elf.SectionFlag, align int32) *obj.LSym {
	s := p.declare(sectionKey{name: name}, objelf.Section{Type: elf.SHT_PROGBITS, Flags: flags})
	s.Align, s.Flags = max(s.Align, align), s.Flags|flags
	return s.LSym
}
