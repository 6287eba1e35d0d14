package riscv

import "github.com/rvasm/rvasm/obj"

const forZbb = "to do without Zbb under GORISCV64=rva20u64"

// withoutZbb replaces an instruction of Zbb by base instructions.
func (pp *preprocessor) withoutZbb(p *obj.Prog) {
	if _, err := Encode(p, GoSyntax); err != nil {
		return // Span reports it under its own name
	}
	rd, rs1, rs2 := p.To.Reg, p.Reg, p.From.Reg
	switch p.As {
	case AROL:
		pp.rotate(ASLL, ASRL, rd, rs1, rs2)
	case AROR:
		pp.rotate(ASRL, ASLL, rd, rs1, rs2)
	case AROLW:
		pp.rotate(ASLLW, ASRLW, rd, rs1, rs2)
	case ARORW:
		pp.rotate(ASRLW, ASLLW, rd, rs1, rs2)
	case ARORI:
		pp.rotateImm(ASRLI, ASLLI, rd, rs1, p.From.Offset, 64)
	case ARORIW:
		pp.rotateImm(ASRLIW, ASLLIW, rd, rs1, p.From.Offset, 32)
	case AANDN:
		pp.withComplement(AAND, rd, rs1, rs2)
	case AORN:
		pp.withComplement(AOR, rd, rs1, rs2)
	case AXNOR:
		pp.op(AXOR, rd, rs1, rs2)
		pp.opImm(AXORI, rd, rd, -1)
	default:
		pp.minMax(p.As, rd, rs1, rs2)
	}
}

func (pp *preprocessor) rotate(along, against obj.As, rd, value, count obj.Reg) {
	if pp.tmpIsFree(forZbb, rd, value, count) {
		pp.op(ASUB, REG_TMP, REG_ZERO, count)
		pp.op(against, REG_TMP, value, REG_TMP)
		pp.op(along, rd, value, count)
		pp.op(AOR, rd, REG_TMP, rd)
	}
}

func (pp *preprocessor) rotateImm(right, left obj.As, rd, value obj.Reg, count, width int64) {
	if pp.tmpIsFree(forZbb, rd, value) {
		pp.opImm(right, REG_TMP, value, count)
		pp.opImm(left, rd, value, -count&(width-1))
		pp.op(AOR, rd, REG_TMP, rd)
	}
}

func (pp *preprocessor) withComplement(as obj.As, rd, rs1, rs2 obj.Reg) {
	not := rd
	if rd == rs1 {
		not = REG_TMP
		if !pp.tmpIsFree(forZbb, rs1) {
			return
		}
	}
	pp.opImm(AXORI, not, rs2, -1)
	pp.op(as, rd, rs1, not)
}

// minMax computes a ^ (a^b)&mask, where the mask is all ones if b is the one to choose.
func (pp *preprocessor) minMax(as obj.As, rd, a, b obj.Reg) {
	if a == b {
		pp.opImm(AADDI, rd, a, 0)
		return
	}
	if !pp.tmpIsFree(forZbb, rd, a, b) {
		return
	}
	if a == rd { // a is read last
		a, b = b, a
	}
	less := ASLT
	if as == AMINU || as == AMAXU {
		less = ASLTU
	}
	if as == AMIN || as == AMINU {
		pp.op(less, REG_TMP, b, a)
	} else {
		pp.op(less, REG_TMP, a, b)
	}
	pp.op(ASUB, REG_TMP, REG_ZERO, REG_TMP)
	pp.op(AXOR, rd, a, b)
	pp.op(AAND, rd, REG_TMP, rd)
	pp.op(AXOR, rd, a, rd)
}
