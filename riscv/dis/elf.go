package dis

import (
	"bytes"
	"cmp"
	"debug/elf"
	"debug/gosym"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/riscv"
)

var le = binary.LittleEndian

// A place is the address of a symbol in a linked file.
type place struct {
	addr, size uint64
	name       string
}

type elfReader struct {
	*elf.File
	out      objelf.File
	sections map[elf.SectionIndex]*objelf.Section
	symbols  []*obj.LSym // by index in the table
	budget   uint64
	fileSize uint64
}

func (f *File) readELF(data []byte) (err error) {
	// Package debug/elf documents that malformed files may make it panic.
	defer func() {
		e := recover()
		if e != nil {
			err = fmt.Errorf("malformed ELF file: %v", e)
		}
	}()
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("malformed ELF file: %w", err)
	}
	if file.Machine != elf.EM_RISCV || file.Class != elf.ELFCLASS64 || file.Data != elf.ELFDATA2LSB {
		return fmt.Errorf("the file is %v for %v, not 64-bit RISC-V", file.Class, file.Machine)
	}
	r := elfReader{
		File: file, sections: map[elf.SectionIndex]*objelf.Section{}, budget: MaxSize, fileSize: uint64(len(data)),
	}
	f.linked = file.Type != elf.ET_REL
	if file.Section(".gopclntab") != nil {
		f.Syntax = riscv.GoSyntax
	}
	for _, step := range []func(*File) error{r.checkSizes, r.readISA, r.readSections, r.readSymbols, r.readLinks} {
		if err := step(f); err != nil {
			return err
		}
	}
	if err := f.addObject(&r.out); err != nil {
		return err
	}
	for _, s := range f.sections {
		s.addr = file.Sections[s.Index].Addr
	}
	return nil
}

func (r *elfReader) checkSizes(f *File) error {
	var code uint64
	for _, s := range r.Sections {
		if s.Type == elf.SHT_NOBITS || f.linked && strings.HasPrefix(s.Name, ".debug") {
			continue
		}
		if s.Size > r.budget {
			return errTooLarge
		}
		r.budget -= s.Size
		if s.Flags&elf.SHF_EXECINSTR != 0 {
			code += s.Size
		}
	}
	// Sections that overlap or are compressed could make a small file take minutes.
	if code > r.fileSize {
		return errors.New("malformed ELF file: its code is larger than the file")
	}
	return nil
}

// readISA finds the ISA string among the attributes.
func (r *elfReader) readISA(f *File) error {
	s := r.SectionByType(elf.SHT_RISCV_ATTRIBUTES)
	if s == nil {
		return nil
	}
	data, err := s.Data()
	_, arch, found := strings.Cut(string(data), "\x05rv64")
	if found {
		arch, _, _ = strings.Cut(arch, "\x00")
		f.ISA = parseArch(arch)
	}
	return err
}

// isContent reports whether a section of that type holds what the source wrote, and not a table of the assembler's.
func isContent(t elf.SectionType) bool {
	const llvmFirst, llvmLast = 0x6fff4c00, 0x6fff4cff // these hold numbers of symbols
	switch t {
	case elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_STRTAB, elf.SHT_RELA, elf.SHT_REL, elf.SHT_GROUP, elf.SHT_SYMTAB_SHNDX:
		return false
	}
	return t < llvmFirst || t > llvmLast
}

func (r *elfReader) readSections(f *File) (err error) {
	for i, s := range r.Sections {
		if !isContent(s.Type) || f.linked && (s.Flags&elf.SHF_EXECINSTR == 0 || s.Type == elf.SHT_NOBITS) {
			continue
		}
		if bits.OnesCount64(s.Addralign) > 1 || s.Addralign > MaxSize || s.Size > 1<<62 || s.Entsize > MaxSize {
			return fmt.Errorf("section %q has an impossible size or alignment", s.Name)
		}
		sym := &obj.LSym{
			Name: cmp.Or(s.Name, ".unnamed"), Size: int64(s.Size), Align: int32(s.Addralign), Index: int32(i),
		}
		if s.Type != elf.SHT_NOBITS {
			if sym.P, err = s.Data(); err != nil {
				return fmt.Errorf("section %q: %w", s.Name, err)
			}
			sym.Size = int64(len(sym.P))
		}
		out := &objelf.Section{LSym: sym, Type: s.Type, Flags: s.Flags, EntSize: int64(s.Entsize)}
		r.sections[elf.SectionIndex(i)] = out
		r.out.Sections = append(r.out.Sections, out)
	}
	return nil
}

// symbolTable returns the best symbols that the file has.
func (r *elfReader) symbolTable() ([]elf.Symbol, error) {
	table, err := r.Symbols()
	if !errors.Is(err, elf.ErrNoSymbols) {
		return table, err
	}
	text, lines := r.Section(".text"), r.Section(".gopclntab")
	if text == nil || lines == nil {
		if table, err = r.DynamicSymbols(); errors.Is(err, elf.ErrNoSymbols) {
			err = nil
		}
		return table, err
	}
	// A stripped Go program still names its functions, for tracebacks.
	data, err := lines.Data()
	if err != nil {
		return nil, err
	}
	functions, err := gosym.NewTable(nil, gosym.NewLineTable(data, text.Addr))
	if err != nil {
		return nil, err
	}
	index := elf.SectionIndex(slices.Index(r.Sections, text))
	for _, fn := range functions.Funcs {
		table = append(table, elf.Symbol{
			Name: fn.Name, Info: byte(elf.STT_FUNC), Section: index, Value: fn.Entry, Size: fn.End - fn.Entry,
		})
	}
	return table, nil
}

