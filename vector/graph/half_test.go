package graph_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

// inHalf returns a program with only the float16 kernels of g, and the types that those store.
func inHalf(t *testing.T, g *graph.Graph) (half, full *graph.Program, stored string) {
	full, err := graph.Compile(g, graph.Options{Half: true})
	require.NoError(t, err)
	half = new(*full)
	half.Kernels = full.HalfKernels
	var types []string
	for _, k := range half.Kernels {
		types = append(types, fmt.Sprint(k.Call.Op.Traits().Name, ":", k.Call.Out[0].Type))
	}
	return half, full, strings.Join(types, " ")
}

func TestHalfPrecision(t *testing.T) {
	const documented = 0.01 // of the root mean square
	n := modeltest.NewNet(17, 1)
	x := n.Op("Relu", nil, n.BatchNorm(n.Conv(n.Input("x", 1, 3, 12, 12), 3, 16, 3, 1, 1), 16))
	x = n.Op("Add", nil, x, n.Op("HardSwish", nil, n.Conv(x, 16, 16, 3, 1, 16)))
	x = n.Op("MaxPool", with{"kernel_shape": list(3, 3), "strides": list(2, 2)}, x)
	x = n.Op("Sigmoid", nil, n.Conv(x, 16, 24, 1, 1, 1))
	x = n.Op("Exp", nil, n.Conv(x, 24, 8, 3, 1, 1))
	x = n.Op("Softmax", with{"axis": graph.Int(1)}, n.Conv(x, 8, 8, 1, 1, 1))
	half, full, stored := inHalf(t, n.Done(x))
	const types = "conv:float16 conv:float16 pool:float16 conv:float16 conv:float32 conv:float32 softmax:float32"
	assert.Equal(t, types, stored)

	input := [][]float32{n.Uniform(3*12*12, -1, 1)}
	got, want := modeltest.Interpret(half, input)[0], modeltest.Interpret(full, input)[0]
	var errors, squares float64
	for i := range want {
		errors += math.Pow(float64(got[i]-want[i]), 2)
		squares += math.Pow(float64(want[i]), 2)
	}
	assert.NotZero(t, errors)
	assert.Less(t, math.Sqrt(errors/squares), documented)
}

func TestWeightsThatDoNotFitStayInFloat32(t *testing.T) {
	for _, weight := range []float32{1e5, 1e-6} {
		n := modeltest.NewNet(17, 1)
		x := n.Op("Relu", nil, n.Op("MatMul", nil, n.Input("x", 1, 2), n.Floats([]int{2, 2}, weight, 0, 0, weight)))
		x = n.Op("MatMul", nil, x, n.Floats([]int{2, 1}, 1, 1))
		half, _, _ := inHalf(t, n.Done(x))
		assert.InEpsilon(t, 2, modeltest.Interpret(half, [][]float32{{1 / weight, 1 / weight}})[0][0], 1e-3)
	}
}

func TestHalfPrecisionIsNeverTheDefault(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	assert.Nil(t, compile(t, n.Done(n.Conv(n.Input("x", 1, 3, 4, 4), 3, 4, 3, 1, 1))).HalfKernels)
}
