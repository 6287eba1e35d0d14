package randprog

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

// mixedWidths returns the result of an operation that widens or narrows to e, if some type does.
func (s strip) mixedWidths(e vector.Elem) vector.Vec {
	narrow, wide := ir.Resized(e, e.Bits()/2), ir.Resized(e, e.Bits()*pick(s.generator, 2, 2, 4))
	switch {
	case narrow != ir.Invalid && !ir.IsWord(e) && (e.IsFloat() || s.oneIn(2)):
		return s.widening(e, narrow)
	case e.IsFloat():
		return s.Convert(e, s.vec(pick(s.generator, s.numbers...)))
	case slices.Contains(s.numbers, wide) && !s.oneIn(3):
		return s.narrowing(e, pick(s.generator, ir.Signed(wide), ir.Unsigned(wide)))
	case s.oneIn(3):
		x, y := s.pair(e)
		return s.ShrRounded(x, y, s.rounding())
	}
	return s.ConvertSaturated(e, s.vec(pick(s.generator, s.elem(), pick(s.generator, s.numbers...))))
}

func (s strip) rounding() vector.Rounding {
	return pick(s.generator, vector.HalfUp, vector.HalfEven, vector.Down, vector.ToOdd)
}

// typed returns a vector or a scalar, and never a Const.
func (s strip) typed(e vector.Elem) vector.Value {
	if s.oneIn(3) {
		return s.scalar(e)
	}
	return s.vec(e)
}

func (s strip) widening(e, narrow vector.Elem) vector.Vec {
	g := s.generator
	x, y := s.pair(narrow)
	switch s.IntN(5) {
	case 0:
		return pick(g, s.AddWide, s.SubWide)(s.operand(e), s.typed(narrow))
	case 1:
		return pick(g, s.AddWide, s.SubWide)(x, y)
	}
	if e.IsSigned() && s.oneIn(2) {
		x, y = s.typed(narrow), s.typed(ir.Unsigned(narrow))
		if s.oneIn(2) {
			x, y = y, x
		}
	}
	switch s.IntN(4) {
	case 0:
		return s.MulWide(x, y)
	case 1:
		return s.Add(s.MulWide(x, y), s.operand(e))
	}
	return s.MulAddWide(x, y, s.operand(e))
}

// narrowing also writes out the shifts and clamps that selection looks for.
func (s strip) narrowing(e, wide vector.Elem) vector.Vec {
	x := s.vec(wide)
	if s.oneIn(3) {
		return s.Narrow(e, x, s.operand(wide), s.rounding())
	}
	if s.oneIn(2) {
		x = s.Shr(x, s.operand(wide))
	}
	least, greatest := ir.Limits(e)
	if wide.IsUnsigned() {
		least = 0
	}
	low, high := vector.Const(least), vector.Const(greatest-pick[int64](s.generator, 0, 0, 0, 1))
	switch s.IntN(5) {
	case 0:
		x = s.Min(s.Max(x, low), high)
	case 1:
		x = s.Max(low, s.Min(high, x))
	case 2:
		x = s.Min(x, high)
	}
	return s.Convert(e, x)
}
