package graph_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

var (
	nan = float32(math.NaN())
	inf = float32(math.Inf(1))
)

func of[T any](values ...T) *graph.Tensor { return modeltest.Tensor([]int{len(values)}, values...) }

// An example is one node with its inputs and its output.
type example struct {
	op         string
	attributes with
	in         []*graph.Tensor
	want       *graph.Tensor
	constants  int // so many of the last inputs must be known at generation
}

func typedExamples() []example {
	const big = 1<<53 + 1 // no float64 holds it
	in := func(tensors ...*graph.Tensor) []*graph.Tensor { return tensors }
	to := func(elem graph.Type) with { return with{"to": graph.Int(elem)} }
	fmod := with{"fmod": graph.Int(1)}
	square := modeltest.Tensor[int32]([]int{2, 2}, 1, 2, 3, 4)
	return []example{
		{"Add", nil, in(of[int64](big, -big), of[int64](2)), of[int64](big+2, 2-big), 0},
		{"Mul", nil, in(of[uint8](200, 3), of[uint8](2)), of[uint8](144, 6), 0},
		{"Div", nil, in(of[int64](3*big, -7), of[int64](3, 2)), of[int64](big, -3), 0},
		{"Mod", nil, in(of[int16](-7, 7, -6), of[int16](3, -3, 3)), of[int16](2, -2, 0), 0},
		{"Mod", fmod, in(of[int64](-7, big), of[int64](3, 2)), of[int64](-1, 1), 0},
		{"Mod", fmod, in(of[float32](-7.5, 0x1p100, 1, 2), of(2, 3, 0, inf)), of(-1.5, 1, nan, 2), 0},
		{"Pow", nil, in(of[int64](3, -1, 2, 0, 1), of[int32](39, -3, -1, 64, 99)),
			of[int64](4052555153018976267, -1, 0, 0, 1), 0},
		{"Pow", nil, in(of[int32](2, 9), of[float32](30, 0.5)), of[int32](1<<30, 3), 0},
		{"Pow", nil, in(of(-2, -2, 0, nan, 1, 4), of(3, 0.5, -1, 0, nan, 1.5)), of(-8, nan, inf, 1, 1, 8), 0},
		{"Max", nil, in(of[int8](-5, 9), of[int8](0)), of[int8](0, 9), 0},
		{"Clip", nil, in(of[uint16](1, 60000), of[uint16](2), of[uint16](50000)), of[uint16](2, 50000), 0},
		{"Sign", nil, in(of(-3, 0, 0.1, nan)), of(-1, 0, 1, nan), 0},
		{"Sign", nil, in(of[int32](-3, 0, 9)), of[int32](-1, 0, 1), 0},
		{"Floor", nil, in(of(-1.5, 2.5, 3, inf)), of(-2, 2, 3, inf), 0},
		{"Ceil", nil, in(of[float32](-1.5, 2.5, 3)), of[float32](-1, 3, 3), 0},
		{"Round", nil, in(of[float32](-1.5, 2.5, 2.6)), of[float32](-2, 2, 3), 0},
		{"Sin", nil, in(of(-math.Pi/6, inf)), of(-0.5, nan), 0},
		{"Cos", nil, in(of[float32](0, math.Pi)), of[float32](1, -1), 0},
		{"Equal", nil, in(of[int64](big, big-1), of[int64](big)), of(true, false), 0},
		{"Equal", nil, in(of(true, false), of(false)), of(false, true), 0},
		{"GreaterOrEqual", nil, in(of(1, 2, nan), of[float32](2)), of(false, true, false), 0},
		{"Less", nil, in(of[uint8](1, 200), of[uint8](100)), of(true, false), 0},
		{"Xor", nil, in(of(true, true, false), of(true, false, false)), of(false, true, false), 0},
		{"Not", nil, in(of(true, false)), of(false, true), 0},
		{"IsNaN", nil, in(of(nan, inf)), of(true, false), 0},
		{"IsInf", with{"detect_positive": graph.Int(0)}, in(of(nan, inf, -inf)), of(false, false, true), 0},
		{"Where", nil, in(of(true, false), of[int64](big), of[int64](1, 2)), of[int64](big, 2), 0},
		{"Cast", to(graph.Int64), in(of[float32](-1.9, 0x1p40)), of[int64](-1, 1<<40), 0},
		{"Cast", to(graph.Float16), in(of[uint8](0, 255)), of[float32](0, 255), 0},
		{"Cast", to(graph.Bool), in(of(0, -0.5, nan)), of(false, true, true), 0},
		{"Cast", to(graph.Int8), in(of[int64](big, 255)), of[int8](1, -1), 0},
		{"Trilu", nil, in(square, of[int64](1)), of[int32](0, 2, 0, 0), 0},
		{"OneHot", nil, in(of[int32](1, -2, 2), of[int64](2), of[float32](5, 7)), of[float32](5, 7, 7, 5, 5, 5), 2},
		{"Pad", nil, in(of[int64](big), of[int64](1, 1)), of[int64](0, big, 0), 1},
		{"Gather", nil, in(of[int8](0, 1, 2, 3), of[int64](3, 0, 0, 2, 1, 3, 0, 0, 1)),
			of[int8](3, 0, 0, 2, 1, 3, 0, 0, 1), 1},
		{"Gather", nil, in(of(true, false), of[int32](-1, 0)), of(false, true), 0},
		{"GatherND", nil, in(square, modeltest.Tensor[int64]([]int{2, 2}, 1, 0, 0, -1)), of[int32](3, 2), 0},
		{"GatherElements", nil, in(of[int64](big, 1), of[int64](1, 0, 0)), of[int64](1, big, big), 0},
		{"ScatterElements", with{"reduction": graph.String("add")},
			in(of[int8](1, 2), of[int64](1, -1), of[int8](4, 8)), of[int8](1, 14), 0},
		{"ArgMax", nil, in(of(1, inf, nan, nan)), of[int64](2), 0},
		{"ArgMin", with{"select_last_index": graph.Int(1)}, in(of[uint8](7, 200, 7, 9)), of[int64](2), 0},
		{"TopK", with{"largest": graph.Int(0)},
			in(of[int64](big, big-1, big+1), of[int64](2)), of[int64](big-1, big), 1},
		{"ReduceMin", nil, in(of(true, false, true)), of(false), 0},
		{"ReduceLogSum", nil, in(of[float32](math.E-1, 1)), of[float32](1), 0},
		{"ReduceLogSumExp", nil, in(of[float32]()), of(-inf), 1},
		{"ReduceMax", nil, in(of[int16]()), of[int16](math.MinInt16), 1},
		{"ReduceMin", nil, in(of[float32]()), of(inf), 1},
		{"CumSum", nil, in(of[int64](big, 1, 1), of[int64](0)), of[int64](big, big+1, big+2), 1},
		{"ReduceSum", nil, in(of[int64](big, 1, 1)), of[int64](big + 2), 0},
		{"ReduceProd", nil, in(of[int64](big, 3, -1)), of[int64](-3 * big), 0},
		{"ReduceMin", nil, in(of[uint8](7, 0, 200)), of[uint8](0), 0},
		{"ReduceMax", nil, in(of(false, true, false)), of(true), 0},
		{"ReduceMean", nil, in(of[int32](math.MaxInt32, math.MaxInt32-3)), of[int32](math.MaxInt32 - 2), 0},
		{"Range", nil, in(of[int64](big), of[int64](big+3), of[int64](2)), of[int64](big, big+2), 3},
		{"LpNormalization", nil, in(of[float32](3e-25, 4e-25)), of[float32](0.6, 0.8), 0},
		{"LpNormalization", nil, in(of[float32](3e37, 4e37)), of[float32](0.6, 0.8), 0},
		{"LpNormalization", with{"p": graph.Int(1)}, in(of[float32](3e38, -3e38)), of[float32](0.5, -0.5), 0},
		{"LpNormalization", nil, in(of[float32](0, 0)), of[float32](0, 0), 0},
		{"ReduceL2", nil, in(of[float32](3e-30, 4e-30)), of[float32](5e-30), 0},
		{"ReduceL2", nil, in(of[float32](3e30, 4e30)), of[float32](5e30), 0},
		{"RMSNormalization", nil, in(of[float32](1e30, -1e30), of[float32](1)), of[float32](1, -1), 0},
	}
}

