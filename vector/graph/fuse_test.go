package graph_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

type (
	net  = modeltest.Net
	with = modeltest.With
)

var list = modeltest.List

func compile(t testing.TB, g *graph.Graph) *graph.Program {
	t.Helper()
	p, err := graph.Compile(g, graph.Options{})
	require.NoError(t, err)
	return p
}

func kinds(p *graph.Program) string {
	var names []string
	for _, k := range p.Kernels {
		_, name, _ := strings.Cut(fmt.Sprintf("%T", k.Call.Op), ".")
		names = append(names, name)
	}
	return strings.Join(names, " ")
}

func permuted(n *net, x string, perm ...int) string {
	return n.Op("Transpose", with{"perm": list(perm...)}, x)
}

func maxPool(n *net, x string) string {
	return n.Op("MaxPool", with{"kernel_shape": list(2, 2), "strides": list(2, 2)}, x)
}

func concat(n *net, parts ...string) string {
	return n.Op("Concat", with{"axis": graph.Int(1)}, parts...)
}

// Each case starts from an image of 8 channels and 6x6 pixels, given channels-last.
func TestFusion(t *testing.T) {
	conv := func(n *net, x string) string { return n.Conv(x, 8, 8, 3, 1, 1) }
	for _, c := range []struct {
		name, kernels string
		build         func(n *net, x string) string
	}{
		{"transposes cancel", "Conv", func(n *net, x string) string {
			return permuted(n, n.Op("Relu", nil, conv(n, x)), 0, 2, 3, 1)
		}},
		{"residual block", "Conv Conv", func(n *net, x string) string {
			y := n.Op("Relu", nil, n.BatchNorm(conv(n, x), 8))
			return n.Op("Relu", nil, n.Op("Add", nil, y, n.BatchNorm(conv(n, y), 8)))
		}},
		{"swish", "Conv", func(n *net, x string) string {
			y := conv(n, x)
			return n.Op("Mul", nil, y, n.Op("Sigmoid", nil, y))
		}},
		{"hard swish in parts", "Conv", func(n *net, x string) string {
			y := n.BatchNorm(conv(n, x), 8)
			ramp := n.Op("Clip", nil, n.Op("Add", nil, y, n.Floats(nil, 3)), n.Floats(nil, 0), n.Floats(nil, 6))
			return n.Op("Div", nil, n.Op("Mul", nil, y, ramp), n.Floats(nil, 6))
		}},
		{"relu after pool", "Conv", func(n *net, x string) string { return n.Op("Relu", nil, maxPool(n, conv(n, x))) }},
		{"falling function after pool", "Conv Pool", func(n *net, x string) string {
			return n.Op("Neg", nil, maxPool(n, conv(n, x)))
		}},
		{"pad before a transpose", "Conv", func(n *net, x string) string {
			padded := n.Op("Pad", nil, permuted(n, x, 0, 2, 3, 1), n.Ints(0, 0, 1, 0, 0, 1, 2, 0))
			return conv(n, permuted(n, padded, 0, 3, 1, 2))
		}},
		{"pad before an average", "Pool", func(n *net, x string) string {
			padded := n.Op("Pad", nil, x, n.Ints(0, 0, 1, 1, 0, 0, 1, 1))
			return n.Op("AveragePool", with{"kernel_shape": list(3, 3)}, padded)
		}},
		{"reflection copies only the border", "Conv Map Map Conv", func(n *net, x string) string {
			padded := n.Op("Pad", with{"mode": graph.String("reflect")}, conv(n, x), n.Ints(0, 0, 2, 0, 0, 0, 2, 0))
			return conv(n, padded)
		}},
		{"wide pool", "Pool Pool", func(n *net, x string) string {
			return n.Op("AveragePool", with{"kernel_shape": list(5, 5), "pads": list(2, 2, 2, 2)}, x)
		}},
		{"flatten goes into the weights", "Conv MatMul", func(n *net, x string) string {
			flat := n.Op("Dropout", nil, n.Op("Flatten", nil, conv(n, x)))
			return n.Op("Gemm", with{"transB": graph.Int(1)}, flat, n.Weights(288, 10, 288), n.Weights(1, 10))
		}},
		{"concat of a tensor in use", "Conv Conv Conv", func(n *net, x string) string {
			y := conv(n, x)
			return n.Conv(concat(n, y, conv(n, y)), 16, 8, 1, 1, 1)
		}},
		{"activation after concat", "Conv Conv", func(n *net, x string) string {
			return n.Op("Relu", nil, n.BatchNorm(concat(n, conv(n, x), conv(n, x)), 16))
		}},
		{"split, concat and shuffle", "Conv Conv Map Conv", func(n *net, x string) string {
			halves := n.Ops("Split", with{"axis": graph.Int(1)}, 2, n.Conv(x, 8, 16, 1, 1, 1))
			y := n.Op("Reshape", nil, concat(n, halves[0], conv(n, halves[1])), n.Ints(1, 2, 8, 6, 6))
			return n.Conv(n.Op("Reshape", nil, permuted(n, y, 0, 2, 1, 3, 4), n.Ints(1, 16, 6, 6)), 16, 16, 3, 1, 16)
		}},
		{"shuffle after groups", "Conv Conv Conv", func(n *net, x string) string {
			y := n.Op("Add", nil, x, n.BatchNorm(n.Conv(x, 8, 8, 1, 1, 2), 8))
			y = permuted(n, n.Op("Reshape", nil, y, n.Ints(1, 2, 4, 6, 6)), 0, 2, 1, 3, 4)
			return n.Conv(n.Op("Reshape", nil, y, n.Ints(1, 8, 6, 6)), 8, 8, 3, 1, 8)
		}},
		{"squeeze and excite", "Conv Reduce Conv Map", func(n *net, x string) string {
			y := conv(n, x)
			squeezed := n.Op("GlobalAveragePool", nil, y)
			return n.Op("Mul", nil, y, n.Op("HardSigmoid", nil, n.Conv(squeezed, 8, 8, 1, 1, 1)))
		}},
		{"upsample and add", "Conv Map", func(n *net, x string) string {
			halved := n.Conv(x, 8, 8, 3, 2, 1)
			return n.Op("Add", nil, x, n.Op("Resize", nil, halved, "", n.Floats([]int{4}, 1, 1, 2, 2)))
		}},
		{"transposed convolution", "Conv Conv Conv Conv", func(n *net, x string) string {
			y := n.Op("ConvTranspose", with{"strides": list(2, 2)}, x, n.Weights(8, 8, 4, 2, 2))
			return n.Op("Relu", nil, n.BatchNorm(y, 4))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			n := modeltest.NewNet(17, 1)
			g := n.Done(c.build(n, permuted(n, n.Input("x", 1, 6, 6, 8), 0, 3, 1, 2)))
			fused, inputs := compile(t, g), [][]float32{n.Uniform(288, -1, 1)}
			assert.Equal(t, c.kernels, kinds(fused))

			// A tensor that is an output cannot be fused away.
			for _, node := range g.Nodes {
				g.Outputs = append(g.Outputs, node.Outputs...)
			}
			got := modeltest.Interpret(fused, inputs)[0]
			want := modeltest.Interpret(compile(t, g), inputs)[0]
			assert.NoError(t, modeltest.Compare(got, want))
		})
	}
}

