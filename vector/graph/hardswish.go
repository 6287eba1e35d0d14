package graph

import (
	"math"

	"github.com/rvasm/rvasm/vector/kernel"
)

// A gate is gain * x * clamp(slope*x + offset, 0, top): a hard swish, however its exporter spelled it.
type gate struct{ gain, slope, offset, top float64 }

// shortenHardSwishes scales the weights before each gate so that its gain and slope become 1.
func (c *compiler) shortenHardSwishes() {
	for _, t := range c.tasks {
		g, ok := gateOf(t.result())
		if !ok {
			continue
		}
		scale, x := math.Sqrt(g.gain*g.slope), kernel.Result()
		short := *t
		short.expr = times(x, scale)
		if c.foldIntoWeights(&short); short.expr == nil {
			unit := scale / g.slope
			t.in, t.expr = short.in, kernel.Mul(x, kernel.Min(kernel.Relu(plus(x, g.offset*unit)), kernel.Const(float32(g.top*unit))))
		}
	}
}

func gateOf(e *kernel.Expr) (g gate, ok bool) {
	product, outer := peel(e, kernel.ExprMul, 1)
	if product.Kind != kernel.ExprMul {
		return g, false
	}
	x, left := peel(product.Args[0], kernel.ExprMul, 1)
	clamp, right := peel(product.Args[1], kernel.ExprMul, 1)
	if clamp.Kind == kernel.ExprResult {
		x, clamp = clamp, x
	}
	g.gain = outer * left * right
	clamp, g.top = peel(clamp, kernel.ExprMin, math.NaN())
	line, floor := peel(clamp, kernel.ExprMax, math.NaN())
	if clamp.Kind == kernel.ExprRelu {
		line, floor = clamp.Args[0], 0
	}
	line, g.offset = peel(line, kernel.ExprAdd, 0)
	line, g.slope = peel(line, kernel.ExprMul, 1)
	// Extreme factors could make the weights overflow or vanish.
	moderate := func(k float64) bool { return 0x1p-8 < k && k < 0x1p8 }
	return g, x.Kind == kernel.ExprResult && line.Kind == kernel.ExprResult && floor == 0 && moderate(g.top) && moderate(g.gain) && moderate(g.slope)
}

// peel returns the other argument and the constant if e is an operation of that kind with one, and else e and absent.
func peel(e *kernel.Expr, kind kernel.ExprKind, absent float64) (*kernel.Expr, float64) {
	for i, arg := range e.Args {
		if e.Kind == kind && arg.Kind == kernel.ExprConst {
			return e.Args[1-i], float64(arg.Value)
		}
	}
	return e, absent
}
