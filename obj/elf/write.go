package elf

import (
	"bufio"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/rvasm/rvasm/obj"
)

const (
	headerSize  = 64
	sectionSize = 64
	entrySize   = 24 // of a symbol, and of a relocation
	groupComdat = 1

	// maxFileAlign bounds the padding between sections. A linker needs only the
	// alignment in the header.
	maxFileAlign = 64
)

var le = binary.LittleEndian

// Write writes the object to w. It changes the Index of the file's LSyms.
func (f *File) Write(w io.Writer) error {
	l := layout{
		file: f, strings: make([]byte, 1, f.namesSize()), parts: make([]part, 1),
		indexOf: map[*obj.LSym]uint32{}, mappingNames: map[string]uint32{},
	}
	l.placeSections()
	if err := l.numberSymbols(); err != nil {
		return err
	}
	if err := l.link(); err != nil {
		return err
	}
	return l.write(w)
}

// namesSize returns about the size of the table of names.
func (f *File) namesSize() int {
	size := len("\x00.symtab\x00.strtab\x00")
	for _, s := range f.Sections {
		size += len(".rela.group") + 2*len(s.Name) + 3
	}
	for _, s := range f.Symbols {
		size += len(s.Name) + 1
	}
	return size
}

// A part is a section of the output.
type part struct {
	elf.Section64
	data []byte // zeros follow, up to Size
}

// A layout is a File on its way to bytes.
type layout struct {
	file         *File
	parts        []part
	indexOf      map[*obj.LSym]uint32 // the part that holds each section
	groups       map[*obj.LSym]uint32 // the part of the group that each symbol names
	symbols      []Symbol             // in the order of the table
	locals       int
	strings      []byte            // the names of both symbols and sections
	mappingNames map[string]uint32 // where each name of a mapping symbol lies in strings
}

func (l *layout) name(prefix, s string) uint32 {
	if s == "" {
		return 0
	}
	at := len(l.strings)
	l.strings = append(l.strings, prefix...)
	l.strings = append(l.strings, s...)
	l.strings = append(l.strings, 0)
	return uint32(at)
}

// symbolName is like name, but stores the long names of mapping symbols once.
func (l *layout) symbolName(s string) uint32 {
	if s == "" || s[0] != '$' {
		return l.name("", s)
	}
	if l.mappingNames[s] == 0 {
		l.mappingNames[s] = l.name("", s)
	}
	return l.mappingNames[s]
}

func (l *layout) add(name uint32, typ elf.SectionType, align, entSize int64, data []byte) uint32 {
	header := elf.Section64{
		Name: name, Type: uint32(typ), Addralign: uint64(align), Entsize: uint64(entSize), Size: uint64(len(data)),
	}
	l.parts = append(l.parts, part{header, data})
	return uint32(len(l.parts) - 1)
}

// placeSections gives each section its number. Its relocations take the next
// one, and a group comes before its members.
func (l *layout) placeSections() {
	l.groups = map[*obj.LSym]uint32{}
	for _, s := range l.file.Sections {
		var inGroup elf.SectionFlag
		if s.Group != nil {
			inGroup = elf.SHF_GROUP
			l.startGroup(s)
		}
		i := l.add(l.name("", s.Name), s.Type, int64(max(s.Align, 1)), s.EntSize, s.P)
		l.indexOf[s.LSym] = i
		l.parts[i].Flags = uint64(s.Flags | inGroup)
		l.parts[i].Size = uint64(max(s.Size, int64(len(s.P))))
		if len(s.R) > 0 {
			l.add(l.name(".rela", s.Name), elf.SHT_RELA, 8, entrySize, nil)
			l.parts[i+1].Flags, l.parts[i+1].Info = uint64(elf.SHF_INFO_LINK|inGroup), i
		}
		for ; s.Group != nil && int(i) < len(l.parts); i++ {
			l.parts[l.groups[s.Group]].extend(le.AppendUint32(nil, i))
		}
	}
}

