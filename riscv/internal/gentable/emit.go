package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"log"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/riscv/internal/index"
)

const importObj = `import "github.com/rvasm/rvasm/obj"` + "\n"

// directives are the opcodes of package obj that Go syntax can name.
var directives = []string{"NOP", "TEXT", "FUNCDATA", "PCDATA", "PCALIGN", "CALL", "JMP", "RET", "UNDEF"}

func opcodesSource(rows []*row) string {
	var s source
	s.line("%s\n// The opcodes: Go's name for each instruction, after an A.\nconst (", importObj)
	for i, r := range rows {
		if i == 0 {
			s.line("%s obj.As = obj.A_ARCHSPECIFIC + iota", r.constant())
		} else {
			s.line("%s", r.constant())
		}
	}
	s.line("\n// ALAST is one more than the last opcode.\nALAST\n)")
	return s.String()
}

func tableSource(rows []*row, n *notes) string {
	var s source
	s.line("%s", importObj)
	writeImmFields(&s, n.imms)

	constants := map[string]string{}
	for _, r := range rows {
		constants[r.name] = r.constant()
	}
	lists := []string{""}
	list := func(operands []operand) string {
		var text source
		for _, o := range operands {
			text.line("{%s},", o.literal())
		}
		if !slices.Contains(lists, text.String()) {
			lists = append(lists, text.String())
		}
		return fmt.Sprint("operands", slices.Index(lists, text.String()))
	}
	s.line("var table = [ALAST]Inst{")
	for _, name := range directives {
		s.line("obj.A%s: {GoName: %q, GoSince: 26, Flags: Pseudo},", name, name)
	}
	for _, name := range []string{"XXX", "INT", "BYTES", "FILL"} {
		s.line("obj.A%s: {Flags: Pseudo},", name)
	}
	for _, r := range rows {
		s.line("%s: {%s},", r.constant(), r.literal(constants[r.base], list))
	}
	s.line("}")
	for i, text := range lists[1:] {
		s.line("\nvar operands%d = []Operand{\n%s}", i+1, text)
	}
	return s.String()
}

func writeImmFields(s *source, fields []immField) {
	s.line("const (\nimmNone immID = iota")
	for _, f := range fields {
		s.line("imm_%s", f.name)
	}
	s.line(")\n\nvar immFields = [...]immField{")
	for _, f := range fields {
		var pieces []string
		for _, p := range f.pieces {
			pieces = append(pieces, fmt.Sprintf("{%#x, %d}", bitRange(p.from+p.width-1, p.from), (p.to-p.from)&31))
		}
		_, value := f.masks()
		quirk := map[string]string{
			"": "plainImm", "nonzero": "notZero", "zerohint": "zeroIsHint", "minus1": "storedMinusOne",
		}[f.quirk]
		s.line("imm_%s: {min: %d, max: %d, step: %d, width: %d, quirk: %s, pieces: []immPiece{%s}},",
			f.name, f.min, f.max, f.step(), bits.Len32(value), quirk, strings.Join(pieces, ", "))
	}
	s.line("}\n")
}

// A literal is the fields of a composite literal, less those that are zero.
type literal []string

func (l *literal) add(present bool, format string, args ...any) {
	if present {
		*l = append(*l, fmt.Sprintf(format, args...))
	}
}

func (o operand) literal() string {
	var l literal
	l.add(true, "Class: Class%s, Slot: Slot%s", o.class, o.slot)
	l.add(o.role != "", "Role: %s", o.role)
	l.add(o.optional, "Optional: true")
	l.add(o.parenthesized, "Parenthesized: true")
	l.add(o.width != "", "Width: Width%s", o.width)
	l.add(o.shape != "", "Shape: Shape%s", o.shape)
	l.add(o.count != 0, "Count: %d", o.count)
	l.add(o.float, "Float: true")
	l.add(o.imm != "", "imm: imm_%s", o.imm)
	l.add(o.reg.allowed != 0, "regs: %#x, regMask: %d, place: %#x", o.reg.allowed, o.reg.encoded, o.place)
	l.add(o.reg.hints != 0, "zeroIsHint: true")
	return strings.Join(l, ", ")
}

func (r *row) literal(base string, list func([]operand) string) string {
	var goOperands []operand
	for _, i := range r.goOrder {
		goOperands = append(goOperands, r.operands[i])
	}
	flags := r.flags
	if r.pseudo {
		flags = append(flags, "Pseudo")
	}
	if r.hasGroupRules() {
		flags = append(flags, "groupRules")
	}
	ext, alt, _ := strings.Cut(r.needs[0], "|")

	var l literal
	l.add(r.name != r.goName, "Name: %q", r.name)
	l.add(true, "GoName: %q", r.goName)
	l.add(!r.pseudo, "Bits: %#x, Size: %d", r.bits, r.size())
	l.add(base != "", "Base: %s", base)
	l.add(len(r.operands) > 0, "Operands: %s, GoOperands: %s", list(r.operands), list(goOperands))
	l.add(len(flags) > 0, "Flags: %s", strings.Join(flags, "|"))
	l.add(true, "Ext: Ext%s", ext)
	l.add(alt != "", "OrExt: Ext%s", alt)
	l.add(len(r.needs) > 1, "AndExt: Ext%s", r.needs[len(r.needs)-1])
	l.add(r.since != 0, "GoSince: %d", r.since)
	l.add(r.aux != [2]int{}, "GoAux: %d, GNUAux: %d", r.aux[0], r.aux[1])
	l.add(slices.ContainsFunc(r.operands, func(o operand) bool { return o.class == "V" }), "sews: %d", r.sews)
	return strings.Join(l, ", ")
}

