package vmath

import (
	"math"

	"github.com/rvasm/rvasm/vector"
)

// The functions in this file take and give float32, and work in float64.

// Adding wideRounder to a float64 under 2**51 rounds it to an integer, which then lies in the low bits of the sum.
const wideRounder = 0x1.8p52

func wide(x float64) vector.Value { return vector.Const(x) }

func widen(s vector.Strip, x vector.Value) vector.Vec {
	return s.Convert(vector.Float64, s.Splat(vector.Float32, x))
}

// nearest rounds an x under 2**51 to an integer.
func nearest(s vector.Strip, x vector.Value) vector.Vec {
	return s.Sub(s.Add(x, wide(wideRounder)), wide(wideRounder))
}

// series returns the polynomial in x with the given number of terms, whose coefficient i is c(i).
func series(s vector.Strip, x vector.Value, terms int, c func(i int) float64) vector.Vec {
	p := s.MulAdd(x, wide(c(terms-1)), wide(c(terms-2)))
	for i := terms - 3; i >= 0; i-- {
		p = s.MulAdd(p, x, wide(c(i)))
	}
	return p
}

func factorial(n int) float64 { return math.Gamma(float64(n + 1)) }

// turns returns |x| / 2π less some integer.
func turns(s vector.Strip, x vector.Value) vector.Vec {
	// 1/2π in parts of 29 bits, so that the product of each with a float32 is exact.
	parts := [...]float64{
		0x145f306dp-31, 0x19391054p-60, 0x14fe13abp-89, 0x1d1f534dp-118,
		0x1b81b6c5p-147, 0x05664f10p-176, 0x1c820ff2p-205,
	}
	const whole = 0x1p52 // from here on, a float64 has no fraction
	size := widen(s, s.Abs(s.Splat(vector.Float32, x)))
	sum := s.Splat(vector.Float64, wide(0))
	for _, part := range parts {
		product := s.Mul(size, wide(part))
		if part*math.MaxFloat32 >= whole {
			product = s.Min(product, wide(whole)) // the later parts carry an infinity or a NaN
		}
		if part*math.MaxFloat32 >= 1 {
			product = s.Sub(product, s.Sub(s.Add(product, wide(whole)), wide(whole)))
		}
		sum = s.Add(sum, product)
	}
	return sum
}

// sineOfTurns returns the sine of 2π * t.
func sineOfTurns(s vector.Strip, t vector.Value) vector.Vec {
	t = s.Sub(t, nearest(s, t))
	size := s.Abs(t)
	t = s.CopySign(s.Min(size, s.Sub(wide(0.5), size)), t) // within a quarter turn
	taylor := series(s, s.Mul(t, t), 7, func(i int) float64 {
		return math.Pow(-1, float64(i)) * math.Pow(2*math.Pi, float64(2*i+1)) / factorial(2*i+1)
	})
	return s.Convert(vector.Float32, s.Mul(taylor, t))
}

// Sin returns the sine of x, within 1.5 ULP or, next to its zeros, 2e-15.
func Sin(s vector.Strip, x vector.Value) vector.Vec {
	x = s.Splat(vector.Float32, x)
	return s.Mul(sineOfTurns(s, turns(s, x)), s.CopySign(number(1), x))
}

// Cos returns the cosine of x, within 1.5 ULP or, next to its zeros, 2e-15.
func Cos(s vector.Strip, x vector.Value) vector.Vec {
	return sineOfTurns(s, s.Add(turns(s, x), wide(0.25)))
}

