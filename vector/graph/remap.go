package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/symbolic"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A remap sends each element of one buffer to an element of another. It reads
// an address as a number with mixed radix and gives each digit a new stride.
// Fusion uses it to restate one kernel's accesses over another's indices.
type remap struct {
	target *buffer
	offset int
	digits []digit // least significant first
}

type digit struct {
	size     int
	from, to int // strides
}

// covers reports whether v holds each element of its buffer exactly once, in each run.
func (v view) covers() bool {
	stride := 1
	for _, axis := range slices.Backward(v.order()) {
		if v.shape[axis] > 1 && tensor.Abs(v.strides[axis]) != stride {
			return false
		}
		stride *= v.shape[axis]
	}
	return stride == v.size && symbolic.Same(elements(v.dims()), v.present)
}

// newRemap sends each element of from, which covers its buffer, to the element of to with the same index.
func newRemap(from, to view) remap {
	m := remap{target: to.buffer, offset: to.offset}
	for _, axis := range slices.Backward(from.order()) {
		d := digit{from.shape[axis], from.strides[axis], to.strides[axis]}
		if d.size == 1 {
			continue
		}
		if d.from < 0 {
			m.offset += (d.size - 1) * d.to
			d.from, d.to = -d.from, -d.to
		}
		last := len(m.digits) - 1
		if last >= 0 && d.to == m.digits[last].to*m.digits[last].size {
			m.digits[last].size *= d.size
		} else {
			m.digits = append(m.digits, d)
		}
	}
	return m
}

// keepsNeighbours reports whether adjacent elements mostly stay adjacent.
func (m remap) keepsNeighbours() bool { return len(m.digits) == 0 || m.digits[0].to == 1 }

// apply returns the view of the target that holds what v holds. There is none
// if stepping along v's axes can carry from one digit into the next.
func (m remap) apply(v view) (_ view, ok bool) {
	out := view{buffer: m.target, offset: m.offset, shape: v.shape, strides: make([]int, v.rank()), open: v.open}
	for _, d := range m.digits {
		first := v.offset / d.from % d.size
		low, high := first, first
		out.offset += first * d.to
		for axis, n := range v.shape {
			if n == 1 {
				continue
			}
			step := v.strides[axis] / d.from % d.size
			low, high = low+min(step*(n-1), 0), high+max(step*(n-1), 0)
			out.strides[axis] += step * d.to
		}
		if low < 0 || high >= d.size {
			return v, false
		}
	}
	return out.keepingOpenAxes(), true
}

// refine returns v's shape with fixed axes split where they run from one digit into the next.
func (m remap) refine(v view) []dim {
	var dims []dim
	for axis, n := range v.shape {
		if v.dim(axis).isOpen() {
			dims = append(dims, v.dim(axis))
			continue
		}
		var parts []int
		stride := tensor.Abs(v.strides[axis])
		for _, d := range m.digits {
			inner := d.from / max(stride, 1)
			if inner*stride == d.from && inner > 1 && inner < n && n%inner == 0 {
				parts = append(parts, inner)
				n, stride = n/inner, d.from
			}
		}
		parts = append(parts, n)
		slices.Reverse(parts)
		dims = append(dims, each(parts, fixed)...)
	}
	return dims
}
