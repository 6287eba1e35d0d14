package port

import (
	"errors"
	"fmt"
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
	renames map[obj.Reg]obj.Reg
	frame   int64
	top     int64 // where the entry's sp lies above SP, before it is aligned

	callsBody    bool // one return serves both Go and a local call, so Go calls the body too
	keepsScratch bool // t6 stays, for want of a free register
	keepsDynamic bool // it sets frm, so the dynamic rounding mode may not be RNE
}

// spareOrder has the registers that may stand for another: those that compress, then the rest.
var spareOrder = [...]obj.Reg{
	riscv.REG_S0, riscv.REG_S1, riscv.REG_A5, riscv.REG_A4, riscv.REG_A3, riscv.REG_A2, riscv.REG_A1, riscv.REG_A0,
	riscv.REG_A6, riscv.REG_A7, riscv.REG_T0, riscv.REG_T1, riscv.REG_T2, riscv.REG_T3, riscv.REG_T4, riscv.REG_T5,
	riscv.REG_S2, riscv.REG_S3, riscv.REG_S4, riscv.REG_S5, riscv.REG_S6, riscv.REG_S7, riscv.REG_S8, riscv.REG_S9,
	riscv.REG_S10, riscv.REG_RA,
}

func newPlan(t *trace, nodes []*node, transfers []transfer) (plan, error) {
	pl := plan{renames: map[obj.Reg]obj.Reg{}, top: linkSize + roundUp(t.depth, 8)}
	used := map[obj.Reg]bool{}
	for _, tr := range transfers {
		used[tr.reg] = true
	}
	needsSP := false
	for _, n := range nodes {
		facts := t.reached[n]
		pl.callsBody = pl.callsBody || facts.returnsToGo && facts.returnsWithin
		pl.keepsDynamic = pl.keepsDynamic || setsRoundingMode(&n.Prog)
		for r := riscv.REG_A0; r <= riscv.REG_A7 && n.As == riscv.AECALL; r++ {
			used[r] = true
		}
		for ref := range riscv.Regs(&n.Prog, 0) {
			if !facts.returnsToGo || facts.returnsWithin {
				used[*ref.Reg] = true
			}
			if n.As == riscv.AAMOCASQ { // it names the first of each pair
				used[*ref.Reg+1] = true
			}
			needsSP = needsSP || *ref.Reg == riscv.REG_SP && !pl.reachesFrame(&n.Prog, facts.sp)
		}
	}
	used[riscv.REG_SP] = needsSP
	if err := pl.rename(used); err != nil {
		return pl, err
	}
	if needsSP {
		pl.top += stackAlign - 8
	}
	pl.frame = pl.top - linkSize + t.stackArgs
	if used[riscv.REG_RA] {
		pl.frame = max(pl.frame, 8) // so that Go saves and restores it
	}
	return pl, nil
}

func setsRoundingMode(p *obj.Prog) bool {
	csr := riscv.CSR(p.Aux)
	return riscv.Info(p.As).Operand(riscv.ClassCSR) != nil && (csr == riscv.CSR_FRM || csr == riscv.CSR_FCSR)
}

// rename finds a free register for each of the used ones that Go reserves, and marks it as used.
func (pl *plan) rename(used map[obj.Reg]bool) error {
	for _, reserved := range [...]obj.Reg{riscv.REG_G, riscv.REG_SP, riscv.REG_TMP} {
		if !used[reserved] {
			continue
		}
		i := slices.IndexFunc(spareOrder[:], func(r obj.Reg) bool { return !used[r] })
		switch {
		case i >= 0:
			pl.renames[reserved], used[spareOrder[i]] = spareOrder[i], true
		case reserved == riscv.REG_TMP:
			pl.keepsScratch = true
		case !used[riscv.REG_TMP] && !pl.keepsScratch:
			pl.renames[reserved], pl.keepsScratch = riscv.REG_TMP, true
		case reserved == riscv.REG_G:
			return errors.New("it uses s11, where Go keeps the goroutine, and no register is free to take its place; compile with -ffixed-x27")
		default:
			return errors.New("its stack needs a register to stand for sp, and none is free; compile with -ffixed-x26 -ffixed-x27")
		}
	}
	return nil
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
	return step == 1 && greatest > 0 && pl.top+int64(sp.n)+o.Get(p).Offset <= greatest
}

// apply rewrites p, which runs with that sp.
func (pl *plan) apply(p *obj.Prog, sp value) {
	inst := riscv.Info(p.As)
	if pl.renames[riscv.REG_SP] == obj.REG_NONE {
		if movesSP(p) {
			*p = obj.Prog{As: obj.ANOP, Pos: p.Pos}
		} else if o := inst.Operand(riscv.ClassMem); o != nil && o.Get(p).Reg == riscv.REG_SP {
			o.Set(p, riscv.Mem(riscv.REG_SP, pl.top+int64(sp.n)+o.Get(p).Offset))
		}
	}
	for ref := range riscv.Regs(p, 0) {
		if other, ok := pl.renames[*ref.Reg]; ok {
			*ref.Reg = other
		}
	}
	// Go leaves frm at RNE, and its assembler has no way to write the dynamic mode.
	if inst.Operand(riscv.ClassRounding) != nil && riscv.Rounding(p.Aux) == riscv.DYN && !pl.keepsDynamic {
		p.Aux = uint16(riscv.RNE)
	}
}

// describe says which registers stand for which.
func (pl *plan) describe() (text string) {
	for _, reserved := range [...]obj.Reg{riscv.REG_SP, riscv.REG_G, riscv.REG_TMP} {
		if other, ok := pl.renames[reserved]; ok {
			text += fmt.Sprintf("%s stands for %s.\n", riscv.GoSyntax.RegName(other), riscv.GNUSyntax.RegName(reserved))
		}
	}
	return text
}
