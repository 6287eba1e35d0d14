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
	"github.com/rvasm/rvasm/riscv/vet"
)

// maxWords limits the instructions that a file writes as data, since each takes a Prog.
const maxWords = 1_000_000

// A gnuCode prepares an assembled program for package vet.
type gnuCode struct {
	*gnu.Program
	ctxt   *obj.Link
	words  int64                     // of data that have become instructions
	labels map[*obj.Prog]bool        // those that the source has, as against mapping symbols
	starts map[*obj.Prog]bool        // the labels of functions, and those that a branch names
	named  map[*obj.LSym][]int64     // by section, the offsets that have a symbol, in order
	relocs map[*obj.LSym][]obj.Reloc // by section, in order
}

func (f File) vetGNU(ctxt *obj.Link, opts Options) {
	c := gnuCode{
		Program: f.ParseGNU(ctxt, opts),
		ctxt:    ctxt,
		labels:  map[*obj.Prog]bool{},
		starts:  map[*obj.Prog]bool{},
		named:   map[*obj.LSym][]int64{},
		relocs:  map[*obj.LSym][]obj.Reloc{},
	}
	_, _ = c.Assemble() // its errors are in ctxt

	for _, s := range c.Symbols {
		c.named[s.Sect] = append(c.named[s.Sect], s.Value)
		if s.Label() != nil && !strings.HasPrefix(s.Name, "$") {
			c.labels[s.Label()] = true
			c.starts[s.Label()] = c.starts[s.Label()] || s.ELFType == elf.STT_FUNC
		}
	}
	for _, offsets := range c.named {
		slices.Sort(offsets)
	}
	var lists []*obj.Prog
	for _, s := range c.Sections {
		if s.IsCode() && s.Func != nil && s.Func.Text != nil {
			lists = append(lists, s.Func.Text)
			c.simplifyJumps(s.Func.Text)
		}
	}
	for _, first := range lists {
		if !c.splitData(first) {
			return
		}
	}
	vetOpts := vet.Options{Syntax: riscv.GNUSyntax, ISA: c.ISA, Entries: c.entries(lists), Resolve: c.resolve}
	f.check(ctxt, lists, vetOpts, opts.Coverage)
}

// entries returns the functions. Libraries such as FFmpeg make every function global and hidden, also those
// that count on what their callers have set. So a hidden one that another function goes to is a helper too.
func (c *gnuCode) entries(lists []*obj.Prog) (entries []vet.Entry) {
	var functions []*gnu.Symbol
	starts := map[*obj.Prog]bool{}
	for _, s := range c.Symbols {
		if s.Label() != nil && (s.Bind != elf.STB_LOCAL || s.ELFType == elf.STT_FUNC) {
			functions = append(functions, s)
			starts[s.Label()] = true
		}
	}
	entered := c.enteredFromOthers(lists, starts)
	for _, s := range functions {
		isHelper := s.Bind == elf.STB_LOCAL || s.Visibility() == elf.STV_HIDDEN && entered[s.Label()]
		entries = append(entries, vet.Entry{Prog: s.Label(), Name: s.Name, Helper: isHelper})
	}
	if len(entries) == 0 && len(lists) > 0 { // a fragment, about whose callers nothing is known
		return []vet.Entry{{Prog: lists[0], Helper: true}}
	}
	return entries
}

// enteredFromOthers returns the starts of functions that another function calls, jumps to or runs into.
func (c *gnuCode) enteredFromOthers(lists []*obj.Prog, starts map[*obj.Prog]bool) map[*obj.Prog]bool {
	entered := map[*obj.Prog]bool{}
	for _, first := range lists {
		var function *obj.Prog
		runsOn := false
		for p := first; p != nil; p = p.Link {
			if p.As == obj.ANOP && starts[p] {
				function = p
				entered[p] = entered[p] || runsOn
			}
			if p.As == obj.ANOP || p.As == obj.APCALIGN {
				continue
			}
			flow := riscv.FlowOf(p)
			runsOn = isInstruction(p) && (flow == riscv.FlowNext || flow == riscv.FlowBranch)
			if flow == riscv.FlowNext {
				continue
			}
			target := cmp.Or(p.Target, c.label(p.To.Sym))
			if starts[target] && target != function {
				entered[target] = true
			}
		}
	}
	return entered
}

// symbol returns the program's symbol for s, or nil if that is a section.
func (c *gnuCode) symbol(s *obj.LSym) *gnu.Symbol {
	if s == nil || int(s.Index) >= len(c.Symbols) || &c.Symbols[s.Index].LSym != s {
		return nil
	}
	return c.Symbols[s.Index]
}

// label returns the Prog that s labels, or nil.
func (c *gnuCode) label(s *obj.LSym) *obj.Prog {
	sym := c.symbol(s)
	if sym == nil {
		return nil
	}
	return sym.Label()
}

