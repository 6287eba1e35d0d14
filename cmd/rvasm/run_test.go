package main

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/gotooltest"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/modelrun"
)

func littleEndian(elements any) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, elements)
	return data
}

// rowsAsProto returns a TensorProto of float32 with rows of four.
func rowsAsProto(x ...float32) []byte {
	const dims, dataType, rawData = 1 << 3, 2 << 3, 9<<3 | 2
	return append([]byte{dims, byte(len(x) / 4), dims, 4, dataType, 1, rawData, byte(4 * len(x))}, littleEndian(x)...)
}

func TestRunScripts(t *testing.T) {
	asmtest.QEMU.Path(t)
	row := func(typ graph.Type, elements any) []byte {
		return modelrun.EncodeNPY(&graph.Tensor{Type: typ, Shape: []int{1, 4}, Data: littleEndian(elements)})
	}
	files := map[string][]byte{
		"x.npy":                            row(graph.Float64, []float64{1, -2, 3, 0.5}),
		"want.npy":                         row(graph.Float32, []float32{-1, -2, -3, -0.5}),
		"case/model.onnx":                  chainModel("Abs", "Neg"),
		"case/test_data_set_0/input_0.pb":  rowsAsProto(1, -2, 3, 4),
		"case/test_data_set_0/output_0.pb": rowsAsProto(-1, -2, -3, -4),
		"case/test_data_set_1/input_0.pb":  rowsAsProto(1, 1, 1, 1, 2, 2, 2, 2),
		"case/test_data_set_1/output_0.pb": rowsAsProto(-1, -1, -1, -1, -2, -2.5, -2, -2),
	}
	params := testscript.Params{Dir: "testdata/run", RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		for name, data := range files {
			path := filepath.Join(env.WorkDir, name)
			require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
			require.NoError(t, os.WriteFile(path, data, 0o666))
		}
		return nil
	}}
	require.NoError(t, gotooltest.Setup(&params))
	testscript.Run(t, params)
}
