package vmath

import (
	"math"

	"github.com/rvasm/rvasm/vector"
)

// The activations in this file follow nearly every layer of the networks that
// use them, so they give up the last bits for speed.

// Silu returns x * Sigmoid(x), as [Gate] does.
func Silu(s vector.Strip, x vector.Value) vector.Vec { return Gate(s, x, x) }

// Gate returns x * Sigmoid(y), in two thirds of the time. Its relative error is at most 1e-6, and for a
// negative y 1e-7 * |y| more. It may take a subnormal Sigmoid(y) as zero. A NaN in y counts as an
// infinity, so y should be computed from x. If it is not x itself, Gate needs five vectors at a time.
func Gate(s vector.Strip, x, y vector.Value) vector.Vec {
	// On the range of the remainder r, 2**r is (r*r + even + odd*r) / (r*r + even - odd*r), within 4.4e-7.
	const even, odd = 25.0391149, 8.67784168

	y = within(s, y, zeroExponent, -negligible)
	power := nearestPower(s, y, exponentBias)
	minusR := s.MulSub(y, number(math.Log2E), s.Sub(power, number(rounder+exponentBias)))
	scale := asExponent(s, bitsOf(s, power))
	below := s.MulAdd(minusR, number(odd), s.MulAdd(minusR, minusR, number(even)))
	above := s.Mul(s.MulSub(minusR, number(2*odd), below), scale)

	// e**y is above / below, so the sigmoid takes just one division.
	total := s.Add(above, below)
	estimate := s.RecipEstimate(total)
	miss := s.Sub(number(1), s.Mul(total, estimate))
	rough := s.Mul(above, estimate)
	return s.Mul(s.MulAdd(rough, s.MulAdd(miss, miss, miss), rough), x)
}

// within clamps x between a negative and a positive bound, and loses a NaN. It compares bits, on the integer unit.
func within(s vector.Strip, x vector.Value, low, high float32) vector.Vec {
	x = s.Min(s.Reinterpret(vector.Uint32, x), vector.Const(math.Float32bits(low)))
	return fromBits(s, s.Min(bitsOf(s, x), vector.Const(math.Float32bits(high))))
}

// Gelu returns x * (1 + Erf(x/√2)) / 2, in half of the time. Its error is at most 4e-7 * |x|.
func Gelu(s vector.Strip, x vector.Value) vector.Vec {
	// With a = |x|/2, the result is max(x, 0) - a*erfc(a*√2). That erfc is the eighth
	// power of a polynomial, which at its root is so small that the power is zero.
	const root = 4.62501383
	half := s.Mul(x, number(0.5))
	size := s.And(bitsOf(s, half), vector.Const(math.MaxInt32))
	positive := s.Add(half, fromBits(s, size))
	a := fromBits(s, s.Min(size, vector.Const(math.Float32bits(root))))
	tail := polynomial(s, a,
		1, -0.199471101, -0.139261723, -0.00590171898, 0.0263351779,
		0.00108981016, -0.00413186057, 0.00101765362, -7.87951285e-05)
	for range 3 {
		tail = s.Mul(tail, tail)
	}
	return s.MulSub(a, tail, positive)
}
