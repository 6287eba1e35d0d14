package graph

import (
	"cmp"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/symbolic"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A buffer is dense memory. Each element is written once, by one of its writers.
type buffer struct {
	elem  tensor.Type
	size  int        // in elements
	place model.Ref  // known from the start for inputs and outputs
	data  []byte     // the contents of a constant
	ring  ringMemory // zero if all of it is in memory

	present symbolic.Int // how many elements a run writes
	symbols []symbol     // its elements, if they follow from open lengths alone
	filled  bool         // tasks write those symbols to it

	dequantizes *origin // the integers that it stands for, if any

	writers, readers []*task // kept up to date from the first fusion pass on
}

func (b *buffer) bytes() int { return b.size * tensor.Size(b.elem) }

func (b *buffer) inArena() bool { return b.place.Space == model.ArenaSpace }

// A view is a tensor: element i of it lies at offset + i·strides in its buffer.
// Views are values, and their slices are never changed.
type view struct {
	*buffer
	offset         int
	shape, strides []int

	open  []symbolic.Int // nil, or the present length of each axis; read it with [view.dim]
	shift *shift
}

// newView returns a new buffer in the arena, whose axes lie in the given order, outermost first.
func newView(elem tensor.Type, shape, order []int) view {
	size := checkedCount(shape)
	if size > maxBytes/tensor.Size(elem) {
		refuse("a tensor of %v with shape %v exceeds the limit of %d bytes", elem, shape, maxBytes)
	}
	b := &buffer{elem: elem, size: size, present: symbolic.Const(size)}
	v := view{buffer: b, shape: shape, strides: make([]int, len(shape))}
	stride := 1
	for _, axis := range slices.Backward(order) {
		v.strides[axis] = stride
		stride *= shape[axis]
	}
	return v
}

func rowMajor(elem tensor.Type, shape []int) view { return newView(elem, shape, upTo(len(shape))) }

func checkedCount(shape []int) int {
	n := Count(shape)
	if n > MaxElements {
		refuse("a tensor of shape %v has a negative dimension or more than the limit of %d elements",
			shape, MaxElements)
	}
	return n
}

func (v view) rank() int  { return len(v.shape) }
func (v view) count() int { return Count(v.shape) }

// varies reports whether the element depends on the index along axis.
func (v view) varies(axis int) bool { return v.shape[axis] > 1 && v.strides[axis] != 0 }

// stored returns v without its repetitions: each broadcast axis has size 1.
func (v view) stored() view {
	dims := v.dims()
	for axis, d := range dims {
		if v.strides[axis] == 0 {
			dims[axis] = fixed(min(d.most, 1))
		}
	}
	return v.withDims(dims)
}

func (v view) equal(w view) bool {
	if v.buffer != w.buffer || v.offset != w.offset || !slices.Equal(v.shape, w.shape) {
		return false
	}
	if v.shift != w.shift || (v.isOpen() || w.isOpen()) && !slices.EqualFunc(v.dims(), w.dims(), dim.same) {
		return false
	}
	for axis, n := range v.shape {
		if n > 1 && v.strides[axis] != w.strides[axis] {
			return false
		}
	}
	return true
}

// order lists v's axes from the outermost in memory to the innermost.
// Those along which it does not vary come first.
func (v view) order() []int {
	return orderBy(v.rank(), func(axis int) int {
		if !v.varies(axis) {
			return MaxElements
		}
		return tensor.Abs(v.strides[axis])
	})
}

// orderBy sorts axes by falling key.
func orderBy(rank int, key func(axis int) int) []int {
	order := upTo(rank)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(key(b), key(a)) })
	return order
}

// transpose returns the view whose axis i is v's axis perm[i].
func (v view) transpose(perm ...int) view {
	v.strides = permute(v.strides, perm)
	return v.withDims(permute(v.dims(), perm))
}

// moveLast makes axis the last one.
func (v view) moveLast(axis int) view {
	return v.transpose(append(slices.Delete(upTo(v.rank()), axis, axis+1), axis)...)
}

// slice takes n elements along a fixed axis, step apart.
func (v view) slice(axis, start, n, step int) view {
	needFixed(v, "that this operator cuts", axis)
	return v.window(axis, start, fixed(n), step)
}

// repeat inserts an axis along which the elements repeat n times.
func (v view) repeat(axis, n int) view { return v.stretch(axis, fixed(n)) }

// broadcast stretches v to shape, aligning the last axes. Its open axes stay so.
func (v view) broadcast(shape []int) view {
	dims := each(shape, fixed)
	for i, d := range v.dims() {
		axis := i + len(shape) - v.rank()
		if axis >= 0 && d.most == shape[axis] {
			dims[axis] = d
		}
	}
	return v.broadcastTo(dims)
}

// broadcastLike stretches v to the shape of x.
func (v view) broadcastLike(x view) view { return v.broadcastTo(x.dims()) }

func upTo(n int) []int { return tensor.Axes(0, n) }

func ones(n int) []int { return slices.Repeat([]int{1}, n) }

func with[T any](s []T, i int, v T) []T {
	s = slices.Clone(s)
	s[i] = v
	return s
}

func permute[T any](s []T, perm []int) []T { return each(perm, func(axis int) T { return s[axis] }) }

// each returns f of each element.
func each[T, U any](list []T, f func(T) U) []U {
	results := make([]U, len(list))
	for i, element := range list {
		results[i] = f(element)
	}
	return results
}
