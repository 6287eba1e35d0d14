package graph

import (
	"math"

	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// The bounds of a tensor say where its elements can lie, and how far Winograd's rounding
// can move those that are nearest to zero. They are an estimate, by which methods are chosen.
type bounds struct {
	low, high float64
	noise     float64
}

const (
	// winogradNoise is what Winograd's algorithm makes of an exact zero among values of about 1.
	winogradNoise = 1e-5

	// vanishing stands for a lower bound that is positive however small, as that of an exponential.
	vanishing = 1e-100
)

func unbounded() bounds { return bounds{math.Inf(-1), math.Inf(1), winogradNoise} }

func exactly(x float64) bounds { return bounds{low: x, high: x}.valid() }

// valid returns b, or no bounds if arithmetic on infinities has spoilt it.
func (b bounds) valid() bounds {
	if b.low <= b.high && b.noise >= 0 {
		return b
	}
	return unbounded()
}

// least returns the least magnitude within b.
func (b bounds) least() float64 { return max(b.low, -b.high, 0) }

// most returns the greatest magnitude within b.
func (b bounds) most() float64 { return max(-b.low, b.high) }

// gain estimates the factor by which a product with b changes the noise of the other factor.
func (b bounds) gain() float64 { return max(b.least(), min(b.most(), 1)) }

func (b bounds) union(c bounds) bounds {
	return bounds{min(b.low, c.low), max(b.high, c.high), max(b.noise, c.noise)}
}

func (b bounds) negated() bounds { return bounds{-b.high, -b.low, b.noise} }

func (b bounds) magnitude() bounds { return bounds{b.least(), b.most(), b.noise} }

func (b bounds) atLeast(c bounds) bounds {
	return bounds{max(b.low, c.low), max(b.high, c.high), max(b.noise, c.noise)}
}

func (b bounds) plus(c bounds) bounds {
	sum := bounds{b.low + c.low, b.high + c.high, b.noise + c.noise}
	sameSign := b.low >= 0 && c.low >= 0 || b.high <= 0 && c.high <= 0
	if !sameSign {
		sum.noise = max(sum.noise, winogradNoise) // large terms, with their errors, can cancel
	}
	return sum
}

func (b bounds) times(c bounds) bounds {
	product := bounds{math.Inf(1), math.Inf(-1), b.noise*c.gain() + c.noise*b.gain()}
	for _, x := range []float64{b.low, b.high} {
		for _, y := range []float64{c.low, c.high} {
			corner := x * y
			if x == 0 || y == 0 {
				corner = 0 // the other may be infinite
			}
			product.low = min(product.low, corner)
			product.high = max(product.high, corner)
		}
	}
	return product
}

func (b bounds) squared() bounds {
	least := b.least()
	return bounds{least * least, b.most() * b.most(), b.noise * (2*least + b.noise)}
}

func (b bounds) inverted() bounds {
	switch {
	case b.least() == 0:
		return unbounded()
	case b.high < 0:
		return b.negated().inverted().negated()
	}
	return bounds{1 / b.high, 1 / b.low, min(b.noise, winogradNoise)}
}

// through returns the bounds of a rising function that is nowhere much steeper than 1.
func (b bounds) through(f func(float64) float64) bounds { return bounds{f(b.low), f(b.high), b.noise} }

// exponential returns the bounds of a function that falls toward zero as an exponential does, and with it its error.
func (b bounds) exponential(f func(float64) float64) bounds {
	low := max(f(b.low), vanishing)
	return bounds{low, max(f(b.high), low), low * b.noise}
}

func (b bounds) root() bounds {
	low := max(b.low, 0)
	return bounds{math.Sqrt(low), math.Sqrt(b.high), math.Sqrt(low+b.noise) - math.Sqrt(low)}
}

// The bounds of some kernels' results, given those of their input.

func selected(in bounds) bounds { return in }

func averaged(in bounds) bounds { return in.union(exactly(0)) } // padding may count

func summed(fewest, most int) func(bounds) bounds {
	return func(in bounds) bounds { return in.times(bounds{low: float64(fewest), high: float64(most)}) }
}

func probabilities(bounds) bounds { return bounds{low: vanishing, high: 1} }

// constantBounds returns those of all elements of a constant buffer.
func (b *buffer) constantBounds() bounds {
	all := bounds{low: math.Inf(1), high: math.Inf(-1)}
	size := tensor.Size(b.elem)
	for i := range b.size {
		x := tensor.Decode(b.elem, b.data[i*size:]).Real(b.elem)
		all.low = min(all.low, x)
		all.high = max(all.high, x)
	}
	return all.valid()
}

// operationBounds returns those of an operation, given those of its arguments.
// A kind that it does not know is unbounded, which is always safe.
func operationBounds(e *expr.Expr, args []bounds) bounds {
	x, y := args[0], args[len(args)-1]
	if !e.Type.IsFloat() {
		return unbounded() // integers wrap around
	}
	switch e.Kind {
	case expr.KindAdd:
		return x.plus(y)
	case expr.KindSub:
		return x.plus(y.negated())
	case expr.KindMul:
		if sameValue(e.Args[0], e.Args[1]) {
			return x.squared()
		}
		return x.times(y)
	case expr.KindDiv:
		return x.times(y.inverted())
	case expr.KindMax, expr.KindMaxNumber:
		return x.atLeast(y)
	case expr.KindMin, expr.KindMinNumber:
		return x.negated().atLeast(y.negated()).negated()
	case expr.KindRelu:
		return x.atLeast(exactly(0))
	case expr.KindNeg:
		return x.negated()
	case expr.KindAbs:
		return x.magnitude()
	case expr.KindSqrt:
		return x.root()
	case expr.KindExp:
		return x.exponential(math.Exp)
	case expr.KindSigmoid:
		return x.exponential(func(x float64) float64 { return 1 / (1 + math.Exp(-x)) })
	case expr.KindLog:
		return x.through(math.Log).atLeast(unbounded())
	case expr.KindTanh:
		return x.through(math.Tanh)
	case expr.KindErf:
		return x.through(math.Erf)
	case expr.KindSelect:
		return args[1].union(y)
	}
	return unbounded()
}

func sameValue(x, y *expr.Expr) bool {
	return x == y || x.Kind == expr.KindOperand && y.Kind == expr.KindOperand && x.Index == y.Index
}