// add adds the example's node to n, with all but the first ports inputs as constants.
func (e example) add(n *net, ports int) (output string, inputs [][]byte) {
	var names []string
	for i, t := range e.in {
		if i >= ports {
			names = append(names, n.Constant(t))
			continue
		}
		names = append(names, n.InputLike(t))
		inputs = append(inputs, t.Data)
	}
	return n.Op(e.op, e.attributes, names...), inputs
}

func TestExamplesFoldExactly(t *testing.T) {
	for i, e := range typedExamples() {
		n := modeltest.NewNet(23, 1)
		output, _ := e.add(n, 0)
		p := compile(t, n.Done(output))
		require.Len(t, p.Kernels, 1, "only the copy to the output is left")
		require.Equal(t, e.want.Type.Elem(), p.Outputs[0].Type)
		got := modeltest.InterpretBytes(p, nil)[0]
		assert.NoError(t, modeltest.CompareBytes(p.Outputs[0].Type, got, e.want.Data), "%d: %s", i, e.op)
	}
}

func TestExamplesAtRunTime(t *testing.T) {
	n := modeltest.NewNet(23, 1)
	var inputs [][]byte
	examples := typedExamples()
	for _, e := range examples {
		output, data := e.add(n, len(e.in)-e.constants)
		n.Outputs = append(n.Outputs, output)
		inputs = append(inputs, data...)
	}
	outputs := runOnEachBackend(t, compile(t, &n.Graph), inputs)
	for i, e := range examples {
		assert.NoError(t, modeltest.CompareBytes(e.want.Type.Elem(), outputs[i], e.want.Data), "%d: %s", i, e.op)
	}
}

