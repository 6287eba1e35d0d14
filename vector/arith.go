package vector

import (
	"math"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

func (s Strip) with(code ir.Code, c class, xs ...Value) Vec {
	f := s.fn()
	return Vec{f, f.apply(s.shape, code, c, xs...)}
}

// Add returns x + y. Integers wrap around.
func (s Strip) Add(x, y Value) Vec { return s.with(ir.Add, numbers(), x, y) }

// Sub returns x - y.
func (s Strip) Sub(x, y Value) Vec { return s.with(ir.Sub, numbers(), x, y) }

// AddSaturated returns x + y, or the nearest integer that their type holds.
func (s Strip) AddSaturated(x, y Value) Vec { return s.with(ir.AddSaturated, integers(), x, y) }

// SubSaturated returns x - y, or the nearest integer that their type holds.
func (s Strip) SubSaturated(x, y Value) Vec { return s.with(ir.SubSaturated, integers(), x, y) }

// Mul returns x * y.
func (s Strip) Mul(x, y Value) Vec { return s.with(ir.Mul, numbers(), x, y) }

// Div returns x / y. An integer divided by zero has all bits set.
func (s Strip) Div(x, y Value) Vec { return s.with(ir.Div, numbers(), x, y) }

// Rem returns x % y, and x where y is zero.
func (s Strip) Rem(x, y Value) Vec { return s.with(ir.Rem, integers(), x, y) }

// MulAdd returns a*b + c. Whether the product is rounded depends on the backend.
func (s Strip) MulAdd(a, b, c Value) Vec { return s.with(ir.MulAdd, numbers(), a, b, c) }

// MulSub returns c - a*b. Whether the product is rounded depends on the backend.
func (s Strip) MulSub(a, b, c Value) Vec { return s.with(ir.MulSub, numbers(), a, b, c) }

// Min returns the lesser of x and y. If one is a NaN it returns the other; of 0 and -0, either.
func (s Strip) Min(x, y Value) Vec { return s.with(ir.Min, numbers(), x, y) }

// Max returns the greater of x and y. If one is a NaN it returns the other; of 0 and -0, either.
func (s Strip) Max(x, y Value) Vec { return s.with(ir.Max, numbers(), x, y) }

// Minimum is like Min, but returns a NaN if x or y is one, and takes -0 as less than 0.
func (s Strip) Minimum(x, y Value) Vec { return s.extreme(ir.Minimum, ir.Min, x, y) }

// Maximum is like Max, but returns a NaN if x or y is one, and takes -0 as less than 0.
func (s Strip) Maximum(x, y Value) Vec { return s.extreme(ir.Maximum, ir.Max, x, y) }

func (s Strip) extreme(ofFloats, ofIntegers ir.Code, x, y Value) Vec {
	f := s.fn()
	args, elem := f.operands(s.shape, x, y)
	if !elem.IsFloat() {
		return s.with(ofIntegers, numbers(), x, y)
	}
	if args[0].Kind == ir.Const {
		args[0], args[1] = args[1], args[0]
	}
	value, limit := Vec{f, args[0]}, Vec{f, args[1]}
	switch bound := limit.v.Float(); {
	case limit.v.Kind != ir.Const || math.IsNaN(bound):
		return s.with(ofFloats, floats(), x, y)
	case ofFloats == ir.Maximum:
		return s.with(ir.AtLeast, floats(), value, limit)
	case math.Signbit(bound): // 0 is not greater than -0, but must give way to it
		return s.Select(s.Ge(value, limit), limit, value)
	}
	return s.Select(s.Gt(value, limit), limit, value)
}

// Relu returns 0 where x is negative, and otherwise x. Unlike Max, it keeps a NaN.
func (s Strip) Relu(x Value) Vec { return s.AtLeast(x, 0) }

// AtLeast returns floor where x is less, and otherwise x. Unlike Max, it keeps a NaN.
func (s Strip) AtLeast(x Value, floor float64) Vec {
	result := s.Maximum(x, Const(floor))
	result.f.require(floats(), result.Elem())
	return result
}

// Neg returns -x.
func (s Strip) Neg(x Value) Vec { return s.with(ir.Neg, numbers(), x) }

// Abs returns the magnitude of x.
func (s Strip) Abs(x Value) Vec { return s.with(ir.Abs, numbers(), x) }

// CopySign returns the magnitude of x with the sign of y.
func (s Strip) CopySign(x, y Value) Vec { return s.with(ir.CopySign, floats(), x, y) }

// Sqrt returns the square root of x.
func (s Strip) Sqrt(x Value) Vec { return s.with(ir.Sqrt, floats(), x) }

// Round returns the whole number that is nearest to x, and of two the even one.
func (s Strip) Round(x Value) Vec { return s.CopySign(s.roundSize(s.with(ir.Abs, floats(), x)), x) }

// roundSize rounds a number that is not negative, by adding one so large that no fraction is left.
func (s Strip) roundSize(size Vec) Vec {
	whole := Const(int64(1) << 52)
	switch size.Elem() {
	case Float16:
		whole = Const(1 << 10)
	case Float32:
		whole = Const(1 << 23)
	}
	return s.Select(s.Lt(size, whole), s.Sub(s.Add(size, whole), whole), size)
}

// Floor returns the greatest whole number that is at most x.
func (s Strip) Floor(x Value) Vec { return s.atMost(s.Round(x), x) }

// Ceil returns the least whole number that is at least x.
func (s Strip) Ceil(x Value) Vec { return s.Neg(s.Floor(s.Neg(x))) }

// Trunc returns x without its fraction.
func (s Strip) Trunc(x Value) Vec {
	size := s.with(ir.Abs, floats(), x)
	return s.CopySign(s.atMost(s.roundSize(size), size), x)
}

// atMost takes one from the nearest whole number where that is above x.
func (s Strip) atMost(nearest Vec, x Value) Vec {
	return s.Select(s.Gt(nearest, x), s.Sub(nearest, Const(1)), nearest)
}

// RecipEstimate returns 1/x to at least 7 bits, far faster than Div.
// A Newton step, r + r*(1 - x*r), doubles the bits.
func (s Strip) RecipEstimate(x Value) Vec { return s.with(ir.Recip, floats(), x) }

// And returns x & y, or for masks x && y.
func (s Strip) And(x, y Value) Vec { return s.with(ir.And, bitSets(), x, y) }

// Or returns x | y, or for masks x || y.
func (s Strip) Or(x, y Value) Vec { return s.with(ir.Or, bitSets(), x, y) }

// Xor returns x ^ y, or for masks x != y.
func (s Strip) Xor(x, y Value) Vec { return s.with(ir.Xor, bitSets(), x, y) }

// Not returns ^x, or for a mask !x.
func (s Strip) Not(x Value) Vec { return s.with(ir.Not, bitSets(), x) }

// Shl returns x << y, with y taken modulo the width of x.
func (s Strip) Shl(x, y Value) Vec { return s.with(ir.Shl, integers(), x, y) }

// Shr returns x >> y, with y taken modulo the width of x. It keeps the sign of a signed x.
func (s Strip) Shr(x, y Value) Vec { return s.with(ir.Shr, integers(), x, y) }

// Eq returns the mask x == y.
func (s Strip) Eq(x, y Value) Vec { return s.with(ir.Eq, numbers(), x, y) }

// Ne returns the mask x != y.
func (s Strip) Ne(x, y Value) Vec { return s.with(ir.Ne, numbers(), x, y) }

// Lt returns the mask x < y.
func (s Strip) Lt(x, y Value) Vec { return s.with(ir.Lt, numbers(), x, y) }

// Le returns the mask x <= y.
func (s Strip) Le(x, y Value) Vec { return s.with(ir.Le, numbers(), x, y) }

// Gt returns the mask x > y.
func (s Strip) Gt(x, y Value) Vec { return s.with(ir.Lt, numbers(), y, x) }

// Ge returns the mask x >= y.
func (s Strip) Ge(x, y Value) Vec { return s.with(ir.Le, numbers(), y, x) }

// Select returns x where mask holds, and y elsewhere.
func (s Strip) Select(mask, x, y Value) Vec {
	f := s.fn()
	m := f.operand(s.shape, mask, Bool)
	args, elem := f.operands(s.shape, x, y)
	f.require(numbers(), elem)
	return Vec{f, f.compute(s.shape, ir.Select, elem, m, args[0], args[1])}
}
