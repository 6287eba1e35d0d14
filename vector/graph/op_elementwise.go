package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

type (
	formula    = func(x []*expr.Expr) *expr.Expr
	unaryFunc  = func(x *expr.Expr) *expr.Expr
	binaryFunc = func(x, y *expr.Expr) *expr.Expr
)

// compute returns f at each element of its operands, which broadcast together.
func (c *compiler) compute(f formula, operands ...view) view {
	var leaves []*expr.Expr
	for i, v := range operands {
		leaves = append(leaves, expr.Operand(i, v.elem))
	}
	e := f(leaves)
	if err := e.Check(each(operands, func(v view) tensor.Type { return v.elem })); err != nil {
		refuse("%w", err)
	}
	dims := c.broadcastDims(each(operands, view.dims)...)
	operands = each(operands, func(v view) view { return v.broadcastTo(dims) })

	// Along an open axis on which all operands repeat, as a mask does for a batch, the result does too.
	distinct := slices.Clone(dims)
	for axis, d := range dims {
		if d.isOpen() && !slices.ContainsFunc(operands, func(v view) bool { return v.strides[axis] != 0 }) {
			distinct[axis] = fixed(1)
		}
	}
	operands = each(operands, func(v view) view { return v.withDims(distinct) })
	out := newShaped(e.Type, distinct, operands...)
	c.emit(mapTask(out, e, operands...))
	if anyOpen(dims) {
		return out.broadcastTo(dims)
	}
	return out
}

func (c *compiler) apply(f unaryFunc, x view) view {
	return c.compute(func(x []*expr.Expr) *expr.Expr { return f(x[0]) }, x)
}

// combine applies f to two tensors of one type.
func (c *compiler) combine(f binaryFunc, x, y view) view {
	needSameType(x, y)
	return c.compute(func(x []*expr.Expr) *expr.Expr { return f(x[0], x[1]) }, x, y)
}

func needSameType(x, y view) {
	if x.elem != y.elem {
		refuse("its inputs mix %v and %v", x.elem, y.elem)
	}
}

func (c *compiler) scale(x view, by float64) view {
	if by == 1 {
		return x
	}
	return c.combine(expr.Mul, x, scalarOf(x.elem, by))
}

// convert returns x as another type.
func (c *compiler) convert(to tensor.Type, x view) view {
	if x.elem == to {
		return x
	}
	return c.apply(func(x *expr.Expr) *expr.Expr { return expr.Convert(to, x) }, x.stored()).broadcastLike(x)
}

func unary(f unaryFunc) func(*call) view {
	return func(n *call) view { return n.apply(f, n.input(0)) }
}

// elementary lowers a function that is computed in float32, whatever the width of its floating-point argument.
func elementary(f unaryFunc) func(*call) view {
	return func(n *call) view {
		x := n.floating(0)
		return n.convert(x.elem, n.apply(f, n.convert(vector.Float32, x)))
	}
}

func arithmetic(f binaryFunc) func(*call) view {
	return func(n *call) view {
		x, y := n.pair()
		return n.combine(f, x, y)
	}
}

func accumulate(f binaryFunc) func(*call) view {
	return func(n *call) view {
		in := n.inputs()
		total := in[0]
		for _, v := range in[1:] {
			total = n.combine(f, total, v)
		}
		return total
	}
}

// pair returns the two inputs of an arithmetic node. Before opset 7, attributes said how they broadcast.
func (n *call) pair() (x, y view) {
	x, y = n.input(0), n.input(1)
	if !n.since(7) {
		n.allow("broadcast")
		if n.hasAttribute("axis") {
			y = alignAt(y, axisOf(n.int("axis", 0), x.rank()), x.rank())
		}
	}
	return x, y
}

// alignAt adds trailing axes to v, so that it broadcasts from the given axis of a tensor of the given rank.
func alignAt(v view, axis, rank int) view {
	return v.splitTo(slices.Concat(v.dims(), unitDims(max(rank-axis-v.rank(), 0))))
}

// div multiplies by the reciprocal of a constant, since a vector division takes as long as forty products.
func (n *call) div() view {
	x, y := n.pair()
	n.checkDivisor(y)
	if !y.isConstant() || x.isConstant() || x.symbols != nil || y.elem != vector.Float32 {
		return n.combine(expr.Div, x, y)
	}
	n.spend(y.stored().count())
	moderate := func(d float32) bool { return minNormal < max(d, -d) && max(d, -d) < 1/minNormal }
	if slices.ContainsFunc(y.stored().floats(), func(d float32) bool { return !moderate(d) }) {
		return n.combine(expr.Div, x, y)
	}
	return n.combine(expr.Mul, x, n.apply(reciprocal, y.stored()).broadcastLike(y))
}

func (c *compiler) checkDivisor(y view) {
	if !y.isConstant() || !y.elem.IsInteger() {
		return
	}
	c.spend(y.stored().count())
	if slices.Contains(y.stored().numbers(), tensor.Int(0)) {
		refuse("integer division by zero")
	}
}

func (n *call) mod() view {
	x, y := n.pair()
	n.checkDivisor(y)
	if n.flag("fmod") || x.elem.IsUnsigned() {
		return n.combine(remainder, x, y)
	}
	return n.combine(flooredRemainder, x, y)
}

// remainder has the sign of x. That of float64 numbers is computed in float32.
func remainder(x, y *expr.Expr) *expr.Expr {
	if !x.Type.IsFloat() {
		return expr.Rem(x, y)
	}
	return expr.Convert(x.Type, expr.Rem(expr.Convert(vector.Float32, x), expr.Convert(vector.Float32, y)))
}

// flooredRemainder has the sign of y.
func flooredRemainder(x, y *expr.Expr) *expr.Expr {
	rest, zero := remainder(x, y), expr.Like(x, 0)
	signsDiffer := expr.Select(expr.Lt(y, zero), expr.Lt(zero, rest), expr.Lt(rest, zero))
	return expr.Select(signsDiffer, expr.Add(rest, y), rest)
}

func (n *call) average() view {
	n.floating(0)
	return n.scale(accumulate(expr.Add)(n), 1/float64(len(n.node.Inputs)))
}

// sign keeps a zero and a NaN.
func sign(x *expr.Expr) *expr.Expr {
	zero := expr.Like(x, 0)
	if x.Type.IsUnsigned() {
		return expr.Min(x, expr.Like(x, 1))
	}
	return expr.Select(expr.Lt(zero, x), expr.Like(x, 1), expr.Select(expr.Lt(x, zero), expr.Like(x, -1), x))
}

func reciprocal(x *expr.Expr) *expr.Expr { return expr.Div(expr.Like(x, 1), x) }

func square(x *expr.Expr) *expr.Expr { return expr.Mul(x, x) }

func plus(x *expr.Expr, k float64) *expr.Expr { return expr.Add(x, expr.Like(x, k)) }

func times(x *expr.Expr, k float64) *expr.Expr {
	if k == 1 {
		return x
	}
	return expr.Mul(x, expr.Like(x, k))
}

// clamp keeps a NaN.
func clamp(x *expr.Expr, low, high float64) *expr.Expr {
	return expr.Min(expr.Max(x, expr.Like(x, low)), expr.Like(x, high))
}
