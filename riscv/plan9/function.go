package plan9

import (
	"math"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A function is the state of the TEXT being parsed. Its slices serve every function.
type function struct {
	sym      *obj.LSym
	last     *obj.Prog
	number   int32 // counts the file's functions
	count    int32 // of statements; until the function ends, each has its number in Pc
	hasBytes bool
	pending  []*word     // labels of the next statement
	awaited  *word       // heads the list of labels that were used before they were defined
	relative []*obj.Prog // branches to the statement numbered To.Offset
}

// A label is what a word stands for as a branch's target.
type label struct {
	// prog is its place. Until it is defined, prog is the last branch to it,
	// whose Target is the branch before, and so on.
	prog        *obj.Prog
	nextAwaited *word
	function    int32 // the number of the function that this holds for
	defined     bool
}

// label returns what w stands for in this function.
func (fn *function) label(w *word) *label {
	if w.label.function != fn.number {
		w.label = label{function: fn.number}
	}
	return &w.label
}

// branchTo makes a branch go to the label w, now or once that is defined.
func (fn *function) branchTo(branch *obj.Prog, w *word) {
	l := fn.label(w)
	branch.SetTarget(l.prog)
	if l.defined {
		return
	}
	if l.prog == nil {
		l.nextAwaited, fn.awaited = fn.awaited, w
	}
	l.prog = branch
}

// text parses TEXT name(SB), [flags,] $frame[-args].
func (p *parser) text() {
	p.endFunc()
	sym, flags := p.definition("TEXT")
	p.expect('$')
	frame, args := int64(p.factor()), uint64(0)
	hasArgs := p.accept('-')
	if hasArgs {
		args = p.factor()
		if args > math.MaxInt32 {
			p.errorf("TEXT: argument size %d is out of range", int64(args))
		}
	}
	if sym.ABI == obj.ABIInternal && !flags.Has(obj.AttrNoSplit) {
		p.errorf("TEXT: an ABIInternal function must be NOSPLIT")
	}
	if len(sym.P) > 0 || sym.Type == obj.STLSBSS {
		p.errorf("TEXT: %s is a variable", sym.Name)
	}
	if p.failed { // go on, to check the body
		sym, flags, frame = &obj.LSym{Name: sym.Name}, 0, 0
	}
	text := riscv.NewText(p.ctxt, sym, flags, frame, int32(args))
	if !hasArgs {
		sym.Func.Args = obj.ArgsSizeUnknown
	}
	text.Pos = p.in.pos(p.line)
	sym.Pos = text.Pos
	p.fn.sym, p.fn.last = sym, text
}

// definition parses the name and the optional flags of a TEXT or GLOBL, up to the $.
func (p *parser) definition(directive string) (*obj.LSym, obj.Attribute) {
	name := p.symbolOperand(directive)
	if name.Offset != 0 {
		p.errorf("%s: the symbol cannot have an offset", directive)
	}
	s := name.Sym
	if s.Has(obj.AttrOnList) {
		p.errorf("%s: %s is already defined at %s:%d", directive, s.Name, p.ctxt.FileName(s.Pos.File), s.Pos.Line)
	}
	if len(p.ctxt.Text)+len(p.ctxt.Data) >= maxSymbols {
		p.in.stop(p.line, "more than %d functions, variables and pooled constants", maxSymbols)
	}
	p.expect(',')
	var flags uint64
	t := p.peek()
	if t.kind == tIdent {
		p.errorf(`%s: %v is not defined; flags need #include "textflag.h"`, directive, t)
	} else if t.kind != '$' {
		flags = p.expr()
		p.expect(',')
	}
	return name.Sym, obj.Attribute(uint16(flags))
}

// add appends a NOP to the function, for the statement to fill in.
func (p *parser) add() *obj.Prog {
	fn, prog := &p.fn, p.ctxt.NewProg()
	prog.As, prog.Pos = obj.ANOP, p.in.pos(p.line)
	if fn.sym == nil {
		p.errorf("instruction outside a function; start one with TEXT")
		return prog
	}
	if len(fn.pending) > 0 {
		p.placeLabels(prog)
	}
	fn.count++
	fn.last.Link, fn.last, prog.Pc = prog, prog, fn.count
	if fn.count > maxStatements {
		p.in.stop(p.line, "%s has more than %d instructions", fn.sym.Name, maxStatements)
	}
	p.instructions++
	if p.MaxInstructions > 0 && p.instructions > p.MaxInstructions {
		p.in.stop(p.line, "more than the limit of %d instructions", p.MaxInstructions)
	}
	return prog
}

func (p *parser) placeLabels(prog *obj.Prog) {
	fn := &p.fn
	for _, w := range fn.pending {
		l, place := fn.label(w), prog
		if l.defined {
			p.errorf("label %s is already defined at line %d", w.text, l.prog.Pos.Line)
			continue
		}
		if p.LabelNames {
			place = p.ctxt.Appendp(fn.last)
			place.As, place.Pos, place.From.Sym = obj.ANOP, prog.Pos, &obj.LSym{Name: w.text}
			fn.last = place
		}
		for branch := l.prog; branch != nil; {
			branch, branch.Target = branch.Target, place
		}
		l.prog, l.defined = place, true
	}
	fn.pending = fn.pending[:0]
}

// endFunc resolves the function's branches and hands it on.
func (p *parser) endFunc() {
	fn := &p.fn
	// After a fatal error the function is only a fragment.
	if fn.sym != nil && !p.in.failed {
		p.reportMissingLabels()
		p.resolveRelative()
		if fn.hasBytes {
			p.checkBytePairs()
		}
		if p.Func != nil {
			p.Func(fn.sym)
		}
		if p.Func != nil && !p.KeepProgs {
			fn.sym.Func.Text = nil
			p.ctxt.FreeProgs()
		}
	}
	*fn = function{number: fn.number + 1, pending: fn.pending[:0], relative: fn.relative[:0]}
}

func (p *parser) reportMissingLabels() {
	for w := p.fn.awaited; w != nil; w = w.label.nextAwaited {
		for branch := w.label.prog; branch != nil && !w.label.defined; {
			p.ctxt.Errorf(branch.Pos, "no instruction of this function has the label %s", w.text)
			next := branch.Target
			makeNop(branch)
			branch = next
		}
	}
}

// resolveRelative finds the target of each n(PC), which counts statements.
func (p *parser) resolveRelative() {
	if len(p.fn.relative) == 0 {
		return
	}
	stmts := make([]*obj.Prog, 0, p.fn.count+1)
	for prog := p.fn.sym.Func.Text; prog != nil; prog = prog.Link {
		if int(prog.Pc) == len(stmts) {
			stmts = append(stmts, prog)
		}
	}
	for _, branch := range p.fn.relative {
		number := uint64(branch.To.Offset)
		if number < uint64(len(stmts)) {
			branch.Target, branch.To.Offset = stmts[number], 0
		} else {
			p.ctxt.Errorf(branch.Pos, "%s: the target lies outside the function", riscv.Info(branch.As).GoName)
			makeNop(branch)
		}
	}
}

func makeNop(prog *obj.Prog) {
	*prog = obj.Prog{As: obj.ANOP, Pos: prog.Pos, Pc: prog.Pc, Link: prog.Link}
}
