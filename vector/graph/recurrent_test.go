package graph_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

// With a weight of 1 and no recurrence, an RNN shows its activation. Random graphs have the others.
func TestRecurrentActivations(t *testing.T) {
	x := []float32{-2, 0.5, 3}
	for name, f := range map[string]func(float64) float64{
		"Relu":            func(x float64) float64 { return max(x, 0) },
		"Affine":          func(x float64) float64 { return 0.75*x + 2 },
		"LeakyRelu":       func(x float64) float64 { return max(x, 0.75*x) },
		"ThresholdedRelu": func(x float64) float64 { return map[float64]float64{3: 3}[x] },
		"Elu":             func(x float64) float64 { return max(x, 0) + 0.75*math.Expm1(min(x, 0)) },
		"Softplus":        func(x float64) float64 { return math.Log1p(math.Exp(x)) },
	} {
		n := modeltest.NewNet(17, 1)
		attributes := with{
			"activations":      graph.Strings{name},
			"activation_alpha": graph.Floats{0.75},
			"activation_beta":  graph.Floats{2},
		}
		y := n.Op("RNN", attributes, n.Input("x", 3, 1, 1), n.Floats([]int{1, 1, 1}, 1), n.Floats([]int{1, 1, 1}, 0))
		assert.NoError(t, modeltest.Compare(run(compile(t, n.Done(y)), x), each(x, f)), name)
	}
}

func TestBadRecurrentNodesAreRefused(t *testing.T) {
	for message, attributes := range map[string]with{
		"hidden_size 3 does not fit":                {"hidden_size": graph.Int(3)},
		"must be float32 of shape [2 6 3]":          {"direction": graph.String("bidirectional")},
		"has 1 names, and needs 2":                  {"activations": graph.Strings{"Tanh"}},
		`activation "Gelu" is not supported`:        {"activations": graph.Strings{"Tanh", "Gelu"}},
		"clip is -1, and must be positive":          {"clip": graph.Float(-1)},
		`attribute "input_forget" is not supported`: {"input_forget": graph.Int(1)},
	} {
		n := modeltest.NewNet(17, 1)
		y := n.Op("GRU", attributes, n.Input("x", 5, 1, 3), n.Weights(1, 1, 6, 3), n.Weights(1, 1, 6, 2))
		_, err := graph.Compile(n.Done(y), graph.Options{})
		assert.ErrorContains(t, err, message)
	}
}
