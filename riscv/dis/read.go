package dis

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/obj/goobj"
	"github.com/rvasm/rvasm/riscv"
)

// A SyntaxError is a fault in hexadecimal input.
type SyntaxError struct {
	Line int
	Word string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%.40q is not 2, 4 or 8 hexadecimal digits, or a longer run of bytes", e.Word)
}

// readHex reads words between white space and commas. One of 4 or 8 digits is an
// instruction as a number, the way that listings show it; any other is bytes in order.
func (f *File) readHex(text []byte) error {
	if bytes.IndexByte(text, 0) >= 0 {
		return errors.New("not an ELF file, a Go object or hexadecimal text")
	}
	var code []byte
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		number++
		line, _, _ = strings.Cut(line, "#")
		line, _, _ = strings.Cut(line, "//")
		separates := func(c rune) bool { return c <= ' ' || c == ',' || c == '[' || c == ']' }
		for word := range strings.FieldsFuncSeq(line, separates) {
			b, err := hex.DecodeString(strings.TrimPrefix(strings.ToLower(word), "0x"))
			if err != nil || len(b) == 0 {
				return &SyntaxError{number, word}
			}
			if len(b) == 2 || len(b) == 4 {
				slices.Reverse(b)
			}
			code = append(code, b...)
		}
	}
	sym := &obj.LSym{Name: ".text", P: code, Size: int64(len(code))}
	section := &objelf.Section{LSym: sym, Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC | elf.SHF_EXECINSTR}
	return f.addObject(&objelf.File{Sections: []*objelf.Section{section}})
}

func (f *File) readGoObjects(data []byte) error {
	objects, err := goobj.ReadAll(data)
	if err != nil {
		return err
	}
	var syms []*obj.LSym
	var size int64
	for _, o := range objects {
		for _, s := range o.Symbols {
			if s.Type == obj.Sxxx {
				continue
			}
			if s.Type == obj.STEXT {
				s.Size = int64(len(s.P)) // a damaged size must not become millions of instructions
			}
			// What only the Go linker reads has no form in assembly.
			s.R = slices.DeleteFunc(s.R, func(r obj.Reloc) bool {
				return r.Type == obj.R_NONE || r.Sym == nil || objelf.Standard(r) == nil
			})
			s.Size = max(s.Size, int64(len(s.P)))
			if s.Type == obj.SBSS || s.Type == obj.SNOPTRBSS || s.Type == obj.STLSBSS {
				s.P, s.R = nil, nil
			} else {
				size += s.Size
				if size > MaxSize {
					return errTooLarge
				}
				s.P = append(slices.Clip(s.P), make([]byte, s.Size-int64(len(s.P)))...)
			}
			syms = append(syms, s.LSym)
		}
	}
	joinReferences(syms)
	file, err := objelf.Definitions(syms...)
	if err != nil {
		return err
	}
	f.Syntax = riscv.GoSyntax
	return f.addObject(file)
}

// joinReferences points each relocation that goes by name at one symbol for
// that name, since the objects of an archive refer to each other.
func joinReferences(defined []*obj.LSym) {
	type key struct {
		name string
		abi  obj.ABI
	}
	known := map[key]*obj.LSym{}
	for _, s := range defined {
		if !s.Has(obj.AttrStatic) {
			known[key{s.Name, s.ABI}] = s
		}
	}
	for _, s := range defined {
		for i, r := range s.R {
			if r.Sym.Type != obj.Sxxx || r.Sym.Name == "" {
				continue
			}
			k := key{r.Sym.Name, r.Sym.ABI}
			known[k] = cmp.Or(known[k], r.Sym)
			s.R[i].Sym = known[k]
		}
	}
}

var errTooLarge = errors.New("its contents are larger than the limit of 512 MiB")

func isLabel(s objelf.Symbol) bool { return s.Bind == elf.STB_LOCAL && strings.HasPrefix(s.Name, ".L") }

// addObject sorts the symbols and relocations of an object into its sections, and gives each symbol a name of its own.
func (f *File) addObject(file *objelf.File) error {
	sections := map[*obj.LSym]*section{}
	for _, s := range file.Sections {
		sections[s.LSym] = &section{Section: s}
		f.sections = append(f.sections, sections[s.LSym])
	}
	slices.SortStableFunc(file.Symbols, func(a, b objelf.Symbol) int { return cmp.Compare(a.Value, b.Value) })
	var named []objelf.Symbol
	isas := isaCache{}
	for _, sym := range file.Symbols {
		s := sections[sym.Sect]
		switch {
		case s == nil:
			f.others = append(f.others, sym)
		case sym.Value < 0 || sym.Value > s.Size:
			return fmt.Errorf("symbol %q lies outside its section", sym.Name)
		case strings.HasPrefix(sym.Name, "$x") || sym.Name == "$d" || strings.HasPrefix(sym.Name, "$d."):
			inData := len(s.data)%2 == 1
			if inData != (sym.Name[1] == 'd') {
				s.data = append(s.data, sym.Value)
			}
			if arch, ok := strings.CutPrefix(sym.Name, "$xrv64"); ok {
				s.isas = append(s.isas, isaChange{sym.Value, isas.read(arch)})
			}
			if sym.Index != relocated {
				continue
			}
			sym.Name = ".Lmap"
			fallthrough
		default:
			s.symbols = append(s.symbols, sym)
		}
		named = append(named, sym)
	}
	names := namer{}
	names.separate(named)
	for _, s := range f.sections {
		if err := s.labelRelocs(sections, names); err != nil {
			return err
		}
	}
	return nil
}

// labelRelocs makes relocations name a label where they named a section.
func (s *section) labelRelocs(sections map[*obj.LSym]*section, names namer) error {
	labelOf := func(s *section) *obj.LSym {
		if s.label == nil {
			s.label = &obj.LSym{Name: names.unique(".Lsection"), Sect: s.LSym}
		}
		return s.label
	}
	slices.SortStableFunc(s.R, func(a, b obj.Reloc) int { return cmp.Compare(a.Off, b.Off) })
	for i, r := range s.R {
		if r.Off < 0 || int(r.Off) > len(s.P) {
			return fmt.Errorf("a relocation lies outside section %q", s.Name)
		}
		target := sections[r.Sym]
		if target != nil {
			s.R[i].Sym = labelOf(target)
		}
	}
	target := sections[s.Follows]
	if target != nil {
		s.follows = labelOf(target).Name
	}
	return nil
}

// A namer counts how often each name was asked for.
type namer map[string]int

func (n namer) unique(name string) string {
	for base := name; n[name] > 0; {
		name = base + "." + strconv.Itoa(n[base])
		n[base]++
	}
	n[name]++
	return name
}

// separate renames the symbols that share a name. Those that other objects see keep theirs.
func (n namer) separate(syms []objelf.Symbol) {
	for _, local := range []bool{false, true} {
		for _, s := range syms {
			if (s.Bind == elf.STB_LOCAL) != local {
				continue
			}
			if s.Name == "" || s.Name == "." {
				s.Name = ".Lunnamed"
			} else if isLabel(s) {
				// GNU as puts a space or a control character into the labels that it makes up.
				s.Name = strings.Map(func(c rune) rune {
					if c <= ' ' {
						return '_'
					}
					return c
				}, s.Name)
			}
			s.Name = n.unique(s.Name)
		}
	}
}