func (l *layout) startGroup(s *Section) {
	if l.groups[s.Group] != 0 {
		return
	}
	var flags uint32
	if s.Comdat {
		flags = groupComdat
	}
	l.groups[s.Group] = l.add(l.name("", ".group"), elf.SHT_GROUP, 4, 4, le.AppendUint32(nil, flags))
}

func (p *part) extend(data []byte) {
	p.data = append(p.data, data...)
	p.Size = uint64(len(p.data))
}

// numberSymbols orders the table as ELF requires, with the locals first.
func (l *layout) numberSymbols() error {
	l.symbols = obj.Prefault(make([]Symbol, 1, 1+len(l.file.Symbols)+len(l.file.Sections)))
	l.symbols[0].LSym = &obj.LSym{}
	push := func(s Symbol) {
		s.Index = int32(len(l.symbols))
		l.symbols = append(l.symbols, s)
	}
	for _, s := range l.file.Symbols {
		if s.Sect != nil && l.indexOf[s.Sect] == 0 {
			return fmt.Errorf("symbol %s lies in %s, which is not a section of the object", s.Name, s.Sect.Name)
		}
		if s.Bind == elf.STB_LOCAL {
			push(s)
		}
	}
	for _, s := range l.file.Sections {
		if s.Flags&elf.SHF_ALLOC != 0 || s.Type == elf.SHT_PROGBITS {
			push(Symbol{LSym: s.LSym, Type: elf.STT_SECTION})
		}
	}
	l.locals = len(l.symbols)
	for _, s := range l.file.Symbols {
		if s.Bind != elf.STB_LOCAL {
			push(s)
		}
	}
	return nil
}

func (l *layout) symbolIndex(s *obj.LSym) (uint32, error) {
	if s == nil {
		return 0, nil
	}
	i := int(s.Index)
	if i < 0 || i >= len(l.symbols) || l.symbols[i].LSym != s {
		return 0, fmt.Errorf("%s is not a symbol of the object", s.Name)
	}
	return uint32(s.Index), nil
}

// link writes the tables, and the fields by which sections refer to each other.
func (l *layout) link() (err error) {
	table, extended := l.symbolTable()
	symtab := l.add(l.name("", ".symtab"), elf.SHT_SYMTAB, 8, entrySize, table)
	if extended != nil {
		i := l.add(l.name("", ".symtab_shndx"), elf.SHT_SYMTAB_SHNDX, 4, 4, extended)
		l.parts[i].Link = symtab
	}
	name := l.name("", ".strtab")
	strtab := l.add(name, elf.SHT_STRTAB, 1, 0, l.strings)
	l.parts[symtab].Link, l.parts[symtab].Info = strtab, uint32(l.locals)

	for _, s := range l.file.Sections {
		i := l.indexOf[s.LSym]
		l.parts[i].Link = l.indexOf[s.Follows]
		if s.Group != nil {
			group := &l.parts[l.groups[s.Group]]
			group.Link = symtab
			if group.Info, err = l.symbolIndex(s.Group); err != nil {
				return err
			}
		}
		if len(s.R) > 0 {
			l.parts[i+1].Link = symtab
			if err := l.relocations(&l.parts[i+1], s.R); err != nil {
				return fmt.Errorf("section %s: %w", s.Name, err)
			}
		}
	}
	return nil
}

// symbolTable returns the table, and the extended section numbers if there are too many sections for it.
func (l *layout) symbolTable() (table, extended []byte) {
	table = obj.Prefault(make([]byte, 0, entrySize*len(l.symbols)))
	for _, s := range l.symbols {
		name, section, value, size := s.Name, s.Sect, s.Value, s.Size
		if s.Type == elf.STT_SECTION {
			name, section, value, size = "", s.LSym, 0, 0
		}
		index, short := l.indexOf[section], s.Special
		if section != nil {
			short = elf.SectionIndex(index)
		}
		if index >= uint32(elf.SHN_LORESERVE) {
			short = elf.SHN_XINDEX
		} else {
			index = 0
		}
		if len(l.parts) > int(elf.SHN_LORESERVE) {
			extended = le.AppendUint32(extended, index)
		}
		table = append(le.AppendUint32(table, l.symbolName(name)), elf.ST_INFO(s.Bind, s.Type), s.Other)
		table = le.AppendUint64(le.AppendUint64(le.AppendUint16(table, uint16(short)), uint64(value)), uint64(size))
	}
	return table, extended
}

