package graph

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

// shortenGates finds each SiLU and GELU in the kernels' expressions, however
// its exporter spelled it, and replaces it with the function that is made for it.
func (c *compiler) shortenGates() {
	for _, t := range c.tasks {
		if t.expr != nil {
			t.expr = withShortGates(t.expr, map[*expr.Expr]*expr.Expr{})
		}
	}
}

// withShortGates works from the root down, so that it sees a product with all of its constant factors.
func withShortGates(e *expr.Expr, done map[*expr.Expr]*expr.Expr) *expr.Expr {
	if len(e.Args) == 0 {
		return e
	}
	if done[e] == nil {
		changed := *shortGate(e)
		changed.Args = each(changed.Args, func(arg *expr.Expr) *expr.Expr { return withShortGates(arg, done) })
		done[e] = &changed
	}
	return done[e]
}

// shortGate returns a shorter form of e if that is a constant times x times a smooth step in x, and otherwise e.
func shortGate(e *expr.Expr) *expr.Expr {
	product, gain := peel(e, expr.KindMul, 1)
	if product.Kind != expr.KindMul || e.Type != vector.Float32 {
		return e
	}
	for i, factor := range product.Args {
		step, height := stepOf(product.Args[1-i])
		if step == nil {
			continue
		}
		bare, scale := peel(factor, expr.KindMul, 1)
		short := gated(factor, step)
		if short != nil && isModerate(gain*height) {
			return times(short, gain*height)
		}
		short = gated(bare, step)
		if short != nil && isModerate(gain*height*scale) {
			return times(short, gain*height*scale)
		}
	}
	return e
}

// isModerate reports whether a factor may move within a product without making it overflow or vanish much sooner.
func isModerate(k float64) bool { return 0x1p-8 < math.Abs(k) && math.Abs(k) < 0x1p8 }

// stepOf returns the Sigmoid, Tanh or Erf node, if e is that function scaled to rise from 0 to some height.
func stepOf(e *expr.Expr) (step *expr.Expr, height float64) {
	e, outer := peel(e, expr.KindMul, 1)
	e, offset := peel(e, expr.KindAdd, 0)
	e, inner := peel(e, expr.KindMul, 1)
	switch {
	case e.Kind == expr.KindSigmoid && offset == 0:
		return e, outer * inner
	case (e.Kind == expr.KindTanh || e.Kind == expr.KindErf) && offset == inner:
		return e, 2 * outer * inner
	}
	return nil, 0
}

// gated returns x times the step scaled to rise from 0 to 1, or nil if there is no short form of that.
func gated(x, step *expr.Expr) *expr.Expr {
	const tolerance = 1e-5 // exporters write the root of 2 with as few as six digits
	p, ok := cubicIn(x, step.Args[0])
	switch {
	case !ok || p[0] != 0 || p[2] != 0 || !isModerate(p[1]):
		return nil
	case step.Kind == expr.KindSigmoid:
		return expr.Gate(x, step.Args[0])
	case step.Kind == expr.KindTanh && p[3] == 0:
		return expr.Gate(x, times(x, 2*p[1]))
	case step.Kind == expr.KindTanh: // (1 + tanh(u)) / 2 is sigmoid(2u)
		return expr.Gate(x, expr.Mul(x, plus(times(square(x), 2*p[3]), 2*p[1])))
	case p[3] == 0 && math.Abs(p[1]*math.Sqrt2-1) < tolerance:
		return expr.Gelu(x)
	}
	return nil
}

// A cubic has the coefficient of each power, from the constant up.
type cubic [4]float64

// cubicIn returns e as a polynomial in x, if it is a short one of at most the third degree.
func cubicIn(x, e *expr.Expr) (cubic, bool) {
	const deepest = 6 // of the spellings of GELU by tanh; a limit keeps the time linear
	var expand func(e *expr.Expr, depth int) (cubic, bool)
	expand = func(e *expr.Expr, depth int) (cubic, bool) {
		switch {
		case sameValue(e, x) || e.Kind == expr.KindResult && x.Kind == expr.KindResult:
			return cubic{1: 1}, true
		case e.Kind == expr.KindConst:
			return cubic{e.Value.Float}, true
		case depth == deepest || e.Kind != expr.KindAdd && e.Kind != expr.KindMul:
			return cubic{}, false
		}
		p, first := expand(e.Args[0], depth+1)
		q, second := expand(e.Args[1], depth+1)
		if e.Kind == expr.KindAdd {
			return cubic{p[0] + q[0], p[1] + q[1], p[2] + q[2], p[3] + q[3]}, first && second
		}
		product, fits := p.times(q)
		return product, first && second && fits
	}
	return expand(e, 0)
}

func (p cubic) times(q cubic) (product cubic, fits bool) {
	for i := range p {
		for j := range q {
			switch {
			case i+j < len(product):
				product[i+j] += p[i] * q[j]
			case p[i]*q[j] != 0:
				return product, false
			}
		}
	}
	return product, true
}
