// Package plan9 reads and prints Go's assembly language for riscv64.
//
// [Parse] turns source into symbols and lists of Progs, one function at a time.
// A [Printer] turns them into source again, for rvasm or for a stock release of Go.
//
// A label is the Prog that a branch has as its Target. An ANOP whose From.Sym
// is set gives its place that symbol's name. The operands x+8(FP) and x-8(SP)
// hold the name x in their Sym.
package plan9

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// Options say how to parse.
type Options struct {
	Package     string   // the import path that a leading · stands for
	IncludeDirs []string // searched after the working directory and the file's own
	Defines     []string // macros, as NAME or NAME=VALUE

	// GoHeader, if set, gives the text of a go_asm.h that no folder has.
	GoHeader func() (string, error)
	// Included, if set, receives the path of each file that #include reads.
	Included func(path string)

	ABISelectors bool // allow ·f<ABIInternal>(SB), as the runtime's packages do
	ReserveX3    bool // refuse the name X3, as code for shared libraries must

	// Func, if set, is called at the end of each function, before any preprocessing.
	// Statements in error are NOPs by then. When it returns, all of the
	// context's Progs are freed, unless KeepProgs is set.
	Func      func(cursym *obj.LSym)
	KeepProgs bool

	// MaxInstructions, if set, limits those of the whole file, and so the memory that KeepProgs takes.
	MaxInstructions int

	// LabelNames puts a named ANOP at each label, so that a Printer can keep the names.
	LabelNames bool
}

// Parse reads the source text of the named file, and adds its functions to
// ctxt.Text and its variables to ctxt.Data. Errors go to ctxt.
func Parse(ctxt *obj.Link, name, src string, opts Options) {
	ParseReader(ctxt, name, strings.NewReader(src), opts)
}

// ParseReader is like [Parse], and holds only a few lines of the text at a time.
func ParseReader(ctxt *obj.Link, name string, src io.Reader, opts Options) {
	p := newParser(ctxt, name, src, opts)
	p.statements(p.statement)
	p.endFunc()
}

type parser struct {
	Options
	in     input
	ctxt   *obj.Link
	prefix string // of the package's symbols

	toks   []token // the line
	at     int
	line   int32 // of the statement
	failed bool  // the statement has had its error
	depth  int   // of the expression

	operands     [maxOperands]operand
	fn           function
	dataBytes    int64
	instructions int // in the file so far
}

func newParser(ctxt *obj.Link, name string, src io.Reader, opts Options) *parser {
	p := &parser{Options: opts, ctxt: ctxt, prefix: obj.PackagePrefix(opts.Package)}
	p.in.ctxt, p.in.words.all, p.in.budget = ctxt, map[string]*word{}, maxSourceBytes
	p.in.goHeader, p.in.onInclude = opts.GoHeader, opts.Included
	p.in.includeDirs = append([]string{"", filepath.Dir(name)}, opts.IncludeDirs...)
	p.fn.number = 1
	p.in.scanned = make([]token, 0, 64)
	p.in.open(name, src)
	for _, d := range opts.Defines {
		p.in.predefine(d)
	}
	return p
}

// statements calls parse at each statement, with its first word consumed.
func (p *parser) statements(parse func(*word)) {
	defer p.in.close()
	for p.toks = p.in.nextLine(); p.toks != nil; p.toks = p.in.nextLine() {
		for p.at = 0; p.at < len(p.toks) && !p.in.stopped; p.at++ {
			if p.atEnd() {
				continue
			}
			t := p.next()
			p.line, p.failed = t.line, false
			switch {
			case t.kind != tIdent:
				p.errorf("expected an instruction or a label, found %v", t)
			case p.peek().kind == ':':
				p.fn.pending = append(p.fn.pending, t.word)
				continue
			default:
				parse(t.word)
			}
			for !p.atEnd() {
				p.errorf("unexpected %v", p.next())
			}
		}
	}
}

func (p *parser) statement(w *word) {
	switch w.as {
	case obj.ATEXT:
		p.text()
	case obj.AXXX:
		switch w.text {
		case "DATA":
			p.data()
		case "GLOBL":
			p.globl()
		case "BYTE":
			p.byteDirective()
		case "END": // Plan 9's mark of the end means nothing to Go
		default:
			p.unknownInstruction(w)
			p.add()
		}
	default:
		p.instruction(w.as)
	}
}

func (p *parser) peek() *token { return &p.toks[p.at] }

func (p *parser) atEnd() bool { return p.peek().kind == tEnd || p.peek().kind == ';' }

// next consumes a token, unless that ends the statement.
func (p *parser) next() *token {
	t := p.peek()
	if t.kind != tEnd && t.kind != ';' {
		p.at++
	}
	return t
}

func (p *parser) accept(k kind) bool {
	if p.peek().kind != k {
		return false
	}
	p.at++
	return true
}

func (p *parser) expect(k kind) {
	if !p.accept(k) {
		p.errorf("expected %v, found %v", token{kind: k}, p.peek())
	}
}

// errorf reports the first error of a statement.
func (p *parser) errorf(format string, args ...any) {
	if p.failed {
		return
	}
	p.failed = true
	p.ctxt.Errorf(p.in.pos(p.line), "%s", fmt.Sprintf(format, args...))
	if p.ctxt.Errors > maxErrors {
		p.in.stop(p.line, "too many errors")
	}
}

// unknownInstruction gives Go's spelling if the name is that of the specification.
func (p *parser) unknownInstruction(w *word) {
	name := w.text
	for parts := 1; parts < 4 && p.peek().kind == '.' && p.toks[p.at+1].kind == tIdent; parts++ {
		p.next()
		name += "." + p.next().word.text
	}
	inst := riscv.Info(riscv.LookupGNU(strings.ToLower(name)))
	if inst.GoName != "" {
		p.errorf("unknown instruction %s; Go syntax has %s, and rvasm gas reads GNU syntax", name, inst.GoName)
		return
	}
	p.errorf("unknown instruction %s", name)
}
