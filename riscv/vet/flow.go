package vet

import (
	"encoding/binary"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// An Entry is a place where control comes into a list of Progs.
type Entry struct {
	Prog *obj.Prog
	Name string // for findings; without it they give the Prog's line
	// Helper is set for a local function, whose callers may have set vtype.
	// At any other entry the calling convention leaves it unset.
	Helper bool
}

// Flow yields each Prog of the list that starts at first, with the state before
// it. The State is valid until the next is yielded. Without entries, first is
// the only one, and is no helper. Code that no entry reaches by direct jumps
// starts from an unknown state.
//
// The list may hold pseudo-instructions and virtual registers. The caller may
// turn a redundant VSETVLI into a NOP as it goes. Time is linear in the list's length.
func Flow(first *obj.Prog, entries ...Entry) iter.Seq2[*obj.Prog, *State] {
	return func(yield func(*obj.Prog, *State) bool) {
		if first == nil {
			return
		}
		if len(entries) == 0 {
			entries = []Entry{{Prog: first}}
		}
		g := newGraph(first, entries)
		g.solve(entries)
		var s State
		for i := range g.blocks {
			s = g.blocks[i].in
			for p, end := g.blocks[i].first, g.blocks[i].last.Link; p != end; p = p.Link {
				if !yield(p, &s) {
					return
				}
				s.step(instruction(p))
			}
		}
	}
}

// instruction returns p, or the instruction that it spells as a 32-bit number.
func instruction(p *obj.Prog) *obj.Prog {
	if p.As != riscv.AWORD && (p.As != obj.AINT || p.Aux != 4 || p.From.Sym != nil) {
		return p
	}
	var q obj.Prog
	code := binary.LittleEndian.AppendUint32(nil, uint32(p.From.Offset))
	if !riscv.Decode(&q, code, riscv.AllExtensions()) || q.Size != 4 || riscv.FlowOf(&q) != riscv.FlowNext {
		return p
	}
	q.Pos = p.Pos
	return &q
}

type block struct {
	first, last *obj.Prog
	in          State
	entry       bool
	millicode   bool // it leads to a return through another register than ra
	queued      bool
}

type graph struct {
	blocks []block
	index  map[*obj.Prog]int // of the blocks that start at a target or an entry
	work   []int
}

func newGraph(first *obj.Prog, entries []Entry) *graph {
	const unplaced = -1
	g := &graph{index: map[*obj.Prog]int{}}
	for _, e := range entries {
		g.index[e.Prog] = unplaced
	}
	onlyLabels := true // as in generated code; that saves a look-up for each instruction
	for p := first; p != nil; p = p.Link {
		if p.Target != nil {
			g.index[p.Target] = unplaced
		}
	}
	for p := range g.index {
		onlyLabels = onlyLabels && (p.As == obj.ANOP || p == first)
	}
	ended := true
	for p := first; p != nil; p = p.Link {
		target := false
		if !onlyLabels || p.As == obj.ANOP || p == first {
			_, target = g.index[p]
		}
		if target {
			g.index[p] = len(g.blocks)
		}
		if target || ended {
			g.blocks = append(g.blocks, block{first: p})
		}
		g.blocks[len(g.blocks)-1].last = p
		ended = riscv.FlowOf(p) != riscv.FlowNext
	}
	return g
}

// solve finds the state at the start of each block. A state only ever loses
// precision, in a bounded number of steps, so each block is visited a few times.
func (g *graph) solve(entries []Entry) {
	g.findMillicode()
	for _, e := range entries {
		if i := g.index[e.Prog]; i >= 0 {
			g.blocks[i].entry = true
			if e.Helper || g.blocks[i].millicode {
				g.reach(i, &opaqueState)
			} else {
				g.reach(i, &State{lostAt: e.Prog})
			}
		}
	}
	g.drain()
	for i := range g.blocks {
		if !g.blocks[i].in.reached() {
			g.reach(i, &opaqueState)
			g.drain()
		}
	}
}

// findMillicode marks the blocks that lead to a return through another register than
// ra: t0, or one through which a call in the list links. A function that starts with
// such a block has a convention of its own, though it may be global.
func (g *graph) findMillicode() {
	jumps, links := map[obj.Reg][]int{}, map[obj.Reg]bool{riscv.REG_T0: true}
	for i := range g.blocks {
		switch last := g.blocks[i].last; riscv.FlowOf(last) {
		case riscv.FlowIndirect:
			jumps[last.To.Reg] = append(jumps[last.To.Reg], i)
		case riscv.FlowCall:
			links[last.From.Reg] = true
		}
	}
	if maps.DeleteFunc(jumps, func(r obj.Reg, _ []int) bool { return !links[r] }); len(jumps) == 0 {
		return
	}
	before := g.predecessors()
	for link, work := range jumps {
		seen := make([]bool, len(g.blocks))
		for len(work) > 0 {
			i := work[len(work)-1]
			work = work[:len(work)-1]
			if b := &g.blocks[i]; !seen[i] && !b.writes(link) {
				seen[i], b.millicode = true, true
				work = append(work, before[i]...)
			}
		}
	}
}

func (g *graph) predecessors() [][]int {
	before := make([][]int, len(g.blocks)+1)
	for i, b := range g.blocks {
		flow := riscv.FlowOf(b.last)
		if flow == riscv.FlowNext || flow == riscv.FlowBranch || flow == riscv.FlowCall {
			before[i+1] = append(before[i+1], i)
		}
		if to := b.last.Target; to != nil && flow != riscv.FlowCall && g.index[to] >= 0 {
			before[g.index[to]] = append(before[g.index[to]], i)
		}
	}
	return before
}

func (b *block) writes(r obj.Reg) bool {
	for p := b.first; p != b.last.Link; p = p.Link {
		for ref := range riscv.Regs(p, 0) {
			if *ref.Reg == r && ref.Role&riscv.Def != 0 {
				return true
			}
		}
	}
	return false
}

func (g *graph) reach(i int, s *State) {
	if i < 0 || i == len(g.blocks) {
		return
	}
	if b := &g.blocks[i]; b.in.join(s) && !b.queued {
		b.queued = true
		g.work = append(g.work, i)
	}
}

func (g *graph) drain() {
	for len(g.work) > 0 {
		i := g.work[len(g.work)-1]
		g.work = g.work[:len(g.work)-1]
		b := &g.blocks[i]
		b.queued = false
		s := b.in
		for p := b.first; p != b.last.Link; p = p.Link {
			s.step(instruction(p))
		}
		flow := riscv.FlowOf(b.last)
		if target := b.last.Target; target != nil {
			if flow == riscv.FlowCall {
				g.reach(g.index[target], &opaqueState)
			} else {
				g.reach(g.index[target], &s)
			}
		}
		if flow == riscv.FlowNext || flow == riscv.FlowBranch || flow == riscv.FlowCall && g.returns(i) {
			g.reach(i+1, &s)
		}
	}
}

// returns reports whether the call that ends block i may come back.
func (g *graph) returns(i int) bool {
	for _, next := range g.blocks[i+1:] { // a call that ends its function does not
		if next.entry {
			return false
		}
		if !next.empty() {
			break
		}
	}
	callee := g.blocks[i].last.To.Sym
	return callee == nil || !neverReturns(callee.Name)
}

func (b *block) empty() bool {
	p := b.first
	for p != b.last.Link && (p.As == obj.ANOP || p.As == obj.APCALIGN) {
		p = p.Link
	}
	return p == b.last.Link
}

var noReturnNames = []string{
	"abort", "exit", "_exit", "_Exit", "longjmp", "siglongjmp", "pthread_exit", "__assert_fail", "__stack_chk_fail",
	"__cxa_throw", "__cxa_rethrow", "_Unwind_Resume", "__clang_call_terminate", "_ZSt9terminatev",
	"runtime.throw", "runtime.abort", "runtime.gopanic",
}

// neverReturns knows the functions of the C, C++ and Go runtimes after whose calls compilers put unrelated code.
func neverReturns(name string) bool {
	return slices.Contains(noReturnNames, name) || strings.HasPrefix(name, "runtime.panic") ||
		strings.HasPrefix(name, "_ZSt") && strings.Contains(name, "__throw_")
}
