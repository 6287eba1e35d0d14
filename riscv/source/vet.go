package source

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
	"github.com/rvasm/rvasm/riscv/plan9"
	"github.com/rvasm/rvasm/riscv/vet"
)

// Vet returns all that the assembler refuses in the file and all that package
// vet finds, in order of line.
func (f File) Vet(opts Options) obj.Diagnostics {
	var ctxt obj.Link
	if f.IsGo() {
		f.vetGo(&ctxt, opts)
	} else {
		f.vetGNU(&ctxt, opts)
	}
	findings := ctxt.Diagnostics()
	slices.SortStableFunc(findings, func(a, b obj.Diagnostic) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	seen := map[obj.Diagnostic]bool{}
	return slices.DeleteFunc(findings, func(d obj.Diagnostic) bool {
		repeated := seen[d]
		seen[d] = true
		return repeated
	})
}

func (f File) vetGo(ctxt *obj.Link, opts Options) {
	pkg := opts.packageOf(f)
	f.ParseGo(ctxt, opts, plan9.Options{Func: func(s *obj.LSym) {
		first := s.Func.Text
		for p := first; p != nil; p = p.Link {
			riscv.Canonicalize(p)
		}
		vet.Check(ctxt, first, vet.Options{
			ISA:         opts.ISA,
			Entries:     []vet.Entry{{Prog: first, Helper: s.Has(obj.AttrStatic)}},
			GoRegisters: !isRuntime(pkg) && (pkg != "" || !strings.HasPrefix(s.Name, "runtime.")),
		})
		riscv.Assemble(ctxt, s, riscv.GoOptions{})
	}})
}

func isRuntime(pkg string) bool {
	return pkg == "runtime" || strings.HasPrefix(pkg, "runtime/") || strings.HasPrefix(pkg, "internal/runtime/")
}

func (f File) vetGNU(ctxt *obj.Link, opts Options) {
	program := f.ParseGNU(ctxt, opts)
	_, _ = program.Assemble() // its errors are in ctxt

	entries := map[*obj.LSym][]vet.Entry{}
	for _, s := range program.Symbols {
		if local := s.Bind == elf.STB_LOCAL; s.Label() != nil && (!local || s.ELFType == elf.STT_FUNC) {
			entries[s.Sect] = append(entries[s.Sect], vet.Entry{Prog: s.Label(), Name: s.Name, Helper: local})
		}
	}
	words := int64(maxWords)
	for _, s := range program.Sections {
		if !s.IsCode() || s.Func == nil {
			continue
		}
		if clarifyFlow(ctxt, program, s.Func.Text, &words); words < 0 {
			return
		}
		if entries[s.LSym] == nil {
			entries[s.LSym] = []vet.Entry{{Prog: s.Func.Text, Helper: true}}
		}
		vet.Check(ctxt, s.Func.Text, vet.Options{Syntax: riscv.GNUSyntax, ISA: program.ISA, Entries: entries[s.LSym]})
	}
}

// maxWords limits the instructions that a file writes as data, since each takes a Prog.
const maxWords = 1_000_000

// clarifyFlow turns each call or tail into one JAL that names its callee, and
// each .insn or .word that execution runs into, into what it encodes. It counts those off words.
func clarifyFlow(ctxt *obj.Link, program *gnu.Program, first *obj.Prog, words *int64) {
	runsInto := false
	for p := first; p != nil; p = p.Link {
		switch {
		case p.From.Reloc.IsPair() && p.From.Sym != nil && p.Link != nil:
			callee, jump := program.Symbols[p.From.Sym.Index], p.Link
			jump.As, jump.To = riscv.AJAL, callee.LSym.Addr()
			if callee.Bind == elf.STB_LOCAL {
				jump.Target = callee.Label()
			}
		case p.Target != nil && p.To.Offset != 0: // somewhere near a label
			p.Target = nil
		case p.As == obj.ABYTES && p.To.Offset%4 == 0 && runsInto:
			if *words -= p.To.Offset / 4; *words < 0 {
				ctxt.Errorf(p.Pos, "execution runs into more than the limit of %d words of data", maxWords)
				return
			}
			p = splitWords(ctxt, p)
		}
		if flow := riscv.FlowOf(p); p.As != obj.ANOP && p.As != obj.APCALIGN {
			runsInto = riscv.Info(p.As).Size != 0 && flow != riscv.FlowJump && flow < riscv.FlowIndirect || p.As == riscv.AWORD
		}
	}
}

// splitWords turns the bytes of p into WORDs, and returns the last.
func splitWords(ctxt *obj.Link, p *obj.Prog) *obj.Prog {
	data := p.From.Sym.P[p.From.Offset:][:p.To.Offset]
	p.As = obj.ANOP
	for word := range slices.Chunk(data, 4) {
		p = ctxt.Appendp(p)
		p.As, p.From = riscv.AWORD, obj.ConstAddr(int64(binary.LittleEndian.Uint32(word)))
	}
	return p
}
