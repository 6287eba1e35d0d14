package vector

import "github.com/rvasm/rvasm/vector/internal/ir"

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

// Relu returns 0 where x is negative, and otherwise x. Unlike Max, it keeps a NaN.
func (s Strip) Relu(x Value) Vec { return s.AtLeast(x, 0) }

// AtLeast returns floor where x is less, and otherwise x. Unlike Max, it keeps a NaN.
func (s Strip) AtLeast(x Value, floor float64) Vec {
	return s.with(ir.AtLeast, floats(), x, Const(floor))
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
func (s Strip) Round(x Value) Vec {
	size := s.with(ir.Abs, floats(), x)
	whole := Const(1 << 23) // from here on, there are no fractions
	if size.Elem() == Float64 {
		whole = Const(int64(1) << 52)
	}
	return s.CopySign(s.Select(s.Lt(size, whole), s.Sub(s.Add(size, whole), whole), size), x)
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

// Convert returns x as another type of number, wider or narrower. Integers are
// extended or cut as in Go. A floating-point number is rounded toward zero into
// the range of int32 or uint32, or of 64 bits for those types, and then cut; a
// NaN gives the top of that range.
func (s Strip) Convert(to Elem, x Value) Vec {
	f := s.fn()
	return Vec{f, f.convert(s.shape, ir.Convert, to, x)}
}

// Reinterpret returns the bits of x as another type of the same size.
func (s Strip) Reinterpret(to Elem, x Value) Vec {
	f := s.fn()
	return Vec{f, f.convert(s.shape, ir.Reinterpret, to, x)}
}

// MulWide returns x * y in the type of twice their width.
func (s Strip) MulWide(x, y Value) Vec {
	f := s.fn()
	args, elem := f.operands(s.shape, x, y)
	return Vec{f, f.compute(s.shape, ir.MulWide, f.widened(elem), args...)}
}

// AddWide returns wide + narrow, where wide has the type of twice narrow's width.
func (s Strip) AddWide(wide, narrow Value) Vec {
	f := s.fn()
	args, elem := f.operands(s.shape, narrow)
	elem = f.widened(elem)
	return Vec{f, f.compute(s.shape, ir.AddWide, elem, f.operand(s.shape, wide, elem), args[0])}
}

func (f *Func) widened(elem Elem) Elem {
	f.require(numbers(), elem)
	wide := ir.Resized(elem, 2*elem.Bits())
	if wide == ir.Invalid {
		f.failf("no type is twice as wide as %v", elem)
	}
	return wide
}
