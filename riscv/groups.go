package riscv

import (
	"fmt"

	"github.com/rvasm/rvasm/obj"
)

// A Violation is a breach of the vector specification's rules for operands.
type Violation struct {
	Problem string
	Remedy  string
}

func (v *Violation) Error() string { return v.Problem + "; " + v.Remedy }

// EEW returns the width in bits of a vector operand's elements under that SEW: 1 for a mask.
func (o *Operand) EEW(sew SEW) int {
	if o.Shape == ShapeMaskBits {
		return 1
	}
	return 1 << (3 + int(sew) + o.widthShift(sew))
}

// EMUL returns the size of a vector operand's group under vt. It may be outside MF8 to M8.
func (o *Operand) EMUL(vt VType) LMUL { return vt.LMUL() + LMUL(o.widthShift(vt.SEW())) }

// widthShift returns the logarithm of EEW/SEW.
func (o *Operand) widthShift(sew SEW) int {
	switch {
	case o.Width == WidthSEW:
		return 0
	case o.Width < WidthDouble:
		return int(o.Width) - int(WidthDouble)
	case o.Width == WidthDouble:
		return 1
	}
	return int(o.Width-WidthFixed8) - int(sew)
}

// Extent returns how many consecutive registers the operand takes under vt,
// and what the number of the first must be a multiple of.
func (o *Operand) Extent(vt VType) (regs, align int) {
	switch {
	case o.Class != ClassV || o.Shape >= ShapeElement:
		return 1, 1
	case o.Shape == ShapeWhole:
		return int(o.Count), int(o.Count)
	}
	align = o.EMUL(vt).Regs()
	return align * max(int(o.Count), 1), align
}

// A group is the registers that a vector operand takes under some vtype.
type group struct {
	*Operand
	first, end int
}

func (g group) overlaps(h group) bool { return g.first < h.end && h.first < g.end }

func (g group) name(syntax Syntax) string {
	name := syntax.RegName(ClassV.Reg(g.first))
	if g.end-g.first > 1 {
		name += "-" + syntax.RegName(ClassV.Reg(g.end-1))
	}
	return name
}

// groups appends the vector operands of p to list, the destination first and the mask last.
func (inst *Inst) groups(list []group, p *obj.Prog, vt VType) []group {
	for i := range inst.Operands {
		o := &inst.Operands[i]
		if o.RegClass() == ClassV && *o.Reg(p) != obj.REG_NONE {
			first := RegNum(*o.Reg(p))
			regs, _ := o.Extent(vt)
			list = append(list, group{o, first, first + regs})
		}
	}
	return list
}

