package graph

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

// maxExponent bounds the constant powers that are written out as products.
const maxExponent = 64

func (n *call) pow() view {
	x, y := n.pair()
	if !x.elem.IsNumber() || !y.elem.IsNumber() {
		refuse("a power of %v by %v is not supported", x.elem, y.elem)
	}
	if x.elem == vector.Float32 && !x.isConstant() && y.isConstant() && y.stored().count() == 1 {
		exponent := y.first().Real(y.elem)
		if exponent != 0 && math.Abs(exponent) <= maxExponent {
			x = x.broadcastTo(n.broadcastDims(x.dims(), y.dims()))
			return n.apply(func(x *expr.Expr) *expr.Expr { return power(x, exponent) }, x)
		}
	}
	return n.compute(func(x []*expr.Expr) *expr.Expr { return anyPower(x[0], x[1]) }, x, y)
}

// anyPower returns x to the power y in the type of x. That of an integer by a whole number is exact.
func anyPower(x, y *expr.Expr) *expr.Expr {
	inFloats := expr.Pow(expr.Convert(vector.Float32, x), expr.Convert(vector.Float32, y))
	if x.Type.IsFloat() {
		return expr.Convert(x.Type, inFloats)
	}
	exact := expr.Pow(x, expr.Convert(x.Type, y))
	if y.Type.IsFloat() {
		return expr.Select(expr.Eq(y, expr.Round(y)), exact, expr.Convert(x.Type, inFloats))
	}
	return exact
}

// power returns a float32 to a constant power, in fewer operations than [expr.Pow] takes.
func power(x *expr.Expr, exponent float64) *expr.Expr {
	switch {
	case exponent == 0 || !(math.Abs(exponent) <= maxExponent):
		return expr.Pow(x, expr.Like(x, exponent))
	case exponent == 0.5:
		return expr.Sqrt(x)
	case exponent == 1:
		return x
	case exponent != math.Trunc(exponent) && exponent != -0.5:
		return expr.Exp(times(expr.Log(x), exponent))
	case exponent < 0:
		return reciprocal(power(x, -exponent))
	case int(exponent)%2 == 1:
		return expr.Mul(power(x, exponent-1), x)
	}
	return square(power(x, exponent/2))
}
