package riscv

import (
	"strings"

	"github.com/rvasm/rvasm/obj"
)

// AllExtensionsTHead returns [AllExtensions] with RVV 0.7.1 in the place of RVV 1.0 and all that builds on it.
func AllExtensionsTHead() ISA {
	isa := AllExtensions().Without(ExtV)
	for e := ExtI; int(e) < len(extensions); e++ {
		if strings.HasPrefix(e.String(), "zv") {
			isa = isa.Without(e)
		}
	}
	return isa.With(ExtXTheadVector)
}

// VType returns the RVV 1.0 vtype with the same element width and group size.
func (vt THeadVType) VType() VType { return NewVType(SEW(vt>>2&7), LMUL(vt&3), TU|MU) }

// CheckTHeadVector is [CheckVector] for an instruction of RVV 0.7.1.
func CheckTHeadVector(p *obj.Prog, thead THeadVType, syntax Syntax) *Violation {
	inst, vt := *Info(p.As), thead.VType()
	if inst.sews == 0 {
		return nil
	}
	inst.sews = inst.theadSEWs()
	if inst.sews>>vt.SEW()&1 == 0 {
		return inst.sewViolation(vt.SEW(), syntax)
	}
	if p.As == ATHVEXTXV || p.As == ATHVMVXS { // these read one register, whatever LMUL is
		return nil
	}
	var buffer [4]group
	groups := inst.groups(buffer[:0], p, vt)
	misplaced := checkPlaces(groups, vt, syntax)
	if misplaced != nil {
		return misplaced
	}
	dest := groups[0]
	if dest.Role&Def == 0 {
		return nil
	}
	for _, src := range groups[1:] {
		if dest.overlaps(src) && !inst.theadMayOverlap(dest, src, vt) {
			return checkOverlap(dest, src, true, vt, syntax)
		}
	}
	return nil
}

// theadSEWs narrows the row's element widths by what its operands do not show.
func (inst *Inst) theadSEWs() uint8 {
	switch {
	case inst.Is(Loads | Stores):
		// An element in memory is no wider than one in a register. Bits 14 to 12 give its width.
		const halfword, word = 5, 6
		switch inst.Bits >> 12 & 7 {
		case halfword:
			return inst.sews &^ (1 << E8)
		case word:
			return inst.sews &^ (1<<E8 | 1<<E16)
		}
	case strings.HasPrefix(inst.Name, "th.vf"): // also the conversions between 8-bit integers and 16-bit floats
		return inst.sews &^ (1 << E8)
	}
	return inst.sews
}

// theadMayOverlap reports whether RVV 0.7.1 lets dest share registers with src.
// Unlike 1.0, it allows no overlap between two widths, and lets one register be both mask and destination.
func (inst *Inst) theadMayOverlap(dest, src group, vt VType) bool {
	isMask := src.Class != ClassV
	switch {
	case dest.Shape == ShapeElement:
		return true
	case dest.Shape == ShapeMaskBits && (isMask || src.Shape == ShapeMaskBits):
		return true
	case dest.Shape == ShapeMaskBits:
		givesCarry := inst.Operand(ClassCarry) != nil
		return vt.LMUL() == M1 && !givesCarry
	case inst.Is(Disjoint):
		return false
	case isMask:
		return dest.EMUL(vt) == M1
	case dest.Count > 1: // the fields of a segment, and its indices
		return false
	}
	return dest.Width == src.Width
}
