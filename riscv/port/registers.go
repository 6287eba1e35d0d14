package port

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// reserved has the registers that Go does not leave to a function.
var reserved = [...]obj.Reg{riscv.REG_G, riscv.REG_GP, riscv.REG_TP, riscv.REG_SP, riscv.REG_TMP}

// spareOrder has the registers that may stand for another: those that compress, then the rest.
var spareOrder = [...]obj.Reg{
	riscv.REG_S0, riscv.REG_S1, riscv.REG_A5, riscv.REG_A4, riscv.REG_A3, riscv.REG_A2, riscv.REG_A1, riscv.REG_A0,
	riscv.REG_A6, riscv.REG_A7, riscv.REG_T0, riscv.REG_T1, riscv.REG_T2, riscv.REG_T3, riscv.REG_T4, riscv.REG_T5,
	riscv.REG_S2, riscv.REG_S3, riscv.REG_S4, riscv.REG_S5, riscv.REG_S6, riscv.REG_S7, riscv.REG_S8, riscv.REG_S9,
	riscv.REG_S10, riscv.REG_RA,
}

// maxSlots is the most registers that ever live in the frame: one for each reserved one, and one to load into.
const maxSlots = int64(len(reserved) + 1)

// A usage says how a function uses the integer registers.
type usage struct {
	weight       map[obj.Reg]int64 // how often each is named, roughly; absent if never
	pinned       map[obj.Reg]bool  // those that cannot live in the frame
	needsScratch bool
}

func (u *usage) pin(r obj.Reg) {
	u.weight[r]++
	u.pinned[r] = true
}

// count adds the registers of p, which runs about that many times.
func (u *usage) count(p *obj.Prog, times int64, pinned bool) {
	if p.As == riscv.AECALL {
		for r := riscv.REG_A0; r <= riscv.REG_A7; r++ {
			u.pin(r)
		}
	}
	for ref := range riscv.Regs(p, 0) {
		r := *ref.Reg
		if riscv.RegClass(r) != riscv.ClassX || r == riscv.REG_ZERO {
			continue
		}
		u.weight[r] += times
		// Nothing can be stored after a jump, and there are only two registers to load into.
		if pinned || riscv.Info(p.As).Is(riscv.Jumps) || ref.Role == riscv.Use|riscv.Def || needsThreeRegisters(p) {
			u.pin(r)
		}
		if p.As == riscv.AAMOCASQ { // it names the first of each pair
			u.pin(r)
			u.pin(r + 1)
		}
	}
}

// frequencies guesses how often each node runs, from the backward branches around it.
func frequencies(nodes []*node) []int64 {
	const (
		logIterations = 3 // a loop is taken to run 8 times
		maxLoopDepth  = 8 // keeps the weights far from overflow
	)
	ends := map[*node]int{}
	for i, n := range nodes {
		if n.target != nil && n.target.index <= n.index && riscv.FlowOf(&n.Prog) != riscv.FlowCall {
			ends[n.target] = i + 1
		}
	}
	times := make([]int64, len(nodes))
	closing := make([]int, len(nodes)+1) // how many loops end before each node
	depth := 0
	for i, n := range nodes {
		if end, ok := ends[n]; ok {
			depth++
			closing[end]++
		}
		depth -= closing[i]
		times[i] = 1 << (logIterations * min(depth, maxLoopDepth))
	}
	return times
}

// An assignment says where the source's integer registers live in Go.
type assignment struct {
	renames      map[obj.Reg]obj.Reg
	slots        []obj.Reg // these live at the bottom of the frame
	spare        obj.Reg   // with Go's scratch register, it holds them for one instruction
	keepsScratch bool      // Go's scratch register has a lasting value
}

// assignRegisters finds a place for each reserved register in use. That is a free
// register, or else Go's scratch register, or else that of one which moves to the frame.
func assignRegisters(u *usage) (assignment, error) {
	a := assignment{renames: map[obj.Reg]obj.Reg{}}
	displaced := slices.DeleteFunc(slices.Clone(reserved[:]), func(r obj.Reg) bool { return u.weight[r] == 0 })
	free := slices.DeleteFunc(slices.Clone(spareOrder[:]), func(r obj.Reg) bool { return u.weight[r] > 0 })
	lacking := len(displaced) - len(free)
	switch {
	case lacking == 1 && !u.needsScratch:
		free = append(free, riscv.REG_TMP)
		a.keepsScratch = true
	case lacking > 0:
		coldest := slices.SortedFunc(maps.Keys(u.weight), func(r, s obj.Reg) int {
			return cmp.Or(cmp.Compare(u.weight[r], u.weight[s]), cmp.Compare(r, s))
		})
		coldest = slices.DeleteFunc(coldest, func(r obj.Reg) bool { return u.pinned[r] })
		if len(coldest) <= lacking {
			return a, errors.New("it needs registers in place of those that Go reserves, and none is free; " +
				"compile with -ffixed-x26 -ffixed-x27")
		}
		a.slots = coldest[:lacking+1]
		displaced = slices.DeleteFunc(displaced, func(r obj.Reg) bool { return slices.Contains(a.slots, r) })
		free = append(free, a.slots...)
		free = slices.DeleteFunc(free, func(r obj.Reg) bool { return slices.Contains(reserved[:], r) })
		a.spare = free[len(displaced)]
	}
	for i, r := range displaced {
		a.renames[r] = free[i]
	}
	return a, nil
}

// A slotMove loads or stores a register that lives in the frame.
type slotMove struct {
	reg  obj.Reg
	slot obj.Addr
}

// rewrite renames the registers of p, and returns what must be loaded before it and stored after it.
func (a *assignment) rewrite(p *obj.Prog) (loads, stores []slotMove) {
	for ref := range riscv.Regs(p, 0) {
		i := slices.Index(a.slots, *ref.Reg)
		if i < 0 {
			*ref.Reg = cmp.Or(a.renames[*ref.Reg], *ref.Reg)
			continue
		}
		move := slotMove{a.spare, riscv.Mem(riscv.REG_SP, linkSize+8*int64(i))}
		if ref.Role&riscv.Def != 0 {
			stores = append(stores, move)
		} else {
			if len(loads) > 0 {
				move.reg = riscv.REG_TMP
			}
			loads = append(loads, move)
		}
		*ref.Reg = move.reg
	}
	return loads, stores
}

// describe says what stands for which register.
func (a *assignment) describe() (text string) {
	for _, r := range reserved {
		if other, ok := a.renames[r]; ok && other != r {
			text += fmt.Sprintf("%s stands for %s.\n", riscv.GoSyntax.RegName(other), riscv.GNUSyntax.RegName(r))
		}
	}
	for i, r := range a.slots {
		text += fmt.Sprintf("%d(X2) stands for %s.\n", linkSize+8*i, riscv.GNUSyntax.RegName(r))
	}
	return text
}
