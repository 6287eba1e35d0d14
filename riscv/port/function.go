package port

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/plan9"
)

// A function is a C function on its way to Go. It becomes one TEXT that holds
// all that it calls, with one frame for all of their stack. So SP never moves,
// and the return address stays where a traceback expects it.
type function struct {
	*unit
	*Func
	data  *data
	entry *node
	pos   obj.Pos

	trace trace
	plan  plan

	last   *obj.Prog
	labels map[*node]*obj.Prog
	done   *obj.Prog
}

func (fn *function) port() error {
	args, results, err := fn.cConvention()
	if err != nil {
		return err
	}
	fn.trace = trace{ctxt: fn.ctxt, code: fn.data.code, ported: &fn.ported}
	for _, arg := range args {
		if arg.reg == obj.REG_NONE {
			fn.trace.stackArgs += 8
		}
	}
	fn.trace.run(fn.entry)
	if fn.trace.failed {
		return nil
	}
	if fn.plan, err = newPlan(&fn.trace, slices.Concat(args, results)); err != nil {
		return err
	}
	text := riscv.NewText(fn.ctxt, fn.goSymbol(fn.goName), 0, fn.plan.frame, fn.argsSize())
	text.Pos = fn.pos
	fn.last = text
	fn.done = fn.newLabel("done")
	fn.makeLabels()
	fn.enter(args)
	if fn.plan.callsBody {
		fn.add(riscv.AJAL, riscv.REG_RA, fn.labels[fn.entry])
		fn.add(obj.AJMP, fn.done)
	} else if fn.trace.nodes[0] != fn.entry {
		fn.add(obj.AJMP, fn.labels[fn.entry])
	}
	for _, n := range fn.trace.nodes {
		fn.copy(n)
	}
	fn.leave(results)
	fn.keepComments(text)
	signature := "func " + fn.goName + fn.signatureText()
	fn.remarks[text] = strings.TrimSpace(fn.remarks[text] + "\n" + signature + "\n" + fn.plan.describe())
	return nil
}

func (fn *function) newLabel(name string) *obj.Prog {
	label := fn.ctxt.NewProg()
	label.As, label.From.Sym = obj.ANOP, &obj.LSym{Name: name}
	return label
}

func (fn *function) makeLabels() {
	fn.labels = map[*node]*obj.Prog{fn.entry: fn.newLabel(fn.symbol)}
	for _, n := range fn.trace.nodes {
		for _, to := range append(fn.trace.targets(n), n.target) {
			if to != nil && fn.labels[to] == nil {
				fn.labels[to] = fn.newLabel(to.label)
			}
		}
	}
}

func (fn *function) place(label *obj.Prog) {
	label.Pos = fn.last.Pos
	fn.last.Link = label
	fn.last = label
}

func (fn *function) add(as obj.As, args ...obj.Arg) *obj.Prog {
	fn.last = fn.ctxt.Appendp(fn.last)
	if err := riscv.Fill(fn.last, as, args...); err != nil {
		fn.ctxt.Errorf(fn.last.Pos, "%v", err)
	}
	return fn.last
}

// enter sets up C's stack and moves the arguments to where C has them.
func (fn *function) enter(args []transfer) {
	const scratch, limit = riscv.REG_T0, riscv.REG_T1
	if fn.trace.scales {
		fits := fn.newLabel("fits")
		read := fn.add(riscv.ACSRR, scratch, riscv.CSR_VLENB)
		fn.remarks[read] = fmt.Sprintf("the frame has room for a VLEN of up to %d", 8*maxVLENB)
		fn.add(riscv.AMOV, limit, riscv.Imm(maxVLENB))
		fn.add(riscv.ABLEU, scratch, limit, fits)
		fn.add(obj.AUNDEF)
		fn.place(fits)
	}
	slot := riscv.Mem(riscv.REG_SP, fn.plan.top)
	if sp, ok := fn.plan.renames[riscv.REG_SP]; ok {
		fn.add(riscv.AADDI, sp, riscv.REG_SP, riscv.Imm(fn.plan.top))
		fn.add(riscv.AANDI, sp, sp, riscv.Imm(-stackAlign))
		slot = riscv.Mem(sp, 0)
	}
	for _, arg := range args {
		if arg.reg == obj.REG_NONE {
			fn.add(arg.as, riscv.REG_A0, arg.param) // A0 is loaded below
			fn.add(riscv.AMOV, slot, riscv.REG_A0)
			slot.Offset += 8
		}
	}
	for _, arg := range args {
		if arg.reg != obj.REG_NONE && arg.param.Sym.Name != "_" {
			fn.add(arg.as, arg.reg, arg.param)
		}
	}
}

