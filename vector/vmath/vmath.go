// Package vmath adds the elementary functions of float32 lanes to code that is
// written with the vector builder:
//
//	f.Strip(x.Len(), func(s vector.Strip) {
//		s.Store(y, vmath.Sigmoid(s, s.Load(x)))
//	})
//
// Each is straight code, and unless it names a range it is right for every input:
// huge, infinite, subnormal or NaN. Sin, Cos, Pow and Mod work in float64 lanes.
// The others have no division, and need at most four vectors at a time, their
// argument included, so they fit beside the accumulators of a matmul.
//
// Errors are given in units in the last place (ULP) of the exact result. They are
// tested on two million arguments, for RVV and for plain Go, which need not agree
// to the bit.
package vmath

import (
	"math"

	"github.com/rvasm/rvasm/vector"
)

// The layout of a float32.
const (
	fractionBits = 23
	exponentBias = 127
)

// ln2 in two parts. The first is so short that its product with an exponent is exact.
const (
	ln2High = 0x1.62e4p-1
	ln2Low  = math.Ln2 - ln2High
)

func number(x float32) vector.Value { return vector.Const(x) }

func bitsOf(s vector.Strip, x vector.Value) vector.Vec { return s.Reinterpret(vector.Int32, x) }

func fromBits(s vector.Strip, x vector.Value) vector.Vec { return s.Reinterpret(vector.Float32, x) }

// polynomial returns c[0] + c[1]*x + c[2]*x*x and so on.
func polynomial(s vector.Strip, x vector.Value, c ...float32) vector.Vec {
	p := s.MulAdd(x, number(c[len(c)-1]), number(c[len(c)-2]))
	for i := len(c) - 3; i >= 0; i-- {
		p = s.MulAdd(p, x, number(c[i]))
	}
	return p
}

// Reciprocal returns 1/x, within 2.5 ULP and several times faster than a division.
// Unlike the other functions it has a range: |x| must be from 2**-126 to 2**126, or a NaN.
func Reciprocal(s vector.Strip, x vector.Value) vector.Vec { return refine(s, x, s.RecipEstimate(x)) }

// refine returns 1/x, given an estimate y of 7 bits. It is exact for a power of two.
func refine(s vector.Strip, x, y vector.Value) vector.Vec {
	e := s.MulSub(x, y, number(1))
	better := s.MulAdd(y, e, y)
	return s.MulAdd(better, s.Mul(e, e), better)
}

// Log returns the natural logarithm of x, within 1.5 ULP.
func Log(s vector.Strip, x vector.Value) vector.Vec {
	const (
		sqrtHalf  = 0x3f3504f3
		minNormal = 0x1p-126
		boost     = 23 // makes a subnormal number normal
	)
	x = s.Splat(vector.Float32, x)
	inf := float32(math.Inf(1))

	// Write x as (1+f) * 2**k, with 1+f between the square roots of 1/2 and 2.
	// A subnormal x gets a whole fraction, and an exponent field below zero.
	normalised := s.Sub(bitsOf(s, s.Mul(x, number(1<<boost))), vector.Const(boost<<fractionBits))
	moved := bitsOf(s, s.Select(s.Lt(x, number(minNormal)), fromBits(s, normalised), x))
	moved = s.Sub(moved, vector.Const(sqrtHalf))
	k := s.Convert(vector.Float32, s.Shr(moved, vector.Const(fractionBits)))

	// f is always finite, so k can carry the special results.
	k = s.Select(s.Lt(x, number(inf)), k, x)
	k = s.Select(s.Lt(x, number(0)), number(float32(math.NaN())), k)
	k = s.Select(s.Eq(x, number(0)), number(-inf), k)

	f := s.Sub(fromBits(s, s.Add(s.And(moved, vector.Const(1<<fractionBits-1)), vector.Const(sqrtHalf))), number(1))
	p := polynomial(s, f, -0.499999911, 0.333339483, -0.250017852, 0.199621573,
		-0.165700316, 0.149167657, -0.143098503, 0.0874049738)
	p = s.MulAdd(s.Mul(p, f), f, f)
	return s.MulAdd(k, number(ln2High), s.MulAdd(k, number(ln2Low), p))
}
