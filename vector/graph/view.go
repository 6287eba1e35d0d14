package graph

import (
	"cmp"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A buffer is dense memory. Each element is written once, by one of its writers.
type buffer struct {
	elem  tensor.Type
	size  int       // in elements
	place model.Ref // known from the start for inputs and outputs
	data  []byte    // the contents of a constant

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
}

// newView returns a new buffer in the arena, whose axes lie in the given order, outermost first.
func newView(elem tensor.Type, shape, order []int) view {
	size := checkedCount(shape)
	if size > maxBytes/tensor.Size(elem) {
		refuse("a tensor of %v with shape %v exceeds the limit of %d bytes", elem, shape, maxBytes)
	}
	v := view{buffer: &buffer{elem: elem, size: size}, shape: shape, strides: make([]int, len(shape))}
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
	v.shape = slices.Clone(v.shape)
	for axis := range v.shape {
		if v.strides[axis] == 0 {
			v.shape[axis] = min(v.shape[axis], 1)
		}
	}
	return v
}

func (v view) equal(w view) bool {
	if v.buffer != w.buffer || v.offset != w.offset || !slices.Equal(v.shape, w.shape) {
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
	v.shape, v.strides = permute(v.shape, perm), permute(v.strides, perm)
	return v
}

// moveLast makes axis the last one.
func (v view) moveLast(axis int) view {
	return v.transpose(append(slices.Delete(upTo(v.rank()), axis, axis+1), axis)...)
}

// slice takes n elements along axis, step apart.
func (v view) slice(axis, start, n, step int) view {
	v.offset += start * v.strides[axis]
	v.shape, v.strides = with(v.shape, axis, n), with(v.strides, axis, v.strides[axis]*step)
	return v
}

// repeat inserts an axis along which the elements repeat n times.
func (v view) repeat(axis, n int) view {
	v.shape = slices.Insert(slices.Clone(v.shape), axis, n)
	v.strides = slices.Insert(slices.Clone(v.strides), axis, 0)
	return v
}

// broadcast stretches v to shape, aligning the last axes.
func (v view) broadcast(shape []int) view {
	strides := make([]int, len(shape))
	for i, n := range v.shape {
		axis := i + len(shape) - v.rank()
		if axis < 0 || n != 1 && n != shape[axis] {
			refuse("shape %v does not broadcast to %v", v.shape, shape)
		}
		if n != 1 {
			strides[axis] = v.strides[i]
		}
	}
	v.shape, v.strides = shape, strides
	return v
}

// broadcastLike stretches v to the shape of x.
func (v view) broadcastLike(x view) view { return v.broadcast(x.shape) }

// reshape gives v another shape with as many elements, if strides can express that.
func (v view) reshape(shape []int) (_ view, ok bool) {
	strides := make([]int, len(shape))
	size, stride, next := 1, 0, v.rank()-1 // a run of evenly spaced elements, and the axis beyond it
	for axis := len(shape) - 1; axis >= 0 && v.count() > 0; axis-- {
		for ; size%shape[axis] != 0; next-- {
			if size == 1 {
				stride = v.strides[next]
			} else if v.shape[next] > 1 && v.strides[next] != size*stride {
				return v, false
			}
			size *= v.shape[next]
		}
		strides[axis] = stride
		size, stride = size/shape[axis], stride*shape[axis]
	}
	v.shape, v.strides = shape, strides
	return v, true
}

// split is a reshape that only splits axes or adds and drops those of size 1, so it cannot fail.
func (v view) split(shape ...int) view {
	v, ok := v.reshape(shape)
	if !ok {
		panic("graph: split merges axes")
	}
	return v
}

func broadcastShape(shapes ...[]int) []int {
	var out []int
	for _, shape := range shapes {
		out = append(ones(max(len(shape)-len(out), 0)), out...)
		for i, n := range shape {
			axis := i + len(out) - len(shape)
			if out[axis] == 1 {
				out[axis] = n
			} else if n != 1 && n != out[axis] {
				refuse("shapes %v do not broadcast together", shapes)
			}
		}
	}
	return out
}

func upTo(n int) []int { return tensor.Axes(0, n) }

func ones(n int) []int { return slices.Repeat([]int{1}, n) }

func with(s []int, i, v int) []int {
	s = slices.Clone(s)
	s[i] = v
	return s
}

func permute(s, perm []int) []int { return each(perm, func(axis int) int { return s[axis] }) }

// each returns f of each element.
func each[T, U any](list []T, f func(T) U) []U {
	results := make([]U, len(list))
	for i, element := range list {
		results[i] = f(element)
	}
	return results
}
