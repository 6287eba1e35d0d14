package graph

import (
	"math"

	"github.com/rvasm/rvasm/vector/internal/expr"
)

// activation lowers an operator whose formula depends on the node's attributes.
func activation(f func(n *call, x *expr.Expr) *expr.Expr) func(*call) view {
	return func(n *call) view {
		return n.apply(func(x *expr.Expr) *expr.Expr { return f(n, x) }, n.floating(0))
	}
}

func hardSwish(x *expr.Expr) *expr.Expr {
	ramp := expr.Relu(plus(times(x, 1.0/6), 0.5))
	return expr.Mul(x, expr.MinNumber(ramp, expr.Like(x, 1))) // x carries a NaN
}

func (n *call) hardSigmoid(x *expr.Expr) *expr.Expr {
	return unitRamp(x, n.real("alpha", 0.2), n.real("beta", 0.5))
}

// unitRamp is a line, cut off at 0 and at 1.
func unitRamp(x *expr.Expr, slope, offset float64) *expr.Expr {
	return expr.Min(expr.Relu(plus(times(x, slope), offset)), expr.Like(x, 1))
}

func (n *call) leakyRelu(x *expr.Expr) *expr.Expr {
	return expr.PRelu(x, expr.Like(x, n.real("alpha", 0.01)))
}

func (n *call) swish(x *expr.Expr) *expr.Expr {
	return expr.Mul(x, expr.Sigmoid(times(x, n.real("alpha", 1))))
}

func (n *call) gelu(x *expr.Expr) *expr.Expr {
	if n.choice("approximate", "none", "tanh") == "none" {
		return expr.Mul(times(x, 0.5), plus(expr.Erf(times(x, 1/math.Sqrt2)), 1))
	}
	// (1 + tanh(u)) / 2 is sigmoid(2u), which is shorter and does not cancel for negative u.
	k := 2 * math.Sqrt(2/math.Pi)
	return expr.Mul(x, expr.Sigmoid(expr.Mul(x, plus(times(square(x), 0.044715*k), k))))
}

// exponentialLinear is x where that is positive, and alpha * (exp(rate*x) - 1) elsewhere.
func exponentialLinear(x *expr.Expr, alpha, rate float64) *expr.Expr {
	negative := expr.MinNumber(x, expr.Like(x, 0)) // the Relu carries a NaN
	return expr.Add(expr.Relu(x), times(plus(expr.Exp(times(negative, rate)), -1), alpha))
}

func (n *call) elu(x *expr.Expr) *expr.Expr { return exponentialLinear(x, n.real("alpha", 1), 1) }

func (n *call) celu(x *expr.Expr) *expr.Expr {
	alpha := n.real("alpha", 1)
	return exponentialLinear(x, alpha, 1/alpha)
}

func (n *call) selu(x *expr.Expr) *expr.Expr {
	return times(exponentialLinear(x, n.real("alpha", 1.6732632), 1), n.real("gamma", 1.050701))
}

func softsign(x *expr.Expr) *expr.Expr { return expr.Div(x, plus(expr.Abs(x), 1)) }

// softplus never overflows, and adds back what 1+tail rounds away, which is all of the result for a very negative x.
func softplus(x *expr.Expr) *expr.Expr {
	tail := expr.Exp(expr.Neg(expr.Abs(x)))
	sum := plus(tail, 1)
	return expr.Add(expr.Relu(x), expr.Add(expr.Log(sum), expr.Sub(tail, plus(sum, -1))))
}

// mish is x * tanh(softplus(x)) with one exponential. From 20 on, the factor is 1.
func mish(x *expr.Expr) *expr.Expr {
	e := expr.Exp(expr.MinNumber(x, expr.Like(x, 20))) // x carries a NaN
	rise := expr.Mul(e, plus(e, 2))
	return expr.Mul(x, expr.Div(rise, plus(rise, 2)))
}

func (n *call) prelu() view {
	x, slope := n.float(0), n.float(1)
	if !n.since(7) && slope.rank() == 1 {
		slope = alignAt(slope, 1, x.rank())
	}
	if slope.count() == 1 {
		slope = slope.split()
	}
	return n.combine(expr.PRelu, x, slope.broadcastLike(x))
}

func (n *call) clip() view {
	x := n.input(0)
	for i, limit := range []binaryFunc{expr.Max, expr.Min} {
		name := [...]string{"min", "max"}[i]
		if n.has(i + 1) {
			x = n.combine(limit, x, n.reshape(n.input(i+1), nil))
		} else if n.hasAttribute(name) {
			x = n.combine(limit, x, scalarOf(x.elem, n.real(name, 0)))
		}
	}
	return x
}
