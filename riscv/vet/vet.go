// Package vet finds vector code that will trap, by following vtype through the
// control flow of a list of Progs.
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
	ISA    riscv.ISA    // the target; the zero ISA stands for riscv.AllExtensions

	// Entries are the functions in the list. Without any, the list is one function, and no helper.
	Entries []Entry

	// GoRegisters reports writes to g, GP and TP, which belong to Go's runtime.
	GoRegisters bool
}

// Check records in ctxt an error for each instruction that may trap, or that
// the specification reserves, in the list that starts at first. It is silent
// where vtype cannot be known. The list may hold pseudo-instructions.
//
// Operands that are wrong under every vtype are reported by riscv.Span; Check
// repeats only those that break the rules for vector registers, in the same words.
func Check(ctxt *obj.Link, first *obj.Prog, opts Options) {
	if opts.ISA == (riscv.ISA{}) {
		opts.ISA = riscv.AllExtensions()
	}
	c := checker{ctxt, opts, map[*obj.Prog]string{}}
	for _, e := range opts.Entries {
		c.names[e.Prog] = e.Name
	}
	for p, state := range Flow(first, opts.Entries...) {
		p = instruction(p)
		inst := riscv.Info(p.As)
		if opts.GoRegisters {
			c.checkGoRegisters(p)
		}
		switch {
		case inst.Ext == riscv.ExtXTheadVector, !inst.Is(riscv.SetsVType) && inst.Operand(riscv.ClassV) == nil:
		case !opts.ISA.Supports(inst):
			c.report(p, "the target lacks the extension %s; add it to -march", opts.ISA.Missing(inst))
		case p.As == riscv.AVSETVLI || p.As == riscv.AVSETIVLI:
			c.checkSetter(p, state)
		case inst.Is(riscv.UsesVType):
			c.checkUser(p, state)
		}
	}
}

type checker struct {
	ctxt *obj.Link
	Options
	names map[*obj.Prog]string // of the entries
}

func (c *checker) report(p *obj.Prog, format string, args ...any) {
	c.ctxt.Errorf(p.Pos, "%s: %s", c.Syntax.Mnemonic(p.As), fmt.Sprintf(format, args...))
}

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

// origin returns "E32, M8 set at line 11".
func (c *checker) origin(setter, p *obj.Prog) string {
	vt := vtypeOf(setter)
	return fmt.Sprintf("%s, %s set at %s", c.spell(vt.SEW()), c.spell(vt.LMUL()), c.place(setter, p))
}

func (c *checker) checkUser(p *obj.Prog, state *State) {
	for _, setter := range state.setters {
		if setter == nil {
			break
		}
		vt := vtypeOf(setter)
		if c.checkVType(vt) != nil {
			continue // reported where it is set
		}
		v := riscv.CheckVector(p, vt, c.Syntax)
		if v == nil {
			v = c.checkWidths(p, vt.SEW())
		}
		if v == nil {
			v = riscv.CheckSourceWidths(p, vt, c.Syntax)
		}
		if v == nil {
			continue
		}
		if _, err := riscv.Encode(p, c.Syntax); err != nil && riscv.Info(p.As).Size != 0 {
			c.ctxt.Errorf(p.Pos, "%v", err)
		} else {
			c.report(p, "%s (%s); %s", v.Problem, c.origin(setter, p), v.Remedy)
		}
		return
	}
	if state.lostAt != nil {
		c.report(p, "%s; put a %s before it", c.loss(p, state), c.Syntax.Mnemonic(riscv.AVSETVLI))
	}
}

// loss says where vtype was lost.
func (c *checker) loss(p *obj.Prog, state *State) string {
	verb, at := "is not", state.lostAt
	if state.setters[0] != nil || state.opaque {
		verb = "may not be"
	}
	switch {
	case c.names[at] != "":
		return fmt.Sprintf("vtype %s set on the way from the entry of %s", verb, c.names[at])
	case at.As == riscv.AECALL || at.As == riscv.ASCALL:
		return fmt.Sprintf("vtype %s set after the system call at %s", verb, c.place(at, p))
	case riscv.FlowOf(at) == riscv.FlowCall:
		return fmt.Sprintf("vtype %s set after the call at %s", verb, c.place(at, p))
	}
	return fmt.Sprintf("vtype %s set on the way from the function's entry at %s", verb, c.place(at, p))
}

func (c *checker) checkSetter(p *obj.Prog, state *State) {
	vt := vtypeOf(p)
	if v := c.checkVType(vt); v != nil {
		c.report(p, "%v", v)
		return
	}
	if !onlySetsVType(p) {
		return
	}
	const remedy = "give it a length or a result register"
	for _, setter := range state.setters {
		if setter != nil && vtypeOf(setter).Ratio() != vt.Ratio() && c.checkVType(vtypeOf(setter)) == nil {
			c.report(p, "keeping vl while SEW/LMUL changes is reserved (%s); %s", c.origin(setter, p), remedy)
			return
		}
	}
	if state.lostAt != nil {
		c.report(p, "it keeps vl, but %s; %s", c.loss(p, state), remedy)
	}
}

func (c *checker) checkGoRegisters(p *obj.Prog) {
	for ref := range riscv.Regs(p, 0) {
		var job string
		switch *ref.Reg {
		case riscv.REG_G:
			job = "g (X27), which holds the current goroutine"
		case riscv.REG_GP:
			job = "GP (X3), which Go reserves"
		case riscv.REG_TP:
			job = "TP (X4), which holds the thread pointer"
		}
		if job != "" && ref.Role&riscv.Def != 0 {
			c.report(p, "writes %s, and a signal can come at any time; use another register", job)
		}
	}
}
