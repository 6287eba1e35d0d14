package rvv

import (
	"math/bits"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// expands reports whether op is lowered as several simpler operations.
func (l *selector) expands(op *ir.Op) bool {
	switch op.Code {
	case ir.Div, ir.Rem:
		return op.Out().Elem.IsInteger() && op.Last().Kind == ir.Const && op.Last().Bits != 0
	case ir.RotateLeft, ir.ReverseBytes, ir.OnesCount, ir.LeadingZeros, ir.TrailingZeros,
		ir.CarrylessMul, ir.CarrylessMulHigh:
		return op.Shape == nil || l.core.Dialect == target.THead || !l.f.Extensions.Has(op.Extension())
	}
	return false
}

// expand returns a value, a scalar if it can be, with the bits of the result of op.
func (l *selector) expand(op *ir.Op) *ir.Value {
	elem := op.Out().Elem
	f := formula{l, ir.Unsigned(elem)}
	if op.Code == ir.Div || op.Code == ir.Rem {
		return formula{l, elem}.divide(op.Code, op.Args[0], op.Last().Bits)
	}
	x, y := f.of(op.Args[0]), f.of(op.Last())
	var result *ir.Value
	switch op.Code {
	case ir.RotateLeft:
		result = f.rotateLeft(x, y)
	case ir.ReverseBytes:
		result = f.reverseBytes(x)
	case ir.OnesCount:
		result = f.onesCount(x)
	case ir.LeadingZeros:
		result = f.leadingZeros(x)
	case ir.TrailingZeros:
		result = f.onesCount(f.do(ir.And, f.with(ir.Add, x, -1), f.do(ir.Not, x)))
	default:
		result = f.carrylessMul(x, y, op.Code == ir.CarrylessMulHigh)
	}
	return formula{l, elem}.of(result)
}

// A formula lowers operations on one type of integer, as parts of the operation in hand.
type formula struct {
	l    *selector
	elem ir.Elem
}

func (f formula) width() int64 { return int64(f.elem.Bits()) }

func (f formula) do(code ir.Code, args ...*ir.Value) *ir.Value {
	l, whole := f.l, f.l.op
	out := l.f.NewValue(ir.Temp, f.elem, whole.Out().Block)
	l.values = append(l.values, make([]arg, out.ID+1-len(l.values))...)
	l.op = &ir.Op{Code: code, Args: args, Outs: []*ir.Value{out}, Site: whole.Site}
	if slices.ContainsFunc(args, (*ir.Value).IsVector) {
		l.op.Shape, out.Shape = whole.Shape, whole.Shape
		l.vector(l.op)
	} else {
		l.scalar(l.op)
	}
	l.op = whole
	return out
}

func (f formula) constant(n int64) *ir.Value { return f.l.f.NewConst(f.elem, ir.Wrapped(f.elem, n)) }

// with applies an operation to x and a constant.
func (f formula) with(code ir.Code, x *ir.Value, n int64) *ir.Value {
	if n == 0 && (code == ir.Shl || code == ir.Shr) {
		return f.do(ir.Copy, x)
	}
	return f.do(code, x, f.constant(n))
}

// of returns x in the formula's type.
func (f formula) of(x *ir.Value) *ir.Value {
	switch {
	case x.Elem == f.elem:
		return x
	case x.Kind == ir.Const:
		return f.constant(x.Bits)
	}
	return f.do(ir.Convert, x)
}

// widestFastProduct is the widest element, in bits, that cores multiply as fast as they shift.
const widestFastProduct = 32

func (f formula) rotateLeft(x, n *ir.Value) *ir.Value {
	if n.Kind != ir.Const {
		return f.do(ir.Or, f.do(ir.Shl, x, n), f.do(ir.Shr, x, f.do(ir.Neg, n)))
	}
	left := n.Bits & (f.width() - 1)
	if left == 0 {
		return f.do(ir.Copy, x)
	}
	low := f.with(ir.Shr, x, f.width()-left)
	if x.IsVector() && f.width() <= widestFastProduct { // one instruction shifts and merges
		return f.do(ir.MulAdd, x, f.constant(1<<left), low)
	}
	return f.do(ir.Or, f.with(ir.Shl, x, left), low)
}

// stripes returns a word whose groups of n bits are ones and zeros by turns, from the lowest on.
func stripes(n int64) int64 { return int64(^uint64(0) / (1<<n + 1)) }

// reverseBytes exchanges neighbouring bytes, then neighbouring pairs, and so on.
func (f formula) reverseBytes(x *ir.Value) *ir.Value {
	if f.width() == 8 {
		return f.do(ir.Copy, x)
	}
	for n := int64(8); n < f.width()/2; n *= 2 {
		up := f.with(ir.Shl, f.with(ir.And, x, stripes(n)), n)
		x = f.do(ir.Or, up, f.with(ir.And, f.with(ir.Shr, x, n), stripes(n)))
	}
	return f.rotateLeft(x, f.constant(f.width()/2))
}

// onesCount counts within pairs of bits, then within nibbles and bytes. A product adds up the bytes.
func (f formula) onesCount(x *ir.Value) *ir.Value {
	x = f.do(ir.Sub, x, f.with(ir.And, f.with(ir.Shr, x, 1), stripes(1)))
	x = f.do(ir.Add, f.with(ir.And, x, stripes(2)), f.with(ir.And, f.with(ir.Shr, x, 2), stripes(2)))
	x = f.with(ir.And, f.do(ir.Add, x, f.with(ir.Shr, x, 4)), stripes(4))
	if f.width() == 8 {
		return x
	}
	return f.with(ir.Shr, f.with(ir.Mul, x, 0x0101010101010101), f.width()-8)
}

// leadingZeros sets all bits below the highest, and counts the others.
func (f formula) leadingZeros(x *ir.Value) *ir.Value {
	for n := int64(1); n < f.width(); n *= 2 {
		x = f.do(ir.Or, x, f.with(ir.Shr, x, n))
	}
	return f.onesCount(f.do(ir.Not, x))
}

// carrylessMul multiplies every fifth bit of x by every fifth of y as integers. A
// column then sums at most 13 bits, so its carries stay in the gap above it.
func (f formula) carrylessMul(x, y *ir.Value, high bool) *ir.Value {
	const spacing, everyFifth = 5, int64(0x1084210842108421)
	multiply, firstColumn := ir.Mul, 0
	if high {
		multiply, firstColumn = ir.MulHigh, 64%spacing
	}
	xor := func(sum, term *ir.Value) *ir.Value {
		if sum == nil {
			return term
		}
		return f.do(ir.Xor, sum, term)
	}
	var xs, ys [spacing]*ir.Value
	for i := range spacing {
		xs[i], ys[i] = f.with(ir.And, x, everyFifth<<i), f.with(ir.And, y, everyFifth<<i)
	}
	var product *ir.Value
	for column := range spacing {
		var sum *ir.Value
		for i := range spacing {
			sum = xor(sum, f.do(multiply, xs[i], ys[(firstColumn+column-i+spacing)%spacing]))
		}
		product = xor(product, f.with(ir.And, sum, everyFifth<<column))
	}
	return product
}

// divide lowers Div and Rem by a constant that is not zero, as in Granlund and
// Montgomery, "Division by Invariant Integers using Multiplication".
func (f formula) divide(code ir.Code, x *ir.Value, d int64) *ir.Value {
	_, natural := ir.Bound(x)
	natural = f.elem.IsUnsigned() || natural && d > 0
	if code == ir.Rem && natural && d&(d-1) == 0 {
		return f.with(ir.And, x, d-1)
	}
	var quotient *ir.Value
	if natural {
		unsigned := formula{f.l, ir.Unsigned(f.elem)}
		quotient = f.of(unsigned.quotientOfNatural(unsigned.of(x), uint64(d)))
	} else {
		quotient = f.quotientOfSigned(x, uint64(max(d, -d)))
		if d < 0 {
			quotient = f.do(ir.Neg, quotient)
		}
	}
	if code == ir.Div {
		return quotient
	}
	return f.do(ir.Sub, x, f.with(ir.Mul, quotient, d))
}

// fraction returns n/d, which is less than 1, with as many bits after the point as the formula's type has.
func (f formula) fraction(n, d uint64) int64 {
	quotient, _ := bits.Div64(n, 0, d)
	return int64(quotient >> (64 - f.width()))
}

func (f formula) quotientOfNatural(x *ir.Value, d uint64) *ir.Value {
	shift := int64(bits.Len64(d) - 1)
	if d&(d-1) == 0 {
		return f.with(ir.Shr, x, shift)
	}
	factor := f.fraction(1<<shift, d) + 1
	excess := uint64(ir.Wrapped(f.elem, factor*int64(d)))
	if excess <= 1<<shift {
		return f.with(ir.Shr, f.with(ir.MulHigh, x, factor), shift)
	}
	// The factor needs one more bit, which stands for adding x.
	high := f.with(ir.MulHigh, x, f.fraction(2<<shift-d, d)+1)
	return f.with(ir.Shr, f.do(ir.Add, high, f.with(ir.Shr, f.do(ir.Sub, x, high), 1)), shift)
}

func (f formula) quotientOfSigned(x *ir.Value, d uint64) *ir.Value {
	if d == 1 {
		return f.do(ir.Copy, x)
	}
	shift, minusOneIfNegative := int64(bits.Len64(d)-1), f.with(ir.Shr, x, f.width()-1)
	if d&(d-1) == 0 {
		return f.with(ir.Shr, f.do(ir.Add, x, f.with(ir.And, minusOneIfNegative, int64(d-1))), shift)
	}
	// The factor's top bit is set, so as a signed number it is too small by what adding x makes up for.
	high := f.do(ir.Add, x, f.with(ir.MulHigh, x, f.fraction(1<<shift, d)+1))
	return f.do(ir.Sub, f.with(ir.Shr, high, shift), minusOneIfNegative)
}
