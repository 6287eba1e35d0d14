package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/symbolic"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A view with open axes has the shape and the strides of the largest tensor that it can be, and a
// shorter one leaves gaps. The methods that take a []dim keep track of the present lengths.

// A shift moves a view at run time, by stride elements for each unit. Only the views of pinned copies have one.
type shift struct {
	by     symbolic.Int
	stride int
}

func (v view) isOpen() bool { return v.open != nil }

func (v view) dim(axis int) dim {
	if v.open == nil || v.open[axis].IsConst() {
		return fixed(v.shape[axis])
	}
	return dim{v.open[axis], v.shape[axis]}
}

func (v view) dims() []dim { return each(upTo(v.rank()), v.dim) }

// withDims returns the first elements of v along each axis.
func (v view) withDims(dims []dim) view {
	v.shape, v.open = largest(dims), nil
	if anyOpen(dims) {
		v.open = each(dims, func(d dim) symbolic.Int { return d.length })
	}
	return v
}

// closed returns v at its largest shape. All of that is there only in a constant.
func (v view) closed() view {
	v.open = nil
	return v
}

// opened gives the lengths to a new buffer of their largest shape.
func (v view) opened(dims []dim) view {
	v.present = elements(dims)
	return v.withDims(dims)
}

// stretch inserts an axis along which the elements repeat.
func (v view) stretch(axis int, d dim) view {
	dims := slices.Insert(v.dims(), axis, d)
	v.strides = slices.Insert(slices.Clone(v.strides), axis, 0)
	return v.withDims(dims)
}

// window takes elements along an axis, step apart. They must be there in each run.
func (v view) window(axis, start int, d dim, step int) view {
	v.offset += start * v.strides[axis]
	v.strides = with(v.strides, axis, v.strides[axis]*step)
	return v.withDims(with(v.dims(), axis, d))
}

// dropAxis returns v without an axis of size 1.
func (v view) dropAxis(axis int) view {
	return v.transpose(slices.Delete(upTo(v.rank()), axis, axis+1)...)
}

// broadcastTo stretches v to a shape, aligning the last axes. Its open lengths must be known to agree.
func (v view) broadcastTo(dims []dim) view {
	strides := make([]int, len(dims))
	for i, d := range v.dims() {
		axis := i + len(dims) - v.rank()
		// Only a constant is ever read beyond its present lengths.
		fits := axis >= 0 && (d.is(1) || d.same(dims[axis]) && (d.most >= dims[axis].most || !v.isConstant()))
		if !fits {
			refuse("shape %v does not broadcast to %v", v.dims(), dims)
		}
		if !d.is(1) {
			strides[axis] = v.strides[i]
		}
	}
	v.strides = strides
	return v.withDims(dims)
}

// keepingOpenAxes returns v, whose strides are new, with one for each open axis that is at most 1.
// Without that it would count as a repetition of an element, which in a run may not be there.
func (v view) keepingOpenAxes() view {
	for axis := range v.open {
		if v.dim(axis).isOpen() && v.shape[axis] == 1 {
			v.strides[axis] = 1
		}
	}
	return v
}

// carried returns a shape with as many elements as v, and with v's open axes where they plainly belong.
func (v view) carried(shape []int) []dim {
	dims := each(shape, fixed)
	for from, d := range v.dims() {
		if !d.isOpen() {
			continue
		}
		places := slices.DeleteFunc(upTo(len(shape)), func(to int) bool {
			return shape[to] != d.most || Count(shape[:to]) != Count(v.shape[:from])
		})
		if len(places) != 1 {
			refuse("shape %v cannot become %v while axis %d has a range of lengths", v.dims(), shape, from)
		}
		dims[places[0]] = d
	}
	return dims
}

// variables returns the open lengths of v as a kernel takes them.
func (v view) variables() []tensor.Variable {
	if !v.isOpen() {
		return nil
	}
	return each(v.dims(), func(d dim) tensor.Variable {
		if d.isOpen() {
			return d.length.Variable()
		}
		return tensor.Fixed
	})
}

// onlyOutermostOpen reports whether a row-major tensor of that shape has no gaps, whatever its lengths.
func onlyOutermostOpen(dims []dim) bool {
	first := slices.IndexFunc(dims, func(d dim) bool { return !d.is(1) })
	return first < 0 || !anyOpen(dims[first+1:])
}
