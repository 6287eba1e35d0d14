package symbolic

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/exec/model"
)

// An interval holds all values of an Int.
type interval struct{ low, high float64 }

// maxModerate is far beyond any length, and small enough that a float64 holds the sums of such numbers exactly.
const maxModerate = 1 << 48

func exactly(n int64) interval { return interval{float64(n), float64(n)} }

func (a interval) isModerate() bool { return -maxModerate <= a.low && a.high <= maxModerate }

// checked returns a, or no bounds where it may have been rounded or its Int may have wrapped around.
func (a interval) checked() interval {
	if a.isModerate() {
		return a
	}
	return interval{math.Inf(-1), math.Inf(1)}
}

func (a interval) plus(b interval) interval {
	return interval{a.low + b.low, a.high + b.high}.checked()
}

func (a interval) times(b interval) interval {
	corners := []float64{a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high}
	return interval{slices.Min(corners), slices.Max(corners)}.checked()
}

// over returns the bounds of a quotient that is rounded toward zero.
func (a interval) over(divisor float64) interval {
	low, high := math.Trunc(a.low/divisor), math.Trunc(a.high/divisor)
	return interval{min(low, high), max(low, high)}
}

func (a interval) within(b interval) interval {
	return interval{max(a.low, b.low), min(a.high, b.high)}
}

// Bounds returns numbers that x is never below and never above.
func (x Int) Bounds() (low, high int64) {
	x = x.resolved()
	b := x.bounds()
	switch {
	case x.IsConst():
		return x.constant, x.constant
	case !b.isModerate():
		return math.MinInt64, math.MaxInt64
	}
	return int64(b.low), int64(b.high)
}

// IsModerate reports whether x is so small that sums of it cannot wrap around.
func (x Int) IsModerate() bool { return x.bounds().isModerate() }

// AtMost reports whether x is seen to be at most y in each run.
func AtMost(x, y Int) bool {
	x, y = x.resolved(), y.resolved()
	if x.IsConst() && y.IsConst() {
		return x.constant <= y.constant
	}
	a, b := x.bounds(), y.bounds()
	return a.high <= b.low || a.isModerate() && b.isModerate() && y.Sub(x).bounds().low >= 0
}

// maxDepth is the number of operations that bounds looks into. Each may double its work.
const maxDepth = 3

func (x Int) bounds() interval { return x.boundsTo(maxDepth) }

func (x Int) boundsTo(depth int) interval {
	x = x.resolved()
	b := exactly(x.constant)
	if x.IsConst() {
		return b
	}
	for _, t := range x.terms {
		product := exactly(t.times)
		for _, u := range t.factors {
			product = product.times(u.bounds)
		}
		b = b.plus(product)
	}
	if !b.isModerate() {
		return b
	}
	if limit, ok := x.table().limits[Int{terms: x.terms}.key()]; ok {
		b = b.within(limit.plus(exactly(x.constant)))
	}
	if depth > 0 && len(x.terms) > 1 {
		b = b.within(x.boundsByCases(depth - 1))
	}
	return b
}

// boundsByCases looks into the newest minimum, maximum or quotient that is a term of x. Its
// operands may cancel against the other terms, as in the length n - max(n-5, 0) of a slice.
func (x Int) boundsByCases(depth int) interval {
	for _, t := range x.terms {
		u := t.factors[0]
		if len(t.factors) > 1 || !u.x.isPlain() || !u.y.isPlain() {
			continue
		}
		times := Const(t.times)
		rest := x.Sub(u.value().Mul(times))
		switch {
		case u.kind == model.Min || u.kind == model.Max:
			a, b := rest.Add(u.x.Mul(times)).boundsTo(depth), rest.Add(u.y.Mul(times)).boundsTo(depth)
			if (u.kind == model.Max) == (t.times > 0) {
				return interval{max(a.low, b.low), max(a.high, b.high)}
			}
			return interval{min(a.low, b.low), min(a.high, b.high)}
		case u.kind == model.Div && u.y.IsConst() && u.y.constant > 0 && u.x.boundsTo(0).low >= 0:
			// The divisor times the quotient is the dividend less a remainder.
			divisor := float64(u.y.constant)
			remainder := interval{1 - divisor, 0}.times(exactly(t.times))
			scaled := rest.Mul(u.y).Add(u.x.Mul(times)).boundsTo(depth).plus(remainder)
			return interval{math.Ceil(scaled.low / divisor), math.Floor(scaled.high / divisor)}
		}
	}
	return interval{math.Inf(-1), math.Inf(1)}
}

// isPlain is a quick test that x is moderate.
func (x Int) isPlain() bool { return x.boundsTo(0).isModerate() }
