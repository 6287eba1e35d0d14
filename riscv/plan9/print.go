package plan9

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A Printer prints functions, before preprocessing, and variables as Go assembly.
// It does not change them. The zero Printer prints for rvasm.
type Printer struct {
	// Package is the import path whose symbols print as ·name. So does any
	// symbol whose name starts with a dot or with ·.
	Package string

	// Stock, if set, is the oldest release of Go that must assemble the text:
	// 26 for Go 1.26. What its assembler lacks or gets wrong is printed in a form
	// that it gets right, or else as a WORD with the instruction in a comment.
	Stock int

	// Comment, if set, returns a remark on a Prog, or "". That on a TEXT or a NOP
	// gets lines of its own.
	Comment func(*obj.Prog) string
}

// Includes is what must precede printed functions and variables in a file.
const Includes = "#include \"textflag.h\"\n"

// File returns [Includes] and all of ctxt's functions and variables. What has no
// spelling is reported to ctxt, and the error is then ctxt.Err().
func (pr Printer) File(ctxt *obj.Link) ([]byte, error) {
	b := []byte(Includes)
	for _, s := range slices.Concat(ctxt.Text, ctxt.Data) {
		b = pr.Append(append(b, '\n'), ctxt, s)
	}
	if err := ctxt.Err(); err != nil {
		return nil, err
	}
	return b, nil
}

// Append appends one function or variable to b. What has no spelling is reported to ctxt.
func (pr Printer) Append(b []byte, ctxt *obj.Link, s *obj.LSym) []byte {
	w := &symPrinter{Printer: pr, ctxt: ctxt, out: b, pos: s.Pos, prefix: obj.PackagePrefix(pr.Package) + "."}
	w.formatter = formatter{label: w.labelName, symbol: w.symbolName}
	switch {
	case s.Func == nil:
		w.variable(s)
	case s.Func.Text == nil || s.Func.Text.As != obj.ATEXT:
		w.errorf("%s does not start with a TEXT", s.Name)
	default:
		w.function(s)
	}
	return w.out
}

type symPrinter struct {
	Printer
	formatter
	ctxt   *obj.Link
	out    []byte
	pos    obj.Pos
	prefix string
	labels map[*obj.Prog]string
	frame  int64
}

func (w *symPrinter) errorf(format string, args ...any) { w.ctxt.Errorf(w.pos, format, args...) }

func (w *symPrinter) printf(format string, args ...any) { w.out = fmt.Appendf(w.out, format, args...) }

func (w *symPrinter) function(s *obj.LSym) {
	w.frame = riscv.FrameSize(s)
	w.nameLabels(s.Func.Text)
	labelled := false // the last line is a label, which needs an instruction
	for p := s.Func.Text; p != nil; p = p.Link {
		w.pos = p.Pos
		var remark string
		if w.Comment != nil {
			remark = w.Comment(p)
		}
		if p.As == obj.ATEXT {
			w.commentLines("", remark)
			w.printf("%s\n", strings.Replace(w.prog(p), "\t", " ", 1))
			continue
		}
		if name, ok := w.labels[p]; ok {
			w.printf("%s:\n", name)
			labelled = true
		}
		if p.As == obj.ANOP {
			w.commentLines("\t", remark)
			continue
		}
		w.instruction(p, remark)
		labelled = false
	}
	if labelled {
		w.printf("\tNOP\n")
	}
}

func (w *symPrinter) commentLines(indent, text string) {
	for line := range strings.Lines(text) {
		w.printf("%s\n", strings.TrimRight(indent+"// "+printable(line), " "))
	}
}

// printable keeps a remark within its comment.
func printable(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text))
}

func (w *symPrinter) instruction(p *obj.Prog, remark string) {
	switch {
	case isByte(p) && w.Stock == 0:
		w.line(p, remark)
	case riscv.Info(p.As).GoName == "" || p.From.Reloc|p.To.Reloc != obj.R_NONE:
		w.errorf("Go syntax has no way to write data or a relocation in code")
	case p.From.Type == obj.TYPE_FCONST && !(math.Abs(math.Float64frombits(uint64(p.From.Offset))) <= math.MaxFloat64):
		w.errorf("Go syntax has no way to write an infinite or NaN constant; load its bits")
	case w.Stock != 0:
		w.forStock(*p, remark)
	default:
		w.line(p, remark)
	}
}

func (w *symPrinter) line(p *obj.Prog, remark string) {
	w.out = append(append(w.out, '\t'), w.prog(p)...)
	if remark != "" {
		w.out = append(append(w.out, " // "...), printable(remark)...)
	}
	w.out = append(w.out, '\n')
}