// hasGroupRules reports whether some choice of unmasked registers is illegal under every vtype.
func (r *row) hasGroupRules() bool {
	if slices.ContainsFunc(r.flags, func(f string) bool { return strings.HasPrefix(f, "Disjoint") }) {
		return true
	}
	return slices.ContainsFunc(r.operands, func(o operand) bool {
		narrow := slices.Contains([]string{"Half", "Quarter", "Eighth"}, o.width)
		return o.count > 1 || o.width == "Double" && o.role != "Use" || narrow
	})
}

func indexSource(rows []*row) string {
	var s source
	s.line("%s", importObj)
	goNames, gnuNames := [][2]string{}, [][2]string{}
	for _, name := range directives {
		goNames = append(goNames, [2]string{name, "obj.A" + name})
	}
	// Names that get in first are found first, and RVV 0.7.1 and the segments are rare.
	common := slices.Clone(rows)
	slices.SortStableFunc(common, func(a, b *row) int { return cmp.Compare(len(a.name), len(b.name)) })
	for _, r := range common {
		goNames = append(goNames, [2]string{r.goName, r.constant()})
		if r.name != r.goName {
			gnuNames = append(gnuNames, [2]string{r.name, r.constant()})
		}
	}
	writeNameIndex(&s, "goIndex", goNames)
	writeNameIndex(&s, "gnuIndex", gnuNames)
	writeDecodeIndex(&s, rows)
	return s.String()
}

func writeNameIndex(s *source, variable string, entries [][2]string) {
	var slots [index.Slots][2]string
	for _, e := range entries {
		i := index.Hash(e[0])
		for ; slots[i][0] != ""; i = (i + 1) % index.Slots {
			if slots[i][0] == e[0] {
				log.Fatalf("two rows are named %s", e[0])
			}
		}
		slots[i] = e
	}
	s.line("var %s = [%d]obj.As{", variable, index.Slots)
	n := 0
	for i, e := range slots {
		if e[0] != "" {
			fmt.Fprintf(s, "%d: %s, ", i, e[1])
			n++
			if n%8 == 0 {
				s.line("")
			}
		}
	}
	s.line("\n}\n")
}

// writeDecodeIndex lists for each key the rows that may match, the most specific first.
func writeDecodeIndex(s *source, rows []*row) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return r.base != "" || r.pseudo })
	specificity := func(r *row) int {
		if strings.Contains(r.name, "mop.") { // other extensions redefine these
			return 0
		}
		return 32 - bits.OnesCount32(r.openBits())
	}
	slices.SortStableFunc(rows, func(a, b *row) int { return cmp.Compare(specificity(b), specificity(a)) })
	var buckets [index.Keys][]string
	for _, r := range rows {
		mask := ^r.openBits() & bitRange(8*r.size()-1, 0)
		entry := fmt.Sprintf("{%#x, %#x, %s},", mask, r.bits, r.constant())
		for funct3 := range uint32(8) {
			key := index.Key(r.bits | funct3<<12&^mask)
			if !slices.Contains(buckets[key], entry) {
				buckets[key] = append(buckets[key], entry)
			}
		}
	}
	s.line("var decodeIndex = [%d][]pattern{", index.Keys)
	for key, entries := range buckets {
		if len(entries) > 0 {
			s.line("%d: {", key)
			for chunk := range slices.Chunk(entries, 4) {
				s.line("%s", strings.Join(chunk, " "))
			}
			s.line("},")
		}
	}
	s.line("}")
}

func csrSource(checkout string) string {
	reader := csv.NewReader(strings.NewReader(string(must(os.ReadFile(filepath.Join(checkout, "csrs.csv"))))))
	reader.TrimLeadingSpace = true
	csrs := must(reader.ReadAll())
	// The odd pmpcfg registers exist only in RV32.
	csrs = slices.DeleteFunc(csrs, func(c []string) bool {
		return strings.HasPrefix(c[1], "pmpcfg") && c[1][len(c[1])-1]%2 == 1
	})
	slices.SortFunc(csrs, func(a, b []string) int { return strings.Compare(a[1], b[1]) })
	var s source
	s.line("// csrNames is in order of name.\nvar csrNames = [...]csrName{")
	for _, c := range csrs {
		s.line("{%q, %#03x},", c[1], number(c[0]))
	}
	s.line("}")
	return s.String()
}
