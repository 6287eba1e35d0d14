package graph_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

func cast(n *net, x string, to graph.Type) string { return n.Op("Cast", with{"to": graph.Int(to)}, x) }

// These forms are those that random graphs lack. Each input holds 1, 2, 3 and so on.
func TestOperatorForms(t *testing.T) {
	type text = graph.String
	for _, c := range []struct {
		name      string
		opset     int
		in, shape []int
		want      []float32
		build     func(n *net, x string) string
	}{
		{"view(size(0), -1)", 11, []int{2, 1, 2}, []int{2, 2}, []float32{1, 2, 3, 4}, func(n *net, x string) string {
			first := n.Op("Gather", nil, n.Op("Shape", nil, x), n.Op("Constant", with{"value_int": graph.Int(0)}))
			batch := n.Op("Unsqueeze", with{"axes": list(0)}, first)
			rest := n.Op("Constant", with{"value_ints": list(-1)})
			return n.Op("Reshape", nil, x, n.Op("Concat", with{"axis": graph.Int(0)}, batch, rest))
		}},
		{"flatten by a product", 13, []int{2, 2}, []int{4}, []float32{1, 2, 3, 4}, func(n *net, x string) string {
			return n.Op("Reshape", nil, x, n.Op("ReduceProd", nil, n.Op("Shape", nil, x)))
		}},
		{"chunk by integer division", 15, []int{5}, []int{2}, []float32{4, 5}, func(n *net, x string) string {
			length := n.Op("Shape", with{"start": graph.Int(-1)}, x)
			half := n.Op("Div", nil, n.Op("Add", nil, length, n.Ints(2)), n.Ints(2))
			return n.Op("Slice", nil, x, cast(n, half, graph.Int32), n.Op("Mul", nil, n.Ints(math.MaxInt), n.Ints(1)))
		}},
		{"interpolate by a computed size", 11, []int{3}, []int{4}, []float32{1, 1, 2, 3},
			func(n *net, x string) string {
				length := cast(n, n.Op("Shape", nil, x), graph.Float32)
				size := n.Op("Floor", nil, n.Op("Mul", nil, length, n.Floats(nil, 1.5)))
				attributes := with{"coordinate_transformation_mode": text("asymmetric"), "nearest_mode": text("floor")}
				return n.Op("Resize", attributes, x, n.Floats([]int{0}), n.Floats([]int{0}), cast(n, size, graph.Int64))
			}},
		{"expand(2, -1)", 13, []int{1, 2}, []int{2, 2}, []float32{1, 2, 1, 2}, func(n *net, x string) string {
			shape, ones := n.Ints(2, -1), n.Op("ConstantOfShape", with{"value": of[int64](1)}, n.Ints(2))
			return n.Op("Expand", nil, x, n.Op("Where", nil, n.Op("Equal", nil, shape, n.Ints(-1)), ones, shape))
		}},
		{"dequantize by axis", 13, []int{1}, []int{2, 2}, []float32{1, 2, -5, 3}, func(n *net, x string) string {
			q := n.Constant(modeltest.Tensor[int8]([]int{2, 2}, 1, 3, -4, 0))
			zero := n.Constant(of[int8](1, -1))
			floats := n.Op("DequantizeLinear", with{"axis": graph.Int(0)}, q, n.Floats([]int{2}, 0.5, 2), zero)
			return n.Op("Add", nil, x, floats)
		}},
		{"range", 11, []int{3}, []int{3}, []float32{3, 2, 1}, func(n *net, x string) string {
			return n.Op("Gather", nil, x, n.Op("Range", nil, n.Ints(2), n.Ints(-1), n.Ints(-1)))
		}},
		{"broadcast from an axis", 6, []int{2, 2}, []int{2, 2}, []float32{11, 12, 23, 24},
			func(n *net, x string) string {
				return n.Op("Add", with{"broadcast": graph.Int(1), "axis": graph.Int(0)}, x, n.Floats([]int{2}, 10, 20))
			}},
		{"slopes by channel", 6, []int{1, 2, 2}, []int{1, 2, 2}, []float32{-2, -4, -9, -12},
			func(n *net, x string) string {
				return n.Op("PRelu", nil, n.Op("Neg", nil, x), n.Floats([]int{2}, 2, 3))
			}},
		{"bounds as attributes", 6, []int{4}, []int{4}, []float32{2, 2, 3, 3}, func(n *net, x string) string {
			return n.Op("Clip", with{"min": graph.Float(2), "max": graph.Float(3)}, x)
		}},
		{"softmax over all later axes", 11, []int{1, 2, 2}, []int{1, 2, 2},
			[]float32{0.0320586, 0.0871443, 0.2368828, 0.6439143}, func(n *net, x string) string {
				return n.Op("Softmax", nil, x)
			}},
		{"gelu by tanh", 20, []int{2}, []int{2}, []float32{0.841192, 1.954598}, func(n *net, x string) string {
			return n.Op("Gelu", with{"approximate": text("tanh")}, x)
		}},
		{"inverse square root", 13, []int{2}, []int{2}, []float32{1, math.Sqrt2 / 2}, func(n *net, x string) string {
			return n.Op("Pow", nil, x, n.Floats(nil, -0.5))
		}},
		{"division by a denormal", 13, []int{1}, []int{1}, []float32{1024}, func(n *net, x string) string {
			return n.Op("Div", nil, n.Op("Mul", nil, x, n.Floats(nil, 0x1p-120)), n.Floats(nil, 0x1p-130))
		}},
		{"sum of all, to a scalar", 11, []int{2, 2}, nil, []float32{10}, func(n *net, x string) string {
			return n.Op("ReduceSum", with{"keepdims": graph.Int(0)}, x)
		}},
		{"inverse deviation", 17, []int{1, 2}, []int{1, 1}, []float32{2}, func(n *net, x string) string {
			return n.Ops("LayerNormalization", nil, 3, x, n.Floats([]int{2}, 1, 1))[2]
		}},
		{"upsample", 7, []int{1, 2}, []int{1, 4}, []float32{1, 1.5, 2, 2}, func(n *net, x string) string {
			return n.Op("Upsample", with{"mode": text("linear"), "scales": graph.Floats{1, 2}}, x)
		}},
		{"aligned corners", 13, []int{2}, []int{3}, []float32{1, 1.5, 2}, func(n *net, x string) string {
			attributes := with{"mode": text("linear"), "coordinate_transformation_mode": text("align_corners")}
			return n.Op("Resize", attributes, x, "", "", n.Ints(3))
		}},
		{"tile", 13, []int{1, 2}, []int{2, 4}, []float32{1, 2, 1, 2, 1, 2, 1, 2}, func(n *net, x string) string {
			return n.Op("Tile", nil, x, n.Ints(2, 2))
		}},
		{"space to depth", 13, []int{1, 2, 2, 2}, []int{1, 8, 1, 1}, []float32{1, 5, 2, 6, 3, 7, 4, 8},
			func(n *net, x string) string {
				return n.Op("SpaceToDepth", with{"blocksize": graph.Int(2)}, x)
			}},
		{"an empty part", 13, []int{2}, []int{2}, []float32{1, 2}, func(n *net, x string) string {
			return n.Op("Concat", with{"axis": graph.Int(0)}, n.Op("Slice", nil, x, n.Ints(1), n.Ints(1)), x)
		}},
		{"uneven split", 18, []int{5}, []int{2}, []float32{4, 5}, func(n *net, x string) string {
			return n.Ops("Split", with{"num_outputs": graph.Int(2)}, 2, x)[1]
		}},
		{"pool rounding up", 19, []int{1, 1, 5}, []int{1, 1, 3}, []float32{1.5, 3.5, 5}, func(n *net, x string) string {
			attributes := with{
				"kernel_shape":      list(2),
				"strides":           list(2),
				"ceil_mode":         graph.Int(1),
				"count_include_pad": graph.Int(1),
			}
			return n.Op("AveragePool", attributes, x)
		}},
		{"same, lower", 13, []int{1, 1, 3}, []int{1, 1, 3}, []float32{1, 12, 23}, func(n *net, x string) string {
			return n.Op("Conv", with{"auto_pad": text("SAME_LOWER")}, x, n.Floats([]int{1, 1, 2}, 10, 1))
		}},
		{"transposed, to a shape", 13, []int{1, 1, 2}, []int{1, 1, 4}, []float32{1, 10, 2, 20},
			func(n *net, x string) string {
				weights := n.Floats([]int{1, 1, 2}, 1, 10)
				return n.Op("ConvTranspose", with{"strides": list(2), "output_shape": list(4)}, x, weights)
			}},
		{"vector by vector", 13, []int{2}, nil, []float32{5}, func(n *net, x string) string {
			return n.Op("MatMul", nil, x, x)
		}},
		{"reflect", 13, []int{3}, []int{8}, []float32{3, 2, 1, 2, 3, 2, 1, 2}, func(n *net, x string) string {
			return n.Op("Pad", with{"mode": text("reflect")}, x, n.Ints(2, 3))
		}},
		{"edge", 13, []int{3}, []int{8}, []float32{1, 1, 1, 2, 3, 3, 3, 3}, func(n *net, x string) string {
			return n.Op("Pad", with{"mode": text("edge")}, x, n.Ints(2, 3))
		}},
		{"wrap", 19, []int{3}, []int{8}, []float32{2, 3, 1, 2, 3, 1, 2, 3}, func(n *net, x string) string {
			return n.Op("Pad", with{"mode": text("wrap")}, x, n.Ints(2, 3))
		}},
		{"cubic", 13, []int{2}, []int{4}, []float32{0.89453125, 1.2265625, 1.7734375, 2.10546875},
			func(n *net, x string) string {
				return n.Op("Resize", with{"mode": text("cubic")}, x, "", "", n.Ints(4))
			}},
		{"assignment to rows", 13, []int{3, 2}, []int{3, 2}, []float32{9, 10, 3, 4, 7, 8},
			func(n *net, x string) string {
				rows := n.Op("Reshape", nil, n.Ints(-1, 0), n.Ints(2, 1))
				return n.Op("ScatterND", nil, x, rows, n.Floats([]int{2, 2}, 7, 8, 9, 10))
			}},
		{"remainder of a size", 15, []int{2}, []int{2}, []float32{3, 6}, func(n *net, x string) string {
			remainder := n.Op("Mod", nil, n.Op("Neg", nil, n.Op("Size", nil, x)), n.Ints(5))
			return n.Op("Mul", nil, x, n.Op("CastLike", nil, remainder, x))
		}},
		{"mean of three", 13, []int{2}, []int{2}, []float32{2, 3}, func(n *net, x string) string {
			return n.Op("Mean", nil, x, n.Op("Add", nil, x, n.Floats(nil, 3)), x)
		}},
		{"minimum", 13, []int{2, 2}, []int{2, 1}, []float32{1, 3}, func(n *net, x string) string {
			return n.Op("ReduceMin", with{"axes": list(1)}, x)
		}},
		{"sum of magnitudes", 13, []int{3}, []int{1}, []float32{6}, func(n *net, x string) string {
			return n.Op("ReduceL1", nil, n.Op("Neg", nil, x))
		}},
		{"log of a sum of large powers", 13, []int{2}, []int{1}, []float32{200}, func(n *net, x string) string {
			return n.Op("ReduceLogSumExp", nil, n.Op("Mul", nil, x, n.Floats(nil, 100)))
		}},
		{"unit length", 13, []int{2}, []int{2}, []float32{0.4472136, 0.8944272}, func(n *net, x string) string {
			return n.Op("LpNormalization", nil, x)
		}},
		{"root mean square", 23, []int{2}, []int{2}, []float32{0.6324555, 2.529822}, func(n *net, x string) string {
			return n.Op("RMSNormalization", nil, x, n.Floats([]int{2}, 1, 2))
		}},
		{"instance norm", 13, []int{1, 2, 2}, []int{1, 2, 2}, []float32{4, 6, 5, 9}, func(n *net, x string) string {
			return n.Op("InstanceNormalization", nil, x, n.Floats([]int{2}, 1, 2), n.Floats([]int{2}, 5, 7))
		}},
		{"group norm, scaled by group", 18, []int{1, 4}, []int{1, 4}, []float32{4, 6, 5, 9},
			func(n *net, x string) string {
				gain, bias := n.Floats([]int{2}, 1, 2), n.Floats([]int{2}, 5, 7)
				return n.Op("GroupNormalization", with{"num_groups": graph.Int(2)}, x, gain, bias)
			}},
		{"group norm, scaled by channel", 21, []int{1, 4}, []int{1, 4}, []float32{0, 4, 0, 8},
			func(n *net, x string) string {
				each := n.Floats([]int{4}, 1, 2, 3, 4)
				return n.Op("GroupNormalization", with{"num_groups": graph.Int(2)}, x, each, each)
			}},
		{"local response", 13, []int{1, 3, 1}, []int{1, 3, 1}, []float32{1.0 / 6, 2.0 / 14, 3.0 / 10},
			func(n *net, x string) string {
				return n.Op("LRN", with{"size": graph.Int(2), "alpha": graph.Float(2), "beta": graph.Float(1)}, x)
			}},
		{"causal mask", 14, []int{2, 2}, []int{2, 2}, []float32{1, -9, 3, 4}, func(n *net, x string) string {
			lower := n.Op("Trilu", with{"upper": graph.Int(0)}, n.Floats([]int{2, 2}, 1, 1, 1, 1))
			return n.Op("Where", nil, n.Op("Equal", nil, lower, n.Floats(nil, 0)), n.Floats(nil, -9), x)
		}},
		{"above the diagonal", 14, []int{2, 3}, []int{2, 3}, []float32{0, 2, 3, 0, 0, 6},
			func(n *net, x string) string {
				return n.Op("Trilu", nil, x, n.Ints(1))
			}},
		{"upsample by named scales", 6, []int{1, 1, 1, 2}, []int{1, 1, 2, 2}, []float32{1, 2, 1, 2},
			func(n *net, x string) string {
				return n.Op("Upsample", with{"height_scale": graph.Float(2), "width_scale": graph.Float(1)}, x)
			}},
		{"a scale that float32 rounds up", 10, []int{101}, []int{1}, []float32{101}, func(n *net, x string) string {
			return n.Op("Gather", nil, n.Op("Resize", nil, x, n.Floats([]int{1}, 1.7)), n.Ints(170))
		}},
		{"a constant output", 13, []int{1}, []int{2}, []float32{7, 8}, func(n *net, _ string) string {
			return n.Op("Constant", with{"value_floats": graph.Floats{7, 8}})
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			n := modeltest.NewNet(c.opset, 1)
			p := compile(t, n.Done(c.build(n, n.Input("x", c.in...))))
			input := make([]float32, graph.Count(c.in))
			for i := range input {
				input[i] = float32(i + 1)
			}
			assert.Equal(t, graph.FormatShape(c.shape), graph.FormatShape(p.Outputs[0].Shape))
			assert.NoError(t, modeltest.Compare(modeltest.Interpret(p, [][]float32{input})[0], c.want))
		})
	}
}

