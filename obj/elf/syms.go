package elf

import (
	"debug/elf"
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// FromSyms returns an object that defines the assembled functions and the data
// in syms, each in a section of its own so that a linker can drop it. A symbol
// with [obj.AttrStatic] is local and one with [obj.AttrDuplicateOK] is weak;
// others that the relocations name are undefined. The Go linker's relocations
// become those of the psABI. FromSyms leaves syms as they are, and copies no contents.
//
// The object's attributes and mapping symbols name the extensions that its code needs. Those are
// read from each function's Func.Text, which must be nil if its Progs have been freed.
func FromSyms(flags Flags, syms ...*obj.LSym) (*File, error) {
	b, err := define(flags, syms)
	if err != nil {
		return nil, err
	}
	for i, s := range syms {
		section := b.file.Sections[i]
		if section.Flags&elf.SHF_EXECINSTR != 0 {
			b.mapFunction(section.LSym, s)
		}
	}
	if len(b.codeSymbols) > 0 {
		b.file.Sections = append(b.file.Sections, b.attributes())
	}
	return b.file, nil
}

// Definitions is [FromSyms] for a printer: it leaves out the attributes and mapping symbols, which an assembler adds.
// The first sections and symbols of the result are those of syms, in order.
func Definitions(syms ...*obj.LSym) (*File, error) {
	b, err := define(0, syms)
	return b.file, err
}

type builder struct {
	file    *File
	symbols map[*obj.LSym]*obj.LSym // from the caller's symbol to the file's

	isa         riscv.ISA // of all functions so far
	codeSymbols map[riscv.ISA]string
}

func define(flags Flags, syms []*obj.LSym) (builder, error) {
	b := builder{file: &File{Flags: flags}, symbols: map[*obj.LSym]*obj.LSym{}, codeSymbols: map[riscv.ISA]string{}}
	for _, s := range syms {
		if err := b.define(s); err != nil {
			return builder{}, err
		}
	}
	for i, s := range syms {
		for _, r := range s.R {
			if err := b.relocate(b.file.Sections[i].LSym, r); err != nil {
				return builder{}, fmt.Errorf("%s: %w", s.Name, err)
			}
		}
	}
	// Without this note GNU ld makes the stack executable.
	note := &Section{LSym: &obj.LSym{Name: ".note.GNU-stack"}, Type: elf.SHT_PROGBITS}
	b.file.Sections = append(b.file.Sections, note)
	return b, nil
}

func (b *builder) addLocal(name string, section *obj.LSym, offset int64) *obj.LSym {
	s := &obj.LSym{Name: name, Sect: section, Value: offset}
	b.file.Symbols = append(b.file.Symbols, Symbol{LSym: s})
	return s
}

func (b *builder) define(s *obj.LSym) error {
	sec := &Section{Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC | elf.SHF_WRITE}
	sym := Symbol{Bind: elf.STB_GLOBAL, Type: elf.STT_OBJECT}
	prefix, align := ".data.", int32(8)
	switch {
	case s.Type == obj.STEXT || s.Func != nil && s.Type == obj.Sxxx:
		prefix, align, sec.Flags, sym.Type = ".text.", 4, elf.SHF_ALLOC|elf.SHF_EXECINSTR, elf.STT_FUNC
	case s.Type == obj.SRODATA && len(s.R) > 0:
		prefix = ".data.rel.ro."
	case s.Type == obj.SRODATA:
		prefix, sec.Flags = ".rodata.", elf.SHF_ALLOC
	case s.Type == obj.SBSS || s.Type == obj.SNOPTRBSS:
		prefix, sec.Type = ".bss.", elf.SHT_NOBITS
	case s.Type == obj.STLSBSS:
		prefix, sec.Type, sec.Flags, sym.Type = ".tbss.", elf.SHT_NOBITS, sec.Flags|elf.SHF_TLS, elf.STT_TLS
	case s.Type == obj.Sxxx:
		return fmt.Errorf("%s: the symbol is not defined", s.Name)
	}
	switch {
	case s.Has(obj.AttrStatic):
		sym.Bind = elf.STB_LOCAL
	case s.Has(obj.AttrDuplicateOK):
		sym.Bind = elf.STB_WEAK
	}
	if s.Has(obj.AttrLocal) {
		sym.Other = uint8(elf.STV_HIDDEN)
	}
	size := max(s.Size, int64(len(s.P)))
	sec.LSym = &obj.LSym{Name: prefix + s.Name, P: s.P, Size: size, Align: max(s.Align, align)}
	sym.LSym = &obj.LSym{Name: s.Name, Sect: sec.LSym, Size: size}
	b.symbols[s] = sym.LSym
	b.file.Sections = append(b.file.Sections, sec)
	b.file.Symbols = append(b.file.Symbols, sym)
	return nil
}

func (b *builder) symbol(s *obj.LSym) *obj.LSym {
	if s != nil && b.symbols[s] == nil {
		b.symbols[s] = &obj.LSym{Name: s.Name}
		b.file.Symbols = append(b.file.Symbols, Symbol{LSym: b.symbols[s], Bind: elf.STB_GLOBAL})
	}
	return b.symbols[s]
}

// relocate adds to sec what the psABI has for r.
func (b *builder) relocate(sec *obj.LSym, r obj.Reloc) error {
	r.Sym = b.symbol(r.Sym)
	parts := Standard(r)
	if parts == nil && r.Type != obj.R_CALLIND {
		return fmt.Errorf("ELF has no %d-byte form of %v", r.Siz, r.Type)
	}
	i := slices.IndexFunc(parts, func(r obj.Reloc) bool { return r.Sym == nil })
	if i > 0 {
		parts[i].Sym = b.addLocal(".Lpcrel_hi", sec, int64(r.Off))
	}
	sec.R = append(sec.R, parts...)
	return nil
}

// Standard returns the relocations of the psABI that do the work of r, or nil
// if there are none. The low half of a PC-relative pair comes without a Sym:
// it needs a label at the high half.
func Standard(r obj.Reloc) []obj.Reloc {
	pair := func(hi, lo obj.RelocType) []obj.Reloc {
		return []obj.Reloc{{Sym: r.Sym, Add: r.Add, Off: r.Off, Siz: 4, Type: hi}, {Off: r.Off + 4, Siz: 4, Type: lo}}
	}
	switch {
	case r.Type < obj.R_ADDR:
	case r.Type == obj.R_ADDR && r.Siz == 4:
		r.Type = obj.R_RISCV_32
	case r.Type == obj.R_ADDR && r.Siz == 8:
		r.Type = obj.R_RISCV_64
	case r.Type == obj.R_RISCV_PCREL_ITYPE:
		return pair(obj.R_RISCV_PCREL_HI20, obj.R_RISCV_PCREL_LO12_I)
	case r.Type == obj.R_RISCV_PCREL_STYPE:
		return pair(obj.R_RISCV_PCREL_HI20, obj.R_RISCV_PCREL_LO12_S)
	case r.Type == obj.R_RISCV_GOT_PCREL_ITYPE:
		return pair(obj.R_RISCV_GOT_HI20, obj.R_RISCV_PCREL_LO12_I)
	case r.Type == obj.R_RISCV_TLS_IE:
		return pair(obj.R_RISCV_TLS_GOT_HI20, obj.R_RISCV_PCREL_LO12_I)
	case r.Type == obj.R_RISCV_TLS_LE:
		parts := pair(obj.R_RISCV_TPREL_HI20, obj.R_RISCV_TPREL_LO12_I)
		parts[1].Sym, parts[1].Add = r.Sym, r.Add
		return parts
	default:
		return nil
	}
	return []obj.Reloc{r}
}
