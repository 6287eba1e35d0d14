package vector

import "github.com/rvasm/rvasm/vector/internal/ir"

// A Slice is a slice or pointer parameter, from some element on.
//
// An access that would leave a slice parameter panics instead, on either backend.
// Where a loop's bounds tell what it will reach, the check comes before the
// loop, and so before its stores. Pointers are not checked.
type Slice struct {
	f         *Func
	base      *ir.Param
	start     ir.Affine
	unchecked bool
}

// Elem returns the type of the elements of x.
func (x Slice) Elem() Elem {
	if x.base == nil {
		return ir.Invalid
	}
	return x.base.Elem
}

// Len returns the number of elements in x, which must not be a pointer.
func (x Slice) Len() Scalar {
	if x.f == nil {
		return Scalar{}
	}
	if x.base.Form != ir.Slice {
		x.f.failf("%s is a pointer and has no length", x.base.Name)
		return Scalar{x.f, x.f.invalid()}
	}
	return x.f.sum(ir.AffineOf(x.base.Value).AddScaled(x.start, -1))
}

// From returns x[i:]. The int i may be negative or too large, as long as the
// elements that are then loaded or stored exist.
func (x Slice) From(i Value) Slice {
	if x.f != nil {
		x.start = x.start.AddScaled(x.f.affine(i), 1)
	}
	return x
}

// Skip is short for x.From(Const(n)).
func (x Slice) Skip(n int) Slice {
	x.start = x.start.Plus(int64(n))
	return x
}

// Unchecked returns x without the checks of its accesses, which the caller must
// then keep within the slice. A stray one corrupts memory.
func (x Slice) Unchecked() Slice {
	x.unchecked = true
	return x
}

func (x Slice) isChecked() bool { return x.base != nil && x.base.Form == ir.Slice && !x.unchecked }

// access returns a load or store at the element offset of x.
func (f *Func) access(code ir.Code, x Slice, offset ir.Affine, args ...*ir.Value) *ir.Op {
	if x.f != f {
		f.failf("the Slice is not a parameter of %s", f.Name())
		if x.f != nil {
			x.f.failf("a Slice of %s is used on a Strip that was never set, or in another function", x.f.Name())
		}
	}
	if code.Stores() {
		f.requireWritable(x)
	}
	for _, t := range x.start.Terms {
		f.typed(nil, Scalar{f, t.Value})
	}
	return &ir.Op{Code: code, Base: x.base, Index: x.start.AddScaled(offset, 1), Args: args, Checked: x.isChecked()}
}

func (f *Func) requireWritable(x Slice) {
	if x.base != nil && x.base.IsString {
		f.failf("cannot store to the string %s", x.base.Name)
	}
}

// Load returns the first element of x.
func (f *Func) Load(x Slice) Scalar {
	return Scalar{f, f.emit(f.access(ir.Load, x, ir.Affine{}), x.Elem()).Out()}
}

// Store sets the first element of x.
func (f *Func) Store(x Slice, v Value) {
	f.emit(f.access(ir.Store, x, ir.Affine{}, f.operand(nil, v, x.Elem())))
}

func (s Strip) access(code ir.Code, x Slice, offset ir.Affine, args ...*ir.Value) *ir.Op {
	op := s.f.access(code, x, offset, args...)
	op.Shape, op.Mask = s.shape, s.active()
	widen(s.shape, x.Elem())
	return op
}

func (s Strip) load(code ir.Code, x Slice, offset ir.Affine, args ...*ir.Value) Vec {
	return Vec{s.f, s.f.emit(s.access(code, x, offset, args...), x.Elem()).Out()}
}

func (s Strip) store(code ir.Code, x Slice, offset ir.Affine, v Value, args ...*ir.Value) {
	data := s.f.operand(s.shape, v, x.Elem())
	s.f.emit(s.access(code, x, offset, append([]*ir.Value{data}, args...)...))
}

// Load returns x[i] for the element i of each lane.
func (s Strip) Load(x Slice) Vec {
	s.fn()
	return s.load(ir.Load, x, s.position)
}

// Store sets x[i] for the element i of each lane.
func (s Strip) Store(x Slice, v Value) {
	s.fn()
	s.store(ir.Store, x, s.position, v)
}

// LoadStrided returns x[i*stride] for the element i of each lane.
func (s Strip) LoadStrided(x Slice, stride Value) Vec {
	f := s.fn()
	step := f.affine(stride)
	switch {
	case step.IsConst() && (step.Const == 1 || s.shape.Lanes == 1):
		return s.Load(x)
	case step.IsConst() && step.Const == 0 && s.mask == nil:
		return s.Splat(x.Elem(), f.Load(x))
	}
	return s.load(ir.LoadStrided, x, f.product(s.position, step), f.ir.NewSum(step))
}

// StoreStrided sets x[i*stride] for the element i of each lane. The stride must not be zero.
func (s Strip) StoreStrided(x Slice, stride, v Value) {
	f := s.fn()
	if step := f.affine(stride); step.IsConst() && (step.Const == 1 || s.shape.Lanes == 1) {
		s.Store(x, v)
	} else {
		s.store(ir.StoreStrided, x, f.product(s.position, step), v, f.ir.NewSum(step))
	}
}

// LoadIndexed returns x[index] in each lane. The index is an integer of any type.
func (s Strip) LoadIndexed(x Slice, index Value) Vec {
	s.fn()
	return s.load(ir.LoadIndexed, x, ir.Affine{}, s.indices(index))
}

// StoreIndexed sets x[index] for each lane in turn, so that of equal indices the last counts.
func (s Strip) StoreIndexed(x Slice, index, v Value) {
	s.fn()
	s.store(ir.StoreIndexed, x, ir.Affine{}, v, s.indices(index))
}

// indices widens index so that its byte offsets cannot overflow.
func (s Strip) indices(index Value) *ir.Value {
	args, elem := s.f.operands(s.shape, index)
	s.f.require(integers(), elem)
	wide := Int64
	if elem.IsUnsigned() && elem.Bits() <= 16 {
		wide = ir.Resized(elem, 2*elem.Bits())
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
	if s.checkFields(n) {
		elems := [maxFields]Elem{}
		for i := range n {
			elems[i] = x.Elem()
		}
		for i, v := range f.emit(s.access(ir.Load, x, s.position.Times(int64(n))), elems[:n]...).Outs {
			fields[i] = Vec{f, v}
		}
	}
	return fields
}

// StoreSegments is the reverse of LoadSegments.
func (s Strip) StoreSegments(x Slice, fields ...Value) {
	f := s.fn()
	if s.checkFields(len(fields)) {
		args := make([]*ir.Value, len(fields))
		for i, v := range fields {
			args[i] = f.operand(s.shape, v, x.Elem())
		}
		f.emit(s.access(ir.Store, x, s.position.Times(int64(len(fields))), args...))
	}
}

// StoreSelected stores the lanes of v where mask holds one after another from
// the start of x, and returns how many there are.
func (s Strip) StoreSelected(x Slice, mask, v Value) Scalar {
	f := s.fn()
	s = s.Where(mask)
	n := s.Count(f.True())
	s.store(ir.StoreSelected, x, ir.Affine{}, v, n.v)
	return n
}
