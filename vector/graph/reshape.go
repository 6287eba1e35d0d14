package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/index"
	"github.com/rvasm/rvasm/vector/internal/symbolic"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// reshapeTo gives v another shape with as many elements, if strides can express that.
func (v view) reshapeTo(dims []dim) (_ view, ok bool) {
	from, dims, ok := v.aligned(dims)
	if !ok {
		return v, false
	}
	strides := make([]int, len(dims))
	size, stride, next := 1, 0, from.rank()-1 // a run of evenly spaced elements, and the axis beyond it
	for axis := len(dims) - 1; axis >= 0 && from.count() > 0; axis-- {
		for ; size%dims[axis].most != 0; next-- {
			if size == 1 {
				stride = from.strides[next]
			} else if from.shape[next] > 1 && from.strides[next] != size*stride {
				return v, false
			}
			size *= from.shape[next]
		}
		strides[axis] = stride
		size, stride = size/dims[axis].most, stride*dims[axis].most
	}
	from.strides = strides
	return from.withDims(dims).keepingOpenAxes(), true
}

// split is a reshape that only splits axes or adds and drops those of size 1, so it cannot fail.
func (v view) split(shape ...int) view { return v.splitTo(v.carried(shape)) }

func (v view) splitTo(dims []dim) view {
	w, ok := v.reshapeTo(dims)
	if !ok {
		refuse("shape %v cannot be split into %v", v.dims(), dims)
	}
	return w
}

// openRuns cuts a shape before each open axis. The first run is fixed, and may have no axes.
func openRuns(dims []dim) (runs [][]dim) {
	first := 0
	for axis, d := range dims {
		if d.isOpen() {
			runs = append(runs, dims[first:axis])
			first = axis
		}
	}
	return append(runs, dims[first:])
}

// aligned reports whether a reshape does the same to each element at all lengths. It does if each open axis, with
// the fixed ones after it, keeps its elements. The results then have as many of those at their largest shapes too.
func (v view) aligned(dims []dim) (from view, to []dim, ok bool) {
	if v.count() == 0 || !v.isOpen() && !anyOpen(dims) {
		return v, dims, v.count() > 0 || Count(largest(dims)) == 0
	}
	source, to := v.dims(), slices.Clone(dims)
	have, want := openRuns(source), openRuns(to)
	keepsElements := func(a, b []dim) bool { return symbolic.Same(elements(a), elements(b)) }
	if !slices.EqualFunc(have, want, keepsElements) {
		return v, dims, false
	}
	for i := 1; i < len(have); i++ {
		a, b := Count(largest(have[i][1:])), Count(largest(want[i][1:]))
		if b == 0 {
			return v, dims, false
		}
		unit := a / gcd(a, b) * b
		most := min(a*have[i][0].most, b*want[i][0].most) / unit * unit
		if most == 0 {
			return v, dims, false
		}
		have[i][0].most, want[i][0].most = most/a, most/b
	}
	return v.withDims(source), to, true
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// reshape is like reshapeTo, for a shape in which each open axis of v stands as it is, at its largest.
func (c *compiler) reshape(v view, shape []int) view {
	if checkedCount(shape) != v.count() {
		refuse("shape %v cannot become %v", v.dims(), shape)
	}
	return c.reshapeTo(v, v.carried(shape))
}

// reshapeTo gives v another shape, by a copy if strides cannot.
func (c *compiler) reshapeTo(v view, dims []dim) view {
	count := checkedCount(largest(dims))
	if !c.equate(elements(v.dims()), elements(dims)) {
		refuse("shape %v cannot become %v", v.dims(), dims)
	}
	if w, ok := v.reshapeTo(dims); ok {
		return w
	}
	from, dims, aligned := v.aligned(dims)
	switch one := v.stored(); {
	case count == 0 || v.count() == 0:
		return zeros(v.elem, largest(dims)).opened(dims)
	case aligned:
		to := newView(v.elem, largest(dims), reshapedOrder(from, largest(dims))).opened(dims)
		c.copyInto(to.splitTo(from.dims()), from)
		return to
	case one.count() == 1 && !one.isOpen():
		return one.split().broadcastTo(dims)
	}
	if !v.hasNoGaps() || v.count() < count || v.isConstant() {
		v = c.compact(rowMajor(v.elem, []int{max(v.count(), count)}), v)
	}
	return c.spread(v, dims)
}

// hasNoGaps reports whether v lies as a caller's slice does, whatever its lengths.
func (v view) hasNoGaps() bool { return onlyOutermostOpen(v.dims()) && v.closed().tensor().IsDense() }

// compact returns to, a new row-major buffer, after filling its start with the present elements of v.
func (c *compiler) compact(to, v view) view {
	c.schedule(&task{op: index.Compact{}, in: []view{v}, out: []view{to.closed()}, pinned: true, bounds: selected})
	return to
}

// spread returns the tensor whose elements lie without gaps from the first of v on.
func (c *compiler) spread(v view, dims []dim) view {
	shape := largest(dims)
	dense := view{buffer: v.buffer, offset: v.offset, shape: shape, strides: tensor.DenseStrides(shape...)}
	if onlyOutermostOpen(dims) {
		return dense.withDims(dims)
	}
	out := rowMajor(v.elem, shape).opened(dims)
	c.schedule(&task{op: index.Spread{}, in: []view{dense}, out: []view{out}, pinned: v.inArena(), bounds: selected})
	return out
}

// reshapedOrder returns the order in memory for a reshaped copy of v that is
// most like v's own. Axes that the reshape merges or splits form a group, which
// stays together and goes where its longest axis in v lies.
func reshapedOrder(v view, shape []int) []int {
	keys := make([]int, len(shape))
	for from, to := 0, 0; to < len(shape); {
		first := to
		have, want := 1, shape[to] // elements of the group, in v and in shape
		longest, key := 0, MaxElements
		for to++; have != want; {
			if have > want {
				want *= shape[to]
				to++
				continue
			}
			if v.varies(from) && v.shape[from] > longest {
				longest = v.shape[from]
				key = tensor.Abs(v.strides[from])
			}
			have *= v.shape[from]
			from++
		}
		for axis := first; axis < to; axis++ {
			keys[axis] = key
		}
	}
	return orderBy(len(shape), func(axis int) int { return keys[axis] })
}
