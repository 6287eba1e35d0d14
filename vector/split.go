package vector

import "github.com/rvasm/rvasm/vector/internal/ir"

// maxParts is the bytes in the widest element.
const maxParts = 8

// Split returns 2, 4 or 8 lanes for each lane of s. Their elements are numbered
// accordingly, so one strip can load three bytes for each element and store four.
//
// [Strip.Reinterpret] takes a vector from the one set of lanes to the other at no
// cost: a uint32 is four uint8, of which the first is its lowest.
func (s Strip) Split(parts int) Strip {
	f := s.fn()
	total := parts * s.shape.Family.Parts()
	switch {
	case s.mask != nil:
		f.failf("cannot split the lanes from Where")
	case parts != 2 && parts != 4 && parts != maxParts || total > maxParts:
		f.failf("a lane splits into 2, 4 or 8, not %d", total)
	case s.shape.Family.Lanes*parts > f.ir.VLEN:
		f.failf("%d lanes: the target holds from 1 to %d", s.shape.Family.Lanes*parts, f.ir.VLEN)
	default:
		s.shape, s.position = f.ir.Split(s.shape, total), s.position.Times(int64(parts))
	}
	return s
}

// splitOtherwise returns the lanes of s as x has them split, if that is another way.
func (s Strip) splitOtherwise(x Value) (*ir.Shape, bool) {
	if elemOf(x) == ir.Invalid {
		return nil, false
	}
	_, v := x.value()
	if !v.IsVector() || v.Shape.Family == s.shape.Family || v.Shape.Family.Whole() != s.shape.Family.Whole() {
		return nil, false
	}
	return s.f.ir.Split(s.shape, v.Shape.Family.Parts()), true
}

// regroup reinterprets x, which has the lanes of source, in those of s.
func (s Strip) regroup(to Elem, x Value, source *ir.Shape) Vec {
	f, from := s.f, elemOf(x)
	if from.Bits()*source.Family.Parts() != to.Bits()*s.shape.Family.Parts() {
		f.failf("cannot reinterpret %d x %v as %d x %v: they differ in size",
			source.Family.Parts(), from, s.shape.Family.Parts(), to)
	}
	bits := f.reinterpret(source, ir.Unsigned(from), x)
	regrouped := f.compute(s.shape, ir.Regroup, ir.Unsigned(to), bits)
	return s.Reinterpret(to, Vec{f, regrouped})
}
