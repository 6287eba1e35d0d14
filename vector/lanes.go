package vector

import "github.com/rvasm/rvasm/vector/internal/ir"

// Iota returns 0, 1, 2 and so on, as integers of the given type.
func (s Strip) Iota(elem Elem) Vec {
	f := s.fn()
	f.require(integers(), elem)
	if f.err != nil {
		return Vec{f, f.invalid()}
	}
	return Vec{f, f.compute(s.shape, ir.Iota, elem)}
}

// Index returns the number of each lane's element, as integers of the given type.
func (s Strip) Index(elem Elem) Vec { return s.Add(s.Iota(elem), s.Position().Convert(elem)) }

// ReduceAdd returns the sum of the lanes of x, added in an order that depends on the machine.
func (s Strip) ReduceAdd(x Value) Scalar { return s.reduce(ir.Add, numbers(), x) }

// ReduceMin returns the least lane of x, passing over NaNs.
func (s Strip) ReduceMin(x Value) Scalar { return s.reduce(ir.Min, numbers(), x) }

// ReduceMax returns the greatest lane of x, passing over NaNs.
func (s Strip) ReduceMax(x Value) Scalar { return s.reduce(ir.Max, numbers(), x) }

// ReduceAnd returns the bits that every lane of x has.
func (s Strip) ReduceAnd(x Value) Scalar { return s.reduce(ir.And, integers(), x) }

// ReduceOr returns the bits that any lane of x has.
func (s Strip) ReduceOr(x Value) Scalar { return s.reduce(ir.Or, integers(), x) }

// ReduceXor returns the bits that an odd number of lanes of x have.
func (s Strip) ReduceXor(x Value) Scalar { return s.reduce(ir.Xor, integers(), x) }

func (s Strip) reduce(fold ir.Code, c class, x Value) Scalar {
	f := s.fn()
	args, elem := f.operands(s.shape, x)
	f.require(c, elem)
	return s.toScalar(&ir.Op{Code: ir.Reduce, Fold: fold, Args: args, Mask: s.active()}, elem)
}

func (s Strip) toScalar(op *ir.Op, elem Elem) Scalar {
	op.Shape = s.shape
	widen(s.shape, op.Args[0].Elem)
	return Scalar{s.f, s.f.emitScalar(op, elem)}
}

// Count returns the number of lanes where mask holds.
func (s Strip) Count(mask Value) Scalar { return s.scanMask(ir.Count, mask) }

// FirstSet returns the number of the first lane where mask holds, or -1.
func (s Strip) FirstSet(mask Value) Scalar { return s.scanMask(ir.FirstSet, mask) }

// Any reports whether mask holds in some lane.
func (s Strip) Any(mask Value) Scalar { return s.FirstSet(mask).Ge(Const(0)) }

// All reports whether mask holds in each lane.
func (s Strip) All(mask Value) Scalar { return s.FirstSet(s.Not(mask)).Lt(Const(0)) }

func (s Strip) scanMask(code ir.Code, mask Value) Scalar {
	f := s.fn()
	if s.mask != nil {
		mask = s.And(*s.mask, mask)
	}
	return s.toScalar(&ir.Op{Code: code, Args: []*ir.Value{f.operand(s.shape, mask, Bool)}}, Int)
}

// FirstLane returns the first lane of x.
func (s Strip) FirstLane(x Value) Scalar {
	f := s.fn()
	args, elem := f.operands(s.shape, x)
	f.require(numbers(), elem)
	return s.toScalar(&ir.Op{Code: ir.FirstLane, Args: args}, elem)
}

// SlideUp returns x moved up by one lane, with the scalar first in the first lane.
func (s Strip) SlideUp(x, first Value) Vec { return s.slide(ir.SlideUp, x, first) }

// SlideDown returns x moved down by one lane, with the scalar last in the last lane.
func (s Strip) SlideDown(x, last Value) Vec { return s.slide(ir.SlideDown, x, last) }

