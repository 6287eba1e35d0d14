package vet

import (
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// linkOf returns the register in which a call leaves the return address.
func linkOf(call *obj.Prog) obj.Reg {
	if call.From.Reg == obj.REG_NONE || call.As == riscv.ACJALR {
		return riscv.REG_RA
	}
	return call.From.Reg
}

// callsHelper reports whether the callee, which may be unknown, can have a convention of its own.
func callsHelper(p *obj.Prog) bool {
	return p.Target != nil || p.To.Sym != nil && p.To.Sym.Has(obj.AttrStatic) || linkOf(p) != riscv.REG_RA
}

// findMillicode marks the blocks that lead to a return through another register than
// ra: t0, or one through which a call in the list links. A function that starts with
// such a block has a convention of its own, though it may be global.
func (g *graph) findMillicode() {
	if !g.hasIndirect {
		return
	}
	jumps := map[obj.Reg][]int{}
	links := map[obj.Reg]bool{riscv.REG_T0: true}
	for i := range g.blocks {
		last := g.blocks[i].last
		switch riscv.FlowOf(last) {
		case riscv.FlowIndirect:
			jumps[last.To.Reg] = append(jumps[last.To.Reg], i)
		case riscv.FlowCall:
			links[linkOf(last)] = true
		}
	}
	before := g.predecessors()
	for link := range links {
		writesLink := func(p *obj.Prog) bool { return writes(p, link) }
		seen := make([]bool, len(g.blocks))
		for work := jumps[link]; len(work) > 0; {
			i := work[len(work)-1]
			work = work[:len(work)-1]
			if !seen[i] && !g.blocks[i].has(writesLink) {
				g.blocks[i].millicode = true
				work = append(work, before[i]...)
			}
			seen[i] = true
		}
	}
}

func (g *graph) predecessors() [][]int {
	before := make([][]int, len(g.blocks))
	for i := range g.blocks {
		last := g.blocks[i].last
		flow, next, target := riscv.FlowOf(last), g.next(i), g.target(last)
		falls := flow == riscv.FlowNext || flow == riscv.FlowBranch || flow == riscv.FlowCall && g.mayReturn(i)
		if falls && next != noBlock {
			before[next] = append(before[next], i)
		}
		if (flow == riscv.FlowBranch || flow == riscv.FlowJump) && target != noBlock {
			before[target] = append(before[target], i)
		}
	}
	return before
}

func writes(p *obj.Prog, r obj.Reg) bool {
	for ref := range riscv.Regs(p, 0) {
		if *ref.Reg == r && ref.Role&riscv.Def != 0 {
			return true
		}
	}
	return false
}

// mayReturn reports whether the call that ends block i may come back. One that ends its function does not.
func (g *graph) mayReturn(i int) bool {
	takesSpace := func(p *obj.Prog) bool { return p.As != obj.ANOP && p.As != obj.APCALIGN }
	for next := g.next(i); next != noBlock; next = g.next(next) {
		if g.blocks[next].entry {
			return false
		}
		if g.blocks[next].has(takesSpace) {
			return !neverReturns(g.blocks[i].last.To.Sym)
		}
	}
	return false
}

var noReturnNames = []string{
	"abort", "exit", "_exit", "_Exit", "longjmp", "siglongjmp", "pthread_exit", "__assert_fail", "__stack_chk_fail",
	"__cxa_throw", "__cxa_rethrow", "_Unwind_Resume", "__clang_call_terminate", "_ZSt9terminatev",
	"runtime.throw", "runtime.abort", "runtime.gopanic",
}

// neverReturns knows the functions of the C, C++ and Go runtimes after whose calls compilers put unrelated code.
func neverReturns(callee *obj.LSym) bool {
	if callee == nil {
		return false
	}
	name := callee.Name
	return slices.Contains(noReturnNames, name) || strings.HasPrefix(name, "runtime.panic") ||
		strings.HasPrefix(name, "_ZSt") && strings.Contains(name, "__throw_")
}
