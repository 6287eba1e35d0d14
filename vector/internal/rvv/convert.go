package rvv

import (
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// But for the extension of integers, an instruction at most doubles or halves the width.

func (l *selector) convert(to ir.Elem, v *ir.Value) arg {
	from := v.Elem
	switch {
	case to.Bits() == from.Bits() && to.IsFloat() == from.IsFloat():
		return l.snapshot(v)
	case to.IsFloat() && from.IsFloat():
		return l.resizeFloat(to, from, l.vectorValue(v))
	case to.IsFloat():
		return l.integerToFloat(to, from, l.vectorValue(v))
	case from.IsFloat():
		via := ir.Resized(to, max(to.Bits(), 32))
		in := l.floatToInteger(via, from, l.vectorValue(v))
		in.truncates = true
		return l.cutInteger(to.Bits(), via, in.dst)
	case to.Bits() > from.Bits():
		return l.extendInteger(to.Bits(), from, l.vectorValue(v))
	}
	return l.narrow(to, v)
}

func (l *selector) resizeFloat(to, from ir.Elem, x arg) arg {
	for ; from.Bits() < to.Bits(); from = doubled(from) {
		x = l.mixed(riscv.AVFWCVTFFV, doubled(from), from, x.clashing())
	}
	for ; from.Bits() > to.Bits(); from = halved(from) {
		as := riscv.AVFNCVTFFW
		if halved(from) != to { // rounding to odd leaves the second rounding what it needs to know
			as = riscv.AVFNCVTRODFFW
		}
		x = l.v(as, halved(from), x.clashing())
	}
	return x
}

func (l *selector) integerToFloat(to, from ir.Elem, x arg) arg {
	source := bySign(from, ".f.x", ".f.xu")
	switch {
	case from.Bits() == to.Bits():
		return l.v(l.named("vfcvt"+source+".v"), to, x)
	case from.Bits() > to.Bits():
		return l.v(l.named("vfncvt"+source+".w"), to, x.clashing())
	}
	half := ir.Resized(from, to.Bits()/2)
	if from != half {
		x = l.extendInteger(half.Bits(), from, x)
	}
	return l.mixed(l.named("vfwcvt"+source+".v"), to, half, x.clashing())
}

// floatToInteger saturates to a type of half, the same or twice the width.
func (l *selector) floatToInteger(to, from ir.Elem, x arg) *inst {
	result := bySign(to, ".x.f", ".xu.f")
	switch {
	case to.Bits() > from.Bits():
		return l.emitVector(l.named("vfwcvt"+result+".v"), from, l.newVector(to), x.clashing())
	case to.Bits() < from.Bits():
		return l.emitVector(l.named("vfncvt"+result+".w"), to, l.newVector(to), x.clashing())
	}
	return l.emitVector(l.named("vfcvt"+result+".v"), to, l.newVector(to), x)
}

// narrow cuts the integer v, and does a shift or a clamp that comes before in the same instruction.
func (l *selector) narrow(to ir.Elem, v *ir.Value) arg {
	from := v.Elem
	shift := l.foldable(v, ir.Shr)
	if shift != nil && !shift.Last().IsVector() {
		x := l.vectorValue(shift.Args[0]).clashing()
		as, distance := l.withOperand(bySign(from, "vnsra.w", "vnsrl.w"), "", shift.Last())
		return l.cutInteger(to.Bits(), halved(from), l.v(as, halved(from), x, distance))
	}
	least, greatest := ir.Limits(to)
	below := l.limited(v, ir.Min, greatest)
	if below != nil && from.IsUnsigned() && to.IsUnsigned() {
		return l.convertSaturated(to, below)
	}
	inner := l.limited(l.limited(v, ir.Min, greatest), ir.Max, least)
	if inner == nil {
		inner = l.limited(l.limited(v, ir.Max, least), ir.Min, greatest)
	}
	switch {
	case inner == nil || from.IsUnsigned():
		return l.cutInteger(to.Bits(), from, l.vectorValue(v))
	case to.IsUnsigned():
		return l.clip(to, ir.Unsigned(from), l.v(riscv.AVMAXVX, from, l.vectorValue(inner), reg(zero)))
	}
	return l.convertSaturated(to, inner)
}

// limited returns x if v is the Min or Max, as code says, of x and the constant limit. Otherwise it returns nil.
func (l *selector) limited(v *ir.Value, code ir.Code, limit int64) *ir.Value {
	if v == nil || l.foldable(v, code) == nil {
		return nil
	}
	for i, a := range v.Def.Args {
		if isInteger(a, limit) {
			return v.Def.Args[1-i]
		}
	}
	return nil
}

func (l *selector) convertSaturated(to ir.Elem, v *ir.Value) arg {
	from := v.Elem
	if from.IsFloat() {
		via := ir.Resized(to, max(to.Bits(), from.Bits()/2))
		return l.clip(to, via, l.floatToInteger(via, from, l.vectorValue(v)).dst)
	}
	shift := l.foldable(v, ir.Shr, ir.ShrRounded)
	if shift == nil || shift.Last().IsVector() {
		return l.clip(to, from, l.vectorValue(v))
	}
	mode := shift.Rounding
	if shift.Code == ir.Shr {
		mode = ir.Down
	}
	x, half := l.vectorValue(shift.Args[0]).clashing(), halved(from)
	as, distance := l.withOperand(bySign(from, "vnclip.w", "vnclipu.w"), "", shift.Last())
	return l.clip(to, half, l.rounded(mode, as, half, half, x, distance))
}

// clip narrows x by halves, with saturation. Without a shift, vxrm does not matter.
func (l *selector) clip(to, from ir.Elem, x arg) arg {
	for from.Bits() > to.Bits() {
		from = halved(from)
		x = l.v(bySign(from, riscv.AVNCLIPWI, riscv.AVNCLIPUWI), from, x.clashing(), imm(0))
	}
	return x
}
