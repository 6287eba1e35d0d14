package graph

import (
	"math"

	"github.com/rvasm/rvasm/vector/kernel"
)

// activation lowers an operator whose formula depends on the node's attributes.
func activation(f func(n *call, x *kernel.Expr) *kernel.Expr) func(*call) view {
	return func(n *call) view { return n.compute(f(n, kernel.Operand(0)), n.input(0)) }
}

func ramp(x *kernel.Expr, slope, offset float64) *kernel.Expr {
	return kernel.Min(kernel.Relu(plus(times(x, slope), offset)), kernel.Const(1))
}

func hardSwish(x *kernel.Expr) *kernel.Expr { return kernel.Mul(x, ramp(x, 1.0/6, 0.5)) }

func (n *call) hardSigmoid(x *kernel.Expr) *kernel.Expr {
	return ramp(x, n.real("alpha", 0.2), n.real("beta", 0.5))
}

func (n *call) leakyRelu(x *kernel.Expr) *kernel.Expr {
	return kernel.PRelu(x, kernel.Const(float32(n.real("alpha", 0.01))))
}

func (n *call) swish(x *kernel.Expr) *kernel.Expr {
	return kernel.Mul(x, kernel.Sigmoid(times(x, n.real("alpha", 1))))
}

func (n *call) gelu(x *kernel.Expr) *kernel.Expr {
	if n.choice("approximate", "none", "tanh") == "none" {
		return kernel.Mul(times(x, 0.5), plus(kernel.Erf(times(x, 1/math.Sqrt2)), 1))
	}
	// (1 + tanh(u)) / 2 is sigmoid(2u), which is shorter and does not cancel for negative u.
	k := 2 * math.Sqrt(2/math.Pi)
	return kernel.Mul(x, kernel.Sigmoid(kernel.Mul(x, plus(times(square(x), 0.044715*k), k))))
}

// exponentialLinear is x where that is positive, and alpha * (exp(rate*x) - 1) elsewhere.
func exponentialLinear(x *kernel.Expr, alpha, rate float64) *kernel.Expr {
	return kernel.Add(kernel.Relu(x), times(plus(kernel.Exp(times(kernel.Min(x, kernel.Const(0)), rate)), -1), alpha))
}

func (n *call) elu(x *kernel.Expr) *kernel.Expr { return exponentialLinear(x, n.real("alpha", 1), 1) }

func (n *call) celu(x *kernel.Expr) *kernel.Expr {
	alpha := n.real("alpha", 1)
	return exponentialLinear(x, alpha, 1/alpha)
}

func (n *call) selu(x *kernel.Expr) *kernel.Expr {
	return times(exponentialLinear(x, n.real("alpha", 1.6732632), 1), n.real("gamma", 1.050701))
}

func softsign(x *kernel.Expr) *kernel.Expr { return kernel.Div(x, plus(kernel.Abs(x), 1)) }

// softplus never overflows, and adds back what 1+tail rounds away, which is all of the result for a very negative x.
func softplus(x *kernel.Expr) *kernel.Expr {
	tail := kernel.Exp(kernel.Neg(kernel.Abs(x)))
	sum := plus(tail, 1)
	return kernel.Add(kernel.Relu(x), kernel.Add(kernel.Log(sum), kernel.Sub(tail, plus(sum, -1))))
}

// mish is x * tanh(softplus(x)) with one exponential. From 20 on, the factor is 1.
func mish(x *kernel.Expr) *kernel.Expr {
	e := kernel.Exp(kernel.Min(x, kernel.Const(20)))
	rise := kernel.Mul(e, plus(e, 2))
	return kernel.Mul(x, kernel.Div(rise, plus(rise, 2)))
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
