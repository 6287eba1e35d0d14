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

func (c *compiler) scale(x view, by float64) view {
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

func (n *call) average() view {
	return n.scale(accumulate(kernel.Add)(n), 1/float64(len(n.node.Inputs)))
}

func (n *call) pow() view {
	x := n.input(0)
	if !n.since(7) {
		n.allow("broadcast")
	}
	if x.constant != nil {
		return n.tabulate(x.elem(), func(v []float64) float64 { return math.Pow(v[0], v[1]) }, x, n.constant(1))
	}
	return n.compute(power(kernel.Operand(0), n.number(1)), x.broadcast(broadcastShape(x.shape, n.input(1).shape)))
}

// maxExponent bounds the code of a power.
const maxExponent = 64

func power(x *kernel.Expr, exponent float64) *kernel.Expr {
	switch {
	case !(math.Abs(exponent) <= maxExponent):
		refuse("exponent %v is not from -%d to %[2]d", exponent, maxExponent)
	case exponent == 0:
		return kernel.Const(1)
	case exponent == 0.5:
		return kernel.Sqrt(x)
	case exponent == 1:
		return x
	case exponent != math.Trunc(exponent) && exponent != -0.5:
		return kernel.Exp(times(kernel.Log(x), exponent))
	case exponent < 0:
		return reciprocal(power(x, -exponent))
	case int(exponent)%2 == 1:
		return kernel.Mul(power(x, exponent-1), x)
	}
	return square(power(x, exponent/2))
}

func square(x *kernel.Expr) *kernel.Expr { return kernel.Mul(x, x) }

func plus(x *kernel.Expr, k float64) *kernel.Expr { return kernel.Add(x, kernel.Const(float32(k))) }

func times(x *kernel.Expr, k float64) *kernel.Expr {
	if k == 1 {
		return x
	}
	return kernel.Mul(x, kernel.Const(float32(k)))
}

func (n *call) where() view { return n.choose(n.constant(0), n.input(1), n.input(2)) }

// choose returns x where a constant holds, and y elsewhere.
func (c *compiler) choose(condition, x, y view) view {
	mask := c.tabulate(x.elem(), func(v []float64) float64 { return truth(v[0] != 0) }, condition.stored())
	return c.compute(kernel.Select(kernel.Operand(0), kernel.Operand(1), kernel.Operand(2)), mask.broadcast(condition.shape), x, y)
}

// triangle lowers Trilu.
func (n *call) triangle() view {
	x, upper, shift := n.input(0), n.int("upper", 1) != 0, 0.0
	needRank(x, 2, MaxRank)
	if n.has(1) {
		shift = n.number(1)
	}
	keeps := func(v []float64) float64 { return truth(v[1]-v[0] == shift || v[1]-v[0] > shift == upper) }
	rows, columns := n.progression(Int64, 0, 1, x.shape[x.rank()-2]), n.progression(Int64, 0, 1, x.shape[x.rank()-1])
	return n.choose(n.tabulate(Bool, keeps, rows.repeat(1, 1), columns), x, constantView(newTensor(x.elem(), nil)))
}
