package vector

import "github.com/rvasm/rvasm/vector/internal/ir"

// MulWide returns x * y in the type of twice their width. One may be signed and
// the other unsigned, and then the product is signed.
func (s Strip) MulWide(x, y Value) Vec {
	f := s.fn()
	factors, product := s.factors(x, y)
	return Vec{f, f.compute(s.shape, ir.MulWide, product, factors...)}
}

// MulAddWide returns a*b + sum, where a and b are as for [Strip.MulWide] and sum has twice their width.
func (s Strip) MulAddWide(a, b, sum Value) Vec {
	f := s.fn()
	factors, product := s.factors(a, b)
	addend := s.wideOperand(sum, product)
	return Vec{f, f.compute(s.shape, ir.MulAddWide, addend.Elem, append(factors, addend)...)}
}

// AddWide returns x + y in twice the width of y. x has that width already, or the type of y.
func (s Strip) AddWide(x, y Value) Vec { return s.sumWide(ir.AddWide, x, y) }

// SubWide returns x - y; see [Strip.AddWide].
func (s Strip) SubWide(x, y Value) Vec { return s.sumWide(ir.SubWide, x, y) }

func (s Strip) sumWide(code ir.Code, x, y Value) Vec {
	f := s.fn()
	_, untyped := y.(constant)
	if untyped || elemOf(x) == elemOf(y) {
		args, narrow := f.operands(s.shape, x, y)
		return Vec{f, f.compute(s.shape, code, f.widened(narrow), args...)}
	}
	args, narrow := f.operands(s.shape, y)
	wide := s.wideOperand(x, f.widened(narrow))
	return Vec{f, f.compute(s.shape, code, wide.Elem, wide, args[0])}
}

// factors returns the operands of a widening product, and its type.
func (s Strip) factors(x, y Value) ([]*ir.Value, Elem) {
	f := s.f
	if differInSign(elemOf(x), elemOf(y)) {
		return []*ir.Value{f.typed(s.shape, x), f.typed(s.shape, y)}, f.widened(ir.Signed(elemOf(x)))
	}
	args, narrow := f.operands(s.shape, x, y)
	return args, f.widened(narrow)
}

// wideOperand returns x, which has the type elem or, since sums wrap around alike, that of the other sign.
func (s Strip) wideOperand(x Value, elem Elem) *ir.Value {
	if differInSign(elemOf(x), elem) {
		elem = elemOf(x)
	}
	return s.f.operand(s.shape, x, elem)
}

func differInSign(a, b Elem) bool {
	sized := a.IsInteger() && b.IsInteger() && !ir.IsWord(a) && !ir.IsWord(b)
	return sized && a.Bits() == b.Bits() && a != b
}

func (f *Func) widened(elem Elem) Elem {
	f.require(numbers(), elem)
	wide := ir.Resized(elem, 2*elem.Bits())
	if wide == ir.Invalid {
		f.failf("no type is twice as wide as %v", elem)
	}
	return wide
}