func (r *elfReader) readSymbols(f *File) error {
	table, err := r.symbolTable()
	if err != nil {
		return err
	}
	r.symbols = make([]*obj.LSym, 1+len(table))
	for i, s := range table {
		in := r.sections[s.Section]
		sym := objelf.Symbol{
			LSym: &obj.LSym{Name: s.Name, Value: int64(s.Value), Size: int64(min(s.Size, 1<<62))},
			Bind: elf.ST_BIND(s.Info), Type: elf.ST_TYPE(s.Info), Other: s.Other,
		}
		switch {
		case s.Section == elf.SHN_XINDEX:
			return errors.New("the file has more than 65,279 sections")
		case sym.Type == elf.STT_SECTION && in != nil:
			r.symbols[i+1] = in.LSym
			continue
		case sym.Type == elf.STT_SECTION || sym.Type == elf.STT_FILE:
			continue
		case f.linked:
			named := s.Name != "" && s.Name[0] != '$' && !isLabel(sym)
			if s.Section != elf.SHN_UNDEF && sym.Type != elf.STT_TLS && named {
				f.places = append(f.places, place{s.Value, s.Size, s.Name})
			}
			if in == nil || s.Value-r.Sections[s.Section].Addr > uint64(in.Size) {
				continue
			}
			// A jump to a global symbol would be left to a linker again.
			sym.Bind, sym.Other, sym.Sect = elf.STB_LOCAL, 0, in.LSym
			sym.Value -= int64(r.Sections[s.Section].Addr)
			if sym.Type == elf.STT_GNU_IFUNC {
				sym.Type = elf.STT_FUNC
			}
		case in != nil:
			sym.Sect = in.LSym
		default:
			sym.Special = s.Section
		}
		r.symbols[i+1] = sym.LSym
		r.out.Symbols = append(r.out.Symbols, sym)
	}
	slices.SortStableFunc(f.places, func(a, b place) int {
		return cmp.Or(cmp.Compare(a.addr, b.addr), cmp.Compare(a.size, b.size))
	})
	return nil
}

func (r *elfReader) symbol(index uint32) (*obj.LSym, error) {
	if int64(index) >= int64(len(r.symbols)) || index != 0 && r.symbols[index] == nil {
		return nil, fmt.Errorf("it refers to symbol %d, which does not exist", index)
	}
	return r.symbols[index], nil
}

// readLinks reads the relocations and groups of an object.
func (r *elfReader) readLinks(f *File) error {
	for i, s := range r.Sections {
		var err error
		switch {
		case f.linked:
		case s.Type == elf.SHT_RELA:
			err = r.readRelocs(s)
		case s.Type == elf.SHT_GROUP:
			err = r.readGroup(s)
		case s.Flags&elf.SHF_LINK_ORDER != 0:
			from, to := r.sections[elf.SectionIndex(i)], r.sections[elf.SectionIndex(s.Link)]
			if from != nil && to != nil {
				from.Follows = to.LSym
			}
		}
		if err != nil {
			return fmt.Errorf("section %q: %w", s.Name, err)
		}
	}
	return nil
}

// relocated in a symbol's Index says that a relocation names it.
const relocated = -1

func (r *elfReader) readRelocs(s *elf.Section) error {
	const entrySize = 24
	data, err := s.Data()
	target := r.sections[elf.SectionIndex(s.Info)]
	for ; target != nil && err == nil && len(data) >= entrySize; data = data[entrySize:] {
		offset, info := le.Uint64(data), le.Uint64(data[8:])
		// A number without a name prints as a sum.
		nameless := strings.Contains(obj.RelocType(info).String(), "+")
		if elf.R_TYPE64(info) > uint32(obj.R_RISCV_TLSDESC_CALL) || nameless || offset > MaxSize {
			return fmt.Errorf("unsupported relocation %d at offset %d", elf.R_TYPE64(info), offset)
		}
		reloc := obj.Reloc{Off: int32(offset), Type: obj.RelocType(info), Add: int64(le.Uint64(data[16:]))}
		if reloc.Sym, err = r.symbol(elf.R_SYM64(info)); reloc.Sym != nil && reloc.Sym.Sect != nil {
			reloc.Sym.Index = relocated
		}
		target.R = append(target.R, reloc)
	}
	return err
}

func (r *elfReader) readGroup(s *elf.Section) error {
	data, err := s.Data()
	if err != nil {
		return err
	}
	name, err := r.symbol(s.Info)
	for at := 4; at+4 <= len(data); at += 4 {
		member := r.sections[elf.SectionIndex(le.Uint32(data[at:]))]
		if member != nil {
			member.Group, member.Comdat = name, data[0]&1 != 0
		}
	}
	return err
}