func TestConversionsFuse(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	pixels := n.Op("Div", nil, cast(n, n.InputLike(of[uint8](0, 0)), graph.Float32), n.Floats(nil, 255))
	scores := n.Op("MatMul", nil, pixels, n.Weights(2, 2, 4))
	p := compile(t, n.Done(n.Op("Greater", nil, scores, n.Floats(nil, 0))))
	assert.Equal(t, "Map MatMul", kinds(p))
}

func TestScalesFoldOnlyWithinRange(t *testing.T) {
	for _, c := range []struct{ x, weight, scale, want float32 }{
		{1e-30, 1e30, 1e30, 1e30},
		{1e30, 1e-30, 1e-30, 1e-30},
	} {
		n := modeltest.NewNet(17, 1)
		product := n.Op("MatMul", nil, n.Input("x", 1, 1), n.Floats([]int{1, 1}, c.weight))
		p := compile(t, n.Done(n.Op("Mul", nil, product, n.Floats(nil, c.scale))))
		assert.NoError(t, modeltest.Compare(run(p, []float32{c.x}), []float32{c.want}))
	}
}

func TestHalfModelTakesFloat32(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	half := &graph.Tensor{Type: graph.Float16, Shape: []int{2}, Data: modeltest.Bytes([]uint16{0xc100, 1})}
	p := compile(t, n.Done(n.Op("Mul", nil, n.InputLike(half), n.Constant(half))))
	assert.Equal(t, []float32{-5, 0x1p-22}, run(p, []float32{2, 4}))
}
