package graph_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

// A speller writes element-wise nodes. Each argument is the name of a tensor, or a number.
type speller struct{ *net }

func (s speller) op(name string, args ...any) string {
	var inputs []string
	for _, arg := range args {
		if number, ok := arg.(float64); ok {
			arg = s.Floats(nil, float32(number))
		}
		inputs = append(inputs, arg.(string))
	}
	return s.Op(name, nil, inputs...)
}

func (s speller) mul(x, y any) string { return s.op("Mul", x, y) }
func (s speller) add(x, y any) string { return s.op("Add", x, y) }

func TestGatesAreRecognised(t *testing.T) {
	const k, cubed = 0.7978845608, 0.044715
	swish := func(alpha float64) func(float64) float64 {
		return func(x float64) float64 { return x / (1 + math.Exp(-alpha*x)) }
	}
	gelu := func(x float64) float64 { return x / 2 * (1 + math.Erf(x/math.Sqrt2)) }
	byTanh := func(x float64) float64 { return x / 2 * (1 + math.Tanh(k*(x+cubed*x*x*x))) }
	other := func(x float64) float64 { return x * (1 + math.Erf(0.7*x)) }
	rise := func(s speller, x string) string { return s.add(s.op("Erf", s.op("Div", x, 1.41421)), 1.0) }
	for name, c := range map[string]struct {
		kind  expr.Kind
		exact func(float64) float64
		build func(s speller, x string) string
	}{
		"silu":     {expr.KindGate, swish(1), func(s speller, x string) string { return s.mul(x, s.op("Sigmoid", x)) }},
		"reversed": {expr.KindGate, swish(1), func(s speller, x string) string { return s.mul(s.op("Sigmoid", x), x) }},
		"Swish":    {expr.KindGate, swish(1), func(s speller, x string) string { return s.op("Swish", x) }},
		"quick gelu": {expr.KindGate, swish(1.702), func(s speller, x string) string {
			return s.mul(x, s.op("Sigmoid", s.mul(1.702, x)))
		}},
		"Gelu": {expr.KindGelu, gelu, func(s speller, x string) string { return s.op("Gelu", x) }},
		"half last": {expr.KindGelu, gelu, func(s speller, x string) string {
			return s.mul(s.mul(x, rise(s, x)), 0.5)
		}},
		"half first": {expr.KindGelu, gelu, func(s speller, x string) string {
			return s.mul(s.mul(0.5, x), rise(s, x))
		}},
		"half inside": {expr.KindGelu, gelu, func(s speller, x string) string {
			return s.mul(x, s.add(0.5, s.mul(0.5, s.op("Erf", s.mul(x, 1/math.Sqrt2)))))
		}},
		"Gelu by tanh": {expr.KindGate, byTanh, func(s speller, x string) string {
			return s.Op("Gelu", with{"approximate": graph.String("tanh")}, x)
		}},
		"tanh of a power": {expr.KindGate, byTanh, func(s speller, x string) string {
			return s.mul(s.mul(0.5, x), s.add(1.0, s.op("Tanh", s.mul(k, s.add(x, s.mul(cubed, s.op("Pow", x, 3.0)))))))
		}},
		"tanh of products": {expr.KindGate, byTanh, func(s speller, x string) string {
			inner := s.mul(s.mul(k, x), s.add(1.0, s.mul(s.mul(cubed, x), x)))
			return s.mul(s.mul(x, 0.5), s.add(1.0, s.op("Tanh", inner)))
		}},
		"another erf": {expr.KindErf, other, func(s speller, x string) string {
			return s.mul(x, s.add(s.op("Erf", s.mul(x, 0.7)), 1.0))
		}},
	} {
		n := modeltest.NewNet(24, 1)
		in := []float32{-3, -0.5, 0.25, 2}
		x := n.Op("MatMul", nil, n.Input("x", len(in), 1), n.Floats([]int{1, 1}, 1))
		p := compile(t, n.Done(c.build(speller{n}, x)))
		require.Equal(t, "MatMul", kinds(p), name)
		assert.True(t, p.Kernels[0].Call.Expr.Has(c.kind), name)
		for i, got := range run(p, in) {
			assert.InDelta(t, c.exact(float64(in[i])), got, 2e-6, name)
		}
	}
}
