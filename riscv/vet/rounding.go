package vet

import (
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A rounding says when the result of an instruction depends on vxrm.
type rounding uint8

const (
	roundsNever rounding = iota
	roundsAlways
	roundsIfShifting // unless its scalar operand, a shift amount, is zero
)

func roundingOf(as obj.As) rounding {
	switch as {
	case riscv.AVAADDVV, riscv.AVAADDVX, riscv.AVAADDUVV, riscv.AVAADDUVX,
		riscv.AVASUBVV, riscv.AVASUBVX, riscv.AVASUBUVV, riscv.AVASUBUVX,
		riscv.AVSMULVV, riscv.AVSMULVX, riscv.AVSSRLVV, riscv.AVSSRAVV, riscv.AVNCLIPWV, riscv.AVNCLIPUWV,
		riscv.ATHVAADDVV, riscv.ATHVAADDVX, riscv.ATHVAADDVI, riscv.ATHVASUBVV, riscv.ATHVASUBVX,
		riscv.ATHVSMULVV, riscv.ATHVSMULVX, riscv.ATHVSSRLVV, riscv.ATHVSSRAVV, riscv.ATHVNCLIPVV, riscv.ATHVNCLIPUVV,
		riscv.ATHVWSMACCVV, riscv.ATHVWSMACCVX, riscv.ATHVWSMACCUVV, riscv.ATHVWSMACCUVX,
		riscv.ATHVWSMACCSUVV, riscv.ATHVWSMACCSUVX, riscv.ATHVWSMACCUSVX:
		return roundsAlways
	case riscv.AVSSRLVX, riscv.AVSSRLVI, riscv.AVSSRAVX, riscv.AVSSRAVI,
		riscv.AVNCLIPWX, riscv.AVNCLIPWI, riscv.AVNCLIPUWX, riscv.AVNCLIPUWI,
		riscv.ATHVSSRLVX, riscv.ATHVSSRLVI, riscv.ATHVSSRAVX, riscv.ATHVSSRAVI,
		riscv.ATHVNCLIPVX, riscv.ATHVNCLIPVI, riscv.ATHVNCLIPUVX, riscv.ATHVNCLIPUVI:
		return roundsIfShifting
	}
	return roundsNever
}

// ReadsVXRM reports whether the result of an instruction can depend on vxrm, the fixed-point rounding mode.
func ReadsVXRM(as obj.As) bool { return roundingOf(as) != roundsNever }

// dependsOnVXRM reports whether vxrm decides the result of p.
func dependsOnVXRM(p *obj.Prog, regs *registers) bool {
	kind := roundingOf(p.As)
	if kind != roundsIfShifting {
		return kind == roundsAlways
	}
	shift, known := regs.constant(p.From)
	return !known || shift != 0
}

// writesVXRM reports whether p writes vxrm, or a CSR that holds it. In RVV 0.7.1 that is fcsr.
func writesVXRM(p *obj.Prog, thead bool) bool {
	q := *p
	riscv.Unalias(&q)
	switch q.As {
	case riscv.ACSRRW, riscv.ACSRRWI:
	case riscv.ACSRRS, riscv.ACSRRC, riscv.ACSRRSI, riscv.ACSRRCI:
		if q.From.Reg == riscv.REG_ZERO || q.From.Type == obj.TYPE_CONST && q.From.Offset == 0 {
			return false
		}
	default:
		return false
	}
	csr := riscv.CSR(q.Aux)
	return csr == riscv.CSR_VXRM || csr == riscv.CSR_VCSR || csr == riscv.CSR_FCSR && thead
}

func (c *checker) checkRounding(p *obj.Prog, at *point) {
	if at.vxrmLostAt == nil || !dependsOnVXRM(p, at.regs) {
		return
	}
	write := "csrwi vxrm, 0"
	if c.Syntax == riscv.GoSyntax {
		write = "CSRRWI $0, VXRM, X0"
	}
	c.report(p, "its result depends on vxrm, which is not set %s; choose a rounding mode first, as with %s",
		c.since(at.vxrmLostAt, p), write)
}
