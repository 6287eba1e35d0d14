package graph

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

// A gate is gain * x * clamp(slope*x + offset, 0, top): a hard swish, however its exporter spelled it.
type gate struct{ gain, slope, offset, top float64 }

// shortenHardSwishes scales the weights before each gate so that its gain and slope become 1.
func (c *compiler) shortenHardSwishes() {
	for _, t := range c.tasks {
		g, ok := gateOf(t.stored())
		if !ok {
			continue
		}
		scale := math.Sqrt(g.gain * g.slope)
		x := expr.Result(vector.Float32)
		scaled := *t
		scaled.expr = times(x, scale)
		c.foldIntoWeights(&scaled)
		if scaled.expr != nil {
			continue
		}
		unit := scale / g.slope
		clamp := expr.MinNumber(expr.Relu(plus(x, g.offset*unit)), expr.Like(x, g.top*unit)) // x carries a NaN
		t.in = scaled.in
		t.expr = expr.Mul(x, clamp)
	}
}

func gateOf(e *expr.Expr) (g gate, ok bool) {
	product, outer := peel(e, expr.KindMul, 1)
	if product.Kind != expr.KindMul || e.Type != vector.Float32 {
		return g, false
	}
	x, left := peel(product.Args[0], expr.KindMul, 1)
	clamp, right := peel(product.Args[1], expr.KindMul, 1)
	if clamp.Kind == expr.KindResult {
		x, clamp = clamp, x
	}
	g.gain = outer * left * right
	if clamp.Kind == expr.KindMinNumber {
		clamp, g.top = peel(clamp, expr.KindMinNumber, math.NaN())
	} else {
		clamp, g.top = peel(clamp, expr.KindMin, math.NaN())
	}
	line, floor := peel(clamp, expr.KindMax, math.NaN())
	if clamp.Kind == expr.KindRelu {
		line, floor = clamp.Args[0], 0
	}
	line, g.offset = peel(line, expr.KindAdd, 0)
	line, g.slope = peel(line, expr.KindMul, 1)
	isGate := x.Kind == expr.KindResult && line.Kind == expr.KindResult && floor == 0

	moderate := func(k float64) bool { return k > 0 && isModerate(k) }
	return g, isGate && moderate(g.top) && moderate(g.gain) && moderate(g.slope) && isFinite(float32(g.offset))
}

// peel returns the other argument and the constant, if e is an operation of that kind
// with a constant. Otherwise it returns e and absent.
func peel(e *expr.Expr, kind expr.Kind, absent float64) (*expr.Expr, float64) {
	for i, arg := range e.Args {
		if e.Kind == kind && arg.Kind == expr.KindConst {
			return e.Args[1-i], arg.Value.Float
		}
	}
	return e, absent
}
