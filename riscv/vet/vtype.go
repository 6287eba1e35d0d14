package vet

import (
	"fmt"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// checkUser checks p under each vtype that may be in force, and reports whether it found a fault.
func (c *checker) checkUser(p *obj.Prog, state *State) bool {
	for _, set := range state.known() {
		if c.checkVType(set) != nil {
			continue // reported where it is set
		}
		v := c.checkUnder(p, set)
		if v == nil {
			continue
		}
		if _, err := riscv.Encode(p, c.Syntax); err != nil && riscv.Info(p.As).Size != 0 {
			c.ctxt.Errorf(p.Pos, "%v", err)
		} else {
			c.report(p, "%s (%s); %s", v.Problem, c.origin(set, p), v.Remedy)
		}
		return true
	}
	if state.lostAt == nil {
		return false
	}
	setter := riscv.AVSETVLI
	if isTHead(p) {
		setter = riscv.ATHVSETVLI
	}
	c.report(p, "%s; put a %s before it", c.loss(p, state), c.Syntax.Mnemonic(setter))
	return true
}

// checkUnder returns why p cannot run under a legal vtype, or nil.
func (c *checker) checkUnder(p *obj.Prog, set setting) *riscv.Violation {
	if set.thead != isTHead(p) {
		return &riscv.Violation{Problem: "no machine has both RVV 1.0 and RVV 0.7.1", Remedy: "keep to one of them"}
	}
	if set.thead {
		return riscv.CheckTHeadVector(p, riscv.THeadVType(set.bits), c.Syntax)
	}
	vt := set.vtype()
	v := riscv.CheckVector(p, vt, c.Syntax)
	if v == nil {
		v = c.checkWidths(p, vt.SEW())
	}
	if v == nil {
		v = riscv.CheckSourceWidths(p, vt, c.Syntax)
	}
	return v
}

// origin returns "E32, M8 set at line 11".
func (c *checker) origin(set setting, p *obj.Prog) string {
	vt := set.vtype()
	text := fmt.Sprintf("%s, %s set at %s", c.spell(vt.SEW()), c.spell(vt.LMUL()), c.place(set.at, p))
	if set.fromVLEN {
		text += fmt.Sprint(" where VLEN is ", LeastVLEN(c.ISA))
	}
	return text
}

// loss says where vtype was lost.
func (c *checker) loss(p *obj.Prog, state *State) string {
	if len(state.known()) > 0 || state.opaque {
		return "vtype may not be set " + c.since(state.lostAt, p)
	}
	return "vtype is not set " + c.since(state.lostAt, p)
}

func (c *checker) checkSetter(p *obj.Prog, before *point) {
	after := before.State
	after.set(p, before.regs)
	for _, set := range after.known() {
		v := c.checkVType(set)
		if v != nil {
			c.report(p, "%v", v)
			return
		}
	}
	if !onlySetsVType(p) {
		return
	}
	const remedy = "give it a length or a result register"
	if next, ok := after.VType(); ok {
		for _, set := range before.known() {
			if set.vtype().Ratio() != next.Ratio() && c.checkVType(set) == nil {
				c.report(p, "keeping vl while SEW/LMUL changes is reserved (%s); %s", c.origin(set, p), remedy)
				return
			}
		}
	}
	if before.lostAt != nil && len(after.known()) > 0 {
		c.report(p, "it keeps vl, but %s; %s", c.loss(p, &before.State), remedy)
	}
}

// checkVType returns why a setting sets vill on the target, or nil.
func (c *checker) checkVType(set setting) *riscv.Violation {
	const theadEDIV, theadFields = 0x60, 0x7f // as masks
	vt, widest := set.vtype(), c.widestElement()
	least := riscv.LMUL(vt.SEW()) - riscv.LMUL(widest)
	switch {
	case vt.Reserved() || set.thead && set.bits&^theadFields != 0:
		return &riscv.Violation{
			Problem: fmt.Sprintf("vtype %#x is reserved", set.bits),
			Remedy:  "name a width and a group size",
		}
	case set.thead && set.bits&theadEDIV != 0:
		return &riscv.Violation{Problem: "xtheadvector has no divided elements", Remedy: "set EDIV to 1"}
	case set.thead:
		return nil
	case vt.SEW() > widest:
		return needs("64-bit elements need", "v or zve64x")
	case vt.LMUL() < least:
		return &riscv.Violation{
			Problem: fmt.Sprintf("%s with %s is illegal where the widest element has %d bits",
				c.spell(vt.SEW()), c.spell(vt.LMUL()), widest.Bits()),
			Remedy: "use " + c.spell(least) + " or more",
		}
	}
	return nil
}