// Mod returns the exact remainder of x / y with the sign of x, as [math.Mod] does.
func Mod(s vector.Strip, x, y vector.Value) vector.Vec {
	// Each step takes so many bits of the quotient that their product with y is exact. It has at most 277.
	const stepBits, steps = 28, 10
	x, y = s.Splat(vector.Float32, x), s.Splat(vector.Float32, y)
	rest := widen(s, s.Abs(x))
	divisor := widen(s, s.Min(s.Abs(y), number(math.MaxFloat32)))
	inverse := s.Div(wide(1), divisor)
	for step := steps - 1; step >= 0; step-- {
		unit := math.Ldexp(1, step*stepBits)
		digit := nearest(s, s.Mul(s.Mul(rest, inverse), wide(1/unit)))
		rest = s.MulSub(s.Mul(digit, wide(unit)), divisor, rest)
	}
	rest = s.Select(s.Lt(rest, wide(0)), s.Add(rest, divisor), rest)
	result := s.CopySign(s.Convert(vector.Float32, rest), x)
	result = s.Select(s.Lt(s.Abs(x), s.Abs(y)), x, result)
	return s.Select(s.Eq(y, y), result, y)
}

// Pow returns x to the power y within 1 ULP, with the special cases of [math.Pow].
// A result that a float32 can hold is exact.
func Pow(s vector.Strip, x, y vector.Value) vector.Vec {
	x, y = s.Splat(vector.Float32, x), s.Splat(vector.Float32, y)
	inf := float32(math.Inf(1))
	size := s.Abs(x)
	power := exp2(s, s.Mul(log2(s, widen(s, size)), widen(s, y)))
	power = s.Select(s.And(s.Eq(x, x), s.Eq(y, y)), power, s.Add(x, y))
	power = s.Select(s.Eq(y, number(0)), number(1), power)
	power = s.Select(s.And(s.Eq(size, number(1)), s.Or(s.Eq(y, y), s.Eq(x, size))), number(1), power)

	half := s.Mul(y, number(0.5))
	whole := s.Eq(s.Round(y), y)
	power = s.Select(s.And(whole, s.Ne(s.Round(half), half)), s.CopySign(power, x), power)
	negative := s.And(s.Lt(x, number(0)), s.Lt(size, number(inf)))
	return s.Select(s.And(negative, s.Not(whole)), number(float32(math.NaN())), power)
}

const wideFractionBits = 52

// log2 returns the binary logarithm of a widened float32 that is not negative. It loses a NaN.
func log2(s vector.Strip, x vector.Value) vector.Vec {
	// Write x as m * 2**k, with m between the square roots of 1/2 and 2.
	sqrtHalf := vector.Const(int64(math.Float64bits(math.Sqrt2 / 2)))
	moved := s.Sub(s.Reinterpret(vector.Int64, x), sqrtHalf)
	k := s.Convert(vector.Float64, s.Shr(moved, vector.Const(wideFractionBits)))
	fraction := s.And(moved, vector.Const(int64(1)<<wideFractionBits-1))
	m := s.Reinterpret(vector.Float64, s.Add(fraction, sqrtHalf))
	k = s.Select(s.Eq(x, wide(0)), wide(math.Inf(-1)), k)
	k = s.Select(s.Eq(x, wide(math.Inf(1))), x, k)

	// ln(m) is twice the inverse hyperbolic tangent of t.
	t := s.Div(s.Sub(m, wide(1)), s.Add(m, wide(1)))
	return s.MulAdd(series(s, s.Mul(t, t), 7, func(i int) float64 { return 2 * math.Log2E / float64(2*i+1) }), t, k)
}

// exp2 returns 2**x as a float32. It loses a NaN.
func exp2(s vector.Strip, x vector.Value) vector.Vec {
	const outOfRange, wideBias = 200, 1023
	x = s.Min(s.Max(x, wide(-outOfRange)), wide(outOfRange))
	rounded := s.Add(x, wide(wideRounder+wideBias))
	rest := s.Sub(x, s.Sub(rounded, wide(wideRounder+wideBias)))
	scale := s.Shl(s.Reinterpret(vector.Int64, rounded), vector.Const(wideFractionBits))
	taylor := series(s, rest, 10, func(i int) float64 { return math.Pow(math.Ln2, float64(i)) / factorial(i) })
	return s.Convert(vector.Float32, s.Mul(taylor, s.Reinterpret(vector.Float64, scale)))
}
