// Package tensor says what the operands of a kernel are: an element type, a shape
// with strides, and a place in memory. It also reads and writes tensors whose
// bytes are at hand, for constant folding and for tests.
package tensor

import (
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// Type is the type of a tensor's elements. A Bool takes one byte, which is 0 or 1.
type Type = vector.Elem

// Size returns the bytes of one element.
func Size(t Type) int { return t.Bits() / 8 }

// MaxElements is the most elements that one tensor may have or span.
const MaxElements = 1 << 29

// A Variable numbers one of the int64 values that a program keeps while it runs,
// such as the present length of an open axis.
type Variable int

const (
	// Fixed stands where there is no variable.
	Fixed Variable = iota
	// Counter counts the turns of a loop of steps, from 0.
	Counter
	// FirstVariable is the first that a program may give a meaning of its own.
	FirstVariable
)

// A Tensor is an operand of a kernel. Its methods return changed copies, and never change its slices.
type Tensor struct {
	Type    Type
	Shape   []int // the largest that it can be
	Strides Strides

	// Open is nil, or has for each axis the variable that holds its present length, from 0
	// to the one in Shape. The strides do not change with it, so a short tensor has gaps.
	Open []Variable

	// Constant says that the elements are the same in each run.
	Constant bool

	// Place is where the element whose indices are all zero lies.
	Place Place
}

// A Place is an address, relative to one of a kernel's buffers.
type Place struct {
	Buffer Buffer
	Index  int // which Input or Output
	Offset int // in bytes
	Shift  Shift
}

// A Shift moves a tensor at run time, by Stride elements for each unit of a variable.
type Shift struct {
	By     Variable
	Stride int
}

// A Buffer is a kind of memory that a kernel's steps address.
type Buffer uint8

// The buffers of a kernel.
const (
	Input     Buffer = iota // one of its inputs, or after those an operand of its epilogue
	Output                  // one of its outputs
	Packed                  // what packing writes, and runs only read
	Scratch                 // holds nothing between runs, and is shared with other kernels
	Variables               // the program's variables, each at 8 times its number
)

// Dense returns a row-major tensor.
func Dense(t Type, shape ...int) Tensor {
	return Tensor{Type: t, Shape: shape, Strides: DenseStrides(shape...)}
}

// Rank returns the number of axes.
func (t Tensor) Rank() int { return len(t.Shape) }

// Count returns the number of elements at the largest shape.
func (t Tensor) Count() int { return Product(t.Shape...) }

// Length returns the variable with the length of an axis, or Fixed.
func (t Tensor) Length(axis int) Variable {
	if t.Open == nil {
		return Fixed
	}
	return t.Open[axis]
}

// IsOpen reports whether the length of some axis comes at run time.
func (t Tensor) IsOpen() bool {
	return slices.ContainsFunc(t.Open, func(v Variable) bool { return v != Fixed })
}

// Skip returns t moved by n elements.
func (t Tensor) Skip(n int) Tensor {
	t.Place.Offset += n * Size(t.Type)
	return t
}

// View returns another tensor of fixed shape that starts where t does.
func (t Tensor) View(shape []int, strides Strides) Tensor {
	t.Shape, t.Strides, t.Open = shape, strides, nil
	return t
}

// Slice returns n elements along an axis, from start on and step apart. That axis is then fixed.
func (t Tensor) Slice(axis, start, n, step int) Tensor {
	t = t.Skip(start * t.Strides[axis])
	t.Shape = with(t.Shape, axis, n)
	t.Strides = with(t.Strides, axis, step*t.Strides[axis])
	return t.WithLength(axis, Fixed)
}

// WithLength returns t with the length of an axis in a variable, or Fixed.
func (t Tensor) WithLength(axis int, length Variable) Tensor {
	if t.Length(axis) == length {
		return t
	}
	open := make([]Variable, t.Rank())
	copy(open, t.Open)
	open[axis] = length
	t.Open = open
	return t
}

// NewAxis stands in [Tensor.Pick] for an axis of length 1.
const NewAxis = -1

// Pick returns t with the given axes, in that order. Any other stays at index 0.
func (t Tensor) Pick(axes ...int) Tensor {
	t.Shape = pick(t.Shape, axes, 1)
	t.Strides = pick(t.Strides, axes, 0)
	if t.Open != nil {
		t.Open = pick(t.Open, axes, Fixed)
	}
	return t
}

// Swap returns t with two axes exchanged.
func (t Tensor) Swap(a, b int) Tensor {
	axes := Axes(0, t.Rank())
	axes[a], axes[b] = b, a
	return t.Pick(axes...)
}

// Drop returns t without an axis, at index 0 of it.
func (t Tensor) Drop(axis int) Tensor {
	return t.Pick(slices.Delete(Axes(0, t.Rank()), axis, axis+1)...)
}

// Insert returns t with a new, fixed axis before the given one.
func (t Tensor) Insert(axis, n, stride int) Tensor {
	t = t.Pick(slices.Insert(Axes(0, t.Rank()), axis, NewAxis)...)
	t.Shape[axis], t.Strides[axis] = n, stride
	return t
}

// Split returns t with a fixed axis cut into count parts of size elements: an axis for the parts, and one within them.
func (t Tensor) Split(axis, count, size int) Tensor {
	return t.Slice(axis, 0, size, 1).Insert(axis, count, size*t.Strides[axis])
}

// Broadcast returns t stretched to the shape of like, with their last axes aligned.
func (t Tensor) Broadcast(like Tensor) Tensor {
	strides := make(Strides, like.Rank())
	for axis, n := range t.Shape {
		if n > 1 {
			strides[axis+like.Rank()-t.Rank()] = t.Strides[axis]
		}
	}
	t.Shape, t.Strides, t.Open = like.Shape, strides, like.Open
	return t
}

// Span returns the offsets, in elements, of the lowest element and of the highest.
func (t Tensor) Span() (low, high int) {
	for axis, n := range t.Shape {
		reach := (n - 1) * t.Strides[axis]
		low += min(reach, 0)
		high += max(reach, 0)
	}
	return low, high
}

// IsDense reports whether t is in row-major order without gaps, at its largest shape.
func (t Tensor) IsDense() bool {
	for axis, stride := range DenseStrides(t.Shape...) {
		if t.Shape[axis] > 1 && t.Strides[axis] != stride {
			return false
		}
	}
	return true
}

// Check returns an error unless t is well formed and within the limit on elements.
func (t Tensor) Check() error {
	if !t.Type.IsNumber() && t.Type != vector.Bool {
		return fmt.Errorf("has the type %v", t.Type)
	}
	count := 1
	for _, n := range t.Shape {
		if n < 1 || n > MaxElements/count {
			const problem = "has the shape %v; sizes must be positive and their product at most %d"
			return fmt.Errorf(problem, t.Shape, MaxElements)
		}
		count *= n
	}
	if len(t.Strides) != t.Rank() || t.Open != nil && len(t.Open) != t.Rank() {
		return fmt.Errorf("needs %d strides", t.Rank())
	}
	wild := slices.ContainsFunc(t.Strides, func(n int) bool { return n < -MaxElements || n > MaxElements })
	low, high := t.Span()
	if wild || high-low >= MaxElements {
		return fmt.Errorf("has the strides %v, with which it spans more than %d elements", t.Strides, MaxElements)
	}
	return nil
}

func with[S ~[]E, E any](s S, i int, v E) S {
	s = slices.Clone(s)
	s[i] = v
	return s
}

func pick[S ~[]E, E any](from S, axes []int, absent E) S {
	to := make(S, len(axes))
	for i, axis := range axes {
		to[i] = absent
		if axis != NewAxis {
			to[i] = from[axis]
		}
	}
	return to
}
