package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/kernel"
)

// A reducer combines x along axes, which stay with size 1.
type reducer func(c *compiler, x view, axes []int) view

func (c *compiler) sum(x view, axes []int) view     { return c.reduce(kernel.ReduceSum, x, axes) }
func (c *compiler) maximum(x view, axes []int) view { return c.reduce(kernel.ReduceMax, x, axes) }

func (c *compiler) mean(x view, axes []int) view {
	return c.scale(c.sum(x, axes), 1/float64(Count(permute(x.shape, axes))))
}

func (c *compiler) minimum(x view, axes []int) view {
	return c.apply(kernel.Neg, c.maximum(c.apply(kernel.Neg, x), axes))
}

func (c *compiler) sumOfSquares(x view, axes []int) view { return c.sum(c.apply(square, x), axes) }
func (c *compiler) normL1(x view, axes []int) view       { return c.sum(c.apply(kernel.Abs, x), axes) }
func (c *compiler) normL2(x view, axes []int) view {
	return c.apply(kernel.Sqrt, c.sumOfSquares(x, axes))
}

func (c *compiler) logSumExp(x view, axes []int) view {
	top, _, sum := c.exponentials(x, axes)
	return c.combine(kernel.Add, c.apply(kernel.Log, sum), top)
}

// exponentials returns the maximum along axes, the exponentials of x less that, and their sum.
// The maximum is finite, so that a row of infinities has a sum.
func (c *compiler) exponentials(x view, axes []int) (top, powers, sum view) {
	top = c.combine(kernel.Max, c.maximum(x, axes), scalar(-math.MaxFloat32))
	top = c.combine(kernel.Min, top, scalar(math.MaxFloat32))
	powers = c.apply(kernel.Exp, c.combine(kernel.Sub, x, top))
	return top, powers, c.sum(powers, axes)
}

func (c *compiler) reduce(kind kernel.ReduceKind, x view, axes []int) view {
	shape, in := slices.Clone(x.shape), x
	for _, axis := range x.order() {
		if slices.Contains(axes, axis) && x.shape[axis] > 1 {
			shape[axis] = 1
			in = in.repeat(axis, 1).moveLast(axis + 1)
		}
	}
	if in.rank() == x.rank() {
		return x
	}
	out := newLike(shape, x)
	c.emit(&task{op: kernel.Reduce{Kind: kind}, in: []view{in}, out: out})
	return out
}

func globalPool(reduce reducer) func(*call) view {
	return func(n *call) view {
		x := n.float(0)
		needRank(x, 3, MaxRank)
		return reduce(n.compiler, x, upTo(x.rank())[2:])
	}
}

func reduction(reduce reducer) func(*call) view {
	return func(n *call) view { return n.reduceNode(reduce, n.float(0)) }
}

func (n *call) reduceNode(reduce reducer, x view) view {
	axes, keep := axesOf(n.list("axes", 1), x.rank()), n.int("keepdims", 1) != 0
	if !n.flag("noop_with_empty_axes") && axes == nil {
		axes = upTo(x.rank())
	}
	out := reduce(n.compiler, x, axes)
	var shape []int
	for axis, d := range out.shape {
		if keep || !slices.Contains(axes, axis) {
			shape = append(shape, d)
		}
	}
	return out.split(shape...)
}

func (n *call) cumSum() view {
	x := n.float(0)
	n.number(1)
	op, axis := kernel.CumSum{Exclusive: n.flag("exclusive")}, axisOf(n.integers(1)[0], x.rank())
	out := newLike(x.shape, x)
	from, to := x.moveLast(axis), out.moveLast(axis)
	if last, size := x.rank()-1, x.shape[axis]; n.flag("reverse") {
		from, to = from.slice(last, size-1, size, -1), to.slice(last, size-1, size, -1)
	}
	n.emit(&task{op: op, in: []view{from}, out: to})
	return out
}
