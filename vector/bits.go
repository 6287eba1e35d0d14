package vector

import (
	"slices"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/ir"
)

func sizedIntegers() class {
	return class{func(e Elem) bool { return e.IsInteger() && !ir.IsWord(e) }, "integers of a fixed size"}
}

func uint64s() class { return class{func(e Elem) bool { return e == Uint64 }, "uint64"} }

// RotateLeft returns x rotated left by n bits, with n taken modulo the width of x.
func (s Strip) RotateLeft(x, n Value) Vec { return s.with(ir.RotateLeft, sizedIntegers(), x, n) }

// OnesCount returns the number of one bits in x.
func (s Strip) OnesCount(x Value) Vec { return s.with(ir.OnesCount, sizedIntegers(), x) }

// LeadingZeros returns the number of zero bits above the highest one bit of x; for 0, its width.
func (s Strip) LeadingZeros(x Value) Vec { return s.with(ir.LeadingZeros, sizedIntegers(), x) }

// TrailingZeros returns the number of zero bits below the lowest one bit of x; for 0, its width.
func (s Strip) TrailingZeros(x Value) Vec { return s.with(ir.TrailingZeros, sizedIntegers(), x) }

// ReverseBytes returns x with its bytes in the opposite order.
func (s Strip) ReverseBytes(x Value) Vec { return s.with(ir.ReverseBytes, sizedIntegers(), x) }

// MulHigh returns the upper half of the whole product x * y.
func (s Strip) MulHigh(x, y Value) Vec { return s.with(ir.MulHigh, sizedIntegers(), x, y) }

// CarrylessMul returns the lower 64 bits of the product of two uint64 as polynomials over GF(2).
// Without Zvbc it takes some 70 instructions, whose time does not depend on the operands.
func (s Strip) CarrylessMul(x, y Value) Vec { return s.with(ir.CarrylessMul, uint64s(), x, y) }

// CarrylessMulHigh returns the upper 64 bits of that product; see [Strip.CarrylessMul].
func (s Strip) CarrylessMulHigh(x, y Value) Vec { return s.with(ir.CarrylessMulHigh, uint64s(), x, y) }

// RotateLeft returns x rotated left by n bits; see [Strip.RotateLeft].
func (x Scalar) RotateLeft(n Value) Scalar { return x.with(ir.RotateLeft, sizedIntegers(), x, n) }

// OnesCount returns the number of one bits in x.
func (x Scalar) OnesCount() Scalar { return x.with(ir.OnesCount, sizedIntegers(), x) }

// LeadingZeros returns the number of zero bits above the highest one bit of x; for 0, its width.
func (x Scalar) LeadingZeros() Scalar { return x.with(ir.LeadingZeros, sizedIntegers(), x) }

// TrailingZeros returns the number of zero bits below the lowest one bit of x; for 0, its width.
func (x Scalar) TrailingZeros() Scalar { return x.with(ir.TrailingZeros, sizedIntegers(), x) }

// ReverseBytes returns x with its bytes in the opposite order.
func (x Scalar) ReverseBytes() Scalar { return x.with(ir.ReverseBytes, sizedIntegers(), x) }

// MulHigh returns the upper half of the whole product x * y.
func (x Scalar) MulHigh(y Value) Scalar { return x.with(ir.MulHigh, sizedIntegers(), x, y) }

// optionalExtensions returns those that f does without, but is faster with.
func (f *Func) optionalExtensions() []riscv.Ext {
	var optional []riscv.Ext
	for op := range f.ir.Body.All() {
		ext := op.Extension()
		if ext != 0 && !f.ir.Extensions.Has(ext) && !slices.Contains(optional, ext) {
			optional = append(optional, ext)
		}
	}
	if slices.Contains(optional, riscv.ExtZvbb) { // it implies Zvkb
		optional = slices.DeleteFunc(optional, func(ext riscv.Ext) bool { return ext == riscv.ExtZvkb })
	}
	return optional
}

// With ends the building of f, and returns the same function for machines that
// also have the extensions, such as those of [Info.Optional].
func (f *Func) With(extensions ...riscv.Ext) *Func {
	_ = f.complete() // lowering reports the error
	if len(extensions) == 0 {
		return f
	}
	variant := *f
	variant.ir, variant.code = f.ir.Fork(), nil
	variant.ir.Extensions = f.ir.Extensions.With(extensions...)
	return &variant
}
