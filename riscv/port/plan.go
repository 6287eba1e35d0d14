package port

import (
	"maps"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

const (
	linkSize   = 8  // Go keeps the return address at the bottom of a frame
	stackAlign = 16 // what C expects of sp; Go gives 8
)

// A plan says what becomes of a C function's registers and stack.
//
// Where sp is only the base of scalar loads and stores, at offsets that are the
// same on every path, those go straight to the Go frame. Otherwise another
// register stands for sp, and points into that frame.
type plan struct {
	assignment
	frame int64
	top   int64 // where the entry's sp lies above SP, before it is aligned

	callsBody    bool // one return serves both Go and a local call, so Go calls the body too
	keepsDynamic bool // it sets frm, so the dynamic rounding mode may not be RNE
}

func newPlan(t *trace, transfers []transfer) (pl plan, err error) {
	pl.top = linkSize + roundUp(t.depth, 8)
	u := usage{weight: map[obj.Reg]int64{}, pinned: map[obj.Reg]bool{}}
	for _, tr := range transfers {
		u.pin(tr.reg)
	}
	needsSP, exclusive, times := false, false, frequencies(t.nodes)
	for i, n := range t.nodes {
		facts := t.reached[n]
		pl.callsBody = pl.callsBody || facts.returnsToGo && facts.returnsWithin
		pl.keepsDynamic = pl.keepsDynamic || setsRoundingMode(&n.Prog)
		u.needsScratch = u.needsScratch || facts.origins != 0
		// A load or a store between LR and SC could make the SC fail for ever.
		exclusive = exclusive || n.As == riscv.ALRW || n.As == riscv.ALRD
		if !facts.returnsToGo || facts.returnsWithin {
			u.count(&n.Prog, times[i], exclusive)
		}
		exclusive = exclusive && n.As != riscv.ASCW && n.As != riscv.ASCD
		for ref := range riscv.Regs(&n.Prog, 0) {
			needsSP = needsSP || *ref.Reg == riscv.REG_SP && !pl.reachesFrame(&n.Prog, facts.sp)
		}
	}
	if pl.callsBody {
		u.pin(riscv.REG_RA)
	}
	delete(u.weight, riscv.REG_SP)
	if needsSP {
		u.pin(riscv.REG_SP)
		pl.top += stackAlign - 8
	}
	pl.assignment, err = assignRegisters(&u)
	pl.top += 8 * int64(len(pl.slots))
	pl.frame = pl.top - linkSize + t.stackArgs
	if u.weight[riscv.REG_RA] > 0 || slices.Contains(slices.Collect(maps.Values(pl.renames)), riscv.REG_RA) {
		pl.frame = max(pl.frame, 8) // so that Go saves and restores it
	}
	return pl, err
}

func setsRoundingMode(p *obj.Prog) bool {
	csr := riscv.CSR(p.Aux)
	return riscv.Info(p.As).Operand(riscv.ClassCSR) != nil && (csr == riscv.CSR_FRM || csr == riscv.CSR_FCSR)
}

// movesSP reports whether p only adds a constant to sp.
func movesSP(p *obj.Prog) bool {
	return p.As == riscv.AADDI && p.Reg == riscv.REG_SP && p.To.Reg == riscv.REG_SP
}

// reachesFrame reports whether p, which names sp, can do without a register that stands for it.
func (pl *plan) reachesFrame(p *obj.Prog, sp value) bool {
	if movesSP(p) {
		return true
	}
	o := riscv.Info(p.As).Operand(riscv.ClassMem)
	if o == nil || sp.kind != stackAddress || !sp.exact() || p.From.Reg == p.To.Reg || o.Get(p).Reg != riscv.REG_SP {
		return false
	}
	_, greatest, step := o.Range()
	return step == 1 && greatest > 0 && pl.top+8*maxSlots+int64(sp.n)+o.Get(p).Offset <= greatest
}

// apply rewrites all but the registers of p, which runs with that sp.
func (pl *plan) apply(p *obj.Prog, sp value) {
	inst := riscv.Info(p.As)
	if pl.renames[riscv.REG_SP] == obj.REG_NONE {
		o := inst.Operand(riscv.ClassMem)
		if movesSP(p) {
			*p = obj.Prog{As: obj.ANOP, Pos: p.Pos}
		} else if o != nil && o.Get(p).Reg == riscv.REG_SP {
			o.Set(p, riscv.Mem(riscv.REG_SP, pl.top+int64(sp.n)+o.Get(p).Offset))
		}
	}
	// Go leaves frm at RNE, and its assembler has no way to write the dynamic mode.
	if inst.Operand(riscv.ClassRounding) != nil && riscv.Rounding(p.Aux) == riscv.DYN && !pl.keepsDynamic {
		p.Aux = uint16(riscv.RNE)
	}
}
