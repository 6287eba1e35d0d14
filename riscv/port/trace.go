package port

import (
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A trace follows one C function through its branches and calls. It finds the
// instructions that belong to it, its returns, and how deep its stack goes.
type trace struct {
	ctxt      *obj.Link
	code      *code
	stackArgs int64 // bytes of arguments on the stack
	ported    *int  // the instructions that all traces have reached

	reached map[*node]*facts
	nodes   []*node // those reached, in the order of the source
	depth   int64   // the most bytes below the entry's sp
	scales  bool    // the depth grows with VLEN
	origins []origin
	calls   []*node
	steps   int
	lacking []*node // for each extension that -march lacks, the first bytes that need it
	failed  bool
}

// facts is what a trace knows of one instruction.
type facts struct {
	sp            value     // unknown if it varies
	origins       originSet // of the address that it jumps to
	returnsToGo   bool
	returnsWithin bool
}

// Beyond these, a function is refused.
const (
	maxSteps     = 20_000_000
	maxCallDepth = 100
	maxStack     = 64 << 20
)

func (t *trace) fail(n *node, format string, args ...any) {
	if !t.failed {
		t.ctxt.Errorf(n.Pos, "cannot port this: "+format, args...)
	}
	t.failed = true
}

func (t *trace) run(entry *node) {
	var regs registers
	regs.x[riscv.RegNum(riscv.REG_SP)] = value{kind: stackAddress}
	for _, r := range []obj.Reg{riscv.REG_GP, riscv.REG_TP} {
		regs.x[riscv.RegNum(r)] = value{kind: cOnly, n: int32(riscv.RegNum(r))}
	}
	t.reached = map[*node]*facts{}
	t.call(entry, riscv.REG_RA, regs)
	for _, n := range t.lacking {
		t.ctxt.Errorf(n.Pos, "cannot port this: the bytes are %s, which needs the extension %s; add it to -march",
			riscv.Info(n.As).Name, n.lacks)
		t.failed = true
	}
	t.nodes = inOrder(t.reached)
	jumpsTo := map[*node]bool{}
	for _, n := range t.nodes {
		f := t.reached[n]
		if f.origins != 0 && (f.returnsToGo || f.returnsWithin) {
			t.fail(n, "it is a return on one path and a jump on another")
		}
		for _, to := range t.targets(n) {
			jumpsTo[to] = true
		}
	}
	for _, n := range t.nodes {
		if n.code != nil && !jumpsTo[n.code] {
			t.fail(n, "it takes the address of code for more than a jump or a call, which Go assembly cannot do")
		}
	}
}

// A walk is the trace of one call.
type walk struct {
	*trace
	link   obj.Reg
	before map[*node]*registers
	work   []*node
	exit   *registers // nil if the call never returns
}

// call traces a call of entry, and returns the registers after it.
func (t *trace) call(entry *node, link obj.Reg, regs registers) *registers {
	regs.x[riscv.RegNum(link)] = value{kind: returnAddress, n: int32(len(t.calls))}
	t.calls = append(t.calls, entry)
	defer func() { t.calls = t.calls[:len(t.calls)-1] }()
	w := walk{trace: t, link: link, before: map[*node]*registers{}}
	w.reach(entry, entry, regs)
	for len(w.work) > 0 && !t.failed {
		n := w.work[len(w.work)-1]
		w.work = w.work[:len(w.work)-1]
		w.visit(n, *w.before[n])
	}
	return w.exit
}

func (w *walk) reach(from, n *node, regs registers) {
	known := w.before[n]
	switch {
	case n == nil:
		w.fail(from, "execution runs past the end of the section")
	case known == nil:
		w.before[n] = &regs
		w.work = append(w.work, n)
	case known.join(&regs):
		w.work = append(w.work, n)
	}
}

func (w *walk) visit(n *node, regs registers) {
	w.check(n, &regs)
	if w.failed {
		return
	}
	flow, to := riscv.FlowOf(&n.Prog), regs.get(n.To.Reg)
	switch {
	case n.As == riscv.AJALR && to.kind == codeAddress && n.To.Offset == 0:
		w.reached[n].origins |= to.origins
		for _, target := range w.targets(n) {
			if flow == riscv.FlowCall {
				w.visitCall(n, target, regs)
			} else {
				w.reach(n, target, regs)
			}
		}
	case flow == riscv.FlowCall:
		w.visitCall(n, n.target, regs)
	case n.As == riscv.AJALR:
		w.visitReturn(n, regs)
	case flow == riscv.FlowReturn: // a trap
	default:
		result := w.evaluate(n, &regs)
		if result.kind == cOnly && n.To.Reg != result.register() {
			w.refuseCOnly(n, result)
		}
		regs.step(&n.Prog, result)
		if regs.sp().kind != stackAddress {
			w.fail(n, "sp changes by an amount with no known bound, and a Go frame has a fixed size")
		}
		if n.target != nil {
			w.reach(n, n.target, regs)
		}
		if flow != riscv.FlowJump {
			w.reach(n, n.next, regs)
		}
	}
}

// check refuses what is unsafe in n, and notes where the stack is.
func (w *walk) check(n *node, regs *registers) {
	sp := regs.sp()
	w.steps++
	switch {
	case n.refusal != "":
		w.fail(n, "%s", n.refusal)
	case sp.kind != stackAddress:
		w.fail(n, "sp differs between the paths that lead here, and a Go frame has a fixed size")
	case w.steps > maxSteps:
		w.fail(n, "the function's calls take more than %d steps to follow", maxSteps)
	case -sp.least() > maxStack:
		w.fail(n, "the function needs more than %d MiB of stack", maxStack>>20)
	}
	w.deepen(sp.least(), sp)
	w.record(n, sp)
	w.checkRegisters(n, regs)
	mem := riscv.Info(n.As).Operand(riscv.ClassMem)
	if mem != nil {
		a := mem.Get(&n.Prog)
		w.checkAccess(n, regs.get(a.Reg), a.Offset)
	}
	for _, address := range regs.theadAddresses(&n.Prog) {
		w.checkAccess(n, address, 0)
	}
}

// deepen makes room on the stack down to an offset from the entry's sp, which was reached from base.
func (t *trace) deepen(offset int64, base value) {
	t.depth = max(t.depth, -offset)
	t.scales = t.scales || base.scaled != 0
}

// record notes that n runs with that sp.
func (t *trace) record(n *node, sp value) {
	if f, ok := t.reached[n]; ok {
		if f.sp != sp {
			f.sp = value{}
		}
		return
	}
	t.reached[n] = &facts{sp: sp}
	*t.ported++
	if *t.ported > maxPorted {
		t.fail(n, "the functions have more than the limit of %d instructions", maxPorted)
	}
	if n.lacks != "" && !slices.ContainsFunc(t.lacking, func(first *node) bool { return first.lacks == n.lacks }) {
		t.lacking = append(t.lacking, n)
	}
}

// checkRegisters lets gp and tp serve as scratch registers: what C keeps in them may only be saved on the stack.
func (t *trace) checkRegisters(n *node, regs *registers) {
	for ref := range riscv.Regs(&n.Prog, 0) {
		v := regs.get(*ref.Reg)
		isSaved := n.As == riscv.ASD && ref.Reg == &n.From.Reg && regs.get(n.To.Reg).kind == stackAddress
		if v.kind == cOnly && ref.Role&riscv.Use != 0 && !isSaved {
			t.refuseCOnly(n, v)
		}
	}
	if n.As == riscv.AAMOCASQ {
		for _, o := range riscv.Info(n.As).Operands[:2] { // each names the first of a pair
			first := *o.Reg(&n.Prog)
			if slices.Contains(reserved[:], first) || slices.Contains(reserved[:], first+1) {
				t.fail(n, "its pair of registers has one that Go reserves")
			}
		}
	}
}

func (t *trace) refuseCOnly(n *node, v value) {
	t.fail(n, "it uses %s, which does not hold in Go what it holds in C", riscv.GNUSyntax.RegName(v.register()))
}

// checkAccess keeps a load or a store on the stack within the frame and the arguments.
func (w *walk) checkAccess(n *node, base value, displacement int64) {
	if base.kind != stackAddress {
		return
	}
	offset := base.least() + displacement
	if offset >= w.stackArgs && base.exact() {
		w.fail(n, "it reaches into the caller's stack, past the arguments that the Go signature has")
	}
	w.deepen(offset, base)
}

func (w *walk) visitCall(n, target *node, regs registers) {
	switch {
	case target == nil:
		w.fail(n, "it calls through a register to an unknown place, so its stack has no known bound")
		return
	case slices.Contains(w.calls, target) || len(w.calls) > maxCallDepth:
		w.fail(n, "the call is recursive, so its stack has no known bound")
		return
	}
	after := w.call(target, n.From.Reg, regs)
	if after == nil {
		return
	}
	// The callee restores s0 to s11 through memory, which a trace does not follow.
	for r := riscv.REG_S0; r <= riscv.REG_S11; r++ {
		isSaved := r <= riscv.REG_S1 || r >= riscv.REG_S2
		if isSaved && after.get(r).kind == unknown {
			after.x[riscv.RegNum(r)] = regs.get(r)
		}
	}
	w.reach(n, n.next, *after)
}

func (w *walk) visitReturn(n *node, regs registers) {
	level := int32(len(w.calls) - 1)
	to := regs.get(n.To.Reg)
	// A return address that has been saved and restored is unknown.
	returns := to == value{kind: returnAddress, n: level} || to.kind == unknown && n.To.Reg == w.link
	if !returns || n.To.Offset != 0 {
		w.fail(n, "it jumps through a register to an unknown place; "+
			"only a label, an entry of a constant table or the return address will do")
		return
	}
	if level == 0 {
		w.reached[n].returnsToGo = true
	} else {
		w.reached[n].returnsWithin = true
	}
	if w.exit == nil {
		w.exit = &regs
	}
	w.exit.join(&regs)
}