func (s Strip) slide(code ir.Code, x, enters Value) Vec {
	f := s.fn()
	args, elem := f.operands(s.shape, x)
	f.require(numbers(), elem)
	return Vec{f, f.compute(s.shape, code, elem, args[0], f.operand(nil, enters, elem))}
}

// Slide returns x moved up by n lanes, or down if n is negative, with zeros in the
// lanes that this frees. Like Gather, it needs a fixed number of lanes.
func (s Strip) Slide(x Value, n int) Vec {
	f := s.fn()
	args, elem := f.operands(s.shape, x)
	f.require(numbers(), elem)
	lanes := s.shape.Lanes
	if lanes == 0 {
		f.failf("Slide needs the fixed lanes of Func.Lanes; SlideUp and SlideDown move by one lane")
	}
	if n <= -lanes || n >= lanes {
		return s.Splat(elem, Const(0))
	}
	return Vec{f, f.compute(s.shape, ir.Slide, elem, args[0], f.ir.NewConst(Int, int64(n)))}
}

// Gather returns, in each lane, the lane of x that index numbers, or 0 if x has no
// such lane. The index is unsigned and as wide as x. It needs a fixed number of
// lanes, since the result would otherwise depend on the machine.
func (s Strip) Gather(x, index Value) Vec {
	f := s.fn()
	args, elem := f.operands(s.shape, x)
	f.require(numbers(), elem)
	if s.shape.Lanes == 0 {
		f.failf("Gather needs the fixed lanes of Func.Lanes; Lookup takes a table for any lanes")
	}
	indices := s.Splat(ir.Unsigned(elem), index)
	lanes := Vec{f, f.compute(s.shape, ir.Permute, elem, args[0], indices.v)}
	if elem.Bits() == 8 && s.shape.Lanes > 255 {
		return lanes
	}
	return s.Select(s.Lt(indices, Const(s.shape.Lanes)), lanes, Const(0))
}

// Lookup returns, in each lane, the lane of table that index numbers, or 0 if it has
// no such lane. The table has the fixed lanes of some [Func.Lanes], and the index is
// unsigned and as wide. A table of at most 16 bytes takes the least time.
func (s Strip) Lookup(table, index Value) Vec {
	f := s.fn()
	entries := f.fixedVector(table)
	f.require(numbers(), entries.Elem)
	if f.err != nil {
		return Vec{f, f.invalid()}
	}
	entries.IsTable = true
	indices := s.Splat(ir.Unsigned(entries.Elem), index)
	return Vec{f, f.compute(s.shape, ir.Lookup, entries.Elem, entries, indices.v)}
}

// Cycle returns pattern[i % n] for the element i of each lane, where pattern has
// n fixed lanes and n is a power of two. Thus a key or a few weights meet a whole strip.
func (s Strip) Cycle(pattern Value) Vec {
	f := s.fn()
	entries := f.fixedVector(pattern)
	if f.err != nil {
		return Vec{f, f.invalid()}
	}
	n := entries.Shape.Lanes
	if n&(n-1) != 0 {
		f.failf("the pattern has %d lanes, which is no power of two", n)
	}
	return s.Lookup(Vec{f, entries}, s.And(s.Index(ir.Unsigned(entries.Elem)), Const(n-1)))
}

// fixedVector returns what x holds now, which must be a vector of a fixed number of lanes.
func (f *Func) fixedVector(x Value) *ir.Value {
	if !hasFixedLanes(x) {
		f.failf("the operand must be a vector with the fixed lanes of Func.Lanes")
		return f.invalid()
	}
	_, v := x.value()
	return Strip{f: f, shape: v.Shape}.Splat(v.Elem, x).v
}

func hasFixedLanes(x Value) bool {
	if elemOf(x) == ir.Invalid {
		return false
	}
	_, v := x.value()
	return v.IsVector() && v.Shape.Lanes != 0
}
