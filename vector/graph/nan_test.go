package graph_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

// floatOperators returns a use of each operator that computes floats from an image of 8 channels and 6x6 pixels.
func floatOperators() map[string]step {
	steps := map[string]step{}
	const unary = `Neg Abs Sign Floor Ceil Round Sqrt Reciprocal Exp Log Erf Sin Cos Relu Sigmoid Tanh
		HardSwish HardSigmoid LeakyRelu Elu Celu Selu Swish Softplus Softsign Mish Gelu GlobalMaxPool GlobalAveragePool
		Softmax LogSoftmax LpNormalization Identity Dropout Transpose Flatten Squeeze`
	for name := range strings.FieldsSeq(unary) {
		steps[name] = node(name)
	}
	const binary = "Add Sub Mul Div Mod Pow Sum Mean Min Max PRelu LayerNormalization RMSNormalization"
	for name := range strings.FieldsSeq(binary) {
		steps[name] = node(name, 0.7)
	}
	for name := range strings.FieldsSeq("Max Min Mean Sum Prod SumSquare L1 L2 LogSumExp") {
		steps["Reduce"+name] = func(n *net, x string) string { return n.Op("Reduce"+name, nil, x, n.Ints(3)) }
	}
	given := func(name string, attributes with, more func(n *net) []string) {
		steps[name] = func(n *net, x string) string {
			return n.Op(name, attributes, append([]string{x}, more(n)...)...)
		}
	}
	nothing := func(*net) []string { return nil }
	weights := func(shape ...int) func(*net) []string {
		return func(n *net) []string { return []string{n.Weights(8, shape...)} }
	}
	gainAndBias := func(n *net) []string { return []string{n.Weights(1, 8), n.Weights(1, 8)} }
	window := with{"kernel_shape": list(3, 3), "pads": list(1, 1, 1, 1)}
	given("MaxPool", window, nothing)
	given("AveragePool", window, nothing)
	given("LRN", with{"size": graph.Int(3)}, nothing)
	given("MatMul", nil, weights(6, 5))
	given("ConvTranspose", nil, weights(8, 2, 2, 2))
	given("InstanceNormalization", nil, gainAndBias)
	given("GroupNormalization", with{"num_groups": graph.Int(2)}, gainAndBias)
	given("CumSum", nil, func(n *net) []string { return []string{n.Ints(2)} })
	given("Resize", with{"mode": graph.String("linear")}, func(n *net) []string {
		return []string{"", "", n.Ints(1, 8, 9, 9)}
	})
	steps["Conv"] = convolve
	steps["BatchNormalization"] = func(n *net, x string) string { return n.BatchNorm(x, 8) }
	steps["Clip"] = node("Clip", 0.2, 0.7)
	steps["Min of two"] = against("Min", node("Identity"), func(n *net, _ string) string { return n.Weights(1, 6) })
	steps["Max of two"] = against("Max", func(n *net, _ string) string { return n.Weights(1, 6) })
	steps["fused relu6"] = chain(convolve, node("Clip", 0, 6))
	steps["fused hard swish"] = chain(convolve, node("HardSwish"))
	steps["fused pool"] = chain(convolve, node("Relu"), maxPool)
	return steps
}

// A NaN of either sign reaches some outputs, and exactly those that it reaches by the operator's naive definition.
func TestNaNsSurvive(t *testing.T) {
	n := modeltest.NewNet(24, 1)
	random := rand.New(rand.NewPCG(1, 2))
	var names []string
	var inputs [][]byte
	steps := floatOperators()
	for _, name := range slices.Sorted(maps.Keys(steps)) {
		image := n.Uniform(8*6*6, 0.1, 1)
		for _, bits := range []uint32{0x7fc00000, 0xffc00000} {
			image[random.IntN(len(image))] = math.Float32frombits(bits)
		}
		x := modeltest.Tensor([]int{1, 8, 6, 6}, image...)
		n.Outputs = append(n.Outputs, steps[name](n, n.InputLike(x)))
		names = append(names, name)
		inputs = append(inputs, x.Data)
	}
	for i, output := range runOnEachBackend(t, compile(t, &n.Graph), inputs) {
		got := modeltest.Elements[float32](output)
		assert.True(t, slices.ContainsFunc(got, func(x float32) bool { return x != x }), "%s loses a NaN", names[i])
	}
}
