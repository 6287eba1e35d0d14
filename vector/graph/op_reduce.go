package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/rows"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A reducer combines x along axes, which stay with size 1.
type reducer func(c *compiler, x view, axes []int) view

func terms(x view, axes []int) int { return Count(permute(x.shape, axes)) }

func (c *compiler) sum(x view, axes []int) view {
	return c.reduce(rows.Sum, summed(terms(x, axes)), x, axes)
}

func (c *compiler) multiplyOut(x view, axes []int) view { return c.reduce(rows.Product, nil, x, axes) }

func (c *compiler) maximum(x view, axes []int) view { return c.reduce(rows.Max, selected, x, axes) }

func (c *compiler) minimum(x view, axes []int) view { return c.reduce(rows.Min, selected, x, axes) }

func (c *compiler) mean(x view, axes []int) view {
	if x.elem.IsFloat() {
		return c.reduce(rows.Mean, selected, x, axes)
	}
	count := float64(max(terms(x, axes), 1))
	total := c.sum(c.convert(vector.Int64, x), axes)
	return c.convert(x.elem, c.combine(expr.Div, total, scalarOf(vector.Int64, count)))
}

func (c *compiler) sumOfSquares(x view, axes []int) view { return c.sum(c.apply(square, x), axes) }

func (c *compiler) normL1(x view, axes []int) view { return c.sum(c.apply(expr.Abs, x), axes) }

func (c *compiler) normL2(x view, axes []int) view {
	if !x.elem.IsFloat() {
		squares := c.sumOfSquares(c.convert(vector.Int64, x), axes)
		return c.convert(x.elem, c.apply(expr.Sqrt, c.convert(vector.Float64, squares)))
	}
	return c.smoothly(func() view {
		scaled, factor := c.toUnitScale(x, axes, minNormal)
		return c.combine(expr.Div, c.apply(expr.Sqrt, c.sumOfSquares(scaled, axes)), factor)
	})
}

// toUnitScale returns x times a factor that brings its largest magnitude along axes near to 1, so that
// squares neither overflow nor vanish. It also returns the factor, which is at most 1/floor.
func (c *compiler) toUnitScale(x view, axes []int, floor float64) (scaled, factor view) {
	largest := c.maximum(c.apply(expr.Abs, x), axes)
	factor = c.apply(func(x *expr.Expr) *expr.Expr { return reciprocal(clamp(x, floor, 1/minNormal)) }, largest)
	return c.combine(expr.Mul, x, factor), factor
}

func (c *compiler) logSum(x view, axes []int) view {
	return c.convert(x.elem, c.apply(expr.Log, c.sum(c.convert(vector.Float32, x), axes)))
}

func (c *compiler) logSumExp(x view, axes []int) view {
	top, _, sum := c.exponentials(c.convert(vector.Float32, x), axes)
	return c.convert(x.elem, c.combine(expr.Add, c.apply(expr.Log, sum), top))
}

// exponentials returns the maximum along axes, the exponentials of x less that, and their sum.
// The maximum is finite, so that a row of infinities has a sum.
func (c *compiler) exponentials(x view, axes []int) (top, powers, sum view) {
	finite := func(x *expr.Expr) *expr.Expr { return clamp(x, -math.MaxFloat32, math.MaxFloat32) }
	top = c.apply(finite, c.maximum(x, axes))
	powers = c.apply(expr.Exp, c.combine(expr.Sub, x, top))
	return top, powers, c.sum(powers, axes)
}

func (c *compiler) reduce(kind rows.Kind, results func(bounds) bounds, x view, axes []int) view {
	if x.elem == vector.Float64 || x.elem == vector.Bool && kind != rows.Max && kind != rows.Min {
		refuse("this reduction of %v is not supported", x.elem)
	}
	if terms(x, axes) == 0 {
		return reduceNothing(kind, x, axes)
	}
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
	out := newLike(x.elem, shape, x)
	c.emit(&task{op: rows.Reduce{Kind: kind}, in: []view{in}, out: []view{out}, bounds: results})
	return out
}

// reduceNothing returns the reduction of x along axes of which one is empty.
func reduceNothing(kind rows.Kind, x view, axes []int) view {
	identity := tabulate(x.elem, 1, func(int) tensor.Number { return kind.OfNothing(x.elem) })
	shape := slices.Clone(x.shape)
	for _, axis := range axes {
		shape[axis] = 1
	}
	return identity.split().broadcast(shape)
}

func globalPool(reduce reducer) func(*call) view {
	return func(n *call) view {
		x := n.float(0)
		needRank(x, 3, MaxRank)
		return reduce(n.compiler, x, upTo(x.rank())[2:])
	}
}

func reduction(reduce reducer) func(*call) view {
	return func(n *call) view {
		x := n.input(0)
		axes := axesOf(n.list("axes", 1), x.rank())
		if !n.flag("noop_with_empty_axes") && axes == nil {
			axes = upTo(x.rank())
		}
		keep := n.int("keepdims", 1) != 0
		out := reduce(n.compiler, x, axes)
		var shape []int
		for axis, d := range out.shape {
			if keep || !slices.Contains(axes, axis) {
				shape = append(shape, d)
			}
		}
		return out.split(shape...)
	}
}

func (n *call) cumSum() view {
	x := n.input(0)
	if x.elem == vector.Bool || x.elem == vector.Float64 {
		refuse("a sum of %v is not supported", x.elem)
	}
	n.element(1) // the axis is a single number
	axis := axisOf(n.integers(1)[0], x.rank())
	out := newLike(x.elem, x.shape, x)
	from, to := x.moveLast(axis), out.moveLast(axis)
	if n.flag("reverse") {
		last, size := x.rank()-1, x.shape[axis]
		from = from.slice(last, size-1, size, -1)
		to = to.slice(last, size-1, size, -1)
	}
	n.emit(&task{op: rows.CumSum{Exclusive: n.flag("exclusive")}, in: []view{from}, out: []view{to}})
	return out
}
