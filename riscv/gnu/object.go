package gnu

import (
	"debug/elf"
	"strconv"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/riscv"
)

// object gathers the finished sections and the symbols that belong in the object.
func (p *parser) object() *objelf.File {
	if p.opts.Stack != StackAsWritten {
		p.table(stackNote, 0, 1)
		note := p.sectionsByKey[sectionKey{name: stackNote}]
		note.Flags = 0
		if p.opts.Stack == StackExec {
			note.Flags = elf.SHF_EXECINSTR
		}
	}
	f := &objelf.File{Flags: p.flags(), Symbols: make([]objelf.Symbol, 0, 1+len(p.Symbols))}
	for _, s := range p.Sections {
		f.Sections = append(f.Sections, &s.Section)
	}
	if p.lines.source != "" {
		file := &obj.LSym{Name: p.lines.source}
		f.Symbols = append(f.Symbols, objelf.Symbol{LSym: file, Type: elf.STT_FILE, Special: elf.SHN_ABS})
	}
	for i, s := range p.Symbols {
		if p.packing && s.kind == label && !s.needed && !p.opts.KeepLocals && s.Temporary() {
			continue
		}
		if !p.resume(s.Pos) {
			break
		}
		if out, ok := p.export(s); ok {
			if s.anonymous && s.Name[0] != '$' {
				s.Name += "$" + strconv.Itoa(i)
			}
			f.Symbols = append(f.Symbols, out)
		}
	}
	return f
}

const stackNote = ".note.GNU-stack"

// export gives s its final value, and returns its entry if the object has one.
func (p *parser) export(s *Symbol) (out objelf.Symbol, ok bool) {
	ok = s.needed || !s.Temporary() || p.opts.KeepLocals && !s.anonymous
	switch s.kind {
	case undefined:
		ok = s.needed || s.bound || s.other != 0
		if s.Bind == elf.STB_LOCAL {
			s.Bind = elf.STB_GLOBAL
		}
	case common:
		out.Special = elf.SHN_COMMON
	case label:
		s.Value = s.at.offset()
	case equated:
		v := p.eval(s.equation.expr, 0)
		s.Value = v.n
		switch {
		case v.isConstant():
			out.Special = elf.SHN_ABS
		case v.isPlace():
			s.Value += v.add.at.offset()
			s.inherit(v)
		case s.needed || s.Bind != elf.STB_LOCAL && (v.sub != nil || v.unknown):
			p.errorf("%s has no value that an object can hold", s.describe())
		default:
			ok = false // it stands for another symbol, which the relocations name
		}
	}
	subsection := s.subsection
	if subsection != nil && subsection.section.Flags&elf.SHF_TLS != 0 {
		s.ELFType = elf.STT_TLS
	}
	out.LSym, out.Bind, out.Type, out.Other = &s.LSym, s.Bind, s.ELFType, s.other
	return out, ok
}

// inherit gives an alias the section, type and size of what lies at v.
func (s *Symbol) inherit(v value) {
	s.Sect, s.subsection = v.add.Sect, v.add.subsection
	if s.ELFType == elf.STT_NOTYPE {
		s.ELFType = v.add.ELFType
	}
	if s.Size == 0 && v.n == 0 {
		s.Size = v.add.Size
	}
}

func (p *parser) flags() objelf.Flags {
	var flags objelf.Flags
	abi, isa := p.opts.ABI, p.opts.ISA
	switch {
	case abi == "lp64q":
		flags = objelf.FlagFloatQuad
	case abi == "lp64d" || abi == "" && isa.Has(riscv.ExtD):
		flags = objelf.FlagFloatDouble
	case abi == "lp64f" || abi == "" && isa.Has(riscv.ExtF):
		flags = objelf.FlagFloatSingle
	}
	if p.ISA.Has(riscv.ExtZca) {
		flags |= objelf.FlagRVC
	}
	if p.ISA.Has(riscv.ExtZtso) {
		flags |= objelf.FlagTSO
	}
	return flags
}
