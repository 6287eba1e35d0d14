package plan9

import (
	"math"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A function is the state of the TEXT being parsed. Its slices serve every function.
type function struct {
	sym     *obj.LSym
	last    *obj.Prog
	stmts   []*obj.Prog // what n(PC) counts
	pending []*word     // labels of the next statement
	labels  []*word
	uses    []labelUse
}

// A labelUse is a branch to a label, or without one to a statement by number.
type labelUse struct {
	branch *obj.Prog
	label  *word
	stmt   int64
}

// text parses TEXT name(SB), [flags,] $frame[-args].
func (p *parser) text() {
	p.endFunc()
	sym, flags := p.definition("TEXT")
	p.expect('$')
	frame, args := int64(p.factor()), uint64(0)
	hasArgs := p.accept('-')
	if hasArgs {
		if args = p.factor(); args > math.MaxInt32 {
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
	p.fn.sym, p.fn.last, p.fn.stmts = sym, text, append(p.fn.stmts, text)
}

// definition parses the name and the optional flags of a TEXT or GLOBL, up to the $.
func (p *parser) definition(directive string) (*obj.LSym, obj.Attribute) {
	name := p.symbolOperand(directive)
	if name.Offset != 0 {
		p.errorf("%s: the symbol cannot have an offset", directive)
	}
	if s := name.Sym; s.Has(obj.AttrOnList) {
		p.errorf("%s: %s is already defined at %s:%d", directive, s.Name, p.ctxt.FileName(s.Pos.File), s.Pos.Line)
	}
	p.expect(',')
	var flags uint64
	if t := p.peek(); t.kind == tIdent {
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
	fn.last.Link, fn.last = prog, prog
	if fn.stmts = append(fn.stmts, prog); len(fn.stmts) > maxStatements {
		p.in.stop(p.line, "%s has more than %d instructions", fn.sym.Name, maxStatements)
	}
	return prog
}

func (p *parser) placeLabels(prog *obj.Prog) {
	fn := &p.fn
	for _, w := range fn.pending {
		if w.label != nil {
			p.errorf("label %s is already defined at line %d", w.text, w.label.Pos.Line)
			continue
		}
		if w.label = prog; p.LabelNames {
			w.label = p.ctxt.Appendp(fn.last)
			w.label.As, w.label.Pos, w.label.From.Sym = obj.ANOP, prog.Pos, &obj.LSym{Name: w.text}
			fn.last = w.label
		}
		fn.labels = append(fn.labels, w)
	}
	fn.pending = fn.pending[:0]
}

// endFunc resolves the function's branches and hands it on.
func (p *parser) endFunc() {
	fn := &p.fn
	for _, use := range fn.uses {
		p.resolve(use)
	}
	for _, w := range fn.labels {
		w.label = nil
	}
	// After a fatal error the function is only a fragment.
	if fn.sym != nil && p.Func != nil && !p.in.failed {
		p.Func(fn.sym)
		if !p.KeepProgs {
			fn.sym.Func.Text = nil
			p.ctxt.FreeProgs()
		}
	}
	*fn = function{stmts: fn.stmts[:0], pending: fn.pending[:0], labels: fn.labels[:0], uses: fn.uses[:0]}
}

func (p *parser) resolve(use labelUse) {
	branch := use.branch
	switch {
	case use.label != nil && use.label.label != nil:
		branch.Target = use.label.label
		return
	case use.label == nil && 0 <= use.stmt && use.stmt < int64(len(p.fn.stmts)):
		branch.Target = p.fn.stmts[use.stmt]
		return
	case p.in.failed:
	case use.label == nil:
		p.ctxt.Errorf(branch.Pos, "%s: the target lies outside the function", riscv.Info(branch.As).GoName)
	default:
		p.ctxt.Errorf(branch.Pos, "no instruction of this function has the label %s", use.label.text)
	}
	makeNop(branch)
}

func makeNop(prog *obj.Prog) { *prog = obj.Prog{As: obj.ANOP, Pos: prog.Pos, Link: prog.Link} }
