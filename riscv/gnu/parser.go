package gnu

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu/internal/source"
)

type parser struct {
	*Program
	ctxt *obj.Link
	opts Options
	// packing says that only the object matters, so that instructions need not keep their Progs.
	packing bool

	// The statement at hand. Only its first error is reported.
	scanner
	pos     obj.Pos
	failed  bool
	nesting int

	stopped bool  // by .end, or by an error after which nothing makes sense
	budget  int64 // what is left of MaxExpansion
	items   int
	data    int64

	inputs     []input
	conditions []condition
	macros     map[string]*macro
	macroCalls int
	altMacro   bool
	arguments  []string // reused by each macro call

	numeric      map[string]*numericLabel
	spareSymbols []Symbol
	epoch        int

	sectionsByKey map[sectionKey]*Section
	absolute      *Section // where .struct counts offsets; the object lacks it
	out, previous *subsection
	sectionStack  [][2]*subsection

	mode       mode
	modeStack  []mode
	codes      map[riscv.ISA]*content
	attributes attributes
	frames     frames
	lines      lines

	uses         chunkList[use]    // of symbols by instructions
	fixups       chunkList[fixup]  // of symbols by data
	early        chunkList[action] // before layout
	variableData chunkList[variableData]
	late         chunkList[action] // after layout
	laidOut      bool
}

// An input is a file or expansion that is being read.
type input struct {
	source.Reader
	from       obj.Pos // the statement that started it
	conditions int     // how many were open then
	macro      *macro
	repetition *repetition
}

// An action is work that a statement leaves for later.
type action struct {
	pos obj.Pos
	do  func()
}

func newParser(ctxt *obj.Link, opts Options) *parser {
	p := &parser{
		Program: &Program{ISA: opts.ISA, names: newNameTable()}, ctxt: ctxt, opts: opts, budget: MaxExpansion,
		macros: map[string]*macro{}, numeric: map[string]*numericLabel{},
		sectionsByKey: map[sectionKey]*Section{}, attributes: attributes{}, codes: map[riscv.ISA]*content{},
	}
	p.parser = p
	p.mode.pic = opts.PIC
	p.setISA(opts.ISA)
	p.out = p.plainSection(".text").subsection(p, 0)
	for _, define := range opts.Defines {
		p.define(define)
	}
	return p
}

// define handles NAME=EXPRESSION, or NAME for NAME=1, from the command line.
func (p *parser) define(text string) {
	if !strings.Contains(text, "=") {
		text += "=1"
	}
	p.resume(obj.Pos{File: p.ctxt.File("<command line>")})
	p.scanner = scanner{s: text}
	name := p.name()
	p.expect('=')
	p.assign(name, variable)
	p.finishStatement()
}

func (p *parser) parseFile(f File) {
	p.pos = obj.Pos{}
	p.push(input{Reader: source.NewReader(p.ctxt, f.Name, f.Text)})
	for len(p.inputs) > 0 && !p.stopped {
		in := p.input()
		stmt, pos := in.Next()
		if stmt != "" {
			p.pos = pos
			p.statement(stmt)
			continue
		}
		p.pos, p.failed = in.from, false
		if !p.repeat(in) {
			p.pop()
		}
	}
	p.inputs = nil
}

func (p *parser) input() *input { return &p.inputs[len(p.inputs)-1] }

func (p *parser) push(in input) {
	if len(p.inputs) > MaxDepth {
		p.fatalf("macros, repetitions and included files are nested more than %d deep", MaxDepth)
	}
	in.from, in.conditions = p.pos, len(p.conditions)
	p.inputs = append(p.inputs, in)
}

func (p *parser) pop() {
	in := p.input()
	if (in.macro != nil || len(p.inputs) == 1) && len(p.conditions) > in.conditions {
		p.pos = p.conditions[in.conditions].pos
		p.errorf(".if is not closed with .endif")
		p.conditions = p.conditions[:in.conditions]
	}
	p.inputs = p.inputs[:len(p.inputs)-1]
}

func (p *parser) statement(stmt string) {
	p.scanner, p.failed = scanner{s: stmt}, false
	if p.skipping() {
		word, at := source.Keyword(stmt)
		if strings.HasPrefix(word, ".") {
			p.moveTo(at + len(word))
			if p.conditional(strings.ToLower(word)) {
				p.finishStatement()
			}
		}
		return
	}
	for !p.atEnd() {
		quoted := p.peek() == '"'
		name, capitals := p.head()
		if quoted {
			name, capitals = p.name(), true
		}
		next := p.peek()
		switch {
		case name == "":
			p.expected("an instruction, a directive or a label")
		case next == ':':
			p.accept(':')
			p.defineLabel(name, quoted)
			continue
		case next == '=':
			kind := variable
			p.accept('=')
			if p.accept('=') {
				kind = formula
			}
			p.assign(name, kind)
		case capitals:
			p.operation(strings.ToLower(name))
		default:
			p.operation(name)
		}
		p.finishStatement()
	}
}

