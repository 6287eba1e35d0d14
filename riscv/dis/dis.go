// Package dis disassembles ELF files, Go objects and hexadecimal text to
// source, in Go or GNU syntax, that assembles to the same bytes.
package dis

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"io"
	"slices"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/obj/goobj"
	"github.com/rvasm/rvasm/riscv"
)

// MaxSize is the most bytes of a file, and of its sections together, that [Read] takes.
const MaxSize = 512 << 20

// A File is code and data to be printed.
type File struct {
	// Syntax is that of the tools that made the file.
	Syntax riscv.Syntax
	// ISA is what the file says that it needs, if it does. Other instructions are
	// decoded too; it decides between those whose encodings collide, such as RVV 0.7.1 and 1.0.
	// Unless it is changed, a mapping symbol that names an ISA overrides it for the code that follows.
	ISA riscv.ISA

	declared riscv.ISA // ISA as it was read

	sections []*section
	others   []objelf.Symbol // those that lie in no section
	linked   bool
	places   []place // of a linked file's symbols, in order
}

// A section has its symbols and relocations in order of offset.
type section struct {
	*objelf.Section
	addr    uint64
	symbols []objelf.Symbol
	data    []int64 // the offsets at which code gives way to data, and data to code, in turn
	isas    []isaChange
	label   *obj.LSym // for its start, if something refers to that
	follows string    // the label of the section that it describes
}

func (s *section) isCode() bool { return s.Flags&elf.SHF_EXECINSTR != 0 }

// Read reads an ELF file, a Go object or package archive, or instructions in hexadecimal.
func Read(data []byte) (*File, error) {
	f := &File{Syntax: riscv.GNUSyntax}
	read := f.readHex
	switch {
	case len(data) > MaxSize:
		return nil, errTooLarge
	case bytes.HasPrefix(data, []byte(elf.ELFMAG)):
		read = f.readELF
	case goobj.IsObject(data):
		read = f.readGoObjects
	}
	if err := read(data); err != nil {
		return nil, err
	}
	f.declared = f.ISA
	return f, nil
}

// Options say what [File.Print] writes.
type Options struct {
	Syntax riscv.Syntax
	// Keep, if set, limits the output to the symbols whose names it accepts.
	Keep func(name string) bool
}

// Print writes the file as assembly. Of a linked file it writes only the code.
func (f *File) Print(w io.Writer, opts Options) error {
	matches := func(s *section) bool { return len(s.regions(opts.Keep)) > 0 }
	if opts.Keep != nil && !slices.ContainsFunc(f.sections, matches) {
		return errors.New("no symbol matches")
	}
	if opts.Syntax == riscv.GoSyntax {
		return f.printGo(w, opts.Keep)
	}
	return f.printGNU(w, opts.Keep)
}

// A region is the bytes from one symbol to the next.
type region struct {
	*section
	start, end int64
	name       string // of the symbol, or "" before the first
}

// regions cuts the section at each symbol that is not just a label within a function.
func (s *section) regions(keep func(string) bool) []region {
	all := []region{{section: s}}
	var covered int64 // the end of the last symbol with a size
	for _, sym := range s.symbols {
		last := &all[len(all)-1]
		switch {
		case isLabel(sym) || sym.Value < covered && sym.Size == 0:
		case sym.Value > last.start:
			all = append(all, region{section: s, start: sym.Value, name: sym.Name})
		case last.name == "" || keep != nil && keep(sym.Name):
			last.name = sym.Name
		}
		covered = max(covered, sym.Value+sym.Size)
	}
	for i := range all {
		all[i].end = s.Size
		if i+1 < len(all) {
			all[i].end = all[i+1].start
		}
	}
	return slices.DeleteFunc(all, func(r region) bool { return keep != nil && !keep(r.name) })
}

// between returns the part of a sorted list whose offsets lie from start up to end.
func between[T any](list []T, start, end int64, offset func(T) int64) []T {
	find := func(off int64) int {
		i, _ := slices.BinarySearchFunc(list, off, func(item T, off int64) int {
			return cmp.Compare(offset(item), off)
		})
		return i
	}
	return list[find(start):find(end)]
}

func (s *section) relocsIn(start, end int64) []obj.Reloc {
	return between(s.R, start, end, func(r obj.Reloc) int64 { return int64(r.Off) })
}

func (s *section) symbolsIn(start, end int64) []objelf.Symbol {
	return between(s.symbols, start, end, func(s objelf.Symbol) int64 { return s.Value })
}
