package port

import (
	"bytes"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/plan9"
	"github.com/rvasm/rvasm/riscv/source"
)

// oldestGo is the release whose assembler must accept the output.
const oldestGo = 26

// A unit is one file of assembly in the output. It comes from one file in Go syntax, or from all those in GNU syntax.
type unit struct {
	ctxt  *obj.Link
	pkg   string      // the import path
	file  source.File // gives it its name and its build constraint
	funcs []*Func     // those that it declares
	isa   riscv.ISA
	fromC bool

	comments map[obj.FileID]*comments
	heading  string // what its source files start with, which is often their licence
	remarks  map[*obj.Prog]string
	ported   int // instructions of GNU syntax

	widthNeeds map[*obj.Prog][]riscv.Ext // by TEXT, the extensions that its element widths need
	assembly   []byte
}

func newUnit(pkg string, files ...source.File) *unit {
	u := &unit{
		ctxt:       new(obj.Link),
		pkg:        pkg,
		file:       files[0],
		comments:   map[obj.FileID]*comments{},
		remarks:    map[*obj.Prog]string{},
		widthNeeds: map[*obj.Prog][]riscv.Ext{},
	}
	room := maxComments
	headings := map[string]bool{}
	for _, file := range files {
		c := newComments(file, room)
		u.comments[u.ctxt.File(file.Name)] = c
		room -= len(c.lines)
		if !headings[c.heading] {
			u.heading += c.heading
		}
		headings[c.heading] = true
	}
	return u
}

func (u *unit) filePos() obj.Pos { return obj.Pos{File: u.ctxt.File(u.file.Name)} }

func (u *unit) goSymbol(name string) *obj.LSym {
	return u.ctxt.Lookup(obj.PackagePrefix(u.pkg) + "." + name)
}

func (u *unit) noteNeed(text *obj.Prog, ext riscv.Ext) {
	if !slices.Contains(u.widthNeeds[text], ext) {
		u.widthNeeds[text] = append(u.widthNeeds[text], ext)
	}
}

// finish prints the unit, and then has the assembler find what is wrong with the instructions themselves.
func (u *unit) finish() {
	size := 0
	for _, s := range u.ctxt.Data {
		size += len(s.P)
	}
	if size > maxDataBytes {
		u.ctxt.Errorf(u.filePos(), "more than the limit of %d MiB of data to port", maxDataBytes>>20)
	}
	if u.ctxt.Errors > 0 {
		return
	}
	u.assembly = u.print()
	for _, s := range u.ctxt.Text {
		riscv.Assemble(u.ctxt, s, riscv.GoOptions{})
	}
}

func (u *unit) print() []byte {
	printer := plan9.Printer{Package: u.pkg, Stock: oldestGo, Comment: func(p *obj.Prog) string { return u.remarks[p] }}
	text := []byte(plan9.Includes)
	if u.fromC {
		text = append(text, "#include \"funcdata.h\"\n"...)
	}
	for _, s := range slices.Concat(u.ctxt.Text, u.ctxt.Data) {
		body := printer.Append(nil, u.ctxt, s)
		if u.fromC && s.Func != nil && s.Func.Text.To.Offset > 0 {
			// A panic from a nil pointer makes the runtime ask what the frame holds.
			body = bytes.Replace(body, []byte("\n\t"), []byte("\n\tNO_LOCAL_POINTERS\n\t"), 1)
		}
		text = append(text, '\n')
		text = append(text, body...)
	}
	return text
}
