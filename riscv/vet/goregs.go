package vet

import (
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// goJob says what Go keeps in r, or returns "".
func goJob(r obj.Reg) string {
	switch r {
	case riscv.REG_G:
		return "g (X27), which holds the current goroutine"
	case riscv.REG_GP:
		return "GP (X3), which Go reserves"
	case riscv.REG_TP:
		return "TP (X4), which holds the thread pointer"
	}
	return ""
}

// saves says which of Go's registers a function has copied to which register or word of memory, going down its text.
type saves map[obj.Addr]obj.Reg

// copyOf returns the source and the destination of an instruction that copies 64 bits.
func copyOf(p *obj.Prog) (from, to obj.Addr, ok bool) {
	switch {
	case p.As == riscv.AMOV || p.As == riscv.ALD || p.As == riscv.ASD:
		return placeOf(p.From), placeOf(p.To), true
	case p.As == riscv.AADDI && p.From.Offset == 0:
		return obj.RegAddr(p.Reg), p.To, true
	}
	return obj.Addr{}, obj.Addr{}, false
}

// placeOf drops the name from x-8(SP) and x+8(FP), where it is only a comment.
func placeOf(a obj.Addr) obj.Addr {
	if a.Name == obj.NAME_AUTO || a.Name == obj.NAME_PARAM {
		a.Sym = nil
	}
	return a
}

func (c *checker) checkGoRegisters(p *obj.Prog) {
	if p.As == obj.ATEXT {
		c.saves = nil
	}
	var restored obj.Reg
	from, to, isCopy := copyOf(p)
	if isCopy && len(c.saves) > 0 {
		restored = c.saves[from]
	}
	if len(c.saves) > 0 && riscv.FlowOf(p) == riscv.FlowNext && p.To.Type != obj.TYPE_NONE {
		delete(c.saves, placeOf(p.To))
	}
	if isCopy && from.Type == obj.TYPE_REG && goJob(from.Reg) != "" {
		if c.saves == nil {
			c.saves = saves{}
		}
		c.saves[to] = from.Reg
	}
	for ref := range riscv.Regs(p, 0) {
		job := goJob(*ref.Reg)
		if job != "" && ref.Role&riscv.Def != 0 && *ref.Reg != restored {
			c.report(p, "writes %s, and a signal can come at any time; use another register", job)
		}
	}
}
