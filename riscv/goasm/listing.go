package goasm

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/plan9"
)

var kindNames = [...]string{
	obj.STEXT: "STEXT", obj.SRODATA: "SRODATA", obj.SNOPTRDATA: "SNOPTRDATA", obj.SDATA: "SDATA",
	obj.SBSS: "SBSS", obj.SNOPTRBSS: "SNOPTRBSS", obj.STLSBSS: "STLSBSS",
}

var attributeNames = [...]struct {
	attr obj.Attribute
	name string
}{
	{obj.AttrStatic, "static"}, {obj.AttrDuplicateOK, "dupok"}, {obj.AttrNoSplit, "nosplit"},
	{obj.AttrTopFrame, "topframe"}, {obj.AttrLeaf, "leaf"},
}

// listSymbol writes s in the layout of go tool asm -S, with one line for each machine instruction.
func listSymbol(b *bytes.Buffer, ctxt *obj.Link, s *obj.LSym) {
	fmt.Fprintf(b, "%s %s", s.Name, kindNames[s.Type])
	for _, a := range attributeNames {
		if s.Has(a.attr) {
			b.WriteString(" " + a.name)
		}
	}
	fmt.Fprintf(b, " size=%d", s.Size)
	if s.Func == nil {
		b.WriteByte('\n')
	} else {
		fmt.Fprintf(b, " args=%#x locals=%#x align=%#x\n", uint32(s.Func.Args), s.Func.Locals, s.Align)
		for p := s.Func.Text; p != nil; p = p.Link {
			file := ctxt.FileName(p.Pos.File)
			fmt.Fprintf(b, "\t0x%04x %05[1]d (%s:%d)\t%s\n", p.Pc, file, p.Pos.Line, plan9.Format(p))
		}
	}
	const perLine = 16
	for i, line := range slices.Collect(slices.Chunk(s.P, perLine)) {
		fmt.Fprintf(b, "\t0x%04x %-48s ", i*perLine, fmt.Sprintf("% x", line))
		for _, c := range line {
			if c < ' ' || c > '~' {
				c = '.'
			}
			b.WriteByte(c)
		}
		b.WriteByte('\n')
	}
	for _, r := range s.R {
		fmt.Fprintf(b, "\trel %d+%d t=%v %v%+d\n", r.Off, r.Siz, r.Type, r.Sym, r.Add)
	}
}