// nameLabels names each branch target and each named NOP, in order and without clashes.
func (w *symPrinter) nameLabels(text *obj.Prog) {
	targets := map[*obj.Prog]bool{}
	for p := text; p != nil; p = p.Link {
		if p.Target != nil {
			targets[p.Target] = true
		}
	}
	w.labels = make(map[*obj.Prog]string, len(targets))
	taken, next := map[string]bool{}, map[string]int{}
	for p := text.Link; p != nil; p = p.Link {
		stem := "L"
		if p.As == obj.ANOP && p.From.Sym != nil {
			stem = labelStem(p.From.Sym.Name)
		} else if !targets[p] {
			continue
		}
		name := stem
		for taken[name] || name == "L" {
			next[stem]++
			name = stem + strconv.Itoa(next[stem])
		}
		taken[name], w.labels[p] = true, name
	}
}

// labelStem returns name as an identifier that stays free with any number after it.
func labelStem(name string) string {
	name = strings.Trim(strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && isIdentByte(byte(r)) {
			return r
		}
		return '_'
	}, name), "_")
	if name == "" || isDigit(name[0]) || IsReserved(name) || name[0] != 'L' && name == strings.ToUpper(name) {
		return "L" + name
	}
	return name
}

// IsReserved reports whether an assembler would take name for a register, a keyword or one of the build's macros.
func IsReserved(name string) bool {
	if lookupReg(name) != obj.REG_NONE || strings.HasPrefix(name, "GOOS_") || strings.HasPrefix(name, "GOARCH_") ||
		strings.HasPrefix(name, "GORISCV64_") || strings.HasPrefix(name, "GOEXPERIMENT_") {
		return true
	}
	if name != strings.ToUpper(name) {
		return false
	}
	_, isCSR := riscv.LookupCSR(name)
	_, isFence := riscv.LookupFenceSet(name)
	for _, part := range vtypeParts {
		if _, ok := part.lookup(&word{text: name}); ok {
			return true
		}
	}
	for _, flag := range textflags {
		if name == flag.name {
			return true
		}
	}
	return isCSR || isFence || name == "SB" || name == "FP" || name == "PC"
}

func (w *symPrinter) labelName(target *obj.Prog) string {
	name, ok := w.labels[target]
	if !ok {
		w.errorf("the branch's target is not an instruction of this function")
	}
	return name
}

// symbolName spells a name as an identifier. Any other text is refused, never printed.
func (w *symPrinter) symbolName(s *obj.LSym) string {
	name := s.Name
	if rest, ok := strings.CutPrefix(name, w.prefix); ok {
		name = "." + rest
	}
	name = strings.ReplaceAll(strings.ReplaceAll(name, ".", "·"), "/", "∕")
	first, _ := utf8.DecodeRuneInString(name)
	isForeign := func(r rune) bool { return !isIdentRune(r) }
	if name == "" || unicode.IsDigit(first) || strings.ContainsFunc(name, isForeign) {
		w.errorf("Go syntax has no way to write the name %q", s.Name)
		return "_"
	}
	if IsReserved(name) {
		w.errorf("the name %s means something else to Go's assembler; choose another", name)
	}
	return name
}

func (w *symPrinter) variable(s *obj.LSym) {
	relocs := slices.SortedFunc(slices.Values(s.R), func(a, b obj.Reloc) int { return cmp.Compare(a.Off, b.Off) })
	offset := 0
	for _, r := range relocs {
		if r.Siz != 8 || r.Type != obj.R_ADDR && r.Type != obj.R_RISCV_64 || r.Sym == nil || int(r.Off) < offset {
			w.errorf("%s: Go syntax has no way to write the relocation %v at offset %d", s.Name, r.Type, r.Off)
			return
		}
		w.bytes(s, offset, min(int(r.Off), len(s.P)))
		w.data(s, int(r.Off), 8, "$"+w.memory(obj.Addr{Sym: r.Sym, Offset: r.Add}))
		offset = int(r.Off) + 8
	}
	w.bytes(s, offset, len(s.P))
	flags := s.Attribute & obj.AttrDuplicateOK
	switch s.Type {
	case obj.SRODATA:
		flags |= obj.AttrReadOnly | obj.AttrNoPtr
	case obj.SNOPTRDATA, obj.SNOPTRBSS:
		flags |= obj.AttrNoPtr
	case obj.STLSBSS:
		flags |= obj.AttrTLSBSS
	}
	w.printf("GLOBL %s, %s, $%d\n", w.memory(s.Addr()), flagNames(flags), max(s.Size, int64(len(s.P))))
}

// bytes prints s.P[start:end] as the widest integers that fit. Zeros need no line.
func (w *symPrinter) bytes(s *obj.LSym, start, end int) {
	for size := 8; start < end; start += size {
		for size > end-start {
			size /= 2
		}
		var chunk [8]byte
		copy(chunk[:], s.P[start:start+size])
		v := binary.LittleEndian.Uint64(chunk[:])
		if v != 0 {
			w.data(s, start, size, fmt.Sprintf("$0x%0*x", 2*size, v))
		}
	}
}

func (w *symPrinter) data(s *obj.LSym, offset, size int, value string) {
	w.printf("DATA %s+%d(SB)/%d, %s\n", strings.TrimSuffix(w.memory(s.Addr()), "(SB)"), offset, size, value)
}