func (p *parser) operation(name string) {
	if len(p.macros) > 0 {
		m := p.macros[name]
		if m != nil {
			p.callMacro(m)
			return
		}
	}
	switch {
	case name[0] != '.':
		p.instruction(name)
	case !p.dataDirective(name) && !p.conditional(name): // most directives are data
		p.directive(name)
	}
}

func (p *parser) finishStatement() {
	if !p.atEnd() {
		p.expected("the end of the line")
	}
}

// errorf reports an error in the statement at hand, and skips the rest of it.
func (p *parser) errorf(format string, args ...any) {
	if p.failed {
		return
	}
	p.failed, p.i = true, len(p.s)
	p.ctxt.Errorf(p.pos, "%s%s", fmt.Sprintf(format, args...), p.expansions())
	if p.ctxt.Errors >= maxErrors {
		p.ctxt.Errorf(p.pos, "too many errors")
		p.stopped = true
	}
}

// sortedErrors returns the errors in the order of the source, whichever pass found them.
func (p *parser) sortedErrors() obj.Diagnostics {
	list, rank := slices.Clone(p.ctxt.Diagnostics()), map[string]int{}
	for i, d := range slices.Backward(list) {
		rank[d.File] = i
	}
	slices.SortStableFunc(list, func(a, b obj.Diagnostic) int {
		return cmp.Or(rank[a.File]-rank[b.File], a.Line-b.Line)
	})
	return list
}

// expansions names the innermost and the outermost macro call that led to this statement.
func (p *parser) expansions() string {
	var inner, outer *input
	for i := range p.inputs {
		in := &p.inputs[i]
		if in.macro != nil {
			inner = in
			if outer == nil {
				outer = in
			}
		}
	}
	if inner == nil {
		return ""
	}
	text := fmt.Sprintf(" (in macro %s, called at %s", inner.macro.name, p.where(inner.from))
	if outer != inner {
		text += fmt.Sprintf(", within %s at %s", outer.macro.name, p.where(outer.from))
	}
	return text + ")"
}

func (p *parser) fatalf(format string, args ...any) {
	if !p.stopped {
		p.failed = false
		p.errorf(format, args...)
	}
	p.failed, p.stopped, p.i = true, true, len(p.s)
}

// chargeExpansion takes n from the allowance for expansion, and reports whether there was enough.
func (p *parser) chargeExpansion(n int64) bool {
	p.budget -= n
	if p.budget < 0 {
		p.fatalf("macros, repetitions and included files expand to more than the limit of %d MiB", MaxExpansion>>20)
	}
	return p.budget >= 0
}

// chargeItems notes memory that stays in use, in units of 100 bytes, which is about one Prog.
func (p *parser) chargeItems(n int) {
	p.items += n
	if p.items > MaxItems {
		p.fatalf("more than the limit of %d items (branches, symbols, relocations and the like)", MaxItems)
	}
}

// chargeData notes n more bytes of data, and reports whether they are within the limit.
func (p *parser) chargeData(n int64) bool {
	if n > MaxData-p.data {
		p.fatalf("data and padding take more than the limit of %d MiB", MaxData>>20)
		return false
	}
	p.data += n
	return true
}

func (p *parser) beforeLayout(do func()) { p.schedule(&p.early, do) }

func (p *parser) afterLayout(do func()) { p.schedule(&p.late, do) }

func (p *parser) schedule(list *chunkList[action], do func()) {
	p.chargeItems(3)
	if !p.failed {
		list.add(action{p.pos, do})
	}
}

// resume makes errors refer to an earlier statement, and reports whether to go on.
func (p *parser) resume(pos obj.Pos) bool {
	p.pos, p.failed = pos, false
	return !p.stopped
}

func (p *parser) run(actions chunkList[action]) {
	for a := range actions.all {
		if p.resume(a.pos) {
			a.do()
		}
	}
}

// open reads a file for .include or .incbin. As in GNU as, the working
// directory comes first; the folder of the source comes last.
func (p *parser) open(name string) (File, bool) {
	if p.failed || !p.chargeExpansion(slowStepCost) {
		return File{}, false
	}
	dirs := []string{""}
	if !filepath.IsAbs(name) {
		dirs = append(append(dirs, p.opts.IncludeDirs...), filepath.Dir(p.ctxt.FileName(p.pos.File)))
	}
	for _, dir := range dirs {
		f, err := ReadFile(filepath.Join(dir, name))
		if err == nil {
			if p.opts.Included != nil {
				p.opts.Included(f.Name)
			}
			return f, true
		}
		if !errors.Is(err, fs.ErrNotExist) {
			p.fatalf("%v", err)
			return File{}, false
		}
	}
	p.fatalf("cannot find %s; name its folder with -I", quote(name))
	return File{}, false
}

func (p *parser) include() {
	if f, ok := p.open(p.string()); ok && p.chargeExpansion(int64(len(f.Text))) {
		p.push(input{Reader: source.NewReader(p.ctxt, f.Name, f.Text)})
	}
}
