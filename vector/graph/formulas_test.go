package graph_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/onnx"
)

func run(p *graph.Program, x []float32) []float32 { return modeltest.Interpret(p, [][]float32{x})[0] }

func each(x []float32, f func(float64) float64) []float32 {
	y := make([]float32, len(x))
	for i, v := range x {
		y[i] = float32(f(float64(v)))
	}
	return y
}

func TestActivations(t *testing.T) {
	softplus := func(x float64) float64 { return math.Log1p(math.Exp(x)) }
	x := []float32{-200, -30, -1, -0.01, 0, 0.5, 3, 200}
	for op, f := range map[string]func(float64) float64{
		"Elu":      func(x float64) float64 { return max(x, 0) + 2*min(math.Expm1(x), 0) },
		"Celu":     func(x float64) float64 { return max(x, 0) + 2*min(math.Expm1(x/2), 0) },
		"Selu":     func(x float64) float64 { return 1.050701 * (max(x, 0) + 2*min(math.Expm1(x), 0)) },
		"Swish":    func(x float64) float64 { return x / (1 + math.Exp(-2*x)) },
		"Softplus": softplus,
		"Softsign": func(x float64) float64 { return x / (1 + math.Abs(x)) },
		"Mish":     func(x float64) float64 { return x * math.Tanh(softplus(x)) },
	} {
		n, attributes := modeltest.NewNet(24, 1), with{"alpha": graph.Float(2)}
		if slices.Contains([]string{"Softplus", "Softsign", "Mish"}, op) {
			attributes = nil
		}
		got := run(compile(t, n.Done(n.Op(op, attributes, n.Input("x", len(x))))), x)
		for i, want := range each(x, f) {
			assert.NoError(t, modeltest.Compare(got[i:i+1], []float32{want}), "%s(%v)", op, x[i])
		}
	}
}

func TestPowers(t *testing.T) {
	for _, exponent := range []float32{0, 0.3, 1.5, -0.75, 5, -6} {
		n, x := modeltest.NewNet(17, 1), []float32{0, 0.7, 1.3}
		if exponent < 0 {
			x = x[1:]
		}
		p := compile(t, n.Done(n.Op("Pow", nil, n.Input("x", len(x)), n.Floats(nil, exponent))))
		want := each(x, func(v float64) float64 { return math.Pow(v, float64(exponent)) })
		assert.NoError(t, modeltest.Compare(run(p, x), want), exponent)
	}
}

func TestLongRowsBecomeReductions(t *testing.T) {
	// Half of the row is 0 and half is 2.
	const half = 1<<13 + 1
	x, sum := slices.Repeat([]float32{0, 0, 2, 2}, half), half*(1+math.Exp(2))
	for op, f := range map[string]func(float64) float64{
		"Softmax":            func(x float64) float64 { return math.Exp(x) / sum },
		"LogSoftmax":         func(x float64) float64 { return x - math.Log(sum) },
		"LayerNormalization": func(x float64) float64 { return x - 1 },
	} {
		n := modeltest.NewNet(17, 1)
		in := []string{permuted(n, n.Input("x", 2*half, 2), 1, 0)}
		if op == "LayerNormalization" {
			in = append(in, n.Floats(nil, 1))
		}
		p := compile(t, n.Done(permuted(n, n.Op(op, nil, in...), 1, 0)))
		assert.Contains(t, kinds(p), "Reduce", op)
		assert.NoError(t, modeltest.Compare(run(p, x), each(x, f)), op)
	}
}

func TestHardSwishTakesFourOperations(t *testing.T) {
	relu6 := func(n *net, x string) string {
		return n.Op("Clip", nil, n.Op("Add", nil, x, n.Floats(nil, 3)), n.Floats(nil, 0), n.Floats(nil, 6))
	}
	for name, build := range map[string]func(n *net, x string) string{
		"one node": func(n *net, x string) string { return n.Op("HardSwish", nil, x) },
		"hard sigmoid": func(n *net, x string) string {
			return n.Op("Mul", nil, n.Op("HardSigmoid", with{"alpha": graph.Float(1.0 / 6)}, x), x)
		},
		"divided last": func(n *net, x string) string {
			return n.Op("Div", nil, n.Op("Mul", nil, x, relu6(n, x)), n.Floats(nil, 6))
		},
		"divided first": func(n *net, x string) string {
			return n.Op("Mul", nil, x, n.Op("Div", nil, relu6(n, x), n.Floats(nil, 6)))
		},
	} {
		n, x := modeltest.NewNet(17, 1), []float32{-3, -1, 0, 0.5, 2}
		product := n.Op("Gemm", nil, n.Input("x", 5, 1), n.Floats([]int{1, 1}, 2), n.Floats(nil, 1))
		p := compile(t, n.Done(build(n, product)))
		leaf := func(e *expr.Expr) bool { return len(e.Args) == 0 }
		assert.Len(t, slices.DeleteFunc(p.Kernels[0].Call.Expr.Nodes(), leaf), 4, name)
		assert.NoError(t, modeltest.Compare(run(p, x), []float32{0, -1.0 / 3, 2.0 / 3, 5.0 / 3, 5}), name)
	}
}

// PyTorch squeezes an open dimension only if it turns out to be 1.
func TestIfOnAShape(t *testing.T) {
	n := modeltest.NewNet(13, 1)
	x := n.Input("x", 0, 2)
	negated := n.Op("Neg", nil, x)
	branch := func(op string, inputs ...string) *graph.Graph {
		return &graph.Graph{
			Nodes:     []graph.Node{{Op: op, Inputs: inputs, Outputs: []string{"y"}}},
			Constants: map[string]*graph.Tensor{"axes": of[int64](0)},
			Outputs:   []string{"y"},
		}
	}
	single := n.Op("Equal", nil, n.Op("Gather", nil, n.Op("Shape", nil, x), n.Ints(0)), n.Ints(1))
	branches := with{"then_branch": branch("Squeeze", negated, "axes"), "else_branch": branch("Identity", negated)}
	g, err := onnx.Decode(modeltest.Encode(n.Done(n.Op("If", branches, single), n.Op("If", branches, single))), nil)
	require.NoError(t, err)
	for rows, want := range map[int][]int{1: {2}, 3: {3, 2}} {
		p, err := graph.Compile(g, graph.Options{Shapes: map[string][]int{"x": {rows, 2}}})
		require.NoError(t, err)
		assert.Equal(t, want, p.Outputs[1].Shape)
		assert.Equal(t, slices.Repeat([]float32{-1, -2}, rows), run(p, slices.Repeat([]float32{1, 2}, rows)))
	}
}