func (l *layout) relocations(p *part, relocs []obj.Reloc) error {
	b := obj.Prefault(make([]byte, 0, entrySize*len(relocs)))
	for _, r := range relocs {
		if r.Type >= obj.R_ADDR {
			return fmt.Errorf("%v is not an ELF relocation", r.Type)
		}
		sym, err := l.symbolIndex(r.Sym)
		if err != nil {
			return err
		}
		b = le.AppendUint64(b, uint64(r.Off))
		b = le.AppendUint64(b, elf.R_INFO(sym, uint32(r.Type)))
		b = le.AppendUint64(b, uint64(r.Add))
	}
	p.data, p.Size = b, uint64(len(b))
	return nil
}

func (l *layout) header(sectionsAt uint64) elf.Header64 {
	h := elf.Header64{
		Ident: [elf.EI_NIDENT]byte{
			0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT),
		},
		Type: uint16(elf.ET_REL), Machine: uint16(elf.EM_RISCV), Version: uint32(elf.EV_CURRENT),
		Shoff: sectionsAt, Flags: uint32(l.file.Flags), Ehsize: headerSize, Shentsize: sectionSize,
		Shnum: uint16(len(l.parts)), Shstrndx: uint16(len(l.parts) - 1),
	}
	// Numbers that the header cannot hold go in the first section's.
	if len(l.parts) >= int(elf.SHN_LORESERVE) {
		h.Shnum, l.parts[0].Size = 0, uint64(len(l.parts))
	}
	if len(l.parts) > int(elf.SHN_LORESERVE) {
		h.Shstrndx, l.parts[0].Link = uint16(elf.SHN_XINDEX), uint32(len(l.parts)-1)
	}
	for _, s := range l.symbols {
		if s.Type == elf.STT_GNU_IFUNC || s.Bind == STB_GNU_UNIQUE {
			h.Ident[elf.EI_OSABI] = byte(elf.ELFOSABI_LINUX)
		}
	}
	for _, s := range l.file.Sections {
		if s.Flags&SHF_GNU_RETAIN != 0 {
			h.Ident[elf.EI_OSABI] = byte(elf.ELFOSABI_LINUX)
		}
	}
	return h
}

func (l *layout) write(out io.Writer) error {
	end := uint64(headerSize)
	align := func(n uint64) uint64 { return (end + n - 1) / n * n }
	for i := 1; i < len(l.parts); i++ {
		p := &l.parts[i]
		p.Off = align(min(p.Addralign, maxFileAlign))
		if elf.SectionType(p.Type) != elf.SHT_NOBITS {
			end = p.Off + p.Size
		}
	}
	// A bufio.Writer keeps its first error for Flush.
	w := bufio.NewWriter(out)
	binary.Write(w, le, l.header(align(8)))
	at := uint64(headerSize)
	var zeros [4096]byte
	padTo := func(off uint64) {
		for at < off {
			n := min(off-at, uint64(len(zeros)))
			w.Write(zeros[:n])
			at += n
		}
	}
	headers := make([]elf.Section64, len(l.parts))
	for i, p := range l.parts {
		headers[i] = p.Section64
		if elf.SectionType(p.Type) != elf.SHT_NOBITS {
			padTo(p.Off)
			w.Write(p.data)
			at += uint64(len(p.data))
		}
	}
	padTo(align(8))
	binary.Write(w, le, headers)
	return w.Flush()
}
