package vector

import "github.com/rvasm/rvasm/vector/internal/ir"

// A Strip is a set of lanes, and makes the vector operations on them. It comes
// from [Func.Strip] for one piece of a run of elements, from [Func.Lanes] for a
// fixed number, or from [Func.Vector] for as many as the machine holds.
type Strip struct {
	f        *Func
	shape    *ir.Shape
	position ir.Affine // the number of the first lane's element
	mask     *Vec
}

// A Vec has one number in each lane, and never changes. A Vec of Bool is a mask.
type Vec struct {
	f *Func
	v *ir.Value
}

func (x Vec) value() (*Func, *ir.Value) { return x.f, x.v }

// Elem returns the type of the lanes of x.
func (x Vec) Elem() Elem { return Scalar(x).Elem() }

// A VecVar is a vector variable. As an operand it stands for what it holds at that point.
type VecVar struct {
	f *Func
	v *ir.Value
}

func (x VecVar) value() (*Func, *ir.Value) { return x.f, x.v }

// Elem returns the type of the lanes of x.
func (x VecVar) Elem() Elem { return Scalar(x).Elem() }

// fn returns the function. The zero Strip gets one of its own, so that what it
// makes is reported when the real function uses it.
func (s *Strip) fn() *Func {
	if s.f == nil {
		*s = NewPackage("none").Func("theZeroStrip()").Vector()
	}
	return s.f
}

// Func returns the function that s adds to.
func (s Strip) Func() *Func { return s.fn() }

// Vector returns as many lanes as the machine holds, in the largest register
// groups that leave room for all values. Use it for what lives across strips:
// make a VecVar with it, call its Strip, and reduce the VecVar with it.
func (f *Func) Vector() Strip {
	family := &ir.Family{Widest: 8}
	f.ir.Families = append(f.ir.Families, family)
	return Strip{f: f, shape: &ir.Shape{Family: family}}
}

// VectorLMUL is like Vector, with groups of lmul registers for the widest type in use.
func (f *Func) VectorLMUL(lmul int) Strip {
	if lmul != 1 && lmul != 2 && lmul != 4 && lmul != 8 {
		f.failf("LMUL %d is not 1, 2, 4 or 8", lmul)
	}
	return Strip{f: f, shape: &ir.Shape{Family: &ir.Family{LMUL: lmul, Widest: 8}}}
}

// Lanes returns exactly n lanes. A vector of them must fit in eight registers of
// the function's target. In plain Go each lane is a variable.
func (f *Func) Lanes(n int) Strip {
	if n < 1 || n > f.ir.VLEN {
		f.failf("%d lanes: the target holds from 1 to %d", n, f.ir.VLEN)
		n = 1
	}
	if f.fixed[n] == nil {
		f.fixed[n] = &ir.Shape{Family: &ir.Family{Lanes: n, Widest: 8}, Lanes: n}
	}
	return Strip{f: f, shape: f.fixed[n]}
}

// First returns the first n of a fixed number of lanes. Vectors of s may be its operands.
func (s Strip) First(n int) Strip {
	f := s.fn()
	switch {
	case n < 1 || n > s.shape.Lanes:
		f.failf("cannot take the first %d of %d fixed lanes", n, s.shape.Lanes)
	case s.shape != s.shape.Whole():
		f.failf("take the First lanes before Split")
	case n < s.shape.Lanes:
		s.shape = &ir.Shape{Family: s.shape.Family, Lanes: n}
	}
	return s
}

// Where returns s with its loads, stores, reductions and Set confined to the lanes
// where mask holds. Such a load gives zero in the others, and does not touch memory there.
func (s Strip) Where(mask Value) Strip {
	s.fn()
	if s.mask != nil {
		mask = s.And(*s.mask, mask)
	}
	m := s.Splat(Bool, mask)
	s.mask = &m
	return s
}

// active returns the mask from Where, or nil.
func (s Strip) active() *ir.Value {
	if s.mask == nil {
		return nil
	}
	return s.f.operand(s.shape, *s.mask, Bool)
}

// Position returns the number of the element in the first lane: 0 outside [Strip.Strip].
func (s Strip) Position() Scalar { return s.fn().sum(s.position) }

// Len returns the number of lanes.
func (s Strip) Len() Scalar {
	switch f := s.fn(); {
	case s.shape.Length != nil:
		return Scalar{f, s.shape.Length}
	case s.shape.Lanes != 0:
		return f.Int(s.shape.Lanes)
	default:
		return s.Count(f.True())
	}
}

// Splat returns x, which has the type elem or is a Const, in every lane.
func (s Strip) Splat(elem Elem, x Value) Vec {
	f := s.fn()
	return Vec{f, s.spread(f.operand(s.shape, x, elem))}
}

// spread returns v as a vector that does not change.
func (s Strip) spread(v *ir.Value) *ir.Value {
	if v.IsVector() && v.Kind != ir.Var {
		return v
	}
	return s.f.compute(s.shape, ir.Copy, v.Elem, v)
}

// Var declares a variable with the type and value of init.
func (s Strip) Var(init Value) VecVar {
	f := s.fn()
	return VecVar{f, f.declare(s.shape, init)}
}

// Get returns what x holds now.
func (s Strip) Get(x VecVar) Vec { return s.Splat(x.Elem(), x) }

// Set makes the lanes of s in x hold y. The other lanes of x stay as they are.
func (s Strip) Set(x VecVar, y Value) {
	f := s.fn()
	v := f.operand(s.shape, x, x.Elem())
	if v.Elem == Bool && (v.Shape != s.shape || s.mask != nil) {
		s.setPartOfMask(x, y)
		return
	}
	f.emit(&ir.Op{Code: ir.Set, Shape: s.shape, Mask: s.active(), Args: []*ir.Value{v, f.operand(s.shape, y, v.Elem)}})
}

// setPartOfMask goes through bytes, since the machine keeps no lane of a mask that an instruction leaves out.
func (s Strip) setPartOfMask(x VecVar, y Value) {
	all, one := Strip{f: s.f, shape: x.v.Shape}, s.f.Typed(Uint8, Const(1))
	bytes := all.Var(all.Select(x, one, Const(0)))
	s.Set(bytes, s.Select(y, one, Const(0)))
	all.Set(x, all.Ne(bytes, Const(0)))
}
