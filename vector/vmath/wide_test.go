package vmath_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/optest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// pairs returns all pairs of special numbers, and then random ones.
func pairs() (xs, ys []float32) {
	var special []float32
	for _, x := range []float64{0, 0x1p-149, 0.5, 1, 2, 3, 2.5, 1 << 24, math.MaxFloat32, math.Inf(1), math.NaN()} {
		special = append(special, float32(x), float32(-x))
	}
	for _, x := range special {
		for _, y := range special {
			xs, ys = append(xs, x), append(ys, y)
		}
	}
	random := arguments(8000)
	rng := rand.New(rand.NewPCG(2, 2))
	for _, x := range random {
		xs, ys = append(xs, x), append(ys, random[rng.IntN(len(random))])
	}
	// These are very near to multiples of π/2.
	return append(xs, math.Pi, math.Pi/2, 0x1.f37c8ap95, 0x1.47d0fep34), append(ys, 1, 1, 1, 1)
}

func floatArray(values []float32) tensor.Array {
	a := tensor.NewArray(tensor.Dense(vector.Float32, len(values)))
	for i, x := range values {
		a.Set([]int{i}, tensor.Float(float64(x)))
	}
	return a
}

func TestWideFunctionsAndRounding(t *testing.T) {
	xs, ys := pairs()
	x, y := expr.Operand(0, vector.Float32), expr.Operand(1, vector.Float32)
	var cases []optest.Case
	for _, f := range []struct {
		e     *expr.Expr
		exact func(x, y float64) float64
		ulps  float64
	}{
		{expr.Sin(x), func(x, _ float64) float64 { return math.Sin(x) }, 1.5},
		{expr.Cos(x), func(x, _ float64) float64 { return math.Cos(x) }, 1.5},
		{expr.Floor(x), func(x, _ float64) float64 { return math.Floor(x) }, 0},
		{expr.Ceil(x), func(x, _ float64) float64 { return math.Ceil(x) }, 0},
		{expr.Pow(x, y), math.Pow, 1},
		{expr.Rem(x, y), math.Mod, 0},
	} {
		verify := func(got []tensor.Array) error {
			for i := range xs {
				result := float32(got[0].Real(i))
				exact := f.exact(float64(xs[i]), float64(ys[i]))
				periodic := f.e.Kind == expr.KindSin || f.e.Kind == expr.KindCos
				nextToZero := periodic && math.Abs(float64(xs[i])) > 1 && math.Abs(float64(result)-exact) <= 2e-15
				if !(ulpError(result, exact) <= f.ulps) && !nextToZero {
					return fmt.Errorf("%v(%v, %v) = %v, want %v", f.e.Kind, xs[i], ys[i], result, exact)
				}
			}
			return nil
		}
		arrays := op.Arrays{
			Out:      []tensor.Array{floatArray(xs)},
			Expr:     f.e,
			Operands: []tensor.Array{floatArray(xs), floatArray(ys)},
		}
		cases = append(cases, optest.Case{Op: elementwise.Map{}, Arrays: arrays, Verify: verify})
	}
	optest.Check(t, cases)
}