func (fn *function) leave(results []transfer) {
	if fn.last.As == obj.AJMP && fn.last.Target == fn.done {
		*fn.last = obj.Prog{As: obj.ANOP, Pos: fn.last.Pos}
	}
	fn.place(fn.done)
	for _, result := range results {
		fn.add(result.as, result.param, result.reg)
	}
	fn.add(obj.ARET)
}

// copy appends the Go form of one instruction.
func (fn *function) copy(n *node) {
	const leastAlign, mostAlign = 8, 2048 // what Go's PCALIGN takes
	fn.add(obj.ANOP).Pos = n.Pos
	if leastAlign <= n.align && n.align <= mostAlign && n != fn.entry {
		fn.add(obj.APCALIGN, riscv.Imm(n.align))
	}
	if label, ok := fn.labels[n]; ok {
		fn.place(label)
	}
	facts := fn.trace.reached[n]
	if facts.returnsToGo && !fn.plan.callsBody {
		fn.add(obj.AJMP, fn.done)
		return
	}
	p := fn.resolve(n)
	fn.plan.apply(&p, facts.sp)
	loads, stores := fn.plan.rewrite(&p)
	if facts.origins != 0 {
		fn.dispatch(n, p.From.Reg, p.To.Reg)
		return
	}
	for _, load := range loads {
		fn.add(riscv.AMOV, load.reg, load.slot)
	}
	*fn.add(obj.ANOP) = p
	if (fn.plan.keepsScratch || len(loads) > 1) && riscv.Info(p.As).Ext == riscv.ExtZbb {
		fn.encodeAsWord(fn.last)
	}
	useGoSpelling(fn.last)
	for _, store := range stores {
		fn.add(riscv.AMOV, store.slot, store.reg)
	}
}

// resolve returns the instruction of n, with the label or the address that it names.
func (fn *function) resolve(n *node) obj.Prog {
	p := n.Prog
	p.Target = fn.labels[n.target]
	if n.code != nil {
		p.From = obj.ConstAddr(fn.data.token(n.code) + n.address.bias)
	} else if n.As == riscv.AMOV {
		var err error
		if p.From, err = fn.data.address(n.address); err != nil {
			fn.ctxt.Errorf(n.Pos, "cannot port this: %v", err)
		}
	}
	return p
}

// encodeAsWord turns p into a WORD, which Go cannot expand through its scratch register.
func (fn *function) encodeAsWord(p *obj.Prog) {
	bits, err := riscv.Encode(p, riscv.GoSyntax)
	if err != nil {
		fn.ctxt.Errorf(p.Pos, "%v", err)
	}
	fn.remarks[p] = plan9.Format(p) + " "
	*p = obj.Prog{As: riscv.AWORD, From: obj.ConstAddr(int64(bits)), Pos: p.Pos}
}

// useGoSpelling respells p as a Go programmer would write it.
func useGoSpelling(p *obj.Prog) {
	move := riscv.MoveFor(p.As)
	switch {
	case move != obj.AXXX:
		p.As = move
	case p.As == riscv.AJAL && p.From.Reg == riscv.REG_ZERO:
		p.As, p.From = obj.AJMP, obj.Addr{}
	case p.As == riscv.AADDI && p.Reg == riscv.REG_ZERO:
		p.As, p.Reg = riscv.AMOV, obj.REG_NONE
	case p.As == riscv.AADDI && p.From.Offset == 0 && p.Reg == p.To.Reg:
		*p = obj.Prog{As: obj.ANOP, Pos: p.Pos}
	case p.As == riscv.AADDI && p.From.Offset == 0:
		p.As, p.From, p.Reg = riscv.AMOV, obj.RegAddr(p.Reg), obj.REG_NONE
	case p.As == riscv.ABEQ && p.Reg == riscv.REG_ZERO:
		p.As, p.Reg = riscv.ABEQZ, obj.REG_NONE
	case p.As == riscv.ABNE && p.Reg == riscv.REG_ZERO:
		p.As, p.Reg = riscv.ABNEZ, obj.REG_NONE
	}
}