// resolve returns the code that s labels, or that of the table from s to the next symbol.
func (c *gnuCode) resolve(s *obj.LSym) []*obj.Prog {
	label := c.label(s)
	if label != nil && !labelsData(label) {
		return []*obj.Prog{label}
	}
	if s.Sect == nil {
		return nil
	}
	end := s.Sect.Size
	offsets := c.named[s.Sect]
	next, _ := slices.BinarySearch(offsets, s.Value+1)
	if next < len(offsets) {
		end = offsets[next]
	}
	var code []*obj.Prog
	for _, r := range c.relocsFrom(s.Sect, s.Value) {
		if int64(r.Off) >= end {
			break
		}
		target := c.label(r.Sym)
		if target != nil && r.Add == 0 && r.Type != obj.R_RISCV_SUB32 && !labelsData(target) {
			code = append(code, target)
		}
	}
	return code
}

func (c *gnuCode) relocsFrom(section *obj.LSym, offset int64) []obj.Reloc {
	relocs, ok := c.relocs[section]
	if !ok {
		relocs = slices.Clone(section.R)
		slices.SortStableFunc(relocs, func(a, b obj.Reloc) int { return cmp.Compare(a.Off, b.Off) })
		c.relocs[section] = relocs
	}
	i, _ := slices.BinarySearchFunc(relocs, offset, func(r obj.Reloc, offset int64) int {
		return cmp.Compare(int64(r.Off), offset)
	})
	return relocs[i:]
}

// labelsData reports whether data comes right after a label.
func labelsData(label *obj.Prog) bool {
	p := label.Link
	return p != nil && (p.As == obj.ABYTES || p.As == obj.AINT || p.As == obj.AFILL)
}

// simplifyJumps turns each call or tail into one JAL that names its callee.
func (c *gnuCode) simplifyJumps(first *obj.Prog) {
	for p := first; p != nil; p = p.Link {
		switch {
		case p.From.Reloc.IsPair() && p.From.Sym != nil && p.Link != nil:
			jump := p.Link
			jump.As, jump.To = riscv.AJAL, p.From.Sym.Addr()
			jump.To.Offset = p.From.Offset
			p.From = obj.ConstAddr(0)
			callee := c.symbol(jump.To.Sym)
			if callee != nil && callee.Bind == elf.STB_LOCAL {
				jump.Target = callee.Label()
			}
		case p.Target != nil && p.To.Offset != 0: // somewhere near a label
			p.Target = nil
		case p.Target != nil:
			c.starts[p.Target] = true
		}
	}
}

// splitData turns each .insn or .word that is executed into WORDs, and reports whether they are within the limit.
// Data is executed if an instruction runs into it, if it starts a function or the target of a branch, or if it
// runs into an instruction that has no label.
func (c *gnuCode) splitData(first *obj.Prog) bool {
	executed, inData := false, false
	for p := first; p != nil; p = p.Link {
		startsData := isWords(p) && !inData
		inData = isWords(p)
		switch {
		case p.As == obj.ANOP || p.As == obj.APCALIGN:
			executed = executed || c.starts[p]
		case !inData:
			executed = isInstruction(p) && fallsThrough(p)
		case executed || startsData && c.runsIntoInstruction(p):
			c.words += p.To.Offset / 4
			if c.words > maxWords {
				c.ctxt.Errorf(p.Pos, "execution runs into more than the limit of %d words of data", maxWords)
				return false
			}
			p, executed = splitWords(c.ctxt, p), true
		}
	}
	return true
}

func fallsThrough(p *obj.Prog) bool {
	flow := riscv.FlowOf(p)
	return flow == riscv.FlowNext || flow == riscv.FlowBranch || flow == riscv.FlowCall
}

func (c *gnuCode) runsIntoInstruction(p *obj.Prog) bool {
	for p != nil && isWords(p) {
		p = p.Link
	}
	if p != nil && p.As == obj.ANOP && !c.labels[p] {
		p = p.Link
	}
	return p != nil && isInstruction(p)
}

func isInstruction(p *obj.Prog) bool { return riscv.Info(p.As).Size != 0 }

func isWords(p *obj.Prog) bool { return p.As == obj.ABYTES && p.To.Offset%4 == 0 }

// splitWords turns the bytes of p into WORDs, and returns the last.
func splitWords(ctxt *obj.Link, p *obj.Prog) *obj.Prog {
	data := p.From.Sym.P[p.From.Offset:][:p.To.Offset]
	for i := 0; i < len(data); i += 4 {
		if i > 0 {
			p = ctxt.Appendp(p)
		}
		p.As, p.From, p.To = riscv.AWORD, obj.ConstAddr(int64(binary.LittleEndian.Uint32(data[i:]))), obj.Addr{}
	}
	return p
}
