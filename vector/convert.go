package vector

import "github.com/rvasm/rvasm/vector/internal/ir"

// Convert returns x as another type, wider or narrower. Integers are extended or
// cut as in Go. A floating-point number is rounded toward zero into the range of
// int32 or uint32, or of 64 bits for those types, and then cut; a NaN gives the
// top of that range. A mask gives 1 or 0, and a number gives the mask x != 0.
func (s Strip) Convert(to Elem, x Value) Vec {
	f := s.fn()
	return Vec{f, f.convert(s.shape, to, x)}
}

// Reinterpret returns the bits of x as another type of the same size; see also [Strip.Split].
func (s Strip) Reinterpret(to Elem, x Value) Vec {
	f := s.fn()
	if source, ok := s.splitOtherwise(x); ok {
		return s.regroup(to, x, source)
	}
	return Vec{f, f.reinterpret(s.shape, to, x)}
}

// ConvertSaturated returns the integer of the type to that is nearest to x, and
// of two the even one. A NaN gives the greatest integer of that type.
func (s Strip) ConvertSaturated(to Elem, x Value) Vec {
	f := s.fn()
	args, from := f.operands(s.shape, x)
	f.require(numbers(), from)
	f.require(integers(), to)
	if f.err != nil {
		return Vec{f, f.invalid()}
	}
	widen(s.shape, from)
	switch {
	case from == Float16 && to.Bits() == 64:
		return s.ConvertSaturated(to, s.Convert(Float32, x))
	case from.IsInteger() && ir.Holds(to, from):
		return s.Convert(to, x)
	case from.IsSigned() && to.IsUnsigned():
		return s.ConvertSaturated(to, s.withoutNegatives(x))
	case from.IsUnsigned() && to.IsSigned():
		_, greatest := ir.Limits(to)
		return s.Convert(to, s.Min(s.ConvertSaturated(ir.Unsigned(to), x), Const(greatest)))
	}
	return Vec{f, f.compute(s.shape, ir.ConvertSaturated, to, args...)}
}

// withoutNegatives returns a signed x as unsigned, with 0 where it is negative.
func (s Strip) withoutNegatives(x Value) Vec {
	return s.Convert(ir.Unsigned(elemOf(x)), s.Max(x, Const(0)))
}

// Rounding says what becomes of the bits that a right shift drops.
type Rounding = ir.Rounding

// The ways to round, which are the four of RISC-V's fixed-point arithmetic.
const (
	HalfUp   = ir.HalfUp   // to the nearest integer, and of two the greater
	HalfEven = ir.HalfEven // to the nearest integer, and of two the even one
	Down     = ir.Down     // as Shr does
	ToOdd    = ir.ToOdd    // to the odd neighbour, unless the result is exact
)

// ShrRounded returns x divided by 2**y and rounded, with y taken modulo the width of x.
func (s Strip) ShrRounded(x, y Value, rounding Rounding) Vec {
	if rounding == Down {
		return s.Shr(x, y)
	}
	if rounding > ToOdd {
		s.fn().failf("%d is not a Rounding", rounding)
	}
	result := s.with(ir.ShrRounded, integers(), x, y)
	result.v.Def.Rounding = rounding
	return result
}

// Narrow returns s.ShrRounded(x, shift, rounding), saturated to the type to.
// With a scalar shift it takes one instruction for each halving of the width,
// and one more if the two types differ in sign.
func (s Strip) Narrow(to Elem, x, shift Value, rounding Rounding) Vec {
	f := s.fn()
	args, from := f.operands(s.shape, x, shift)
	if f.err == nil && from.IsSigned() && to.IsUnsigned() && !args[1].IsVector() {
		x = s.withoutNegatives(Vec{f, args[0]})
		shift = Scalar{f, args[1]}.Convert(ir.Unsigned(from))
	}
	return s.ConvertSaturated(to, s.ShrRounded(x, shift, rounding))
}

func (f *Func) convert(shape *ir.Shape, to Elem, x Value) *ir.Value {
	args, from := f.operands(shape, x)
	if to != Bool {
		f.require(numbers(), to)
	}
	if f.err != nil {
		return f.invalid()
	}
	switch v := args[0]; {
	case from == Bool && to == Bool:
		return f.compute(shape, ir.Copy, Bool, v)
	case from == Bool:
		return f.compute(shape, ir.Select, to, v, f.operand(nil, Const(1), to), f.operand(nil, Const(0), to))
	case to == Bool:
		return f.apply(shape, ir.Ne, numbers(), x, Const(0))
	case shape == nil && v.Kind == ir.Const && from.IsInteger() && to.IsInteger() && !ir.IsWord(to):
		return f.ir.NewConst(to, ir.Wrapped(to, v.Bits))
	case goesThroughFloat32(shape, to, from):
		return f.convert(shape, to, Vec{f, f.convert(shape, Float32, x)})
	}
	widen(shape, from)
	return f.compute(shape, ir.Convert, to, args...)
}

func (f *Func) reinterpret(shape *ir.Shape, to Elem, x Value) *ir.Value {
	args, from := f.operands(shape, x)
	f.require(numbers(), from)
	f.require(numbers(), to)
	switch {
	case ir.IsWord(from) || ir.IsWord(to):
		f.failf("cannot reinterpret %v as %v: int and uint have 32 bits on some machines; use Convert", from, to)
	case from.Bits() != to.Bits():
		const advice = "use Convert for the value, Strip.Split for the parts, or Slice.As to load other elements"
		f.failf("cannot reinterpret %v as %v: one has %d bits and the other %d; %s",
			from, to, from.Bits(), to.Bits(), advice)
	}
	if f.err != nil {
		return f.invalid()
	}
	return f.compute(shape, ir.Reinterpret, to, args...)
}
