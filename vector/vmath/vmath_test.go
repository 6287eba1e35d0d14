package vmath_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/internal/optest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/vmath"
	"github.com/stretchr/testify/assert"
)

const minNormal = 0x1p-126

type function struct {
	name    string
	build   func(vector.Strip, vector.Value) vector.Vec
	exact   func(float64) float64
	ulps    float64 // as documented
	bound   float64 // of the result's magnitude, if not zero
	outside func(x float64) bool

	// allowed, if set, gives the documented error, which then counts as one ULP.
	allowed func(x, exact float64) float64
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

var functions = []function{
	{name: "Exp", build: vmath.Exp, exact: math.Exp, ulps: 2.5},
	{name: "Decay", build: vmath.Decay, exact: math.Exp, ulps: 2.5, bound: 1,
		outside: func(x float64) bool { return x > 0 }},
	{name: "Log", build: vmath.Log, exact: math.Log, ulps: 1.5},
	{name: "Sigmoid", build: vmath.Sigmoid, exact: sigmoid, ulps: 4, bound: 1},
	{name: "Tanh", build: vmath.Tanh, exact: math.Tanh, ulps: 4.5, bound: 1},
	{name: "Erf", build: vmath.Erf, exact: math.Erf, ulps: 3.5, bound: 1},
	{name: "Silu", build: vmath.Silu, exact: silu, ulps: 1, allowed: siluError},
	{name: "Gelu", build: vmath.Gelu, exact: gelu, ulps: 1, allowed: geluError},
	{name: "Reciprocal", build: vmath.Reciprocal, exact: func(x float64) float64 { return 1 / x }, ulps: 2.5,
		outside: func(x float64) bool { return math.Abs(x) < minNormal || math.Abs(x) > 1/minNormal }},
}

func silu(x float64) float64 { return x * (1 / (1 + math.Exp(-x))) }
func gelu(x float64) float64 { return x / 2 * math.Erfc(-x/math.Sqrt2) }

func siluError(x, exact float64) float64 {
	if math.Exp(x) < minNormal {
		return max(math.Abs(exact), minNormal)
	}
	return (1e-6+1e-7*max(-x, 0))*math.Abs(exact) + 2*math.SmallestNonzeroFloat32
}

func geluError(x, _ float64) float64 {
	if math.Abs(x) > 20 { // it is exactly x or 0
		return math.SmallestNonzeroFloat32
	}
	return 4e-7*math.Abs(x) + 2*math.SmallestNonzeroFloat32
}

// arguments returns the numbers at and beside each edge, and n more: any bits at all, and moderate numbers.
func arguments(n int) (xs []float32) {
	edges := []float64{
		0, minNormal, math.Ln2 / 2, math.Sqrt2, 1, 4, 20, 126 * math.Ln2, 88, 128 * math.Ln2, 150 * math.Ln2,
		1 << 22, 1 << 31, math.MaxFloat32, math.Inf(1), math.NaN(),
	}
	for _, edge := range edges {
		for step := range uint32(9) {
			x := math.Float32frombits(math.Float32bits(float32(edge)) + step - 4)
			xs = append(xs, x, -x)
		}
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range n / 4 {
		anyBits := math.Float32frombits(rng.Uint32())
		xs = append(xs, anyBits, float32(rng.NormFloat64()), float32(5*rng.NormFloat64()), 240*rng.Float32()-120)
	}
	return xs
}

// ulpError is the distance of got from exact, in units in the last place of a float32.
func ulpError(got float32, exact float64) float64 {
	rounded := float32(exact)
	if math.IsNaN(exact) || math.IsInf(float64(rounded), 0) || exact == 0 {
		if got == rounded || got != got && rounded != rounded {
			return 0
		}
		return math.Inf(1)
	}
	return math.Abs(float64(got)-exact) / math.Ldexp(1, max(math.Ilogb(exact), -126)-23)
}

func (f function) verify(t *testing.T, xs, got []float32) error {
	worst, at := 0.0, 0
	for i, x := range xs {
		exact := f.exact(float64(x))
		if f.outside != nil && f.outside(float64(x)) || f.name == "Decay" && exact < minNormal && got[i] == 0 {
			continue
		}
		if f.bound != 0 && math.Abs(float64(got[i])) > f.bound {
			return fmt.Errorf("%s(%v) = %v is out of bounds", f.name, x, got[i])
		}
		e := ulpError(got[i], exact)
		if e != 0 && f.allowed != nil {
			e = math.Abs(float64(got[i])-exact) / f.allowed(float64(x), exact)
		}
		if !(e <= worst) && !math.IsNaN(worst) {
			worst, at = e, i
		}
	}
	report := fmt.Errorf("%s(%v) = %v is off by %.2f ULP", f.name, xs[at], got[at], worst)
	if t.Log(report); worst <= f.ulps {
		return nil
	}
	return report
}

func TestAccuracy(t *testing.T) {
	xs := arguments(20_000)
	if asmtest.Long() {
		xs = arguments(2_000_000)
	}
	row := tensor.Dense(vector.Float32, len(xs))
	var cases []optest.Case
	for _, f := range functions {
		code := func(s vector.Strip, x ...vector.Value) vector.Value { return f.build(s, x[0]) }
		c := optest.Case{Op: elementwise.Map{}}
		c.Expr = expr.Custom(code, expr.Operand(0, vector.Float32))
		c.Operands = []tensor.Array{{Tensor: row, Data: modeltest.Bytes(xs)}}
		c.Out = []tensor.Array{tensor.NewArray(row)}
		c.Verify = func(got []tensor.Array) error { return f.verify(t, xs, modeltest.Elements[float32](got[0].Data)) }
		cases = append(cases, c)
	}
	optest.Check(t, cases)
}

func TestFitsBesideAccumulators(t *testing.T) {
	for _, fn := range functions {
		f := vector.NewPackage("p").Func("F(x *float32, n int)")
		s, x := f.Lanes(16), f.Slice("x")
		var held [4]vector.VecVar // half of the registers
		for i := range held {
			held[i] = s.Var(s.Load(x.Skip(16 * i)))
		}
		f.Loop(vector.Const(0), f.Scalar("n"), func(vector.Scalar) { s.Store(x, fn.build(s, s.Load(x))) })
		for i, v := range held {
			s.Store(x.Skip(16*i), v)
		}
		assert.NoError(t, f.Allocate(), fn.name)
	}
}
