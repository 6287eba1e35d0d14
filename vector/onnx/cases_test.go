package onnx_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/onnx"
)

// TestCases interprets the models in the folders that match $RVASM_ONNX_CASES.
// Each is laid out as ONNX's backend tests are.
func TestCases(t *testing.T) {
	pattern := os.Getenv("RVASM_ONNX_CASES")
	if pattern == "" {
		t.Skip("set RVASM_ONNX_CASES to a pattern for folders with model.onnx and test_data_set_0")
	}
	models, err := filepath.Glob(filepath.Join(pattern, "model.onnx"))
	require.NoError(t, err)
	require.NotEmpty(t, models)
	for _, path := range models {
		dir := filepath.Dir(path)
		t.Run(filepath.Base(dir), func(t *testing.T) {
			g, err := onnx.ReadFile(path)
			require.NoError(t, err)
			shapes, inputs := map[string][]int{}, [][]byte{}
			for i, in := range g.Inputs {
				tensor := readTensor(t, dir, "input", i)
				shapes[in.Name], inputs = tensor.Shape, append(inputs, tensor.Data)
			}
			p, err := graph.Compile(g, graph.Options{Shapes: shapes})
			require.NoError(t, err)
			t.Logf("%d nodes, %d kernels, arena of %d", len(g.Nodes), len(p.Kernels), p.Arena)
			for i, got := range modeltest.InterpretBytes(p, inputs) {
				want := readTensor(t, dir, "output", i)
				require.Equal(t, graph.FormatShape(want.Shape), graph.FormatShape(p.Outputs[i].Shape))
				require.NoError(t, modeltest.CompareBytes(p.Outputs[i].Type, got, want.Data), "output %d", i)
			}
		})
	}
}

func readTensor(t *testing.T, dir, kind string, i int) *graph.Tensor {
	data, err := os.ReadFile(filepath.Join(dir, "test_data_set_0", fmt.Sprintf("%s_%d.pb", kind, i)))
	require.NoError(t, err)
	tensor, err := onnx.DecodeTensor(data)
	require.NoError(t, err)
	return tensor.Widened()
}
