package vet

import (
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// The sizes of the element groups of the vector crypto instructions.
const (
	smallGroup = 4
	largeGroup = 8
)

// ElementGroup returns what vl must be a multiple of for the instruction.
func ElementGroup(inst *riscv.Inst) int {
	switch inst.Ext {
	case riscv.ExtZvkg, riscv.ExtZvkned, riscv.ExtZvknha, riscv.ExtZvknhb, riscv.ExtZvksed:
		return smallGroup
	case riscv.ExtZvksh:
		return largeGroup
	}
	return 1
}

// An oddLength is a constant vl that some element group does not divide.
type oddLength struct {
	at *obj.Prog // sets it
	n  int32
}

// newOddLength returns the oddLength, if any, that a request for n elements gives under set.
func newOddLength(set setting, n int32) oddLength {
	// A longer request is a way to ask for VLMAX, which holds whole groups.
	const largestVLEN = 1024
	if n < 0 || n%largeGroup == 0 || n > largestVLEN>>max(set.vtype().Ratio(), 0) {
		return oddLength{}
	}
	return oddLength{set.at, n}
}

// join returns the length that more instructions refuse.
func (l oddLength) join(other oddLength) oddLength {
	if l.at == nil || l.n%smallGroup == 0 && other.n%smallGroup != 0 {
		return other
	}
	return l
}

func (c *checker) checkElementGroup(p *obj.Prog, state *State) {
	if state.odd.at == nil {
		return
	}
	group := ElementGroup(riscv.Info(p.As))
	if int(state.odd.n)%group != 0 {
		c.report(p, "vl is no multiple of the element group of %d (a length of %d set at %s); ask for whole groups",
			group, state.odd.n, c.place(state.odd.at, p))
	}
}
