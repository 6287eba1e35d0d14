package graph_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

// A step adds nodes after x.
type step = func(n *net, x string) string

func node(name string, constants ...float32) step {
	return func(n *net, x string) string {
		inputs := []string{x}
		for _, k := range constants {
			inputs = append(inputs, n.Floats(nil, k))
		}
		return n.Op(name, nil, inputs...)
	}
}

func chain(steps ...step) step {
	return func(n *net, x string) string {
		for _, s := range steps {
			x = s(n, x)
		}
		return x
	}
}

// against combines x with what the steps make of it.
func against(name string, steps ...step) step {
	return func(n *net, x string) string { return n.Op(name, nil, x, chain(steps...)(n, x)) }
}

func castTo(to graph.Type) step { return func(n *net, x string) string { return cast(n, x, to) } }

func convolve(n *net, x string) string { return n.Conv(x, 8, 8, 3, 1, 1) }

func firstIsDirect(t *testing.T, first, after step) bool {
	n := modeltest.NewNet(23, 1)
	p := compile(t, n.Done(after(n, first(n, n.Input("x", 1, 8, 6, 6)))))
	return p.Kernels[0].Call.Op.(conv.Conv).Direct
}

func TestFragileResultsAreConvolvedDirectly(t *testing.T) {
	for name, after := range map[string]step{
		"root":                node("Sqrt"),
		"root of a relu":      chain(node("Relu"), node("Sqrt")),
		"far downstream":      chain(node("Relu"), convolve, maxPool, node("Flatten"), node("Tanh"), node("Log")),
		"log with a tiny eps": chain(node("Relu"), node("Add", 1e-8), node("Log")),
		"divisor":             against("Div", node("Abs")),
		"mask update":         against("Div", node("Abs"), node("Add", 1e-8)),
		"steep clip":          chain(node("Mul", 1e6), node("Clip", 0, 1)),
		"negative power":      node("Pow", -2),
		"comparison":          node("Greater", 0),
		"sign":                node("Sign"),
		"floor":               node("Floor"),
		"remainder":           node("Mod", 1),
		"threshold":           chain(node("Sigmoid"), node("Round")),
		"cast to an integer":  castTo(graph.Int32),
		"cast to bool":        castTo(graph.Bool),
		"unit length":         node("LpNormalization"),
	} {
		assert.True(t, firstIsDirect(t, convolve, after), name)
	}
}

func TestOtherResultsMayUseWinograd(t *testing.T) {
	for name, after := range map[string]step{
		"relu6": node("Clip", 0, 6),
		"activations": chain(node("Softplus"), node("Mish"), node("Softsign"), node("Gelu"),
			node("HardSwish"), node("Elu")),
		"softmax":          chain(node("Flatten"), node("Softmax"), node("Log")),
		"softmax in parts": chain(node("Exp"), against("Div", node("ReduceSum"))),
		"smooth magnitude": against("Div", against("Mul"), node("Add", 1e-5), node("Sqrt")),
		"numerator":        func(n *net, x string) string { return n.Op("Div", nil, x, n.Input("y", 1)) },
		"quantisation":     chain(node("Div", 0.1), node("Round"), node("Clip", -128, 127), castTo(graph.Int8)),
		"length":           node("ReduceL2"),
		"root mean square": node("RMSNormalization", 1),
		"test for a NaN":   node("IsNaN"),
		"test for an inf":  node("IsInf"),
	} {
		assert.False(t, firstIsDirect(t, convolve, after), name)
	}
}

func TestWeightsThatAreNotFiniteAreConvolvedDirectly(t *testing.T) {
	for _, odd := range []float64{math.Inf(-1), math.NaN()} {
		assert.True(t, firstIsDirect(t, func(n *net, x string) string {
			weights := n.Uniform(8*8*9, -1, 1)
			weights[100] = float32(odd)
			return n.Op("Conv", nil, x, n.Floats([]int{8, 8, 3, 3}, weights...))
		}, node("Relu")), odd)
	}
}
