package graph

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/symbolic"
)

// A dim is the length of an axis. If that is open, memory is laid out for the most that it can be.
type dim struct {
	length symbolic.Int
	most   int
}

func fixed(n int) dim { return dim{symbolic.Const(n), n} }

// dimOf returns the dim for a length that is not negative.
func dimOf(length symbolic.Int) dim {
	low, high := length.Bounds()
	if low == high || high <= 0 {
		return fixed(narrow(high))
	}
	return dim{length, narrow(high)}
}

// atMost returns d, given that it never exceeds n.
func (d dim) atMost(n int) dim {
	switch {
	case !d.isOpen():
		return d
	case n <= 0:
		return fixed(0)
	}
	return dim{d.length, min(d.most, n)}
}

func (d dim) isOpen() bool { return !d.length.IsConst() }

// is reports whether d is fixed at n.
func (d dim) is(n int) bool { return !d.isOpen() && d.most == n }

func (d dim) same(e dim) bool { return symbolic.Same(d.length, e.length) }

func (d dim) least() int {
	low, _ := d.length.Bounds()
	return max(narrow(low), 0)
}

func (d dim) String() string {
	if d.isOpen() {
		return Range{d.least(), d.most}.String()
	}
	return strconv.Itoa(d.most)
}

// largest returns the shape in which each axis is the most that it can be.
func largest(dims []dim) []int { return each(dims, func(d dim) int { return d.most }) }

func anyOpen(dims []dim) bool { return slices.ContainsFunc(dims, dim.isOpen) }

// elements returns the present number of elements of a shape.
func elements(dims []dim) symbolic.Int {
	count := symbolic.Const(1)
	for _, d := range dims {
		count = count.Mul(d.length)
	}
	return count
}

// merged returns the one axis that holds all of some.
func merged(dims ...dim) dim {
	most := checkedCount(largest(dims))
	if most == 0 {
		return fixed(0)
	}
	return dim{elements(dims), most}
}

// disagreement returns the error of a run whose inputs do not give the present node what it needs.
func (c *compiler) disagreement(x symbolic.Int, relation string, y symbolic.Int) string {
	return fmt.Sprintf("the shapes of the inputs disagree: %v needs %v %s %v", c.node, x, relation, y)
}

// equate makes each run check that x equals y, unless that is known. It reports false if they cannot agree.
func (c *compiler) equate(x, y symbolic.Int) bool {
	return symbolic.Same(x, y) || c.lengths.RequireEqual(x, y, c.disagreement(x, "to equal", y))
}

// bound is like equate, for x to be at most y.
func (c *compiler) bound(x, y symbolic.Int) bool {
	return symbolic.AtMost(x, y) || c.lengths.RequireAtMost(x, y, c.disagreement(x, "to be at most", y))
}

// agree returns the length of two axes that must have the same.
func (c *compiler) agree(a, b dim) (_ dim, ok bool) {
	if !b.isOpen() {
		a, b = b, a
	}
	if !a.isOpen() && a.most > b.most || !c.equate(a.length, b.length) {
		return a, false
	}
	return a.atMost(b.most), true
}

// agreeAll is agree for whole shapes.
func (c *compiler) agreeAll(a, b []dim) (common []dim, ok bool) {
	ok = len(a) == len(b)
	common = make([]dim, len(a))
	for axis := 0; ok && axis < len(a); axis++ {
		common[axis], ok = c.agree(a[axis], b[axis])
	}
	return common, ok
}

// broadcastDims returns the shape to which some broadcast together. An open axis never stretches, even if it is 1.
func (c *compiler) broadcastDims(shapes ...[]dim) []dim {
	var out []dim
	for _, shape := range shapes {
		out = append(unitDims(max(len(shape)-len(out), 0)), out...)
		for i, d := range shape {
			axis, ok := i+len(out)-len(shape), true
			if out[axis].is(1) {
				out[axis] = d
			} else if !d.is(1) {
				out[axis], ok = c.agree(out[axis], d)
			}
			if !ok {
				refuse("shapes %v do not broadcast together", shapes)
			}
		}
	}
	return out
}

func unitDims(n int) []dim { return slices.Repeat([]dim{fixed(1)}, n) }

// needFixed refuses v if one of the given axes is open. The reason completes "it is one ...".
func needFixed(v view, reason string, axes ...int) {
	for _, axis := range axes {
		if v.dim(axis).isOpen() {
			refuse("axis %d of shape %v has a range of lengths, but must be fixed, since it is one %s",
				axis, v.dims(), reason)
		}
	}
}

// writtenDim returns an open length that the data decide, and the int64 to which
// the present node's task writes it. That task must be pinned, so that it keeps its turn.
func (c *compiler) writtenDim(most int) (dim, view) {
	name := fmt.Sprintf("the length of %q", c.node.Outputs[0])
	length, variable := c.lengths.New(name, model.Variable{Kind: model.Written, Max: int64(most)})
	return dim{length, most}, variableView(variable)
}