func TestBatchNormLeavesNoEpilogue(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	y := n.Conv(n.Input("x", 1, 8, 6, 6), 8, 8, 3, 1, 1)
	p, err := graph.Compile(n.Done(n.BatchNorm(y, 8)), graph.Options{Direct: true})
	require.NoError(t, err)
	call := p.Kernels[0].Call
	assert.Nil(t, call.Expr)
	assert.Len(t, call.In, 3)
	assert.True(t, call.Op.(conv.Conv).Direct)
	assert.Zero(t, p.Resident)
}

func TestChainReusesCodeAndMemory(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	x := n.Input("x", 1, 8, 6, 6)
	for range 10 {
		x = n.Op("Relu", nil, n.Conv(x, 8, 8, 3, 1, 1))
	}
	p := compile(t, n.Done(x))
	assert.Equal(t, 2*288*4, p.Arena)
	for _, k := range p.Kernels[1:9] {
		assert.Equal(t, 1, k.Same)
	}
}

func BenchmarkCompile(b *testing.B) {
	for _, layers := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint(layers, "layers"), func(b *testing.B) {
			n := modeltest.NewNet(17, 1)
			x := n.Input("x", 1, 8, 6, 6)
			for range layers {
				x = n.Op("Relu", nil, n.Op("Add", nil, x, n.BatchNorm(n.Conv(x, 8, 8, 3, 1, 1), 8)))
			}
			for b.Loop() {
				compile(b, n.Done(x))
			}
		})
	}
}
