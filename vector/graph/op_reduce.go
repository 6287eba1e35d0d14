package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/rows"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/symbolic"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A reducer combines x along axes, which stay with size 1.
type reducer func(c *compiler, x view, axes []int) view

func terms(x view, axes []int) int { return Count(permute(x.shape, axes)) }

func (c *compiler) sum(x view, axes []int) view {
	count := merged(permute(x.dims(), axes)...)
	return c.reduce(rows.Sum, summed(count.least(), count.most), x, axes)
}

func (c *compiler) multiplyOut(x view, axes []int) view { return c.reduce(rows.Product, nil, x, axes) }

func (c *compiler) maximum(x view, axes []int) view { return c.reduce(rows.Max, selected, x, axes) }

func (c *compiler) minimum(x view, axes []int) view { return c.reduce(rows.Min, selected, x, axes) }

func (c *compiler) mean(x view, axes []int) view {
	if x.elem.IsFloat() {
		return c.reduce(rows.Mean, selected, x, axes)
	}
	count := symbolic.Max(elements(permute(x.dims(), axes)), symbolic.Const(1))
	total := c.sum(c.convert(vector.Int64, x), axes)
	return c.convert(x.elem, c.combine(expr.Div, total, lengthScalar(count)))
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
	dims, in := x.dims(), x
	for _, axis := range x.order() {
		if slices.Contains(axes, axis) && !dims[axis].is(1) {
			dims[axis] = fixed(1)
			in = in.repeat(axis, 1).moveLast(axis + 1)
		}
	}
	if in.rank() == x.rank() {
		return x
	}
	out := newShaped(x.elem, dims, x)
	c.emit(&task{op: rows.Reduce{Kind: kind}, in: []view{in}, out: []view{out}, bounds: results})
	return out
}

// reduceNothing returns the reduction of x along axes of which one is empty.
func reduceNothing(kind rows.Kind, x view, axes []int) view {
	identity := tabulate(x.elem, 1, func(int) tensor.Number { return kind.OfNothing(x.elem) })
	dims := x.dims()
	for _, axis := range axes {
		dims[axis] = fixed(1)
	}
	return identity.split().broadcastTo(dims)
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
		dropped := func(axis int) bool { return !keep && slices.Contains(axes, axis) }
		return out.transpose(slices.DeleteFunc(upTo(x.rank()), dropped)...)
	}
}

func (n *call) cumSum() view {
	x := n.input(0)
	if x.elem == vector.Bool || x.elem == vector.Float64 {
		refuse("a sum of %v is not supported", x.elem)
	}
	n.element(1) // the axis is a single number
	axis := axisOf(n.integers(1)[0], x.rank())
	op := rows.CumSum{Exclusive: n.flag("exclusive")}
	reverse, open := n.flag("reverse"), x.dim(axis).isOpen()
	out := newShaped(x.elem, x.dims(), x)
	from, to := x, out
	if reverse {
		from = n.reversed(x, axis)
	}
	if reverse && !open {
		to = n.reversed(out, axis)
	}
	n.emit(&task{op: op, in: []view{from.moveLast(axis)}, out: []view{to.moveLast(axis)}})
	if reverse && open {
		return n.reversed(out, axis)
	}
	return out
}
