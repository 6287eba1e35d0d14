package source

import (
	"encoding/binary"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/plan9"
	"github.com/rvasm/rvasm/riscv/vet"
)

// maxGoInstructions limits a file in Go syntax, all of which is in memory so that calls can be followed.
const maxGoInstructions = 2_000_000

func (f File) vetGo(ctxt *obj.Link, opts Options) {
	f.ParseGo(ctxt, opts, plan9.Options{KeepProgs: true, MaxInstructions: maxGoInstructions})
	f.VetGoFuncs(ctxt, opts, vet.Options{})
	for _, s := range ctxt.Text {
		riscv.Assemble(ctxt, s, riscv.GoOptions{})
	}
}

// VetGoFuncs records what package vet finds in the functions that [File.ParseGo] has kept in ctxt.
// The hook of vetOpts applies too.
func (f File) VetGoFuncs(ctxt *obj.Link, opts Options, vetOpts vet.Options) {
	pkg := opts.packageOf(f)
	vetOpts.ISA, vetOpts.Resolve, vetOpts.GoRegisters = opts.ISA, goCode, !isRuntime(pkg)
	theadLines := f.theadWordLines(ctxt)
	var lists []*obj.Prog
	for _, s := range ctxt.Text {
		first := s.Func.Text
		for p := first; p != nil; p = p.Link {
			riscv.Canonicalize(p)
			if p.As == riscv.AWORD && theadLines[p.Pos] {
				decodeTHead(p)
			}
		}
		lists = append(lists, first)
		vetOpts.Entries = append(vetOpts.Entries, vet.Entry{Prog: first, Helper: s.Has(obj.AttrStatic)})
		if pkg == "" && strings.HasPrefix(s.Name, "runtime.") {
			vetOpts.GoRegisters = false
		}
	}
	f.check(ctxt, lists, vetOpts, opts.Coverage)
}

func isRuntime(pkg string) bool {
	return pkg == "runtime" || strings.HasPrefix(pkg, "runtime/") || strings.HasPrefix(pkg, "internal/runtime/")
}

// goCode returns the start of the function s, or of those in the table s.
func goCode(s *obj.LSym) []*obj.Prog {
	if s.Func != nil {
		return []*obj.Prog{s.Func.Text}
	}
	var code []*obj.Prog
	for _, r := range s.R {
		if r.Sym != nil && r.Sym.Func != nil && r.Add == 0 {
			code = append(code, r.Sym.Func.Text)
		}
	}
	return code
}

// theadWordLines finds the lines whose comment names an instruction of RVV 0.7.1. That is how
// rvasm writes those for stock Go, and the bits alone would pass for RVV 1.0.
func (f File) theadWordLines(ctxt *obj.Link) map[obj.Pos]bool {
	lines := map[obj.Pos]bool{}
	pos := obj.Pos{File: ctxt.File(f.Name)}
	for line := range strings.Lines(f.Text) {
		pos.Line++
		_, comment, _ := strings.Cut(line, "//")
		comment = strings.TrimSpace(comment)
		if strings.HasPrefix(comment, "THV") || strings.HasPrefix(comment, "th.v") {
			lines[pos] = true
		}
	}
	return lines
}

// decodeTHead turns a WORD into the instruction of RVV 0.7.1 that it encodes, if there is one.
func decodeTHead(p *obj.Prog) {
	var q obj.Prog
	code := binary.LittleEndian.AppendUint32(nil, uint32(p.From.Offset))
	ok := riscv.Decode(&q, code, riscv.ISA{}.With(riscv.ExtXTheadVector))
	if ok && riscv.Info(q.As).Ext == riscv.ExtXTheadVector {
		q.Link, q.Pos, q.Mark = p.Link, p.Pos, p.Mark
		*p = q
	}
}
