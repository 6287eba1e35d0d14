package vector

import (
	"math/bits"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// A Slice is a slice, string or pointer parameter, from some element on.
// Bools are loaded as masks and stored from masks.
//
// An access that would leave a slice or an array panics instead, on either backend.
// Where a loop's bounds tell what it will reach, the check comes before the
// loop, and so before its stores. Pointers to one element are not checked.
type Slice struct {
	f         *Func
	base      *ir.Param
	elem      Elem      // if it is not that of base, base has bytes
	start     ir.Affine // in elements of base
	unchecked bool
}

// Elem returns the type of the elements of x.
func (x Slice) Elem() Elem { return x.elem }

// width returns how many elements of the base make one of x.
func (x Slice) width() int64 {
	if x.base == nil || x.elem == x.base.Elem {
		return 1
	}
	return x.elem.Size()
}

// Len returns the number of elements in x, which must not be a pointer to one.
func (x Slice) Len() Scalar {
	if x.f == nil {
		return Scalar{}
	}
	if !x.base.HasLength() {
		x.f.failf("%s is a pointer and has no length", x.base.Name)
		return Scalar{x.f, x.f.invalid()}
	}
	left := ir.AffineOf(x.base.Value).AddScaled(x.start, -1)
	if length, ok := left.Divide(x.width()); ok {
		return x.f.sum(length)
	}
	return x.f.sum(left).Shr(Const(bits.TrailingZeros64(uint64(x.width()))))
}

// From returns x[i:]. The int i may be negative or too large, as long as the
// elements that are then loaded or stored exist.
func (x Slice) From(i Value) Slice {
	if x.f == nil {
		return x
	}
	return x.at(x.f.affine(i))
}

// Skip is short for x.From(Const(n)).
func (x Slice) Skip(n int) Slice { return x.at(ir.Affine{Const: int64(n)}) }

func (x Slice) at(i ir.Affine) Slice {
	x.start = x.start.AddScaled(i, x.width())
	return x
}

// As returns the memory of x as elements of another type.
//
// If x is checked, they may lie at any address, and are little-endian on every
// machine. For a pointer or an Unchecked slice the caller
// promises that they are aligned, and they are in the machine's byte order.
func (x Slice) As(elem Elem) Slice {
	if x.f == nil || elem == x.elem {
		return x
	}
	if elem != Bool {
		x.f.require(numbers(), elem)
	}
	if ir.IsWord(elem) || ir.IsWord(x.elem) {
		x.f.failf("cannot view %v as %v: int and uint have 32 bits on some machines", x.elem, elem)
	}
	if x.f.err != nil {
		return x
	}
	x.start = x.start.Times(x.base.Elem.Size())
	x.base, x.elem = x.f.ir.BytesOf(x.base), elem
	return x
}

// Unchecked returns x without the checks of its accesses, which the caller must
// then keep within the slice. A stray one corrupts memory.
func (x Slice) Unchecked() Slice {
	x.unchecked = true
	return x
}

func (x Slice) isChecked() bool { return x.base != nil && x.base.HasLength() && !x.unchecked }

// isUnaligned reports whether the elements of x may lie at any address.
func (x Slice) isUnaligned() bool {
	if !x.isChecked() || x.width() == 1 {
		return false
	}
	_, whole := x.start.Divide(x.width())
	return !whole || x.base.Alignment() < x.width()
}

// access returns a load or store that starts at the first element of x.
func (f *Func) access(code ir.Code, x Slice, args ...*ir.Value) *ir.Op {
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
	return &ir.Op{Code: code, Base: x.base, Index: x.start, Elem: x.elem, Args: args, Checked: x.isChecked()}
}

func (f *Func) requireWritable(x Slice) {
	switch {
	case x.base == nil:
	case x.base.IsString:
		f.failf("cannot store to the string %s", x.base.Name)
	case x.base.Form == ir.Table:
		f.failf("cannot store to a table")
	}
}
