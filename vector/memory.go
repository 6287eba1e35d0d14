package vector

import (
	"math"
	"math/bits"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// Load returns the first element of x.
func (f *Func) Load(x Slice) Scalar {
	if x.isBytewise() {
		return Scalar{f, f.fromBytes(nil, x, func(bytes Slice) Value { return f.Load(bytes) })}
	}
	return Scalar{f, f.emit(f.access(ir.Load, x), x.elem).Out()}
}

// Store sets the first element of x.
func (f *Func) Store(x Slice, v Value) {
	if x.isBytewise() {
		f.toBytes(nil, x, v, f.Store)
		return
	}
	f.emit(f.access(ir.Store, x, f.operand(nil, v, x.elem)))
}

func (s Strip) access(code ir.Code, x Slice, args ...*ir.Value) *ir.Op {
	op := s.f.access(code, x, args...)
	op.Shape, op.Mask, op.Unaligned = s.shape, s.active(), x.isUnaligned()
	widen(s.shape, x.elem)
	return op
}

func (s Strip) load(code ir.Code, x Slice, args ...*ir.Value) Vec {
	return Vec{s.f, s.f.emit(s.access(code, x, args...), x.elem).Out()}
}

func (s Strip) store(code ir.Code, x Slice, v Value, args ...*ir.Value) {
	data := s.f.operand(s.shape, v, x.elem)
	s.f.emit(s.access(code, x, append([]*ir.Value{data}, args...)...))
}

// takesWhole reports whether one instruction can load or store the lanes of s in a row.
func (s Strip) takesWhole(x Slice) bool { return !x.isBytewise() || x.elem != Bool && s.mask == nil }

// Load returns x[i] for the element i of each lane.
func (s Strip) Load(x Slice) Vec {
	s.fn()
	if !s.takesWhole(x) {
		return s.loadBytewise(x, Const(1))
	}
	return s.load(ir.Load, x.at(s.position))
}

// Store sets x[i] for the element i of each lane.
func (s Strip) Store(x Slice, v Value) {
	s.fn()
	if !s.takesWhole(x) {
		s.storeBytewise(x, Const(1), v)
		return
	}
	s.store(ir.Store, x.at(s.position), v)
}

// LoadStrided returns x[i*stride] for the element i of each lane.
func (s Strip) LoadStrided(x Slice, stride Value) Vec {
	f := s.fn()
	step := f.affine(stride)
	switch {
	case x.isBytewise():
		return s.loadBytewise(x, stride)
	case step.IsConst() && (step.Const == 1 || s.shape.Lanes == 1):
		return s.Load(x)
	case step.IsConst() && step.Const == 0 && s.mask == nil:
		return s.Splat(x.elem, f.Load(x))
	}
	return s.load(ir.LoadStrided, x.at(f.product(s.position, step)), f.ir.NewSum(step))
}

// StoreStrided sets x[i*stride] for the element i of each lane. The stride must not be zero.
func (s Strip) StoreStrided(x Slice, stride, v Value) {
	f := s.fn()
	step := f.affine(stride)
	switch {
	case x.isBytewise():
		s.storeBytewise(x, stride, v)
	case step.IsConst() && (step.Const == 1 || s.shape.Lanes == 1):
		s.Store(x, v)
	default:
		s.store(ir.StoreStrided, x.at(f.product(s.position, step)), v, f.ir.NewSum(step))
	}
}

// LoadIndexed returns x[index] in each lane. The index is an integer of any type.
// In a function for [THead], a 32-bit index into a pointer must reach no further than 2 GiB.
func (s Strip) LoadIndexed(x Slice, index Value) Vec {
	f := s.fn()
	if x.isBytewise() {
		offsets := s.byteOffsets(x, index)
		return Vec{f, f.fromBytes(s.shape, x, func(bytes Slice) Value { return s.LoadIndexed(bytes, offsets) })}
	}
	return s.load(ir.LoadIndexed, x, s.indices(x, index))
}

// StoreIndexed sets x[index] for each lane in turn, so that of equal indices the last counts.
func (s Strip) StoreIndexed(x Slice, index, v Value) {
	f := s.fn()
	if x.isBytewise() {
		offsets := s.byteOffsets(x, index)
		f.toBytes(s.shape, x, v, func(bytes Slice, part Value) { s.StoreIndexed(bytes, offsets, part) })
		return
	}
	s.store(ir.StoreIndexed, x, v, s.indices(x, index))
}

// indices returns index in a type that also holds its offsets in bytes:
// the narrowest unsigned one, or else a signed one.
func (s Strip) indices(x Slice, index Value) *ir.Value {
	args, elem := s.f.operands(s.shape, index)
	s.f.require(integers(), elem)
	greatest, natural := ir.Bound(args[0])
	reach := min(greatest, math.MaxUint32+1) * uint64(x.elem.Size())
	wide := Int64
	switch {
	case s.f.target.Dialect == THead && elem.Bits() <= 32 && !x.isChecked() && (!natural || reach > math.MaxInt32):
		wide = Int32 // RVV 0.7.1 has no wider lanes; see LoadIndexed
	case natural && greatest <= math.MaxUint32:
		needed := max(bits.Len64(reach), elem.Bits())
		wide = ir.Resized(Uint8, 1<<bits.Len(uint(needed-1)))
	}
	return s.f.compute(s.shape, ir.Convert, wide, args[0])
}

// maxFields is the most fields that a segment can have.
const maxFields = 8

func (s Strip) checkFields(n int) bool {
	if n < 1 || n > maxFields {
		s.f.failf("a segment has from 1 to %d fields, not %d", maxFields, n)
	}
	return s.f.err == nil
}

// LoadSegments reads x as records of n fields, such as the channels of pixels,
// and returns a vector for each field: x[i*n + field] for the element i of each lane.
func (s Strip) LoadSegments(x Slice, n int) []Vec {
	f := s.fn()
	fields := make([]Vec, min(max(n, 0), 2*maxFields))
	switch {
	case !s.checkFields(n):
	case x.isBytewise():
		for i := range fields {
			fields[i] = s.loadBytewise(x.Skip(i), Const(n))
		}
	default:
		op := s.access(ir.Load, x.at(s.position.Times(int64(n))))
		for i, v := range f.emit(op, slices.Repeat([]Elem{x.elem}, n)...).Outs {
			fields[i] = Vec{f, v}
		}
	}
	return fields
}

// StoreSegments is the reverse of LoadSegments.
func (s Strip) StoreSegments(x Slice, fields ...Value) {
	f, n := s.fn(), len(fields)
	switch {
	case !s.checkFields(n):
	case x.isBytewise():
		for i, v := range fields {
			s.storeBytewise(x.Skip(i), Const(n), v)
		}
	default:
		args := make([]*ir.Value, n)
		for i, v := range fields {
			args[i] = f.operand(s.shape, v, x.elem)
		}
		f.emit(s.access(ir.Store, x.at(s.position.Times(int64(n))), args...))
	}
}

// StoreSelected stores the lanes of v where mask holds one after another from
// the start of x, and returns how many there are.
func (s Strip) StoreSelected(x Slice, mask, v Value) Scalar {
	if x.elem == Bool {
		x, v = x.As(Uint8), s.Convert(Uint8, s.Splat(Bool, v))
	}
	n := s.Count(mask)
	s.Where(mask).store(ir.StoreSelected, x, v, n.v)
	return n
}