func TestRefusals(t *testing.T) {
	type text = graph.String
	huge := func(n *net, one *graph.Tensor) string {
		return n.Op("ConstantOfShape", with{"value": one}, n.Ints(1<<14, 1<<14))
	}
	for want, build := range map[string]func(n *net, x string) string{
		`Relu node with output "t1": attribute "alpha" is not supported`: func(n *net, x string) string {
			return n.Op("Relu", with{"alpha": graph.Float(1)}, x)
		},
		`attribute "alpha" has the wrong type`: func(n *net, x string) string {
			return n.Op("LeakyRelu", with{"alpha": nil}, x)
		},
		`mode "area" is not supported`: func(n *net, x string) string {
			return n.Op("Resize", with{"mode": text("area")}, x)
		},
		`input "x" must be a constant`: func(n *net, x string) string { return n.Op("Reshape", nil, x, x) },
		`index 1 is out of range`: func(n *net, x string) string {
			return n.Op("Gather", nil, x, n.Ints(1))
		},
		`input 2 is missing`:                   func(n *net, x string) string { return n.Op("Add", nil, x) },
		`it has 2 inputs, and takes at most 1`: func(n *net, x string) string { return n.Op("Relu", nil, x, x) },
		`its inputs mix float32 and int64`:     func(n *net, x string) string { return n.Op("Add", nil, x, n.Ints(1)) },
		`do not broadcast together`: func(n *net, x string) string {
			return n.Op("Add", nil, x, n.Weights(1, 3))
		},
		`shape [1 2 4 4] cannot become [5 -1]`: func(n *net, x string) string {
			return n.Op("Reshape", nil, x, n.Ints(5, -1))
		},
		`a cast to string is not supported`: func(n *net, x string) string { return cast(n, x, 8) },
		`tensor "y" is not an input`:        func(n *net, _ string) string { return n.Op("Relu", nil, "y") },
		`integer division by zero`: func(n *net, _ string) string {
			return n.Op("Div", nil, n.Ints(1), n.Ints(0))
		},
		`do not fit an input of shape`: func(n *net, x string) string { return n.Conv(x, 3, 3, 1, 1, 1) },
		`only 1-D, 2-D and 3-D windows`: func(n *net, _ string) string {
			return n.Conv(n.Input("v", 1, 1, 2, 2, 2, 2), 1, 1, 1, 1, 1)
		},
		`optional output that is not supported`: func(n *net, x string) string {
			return n.Ops("Dropout", nil, 2, x)[1]
		},
		`training mode is not supported`: func(n *net, x string) string {
			return n.Op("BatchNormalization", with{"training_mode": graph.Int(1)}, x)
		},
		`more than the limit of 268435456 elements`: func(n *net, x string) string {
			return n.Op("Expand", nil, x, n.Ints(1<<20, 1<<20, 1, 1, 1, 1))
		},
		`the constants to compute exceed the limit`: func(n *net, x string) string {
			return n.Op("Gather", nil, x, huge(n, of[int64](0)))
		},
		`the tensors that live at one time exceed`: func(n *net, _ string) string {
			return n.Op("Softmax", nil, n.Op("Softmax", nil, n.Op("Softmax", nil, huge(n, of[float32](1)))))
		},
	} {
		n := modeltest.NewNet(17, 1)
		_, err := graph.Compile(n.Done(build(n, n.Input("x", 1, 2, 4, 4))), graph.Options{})
		assert.ErrorContains(t, err, want)
	}
}

