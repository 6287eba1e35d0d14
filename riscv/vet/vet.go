// Package vet finds vector code that will trap, by following vtype through the
// control flow of a list of Progs. It knows RVV 1.0 and RVV 0.7.1, and tells
// them apart by their opcodes.
//
// [Check] reports the findings. [Flow] is the dataflow under it, which also
// tells a code generator which VSETVLI it can drop.
package vet

import (
	"fmt"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// Options describe the code that [Check] is given.
type Options struct {
	Syntax riscv.Syntax // how findings spell names
	ISA    riscv.ISA    // the target; the zero ISA has every instruction, of either version of RVV

	// Entries are the functions. Without any, each list is one function, and no helper.
	Entries []Entry

	// Resolve, if set, returns the code that a symbol leads to: the Prog that it
	// labels, or those whose addresses are in the table that it labels.
	Resolve func(*obj.LSym) []*obj.Prog

	// GoRegisters reports writes to g, GP and TP, which belong to Go's runtime.
	GoRegisters bool

	// Ignore, if set, says where findings are not wanted.
	Ignore func(obj.Pos) bool

	// Needs, if set, is told of each extension that a list needs for a width of its
	// elements, as vfadd.vv needs zvfh under e16. The list is given by its first Prog.
	Needs func(first *obj.Prog, ext riscv.Ext)
}

// Coverage counts what a check could and could not judge.
type Coverage struct {
	Vector    int // instructions that depend on vtype
	Unjudged  int // those of them whose vtype is known on no path
	Partly    int // those of them whose vtype is known on some paths only
	Undecoded int // words in the code that are no known instruction
}

// Add adds the counts of other to c.
func (c *Coverage) Add(other Coverage) {
	c.Vector += other.Vector
	c.Unjudged += other.Unjudged
	c.Partly += other.Partly
	c.Undecoded += other.Undecoded
}

// Check records in ctxt an error for each instruction that may trap, or that
// the specification reserves, in the list that starts at first. It is silent
// where vtype cannot be known. The list may hold pseudo-instructions.
//
// Operands that are wrong under every vtype are reported by riscv.Span; Check
// repeats only those that break the rules for vector registers, in the same words.
func Check(ctxt *obj.Link, first *obj.Prog, opts Options) {
	CheckAll(ctxt, []*obj.Prog{first}, opts)
}

// CheckAll is like [Check] for several lists that may call each other, such as the functions of a file.
func CheckAll(ctxt *obj.Link, lists []*obj.Prog, opts Options) Coverage {
	g := newGraph(lists, opts)
	s := solver{graph: g, forFindings: true, keepsSavedRegs: opts.Syntax == riscv.GNUSyntax}
	s.solve()

	c := checker{ctxt: ctxt, Options: opts, entries: map[*obj.Prog]string{}}
	if opts.ISA == (riscv.ISA{}) {
		c.ISA, c.anyISA = riscv.AllExtensions().With(riscv.ExtXTheadVector), true
	}
	for _, e := range g.entries {
		c.entries[e.Prog] = e.Name
	}
	for p, at := range s.points() {
		if c.first == nil {
			c.first = p
		}
		c.check(g.instruction(p), at)
		if p.Link == nil {
			c.first = nil
		}
	}
	return c.coverage
}

type checker struct {
	ctxt *obj.Link
	Options
	anyISA   bool                 // the caller named no target
	first    *obj.Prog            // of the list at hand
	entries  map[*obj.Prog]string // their names
	saves    saves
	coverage Coverage
}

func (c *checker) check(p *obj.Prog, at *point) {
	inst := riscv.Info(p.As)
	if c.GoRegisters {
		c.checkGoRegisters(p)
	}
	if inst.Is(riscv.UsesVType) {
		c.count(&at.State)
	}
	switch {
	case p.As == riscv.AWORD && at.reached():
		c.coverage.Undecoded++
	case !isVector(inst):
	case !c.ISA.Supports(inst):
		c.report(p, "the target lacks the extension %s; add it to -march", c.ISA.Missing(inst))
	case !at.reached():
	case inst.Is(riscv.SetsVType):
		c.checkSetter(p, at)
	case inst.Is(riscv.UsesVType):
		if !c.checkUser(p, &at.State) {
			c.checkElementGroup(p, &at.State)
		}
		c.checkRounding(p, at)
		c.guessWidths(p, &at.State)
	}
}

func isVector(inst *riscv.Inst) bool {
	return inst.Is(riscv.SetsVType|riscv.UsesVType) || inst.Operand(riscv.ClassV) != nil
}

func isTHead(p *obj.Prog) bool { return riscv.Info(p.As).Ext == riscv.ExtXTheadVector }

func (c *checker) count(state *State) {
	c.coverage.Vector++
	switch {
	case state.settings[0].at == nil && state.lostAt == nil:
		c.coverage.Unjudged++
	case state.opaque:
		c.coverage.Partly++
	}
}

func (c *checker) report(p *obj.Prog, format string, args ...any) {
	if c.Ignore == nil || !c.Ignore(p.Pos) {
		c.ctxt.Errorf(p.Pos, "%s: %s", c.Syntax.Mnemonic(p.As), fmt.Sprintf(format, args...))
	}
}

// spell returns a lower-case keyword in the case of the syntax.
func (c *checker) spell(v fmt.Stringer) string {
	if c.Syntax == riscv.GoSyntax {
		return strings.ToUpper(v.String())
	}
	return v.String()
}

// place says where q is, to a reader who is looking at p.
func (c *checker) place(q, p *obj.Prog) string {
	if q.Pos.File == p.Pos.File {
		return fmt.Sprint("line ", q.Pos.Line)
	}
	return fmt.Sprintf("%s:%d", c.ctxt.FileName(q.Pos.File), q.Pos.Line)
}

// since returns "after the call at line 11", or the like for another place where the vector state is lost.
func (c *checker) since(lostAt, p *obj.Prog) string {
	name, isEntry := c.entries[lostAt]
	switch {
	case name != "":
		return "on the way from the entry of " + name
	case isSystemCall(lostAt):
		return "after the system call at " + c.place(lostAt, p)
	case isEntry:
		return "on the way from the function's entry at " + c.place(lostAt, p)
	}
	return "after the call at " + c.place(lostAt, p)
}