// CheckVector returns why p, which [Encode] accepts, traps under vt, or nil.
// It assumes that the machine has every element width. RVV 0.7.1, whose rules
// differ, always passes.
func CheckVector(p *obj.Prog, vt VType, syntax Syntax) *Violation {
	inst := Info(p.As)
	if inst.sews == 0 || inst.Ext == ExtXTheadVector {
		return nil
	}
	if inst.sews>>vt.SEW()&1 == 0 {
		return inst.sewViolation(vt.SEW(), syntax)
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
	for i, src := range groups[1:] {
		if dest.overlaps(src) {
			disjoint := inst.Is(Disjoint) || inst.Is(DisjointVS2) && i == 0
			v := checkOverlap(dest, src, disjoint, vt, syntax)
			if v != nil {
				return v
			}
		}
	}
	return nil
}

// checkPlaces returns what is wrong with the first group that cannot be where it is, or nil.
func checkPlaces(groups []group, vt VType, syntax Syntax) *Violation {
	for _, g := range groups {
		v := g.checkPlace(vt, syntax)
		if v != nil {
			return v
		}
	}
	return nil
}

// checkSomeVType returns why p traps under every vtype, or nil. The smallest
// LMUL of each SEW stands for the rest, since a larger one only adds constraints.
func (inst *Inst) checkSomeVType(p *obj.Prog, syntax Syntax) (first *Violation) {
	for sew := E8; sew <= E64; sew++ {
		if inst.sews>>sew&1 == 0 {
			continue
		}
		v := CheckVector(p, NewVType(sew, MF8+LMUL(sew), TA|MA), syntax)
		if v == nil {
			return nil
		}
		if first == nil {
			first = v
		}
	}
	return first
}

func (inst *Inst) sewViolation(sew SEW, syntax Syntax) *Violation {
	var allowed []string
	for s := E8; s <= E64; s++ {
		if inst.sews>>s&1 != 0 {
			allowed = append(allowed, syntax.spell(s.String()))
		}
	}
	problem := fmt.Sprintf("there is no such instruction for %d-bit elements", sew.Bits())
	return &Violation{problem, "set " + orList(allowed)}
}

// checkPlace checks that the group's size exists, and that it is aligned and within the register file.
func (g group) checkPlace(vt VType, syntax Syntax) *Violation {
	regs, align := g.Extent(vt)
	switch {
	case regs > 8:
		return g.sizeViolation(vt, syntax)
	case g.first&(align-1) != 0:
		name := syntax.RegName(ClassV.Reg(g.first))
		return &Violation{fmt.Sprintf("%s cannot start a group of %d", name, align), "use " + g.starts(align, syntax)}
	case g.end > 32:
		name, last := syntax.RegName(ClassV.Reg(g.first)), syntax.RegName(REG_V31)
		return &Violation{
			fmt.Sprintf("%d fields from %s run past %s", g.Count, name, last),
			"start at " + syntax.RegName(ClassV.Reg(32-regs)) + " or below",
		}
	}
	return nil
}

func (g group) sizeViolation(vt VType, syntax Syntax) *Violation {
	regs, align := g.Extent(vt)
	lmul := vt.LMUL()
	for n := regs; n > 8; n /= 2 {
		lmul--
	}
	problem := fmt.Sprintf("the %d-bit elements of %s need a group of %d registers, and 8 is the most",
		g.EEW(vt.SEW()), syntax.RegName(ClassV.Reg(g.first)), align)
	if align <= 8 {
		problem = fmt.Sprintf("%d fields of %d registers each take %d, and 8 is the most", g.Count, align, regs)
	}
	return &Violation{problem, "set " + syntax.spell(lmul.String()) + " or less"}
}

// starts names the aligned places nearest to g. It leaves V0 to masks.
func (g group) starts(align int, syntax Syntax) string {
	var names []string
	regs := g.end - g.first
	last := (32 - regs) &^ (align - 1)
	for n := max(align, min(g.first&^(align-1), last-2*align)); n <= last && len(names) < 3; n += align {
		names = append(names, syntax.RegName(ClassV.Reg(n)))
	}
	return orList(names)
}

// checkOverlap applies the rules of the specification's "Vector Operands" and
// "Vector Masking" to a destination that overlaps a source.
func checkOverlap(dest, src group, disjoint bool, vt VType, syntax Syntax) *Violation {
	destEEW, srcEEW := dest.EEW(vt.SEW()), src.EEW(vt.SEW())
	source, remedy := "source ", "use another destination"
	switch {
	case src.Class != ClassV:
		if !disjoint && dest.Shape >= ShapeElement {
			return nil
		}
		source = "mask "
	case disjoint:
	case destEEW == srcEEW || dest.Shape == ShapeElement:
		return nil
	case destEEW < srcEEW:
		if dest.first == src.first {
			return nil
		}
		source = "wider source "
		remedy += ", or " + syntax.RegName(ClassV.Reg(src.first))
	default:
		if src.EMUL(vt) >= M1 && dest.end == src.end {
			return nil
		}
		source = "narrower source "
	}
	return &Violation{"destination " + dest.name(syntax) + " overlaps the " + source + src.name(syntax), remedy}
}

// CheckSourceWidths returns a violation if p reads one register at two element
// widths under vt. The specification reserves that, though machines need not trap.
func CheckSourceWidths(p *obj.Prog, vt VType, syntax Syntax) *Violation {
	inst := Info(p.As)
	if inst.sews == 0 || inst.Ext == ExtXTheadVector {
		return nil
	}
	var buffer [4]group
	groups := inst.groups(buffer[:0], p, vt)
	for i, a := range groups {
		for _, b := range groups[:i] {
			if a.Role&b.Role&Use == 0 || !a.overlaps(b) || a.EEW(vt.SEW()) == b.EEW(vt.SEW()) {
				continue
			}
			name := syntax.RegName(ClassV.Reg(max(a.first, b.first)))
			return &Violation{
				fmt.Sprintf("%s is read both as %s and as %s, which is reserved", name, b.contents(vt), a.contents(vt)),
				"copy one of the operands to another register",
			}
		}
	}
	return nil
}

func (g group) contents(vt VType) string {
	if g.Shape == ShapeMaskBits {
		return "a mask"
	}
	return fmt.Sprintf("%d-bit elements", g.EEW(vt.SEW()))
}
