package vector

import (
	"math"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// Bools are bytes in memory, and some cores trap on a wider element that is not
// aligned. So these elements are loaded and stored by their bytes.

func (x Slice) isBytewise() bool {
	return x.f != nil && x.f.err == nil && (x.elem == Bool || x.isUnaligned())
}

// fromBytes puts elements of x together from what load gives for each of their bytes.
func (f *Func) fromBytes(shape *ir.Shape, x Slice, load func(bytes Slice) Value) *ir.Value {
	bytes, word := x.As(Uint8), ir.Unsigned(x.elem)
	if x.elem == Bool {
		return f.convert(shape, Bool, load(bytes))
	}
	whole := Vec{f, f.convert(shape, word, load(bytes))}
	for i := 1; i < int(x.elem.Size()); i++ {
		part := Vec{f, f.convert(shape, word, load(bytes.Skip(i)))}
		part.v = f.apply(shape, ir.Shl, integers(), part, Const(8*i))
		whole.v = f.apply(shape, ir.Or, integers(), whole, part)
	}
	return f.reinterpret(shape, x.elem, whole)
}

// toBytes calls store with each byte of v, which has the type of x.
func (f *Func) toBytes(shape *ir.Shape, x Slice, v Value, store func(bytes Slice, part Value)) {
	bytes, whole := x.As(Uint8), Vec{f, f.operand(shape, v, x.elem)}
	if x.elem != Bool {
		whole.v = f.reinterpret(shape, ir.Unsigned(x.elem), whole)
	}
	for i := range int(x.elem.Size()) {
		part := whole
		if i > 0 {
			part.v = f.apply(shape, ir.Shr, integers(), whole, Const(8*i))
		}
		store(bytes.Skip(i), Vec{f, f.convert(shape, Uint8, part)})
	}
}

func (s Strip) loadBytewise(x Slice, stride Value) Vec {
	step := s.f.sum(s.f.affine(stride).Times(x.elem.Size()))
	return Vec{s.f, s.f.fromBytes(s.shape, x, func(bytes Slice) Value { return s.LoadStrided(bytes, step) })}
}

func (s Strip) storeBytewise(x Slice, stride, v Value) {
	step := s.f.sum(s.f.affine(stride).Times(x.elem.Size()))
	s.f.toBytes(s.shape, x, v, func(bytes Slice, part Value) { s.StoreStrided(bytes, step, part) })
}

// byteOffsets returns how far the elements of x with these indices lie from its start.
func (s Strip) byteOffsets(x Slice, index Value) Value {
	if x.elem == Bool {
		return index
	}
	if elemOf(index) == Uint8 { // RVV 0.7.1 has no wider lanes than those that these come to
		return s.Mul(s.Convert(Uint16, index), Const(x.elem.Size()))
	}
	args, elem := s.f.operands(s.shape, index)
	s.f.require(integers(), elem)
	if greatest, ok := ir.Bound(args[0]); ok && greatest <= math.MaxUint32/maxParts {
		return s.Mul(s.Convert(Uint32, index), Const(x.elem.Size()))
	}
	const far = 1 << 59 // past any slice, and too near for the offset to wrap around
	near := s.Max(s.Min(s.Convert(Int64, index), Const(int64(far))), Const(int64(-far)))
	return s.Mul(near, Const(x.elem.Size()))
}
