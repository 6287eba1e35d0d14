package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/kernel"
)

type (
	unaryFunc  = func(x *kernel.Expr) *kernel.Expr
	binaryFunc = func(x, y *kernel.Expr) *kernel.Expr
)

// compute returns expr at each element of its operands, which broadcast together.
func (c *compiler) compute(expr *kernel.Expr, operands ...view) view {
	operands = broadcastTogether(operands)
	for _, v := range operands {
		if elem := v.elem(); elem != operands[0].elem() {
			refuse("its inputs mix %v and %v", operands[0].elem(), elem)
		} else if elem.IsFloat() && elem != Float32 {
			refuse("arithmetic on %v is not supported", elem)
		}
	}
	out := newLike(operands[0].shape, operands...)
	c.emit(&task{op: kernel.Map{}, out: out, expr: expr, operands: operands})
	return out
}

func broadcastTogether(views []view) []view {
	var shapes [][]int
	for _, v := range views {
		shapes = append(shapes, v.shape)
	}
	shape, out := broadcastShape(shapes...), make([]view, len(views))
	for i, v := range views {
		out[i] = v.broadcast(shape)
	}
	return out
}

func (c *compiler) apply(f unaryFunc, x view) view { return c.compute(f(kernel.Operand(0)), x) }

func (c *compiler) combine(f binaryFunc, x, y view) view {
	return c.compute(f(kernel.Operand(0), kernel.Operand(1)), x, y)
}

func (c *compiler) scale(x view, by float32) view {
	if by == 1 {
		return x
	}
	return c.combine(kernel.Mul, x, scalar(by))
}

func unary(f unaryFunc) func(*call) view {
	return func(n *call) view { return n.apply(f, n.input(0)) }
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
		for _, v := range in[1:] {
			in[0] = n.combine(f, in[0], v)
		}
		return in[0]
	}
}

// pair returns the two inputs of an arithmetic node. Before opset 7, attributes said how they broadcast.
func (n *call) pair() (x, y view) {
	x, y = n.inputs()[0], n.input(1)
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
	return v.split(slices.Concat(v.shape, ones(max(rank-axis-v.rank(), 0)))...)
}

func reciprocal(x *kernel.Expr) *kernel.Expr { return kernel.Div(kernel.Const(1), x) }

// div multiplies by the reciprocal of a constant, since a vector division takes as long as forty products.
func (n *call) div() view {
	x, y := n.pair()
	if y.constant == nil || x.constant != nil && y.elem().IsFloat() {
		return n.combine(kernel.Div, x, y)
	}
	n.spend(y.stored().count())
	divisors := y.stored().contents()
	if slices.Contains(divisors.Ints, 0) {
		refuse("integer division by zero")
	}
	extreme := func(d float32) bool { return !(max(d, -d) > 0x1p-126 && max(d, -d) < 0x1p126) }
	if y.elem() != Float32 || slices.ContainsFunc(divisors.Floats, extreme) {
		return n.combine(kernel.Div, x, y)
	}
	return n.combine(kernel.Mul, x, n.apply(reciprocal, y.stored()).broadcast(y.shape))
}

func (n *call) pow() view {
	x := n.float(0)
	if !n.since(7) {
		n.allow("broadcast")
	}
	if x.constant != nil {
		return n.tabulate(Float32, func(v []float64) float64 { return math.Pow(v[0], v[1]) }, x, n.constant(1))
	}
	exponent, base := n.number(1), kernel.Operand(0)
	square := kernel.Mul(base, base)
	power, ok := map[float64]*kernel.Expr{
		0.5: kernel.Sqrt(base), 1: base, 2: square, 3: kernel.Mul(square, base), 4: kernel.Mul(square, square),
	}[math.Abs(exponent)]
	if !ok {
		refuse("exponent %v is not supported, only 0.5, 1, 2, 3, 4 and their negatives", exponent)
	}
	if exponent < 0 {
		power = reciprocal(power)
	}
	return n.compute(power, x.broadcast(broadcastShape(x.shape, n.input(1).shape)))
}

func ramp(x *kernel.Expr, slope, offset float32) *kernel.Expr {
	line := kernel.Add(kernel.Mul(x, kernel.Const(slope)), kernel.Const(offset))
	return kernel.Min(kernel.Relu(line), kernel.Const(1))
}

func hardSwish(x *kernel.Expr) *kernel.Expr { return kernel.Mul(x, ramp(x, 1.0/6, 0.5)) }

func (n *call) hardSigmoid() view {
	return n.compute(ramp(kernel.Operand(0), n.real("alpha", 0.2), n.real("beta", 0.5)), n.float(0))
}

func (n *call) leakyRelu() view {
	return n.combine(kernel.PRelu, n.float(0), scalar(n.real("alpha", 0.01)))
}

func (n *call) prelu() view {
	x, slope := n.float(0), n.float(1)
	if !n.since(7) && slope.rank() == 1 {
		slope = alignAt(slope, 1, x.rank())
	}
	if slope.count() == 1 {
		slope = slope.split()
	}
	return n.combine(kernel.PRelu, x, slope.broadcast(x.shape))
}

func (n *call) clip() view {
	x := n.input(0)
	for i, limit := range []binaryFunc{kernel.Max, kernel.Min} {
		if name := [...]string{"min", "max"}[i]; n.has(i + 1) {
			x = n.combine(limit, x, n.reshape(n.input(i+1), nil))
		} else if n.hasAttribute(name) {
			x = n.combine(limit, x, scalar(n.real(name, 0)))
		}
	}
	return x
}

func (n *call) gelu() view {
	x := kernel.Operand(0)
	times := func(e *kernel.Expr, k float64) *kernel.Expr { return kernel.Mul(e, kernel.Const(float32(k))) }
	if n.choice("approximate", "none", "tanh") == "none" {
		return n.compute(kernel.Mul(times(x, 0.5), kernel.Add(kernel.Erf(times(x, 1/math.Sqrt2)), kernel.Const(1))), n.float(0))
	}
	// (1 + tanh(u)) / 2 is sigmoid(2u), which is shorter and does not cancel for negative u.
	k := 2 * math.Sqrt(2/math.Pi)
	twiceU := kernel.Mul(x, kernel.Add(times(kernel.Mul(x, x), 0.044715*k), kernel.Const(float32(k))))
	return n.compute(kernel.Mul(x, kernel.Sigmoid(twiceU)), n.float(0))
}
