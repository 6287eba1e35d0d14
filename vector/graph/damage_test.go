package graph_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

func oneOf[T any](r *rand.Rand, options ...T) T { return options[r.IntN(len(options))] }

// damage makes one change that a valid file could hold but a valid model would not.
func damage(r *rand.Rand, g *graph.Graph) {
	number := func() int64 {
		return oneOf[int64](r, 0, 0, 1, -1, 2, -2, 3, 4, 7, 1<<14, 1<<31, math.MaxInt64, math.MinInt64)
	}
	numbers := func(list []int64) []int64 {
		if len(list) == 0 || r.IntN(4) == 0 {
			return append(list, number())[:r.IntN(len(list)+2)]
		}
		list[r.IntN(len(list))] = number()
		return list
	}
	n := &g.Nodes[r.IntN(len(g.Nodes))]
	input := &n.Inputs[r.IntN(len(n.Inputs))]
	switch t := g.Constants[*input]; r.IntN(9) {
	case 0:
		g.Opset = oneOf(r, 6, 10, 11, 13)
	case 1:
		constants := slices.Sorted(maps.Keys(g.Constants))
		names := append(constants, "", g.Inputs[0].Name, oneOf(r, g.Nodes...).Outputs[0])
		*input = oneOf(r, names...)
	case 2:
		operators := strings.Fields(`Expand Tile Range Where Equal Shape ConstantOfShape DequantizeLinear Upsample
			Floor Sum ReduceProd Reshape Flatten Squeeze Unsqueeze Gather Slice Split Pad CumSum MatMul Gemm Conv
			ConvTranspose Pow Clip Div Softmax ReduceMax ScatterND Trilu Mod Size CastLike If Mean ReduceMin
			ReduceLogSumExp InstanceNormalization RMSNormalization LpNormalization Mish OneHot IsInf Not Sign Sin
			Less And ReduceL2 ReduceMean LSTM GRU Attention RotaryEmbedding`)
		n.Op, n.Attributes = oneOf(r, operators...), nil
	case 3:
		in := &g.Inputs[r.IntN(len(g.Inputs))]
		in.Shape = oneOf(r, []int{}, []int{1}, in.Shape[min(1, len(in.Shape)):], append([]int{1}, in.Shape...))
	case 8:
		g.Inputs[r.IntN(len(g.Inputs))].Type = graph.Type(r.IntN(18))
	case 4, 5:
		if t != nil && t.Type == graph.Int64 {
			*t = *of(numbers(modeltest.Elements[int64](t.Data))...)
		}
	default:
		for _, name := range slices.Sorted(maps.Keys(n.Attributes)) {
			if list, ok := n.Attributes[name].(graph.Ints); ok && r.IntN(3) == 0 {
				n.Attributes[name] = graph.Ints(numbers(list))
			} else if _, ok := n.Attributes[name].(graph.Int); ok && r.IntN(2) == 0 {
				n.Attributes[name] = graph.Int(number())
			}
		}
	}
}

// A damaged graph is refused, or gives a program that stays within its buffers.
func TestDamagedGraphs(t *testing.T) {
	graphs, refused := uint64(3000), uint64(0)
	if asmtest.Long() {
		graphs *= 100
	}
	for seed := range graphs {
		g, r := modeltest.Random(seed, 1+int(seed%4)).Graph, rand.New(rand.NewPCG(seed, 1))
		var options graph.Options
		if seed%7 == 0 {
			open := modeltest.RandomOpen(seed, 1+int(seed%4))
			g, options.Ranges = open.Graph, open.Ranges
		}
		for range 1 + r.IntN(4) {
			damage(r, g)
		}
		require.NotPanics(t, func() {
			if p, err := graph.Compile(g, options); err != nil {
				refused++
			} else {
				modeltest.CheckBounds(p)
			}
		}, "seed %d", seed)
	}
	require.Greater(t, refused, graphs/4)
}
