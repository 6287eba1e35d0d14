package gnu

import (
	"bufio"
	"debug/elf"
	"fmt"
	"io"
	"strconv"

	"github.com/rvasm/rvasm/obj"
	objelf "github.com/rvasm/rvasm/obj/elf"
)

// A Printer writes GNU assembly, one statement at a time. It quotes every name that needs it.
type Printer struct {
	w       *bufio.Writer
	comment []byte
}

// NewPrinter returns a Printer that writes to w.
func NewPrinter(w io.Writer) *Printer { return &Printer{w: bufio.NewWriterSize(w, 64<<10)} }

// Flush writes what is left, and returns the first error of any write.
func (pr *Printer) Flush() error { return pr.w.Flush() }

// Comment puts a comment after the next statement. The text must be one line.
func (pr *Printer) Comment(text []byte) { pr.comment = text }

func (pr *Printer) start(directive string) []byte {
	// A line that outgrew the buffer would be allocated.
	const usualLine = 1 << 10
	if pr.w.Available() < usualLine {
		pr.w.Flush()
	}
	return append(append(pr.w.AvailableBuffer(), '\t'), directive...)
}

func (pr *Printer) end(line []byte) {
	if pr.comment != nil {
		const tab, commentColumn = 8, 56
		column := 0
		for _, c := range line {
			column++
			if c == '\t' {
				column = (column + tab - 1) &^ (tab - 1)
			}
		}
		for line = append(line, '\t'); column+tab < commentColumn; column += tab {
			line = append(line, '\t')
		}
		line, pr.comment = append(append(line, "# "...), pr.comment...), nil
	}
	pr.w.Write(append(line, '\n'))
}

// Directive writes a directive whose operands hold no names.
func (pr *Printer) Directive(format string, args ...any) {
	pr.end(fmt.Appendf(pr.start(""), format, args...))
}

// Label defines a name.
func (pr *Printer) Label(name string) { pr.end(append(appendName(pr.w.AvailableBuffer(), name), ':')) }

// Inst writes an instruction as [AppendInst] does.
func (pr *Printer) Inst(p *obj.Prog, target string) { pr.end(AppendInst(pr.start(""), p, target)) }

// Address writes a statement that ends in a symbol plus a constant, such as a call or a .quad.
func (pr *Printer) Address(statement string, s *obj.LSym, add int64) {
	pr.end(appendAddress(pr.start(statement), s, add))
}

// Reloc writes a .reloc directive for the place ahead bytes on.
func (pr *Printer) Reloc(r obj.Reloc, ahead int64) {
	b := appendOffset(pr.start(".reloc\t."), ahead)
	b = append(b, ", "+r.Type.String()...)
	if r.Sym != nil || r.Add != 0 {
		b = appendAddress(append(b, ", "...), r.Sym, r.Add)
	}
	pr.end(b)
}

// Section starts a section and aligns it. Sections that would otherwise be the
// same one differ in unique. The section that it follows, if any, is known by the label follows.
func (pr *Printer) Section(s *objelf.Section, unique int, follows string) {
	pr.w.WriteByte('\n')
	flags := s.Flags &^ (elf.SHF_GROUP | elf.SHF_LINK_ORDER)
	if s.Group != nil {
		flags |= elf.SHF_GROUP
	}
	if follows != "" {
		flags |= elf.SHF_LINK_ORDER
	}
	if s.EntSize == 0 {
		flags &^= elf.SHF_MERGE
	}
	b := append(appendName(pr.start(".section "), s.Name), `,"`...)
	for i, flag := range sectionFlags {
		if flags&flag != 0 {
			b = append(b, sectionFlagLetters[i])
		}
	}
	b = append(b, `",@`...)
	if int(s.Type) < len(sectionTypes) && sectionTypes[s.Type] != "" {
		b = append(b, sectionTypes[s.Type]...)
	} else {
		b = fmt.Appendf(b, "%#x", uint32(s.Type))
	}
	if flags&elf.SHF_MERGE != 0 {
		b = fmt.Appendf(b, ",%d", s.EntSize)
	}
	if follows != "" {
		b = appendName(append(b, ','), follows)
	}
	if s.Group != nil {
		b = appendName(append(b, ','), s.Group.Name)
		if s.Comdat {
			b = append(b, ",comdat"...)
		}
	}
	if unique != 0 {
		b = fmt.Appendf(b, ",unique,%d", unique)
	}
	pr.end(b)
	if s.Align > 1 {
		pr.Directive(".balign\t%d", s.Align)
	}
}

// Symbol writes all that the object says of a symbol. For one in a section, that ends with its label.
func (pr *Printer) Symbol(s objelf.Symbol) {
	named := func(directive, rest string) { pr.end(append(appendName(pr.start(directive+"\t"), s.Name), rest...)) }
	if s.Type == elf.STT_FUNC && s.Sect != nil {
		pr.w.WriteByte('\n')
	}
	switch {
	case s.Bind == elf.STB_WEAK:
		named(".weak", "")
	case s.Bind == objelf.STB_GNU_UNIQUE:
		named(".type", ", @gnu_unique_object")
	case s.Bind != elf.STB_LOCAL && (s.Sect != nil || s.Special == elf.SHN_ABS):
		named(".globl", "")
	}
	v := elf.ST_VISIBILITY(s.Other)
	if v != elf.STV_DEFAULT {
		directives := [...]string{
			elf.STV_INTERNAL: ".internal", elf.STV_HIDDEN: ".hidden", elf.STV_PROTECTED: ".protected",
		}
		named(directives[v], "")
	}
	if s.Other&objelf.STO_RISCV_VARIANT_CC != 0 {
		named(".variant_cc", "")
	}
	types := [16]string{
		elf.STT_OBJECT: "object", elf.STT_FUNC: "function", elf.STT_TLS: "tls_object",
		elf.STT_GNU_IFUNC: "gnu_indirect_function",
	}
	name := types[s.Type&15]
	if name != "" {
		named(".type", ", @"+name)
	}
	if s.Size != 0 && s.Special != elf.SHN_COMMON {
		named(".size", ", "+strconv.FormatInt(s.Size, 10))
	}
	switch {
	case s.Sect != nil:
		pr.Label(s.Name)
	case s.Special == elf.SHN_ABS:
		named(".set", fmt.Sprintf(", %d", s.Value))
	case s.Special == elf.SHN_COMMON:
		named(".comm", fmt.Sprintf(", %d, %d", s.Size, s.Value))
	}
}