func TestShapes(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	g := n.Done(n.Op("Relu", nil, n.Input("x", 0, 3)))
	given := func(name string, shape ...int) graph.Options {
		return graph.Options{Shapes: map[string][]int{name: shape}}
	}
	p, err := graph.Compile(g, given("x", 5, 3))
	require.NoError(t, err)
	assert.Equal(t, []int{5, 3}, p.Outputs[0].Shape)

	_, err = graph.Compile(g, given("y", 5, 3))
	assert.EqualError(t, err, `input "x" has an open dimension: its shape is ?x3
a shape is given for "y", but the inputs are ["x"]`)
	_, err = graph.Compile(g, given("x", 5, 4))
	assert.EqualError(t, err, `input "x" has shape ?x3, which [5 4] does not fit`)
}

func TestLimitOfPorts(t *testing.T) {
	_, err := graph.Compile(&graph.Graph{Opset: 17, Outputs: make([]string, graph.MaxPorts+1)}, graph.Options{})
	assert.EqualError(t, err, "16385 inputs and outputs exceed the limit of 16384")
}

func TestDocumentedOperatorsExist(t *testing.T) {
	page, err := os.ReadFile("../../docs/models.md")
	require.NoError(t, err)
	_, table, _ := strings.Cut(string(page), "| Operators | Limits and notes |\n|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	require.NotEmpty(t, table)
	for row := range strings.Lines(table) {
		for op := range strings.SplitSeq(strings.Split(row, "|")[1], ",") {
			n := modeltest.NewNet(17, 1)
			_, err := graph.Compile(n.Done(n.Op(strings.TrimSpace(op), nil)), graph.Options{})
			assert.ErrorContains(t, err, "is missing", op)
		}
	}
}
