package vmath

import (
	"math"

	"github.com/rvasm/rvasm/vector"
)

// Adding rounder to a small number rounds it to an integer, which then lies in the low bits of the sum.
const rounder = 3 << (fractionBits - 1)

// Below underflow, e**x rounds to zero; below negligible, 1 + e**x rounds to 1.
const underflow, negligible = -104, -20

// At zeroExponent, the power of two that is nearest to e**x has the bits of zero.
const zeroExponent = -88

// nearestPower returns n + bias + rounder, where 2**n is the power of two nearest to e**x.
func nearestPower(s vector.Strip, x vector.Value, bias int) vector.Vec {
	return s.MulAdd(x, number(math.Log2E), number(float32(rounder+bias)))
}

// limit returns the result of nearestPower with n + bias at most top. It may lose a NaN.
func limit(s vector.Strip, power vector.Value, top int) vector.Vec {
	return fromBits(s, s.Min(bitsOf(s, power), vector.Const(math.Float32bits(float32(rounder+top)))))
}

// remainder returns x - n*ln(2), for the n in a result of nearestPower.
func remainder(s vector.Strip, x, power vector.Value, bias int) vector.Vec {
	n := s.Sub(power, number(float32(rounder+bias)))
	return s.MulSub(n, number(ln2Low), s.MulSub(n, number(ln2High), x))
}

// asExponent returns the number whose exponent field is the low bits of x.
func asExponent(s vector.Strip, x vector.Value) vector.Vec {
	return fromBits(s, s.Shl(x, vector.Const(fractionBits)))
}

// growth returns e**r - 1 for a remainder r, accurately enough to add it to 1.
// It rises without bound, so a remainder that is too large overflows as it should.
func growth(s vector.Strip, r vector.Value) vector.Vec {
	return s.MulAdd(s.Mul(polynomial(s, r, 0.499992281, 0.166671142, 0.0418906175, 0.00831267703), r), r, r)
}

// Exp returns e**x, within 2.5 ULP.
func Exp(s vector.Strip, x vector.Value) vector.Vec {
	// 2**n need not be a float32, so it is applied as two factors.
	const bias, overflows = 2 * exponentBias, 129
	x = s.AtLeast(x, underflow)
	power := limit(s, nearestPower(s, x, bias), bias+overflows)
	q := growth(s, remainder(s, x, power, bias))
	whole := bitsOf(s, power)
	half := s.Shr(whole, vector.Const(1))
	rest := s.Sub(whole, half)
	scale := asExponent(s, half)
	return s.Mul(s.MulAdd(q, scale, scale), asExponent(s, rest))
}

// Decay is a faster [Exp] for an x that is not positive, as in a softmax. It is
// within 2.5 ULP, except that it may give zero for a subnormal result.
func Decay(s vector.Strip, x vector.Value) vector.Vec {
	x = s.AtLeast(x, zeroExponent)
	power := nearestPower(s, x, exponentBias)
	q := growth(s, remainder(s, x, power, exponentBias))
	scale := asExponent(s, bitsOf(s, power))
	return s.MulAdd(q, scale, scale)
}

// Sigmoid returns 1 / (1 + e**-x), within 4 ULP. The result is from 0 to 1.
func Sigmoid(s vector.Strip, x vector.Value) vector.Vec {
	// The denominator is scaled down, so that it overflows only where the result is zero.
	const (
		shift = 32
		unit  = 1.0 / (1 << shift)
		bias  = exponentBias - shift
	)
	x = s.AtLeast(s.Sub(number(0), x), negligible)
	power := limit(s, nearestPower(s, x, bias), 2*exponentBias)
	q := growth(s, remainder(s, x, power, bias))
	scale := asExponent(s, bitsOf(s, power))
	d := s.MulAdd(q, scale, s.Add(scale, number(unit)))

	// The estimate is zero for an infinite d, and keeps a NaN that the limit loses.
	estimate := s.RecipEstimate(d)
	finite := fromBits(s, s.Min(bitsOf(s, d), vector.Const(math.Float32bits(math.MaxFloat32))))
	return s.Mul(refine(s, finite, estimate), number(unit))
}

// expm1 returns e**x - 1 for an x that is not positive.
func expm1(s vector.Strip, x vector.Value) vector.Vec {
	x = s.AtLeast(x, negligible)
	power := nearestPower(s, x, exponentBias)
	r := remainder(s, x, power, exponentBias)
	q := s.MulAdd(s.Mul(polynomial(s, r, 0.49999997, 0.16666545, 0.0416674539, 0.00836641248, 0.0013869023), r), r, r)
	scale := asExponent(s, bitsOf(s, power))
	return s.MulAdd(q, scale, s.Sub(scale, number(1)))
}

// Tanh returns the hyperbolic tangent of x, within 4.5 ULP. The result is from -1 to 1.
func Tanh(s vector.Strip, x vector.Value) vector.Vec {
	x = s.Splat(vector.Float32, x)
	m := expm1(s, s.Mul(s.Abs(x), number(-2)))
	d := s.Add(m, number(2))
	m = s.CopySign(m, x)
	return s.Mul(m, Reciprocal(s, d))
}

// Erf returns the error function of x, within 3.5 ULP. The result is from -1 to 1.
func Erf(s vector.Strip, x vector.Value) vector.Vec {
	x = s.Splat(vector.Float32, x)
	a := s.Abs(x)
	// ln(1 - erf(a)) is a*p - a. The polynomial goes on falling past 4, where erf rounds to 1.
	p := polynomial(s, a, -0.12837917, -0.636615276, -0.102827661, 0.0193733349,
		-0.000297171267, -0.00117208203, 0.000347935798, -3.55116863e-05)
	return s.CopySign(expm1(s, s.Sub(s.Mul(a, p), a)), x)
}
