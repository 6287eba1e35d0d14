package rvv

import (
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/vet"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// maxNoSplitFrame is the largest frame that safely does without a stack check.
const maxNoSplitFrame = 512

// An emitter turns allocated instructions into Progs.
type emitter struct {
	*Code
	ctxt   *obj.Link
	cursym *obj.LSym
	last   *obj.Prog
	labels map[*block]*obj.Prog
	site   *ir.Site
	pos    obj.Pos
}

// Emit defines cursym as the function in Go's ABI0, and vets it. Errors go to ctxt.
func (c *Code) Emit(ctxt *obj.Link, cursym *obj.LSym) {
	frame, flags := int64(0), obj.AttrNoSplit
	if c.spills > 0 { // with the return address, that keeps SP aligned as C wants it
		frame = (c.spills | 1) * wordSize
	}
	if frame > maxNoSplitFrame {
		flags = 0
	}
	e := &emitter{Code: c, ctxt: ctxt, cursym: cursym, labels: map[*block]*obj.Prog{}}
	e.at(c.f.Site)
	text := riscv.NewText(ctxt, cursym, flags, frame, int32(c.args))
	e.last, text.Pos, cursym.Pos = text, e.pos, e.pos
	for _, b := range c.blocks {
		if b.target != nil && e.labels[b.target] == nil {
			e.labels[b.target] = ctxt.NewProg()
		}
	}
	for _, b := range c.blocks {
		e.block(b)
	}
	dropRedundantStates(text)
	if c.core.Dialect == target.THead {
		respellStates(ctxt, text)
	}
	vet.Check(ctxt, text, vet.Options{GoRegisters: true})
}

// dropRedundantStates unlinks each vsetvli that sets what already holds on every path to it.
func dropRedundantStates(text *obj.Prog) {
	for p, state := range vet.Flow(text) {
		if state.Redundant(p) {
			p.As = obj.AXXX
		}
	}
	for p := text; p != nil; p = p.Link {
		for p.Link != nil && p.Link.As == obj.AXXX {
			p.Link = p.Link.Link
		}
	}
}

func (e *emitter) at(site *ir.Site) {
	if site != e.site {
		file, line := site.Position()
		e.site, e.pos = site, obj.Pos{File: e.ctxt.File(file), Line: int32(line)}
	}
}

func (e *emitter) add(as obj.As, args ...obj.Arg) {
	p := e.ctxt.NewProg()
	e.last.Link, e.last, p.Pos = p, p, e.pos
	if err := riscv.Fill(p, as, args...); err != nil {
		e.ctxt.Errorf(e.pos, "%v", err)
	}
}

// block emits b with a vsetvli before each run. One more goes before a loop that
// needs a single state, which makes those inside it redundant.
func (e *emitter) block(b *block) {
	if b.last != nil {
		if state, ok := e.soleState(e.blocks[b.index : b.last.index+1]); ok {
			e.setState(state)
		}
	}
	if label, ok := e.labels[b]; ok {
		label.As, label.Pos = obj.ANOP, e.pos
		e.last.Link, e.last = label, label
	}
	runs := runsOf(b.insts)
	for i, in := range b.insts {
		e.at(in.site)
		switch {
		case in.setsLength():
			e.add(riscv.AVSETVLI, e.operand(in.dst), e.operand(in.src[0]), runs[0].config.vtype())
			runs = runs[1:]
			continue
		case len(runs) > 0 && runs[0].start == i:
			e.setState(runs[0].config)
			runs = runs[1:]
		}
		if b.jumps && i == len(b.insts)-1 {
			e.inst(in, e.labels[b.target])
		} else {
			e.inst(in, nil)
		}
	}
}

// soleState returns the state of a loop, if it needs just one and leaves the register of its length alone.
func (e *emitter) soleState(loop []*block) (state config, ok bool) {
	for _, b := range loop {
		for _, r := range runsOf(b.insts) {
			if ok && !r.config.setsSameAs(state) {
				return state, false
			}
			state, ok = r.config, true
		}
	}
	writesLength := func(in *inst) bool { return in.dst.reg == state.length }
	for _, b := range loop {
		if state.length != none && slices.ContainsFunc(b.insts, writesLength) {
			return state, false
		}
	}
	return state, ok
}

func (c config) setsSameAs(d config) bool {
	return c.vtype() == d.vtype() && c.length == d.length && c.lanes == d.lanes
}

func (e *emitter) setState(c config) {
	switch c.length {
	case none:
		e.add(riscv.AVSETIVLI, riscv.REG_ZERO, riscv.Imm(c.lanes), c.vtype())
	case zero:
		e.add(riscv.AVSETVLI, riscv.REG_TMP, riscv.REG_ZERO, c.vtype())
	default:
		e.add(riscv.AVSETVLI, riscv.REG_ZERO, e.regs[c.length].phys, c.vtype())
	}
}

func (e *emitter) inst(in *inst, target *obj.Prog) {
	if in.as == copyAs {
		e.copy(in)
		return
	}
	if in.truncates {
		e.add(riscv.ACSRRWI, riscv.REG_TMP, riscv.CSR_FRM, riscv.Imm(riscv.RTZ))
		defer e.add(riscv.ACSRRW, riscv.REG_ZERO, riscv.CSR_FRM, riscv.REG_TMP)
	}
	args := make([]obj.Arg, 0, len(in.src)+2)
	if in.dst.kind != argNone {
		args = append(args, e.operand(in.dst))
	}
	for _, a := range in.src {
		if a.kind != argNone {
			args = append(args, e.operand(a))
		}
	}
	if target != nil {
		args = append(args, target)
	}
	if in.as == riscv.AADDI && in.src[0].reg == zero && !in.raw {
		e.add(riscv.AMOV, args[0], args[2])
	} else {
		e.add(in.as, args...)
	}
	if in.raw {
		if _, err := riscv.Encode(e.last, riscv.GoSyntax); err != nil {
			e.ctxt.Errorf(e.pos, "%v", err)
		}
	}
}

func (e *emitter) copy(in *inst) {
	dst, src := e.phys(in.dst), e.phys(in.src[0])
	info := e.regs[in.dst.reg]
	switch {
	case dst == src:
	case info.class == riscv.ClassX:
		e.add(riscv.AMOV, dst, src)
	case info.class == riscv.ClassF:
		e.add(riscv.AMOVD, dst, src)
	case in.config.loose: // a mask of RVV 0.7.1
		e.add(riscv.ATHVMANDMM, dst, src, src)
	default:
		n := min(in.group, info.align)
		as := [...]obj.As{1: riscv.AVMV1RV, 2: riscv.AVMV2RV, 4: riscv.AVMV4RV, 8: riscv.AVMV8RV}[n]
		if e.core.Dialect == target.THead {
			as = riscv.ATHVMVVV
		}
		for part := obj.Reg(0); part < obj.Reg(in.group); part += obj.Reg(n) {
			e.add(as, dst+part, src+part)
		}
	}
}

func (e *emitter) phys(a arg) obj.Reg { return e.regs[a.reg].phys + obj.Reg(a.part) }

func (e *emitter) operand(a arg) obj.Arg {
	switch a.kind {
	case argImm:
		return riscv.Imm(a.imm)
	case argMem:
		return riscv.Mem(e.phys(a), a.imm)
	case argSpill:
		return riscv.Mem(riscv.REG_SP, wordSize*(1+a.imm)) // above the return address
	case argBuffer:
		return riscv.AddressOf(riscv.Mem(riscv.REG_SP, wordSize*(1+a.imm)))
	case argTable:
		return riscv.AddressOf(e.table(a.imm).Addr())
	case argSlot:
		s := e.slots[a.imm]
		return obj.Addr{Type: obj.TYPE_MEM, Name: obj.NAME_PARAM, Sym: &obj.LSym{Name: s.name}, Offset: s.offset}
	}
	return e.phys(a)
}
