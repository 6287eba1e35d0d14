package modelrun_test

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/modelrun"
)

func npy(dictionary, data string) []byte {
	return []byte("\x93NUMPY\x01\x00" + string([]byte{byte(len(dictionary)), 0}) + dictionary + data)
}

func tensorOf(typ graph.Type, shape []int, elements any) *graph.Tensor {
	data, _ := binary.Append([]byte{}, binary.LittleEndian, elements)
	return &graph.Tensor{Type: typ, Shape: shape, Data: data}
}

func floats(x ...float32) *graph.Tensor { return tensorOf(graph.Float32, []int{len(x)}, x) }

func TestNPYInEachOrder(t *testing.T) {
	want := tensorOf(graph.Int16, []int{2, 3}, []int16{1, 2, 3, 4, 5, 6})
	for _, file := range [][]byte{
		npy("{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }\n",
			"\x01\x00\x02\x00\x03\x00\x04\x00\x05\x00\x06\x00"),
		npy("{'descr': '>i2', 'fortran_order': True, 'shape': (2L, 3L), }\n",
			"\x00\x01\x00\x04\x00\x02\x00\x05\x00\x03\x00\x06"),
		modelrun.EncodeNPY(want),
	} {
		got, err := modelrun.DecodeNPY(file)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for _, shape := range [][]int{{}, {0, 4}} {
		file := modelrun.EncodeNPY(tensorOf(graph.Bool, shape, make([]bool, graph.Count(shape))))
		assert.Equal(t, graph.Count(shape), len(file)%64, "the data must start at a multiple of 64")
		got, err := modelrun.DecodeNPY(file)
		require.NoError(t, err)
		assert.Equal(t, shape, got.Shape)
	}
}

func TestBadNPY(t *testing.T) {
	good := modelrun.EncodeNPY(floats(1, 2))
	for message, file := range map[string][]byte{
		"has 7 bytes of data": good[:len(good)-1],
		"truncated":           good[:20],
		"not in NumPy's":      []byte("1,2,3\n"),
		"numpy.savez":         []byte("PK\x03\x04"),
		"damaged":             npy("{}", "    "),
		"neither real":        npy("{'descr': '<c8', 'fortran_order': False, 'shape': (), }", "12345678"),
		"exceeds the limit":   npy("{'descr': '<f4', 'fortran_order': False, 'shape': (4294967296, 4294967296), }", ""),
	} {
		_, err := modelrun.DecodeNPY(file)
		assert.ErrorContains(t, err, message)
	}
}

func TestConvertLosesNoInteger(t *testing.T) {
	got, err := modelrun.Convert(tensorOf(graph.Float64, []int{2}, []float64{0.1, -3}), graph.Float32)
	require.NoError(t, err)
	assert.Equal(t, floats(0.1, -3), got)
	got, err = modelrun.Convert(floats(7, 255), graph.Uint8)
	require.NoError(t, err)
	assert.Equal(t, []byte{7, 255}, got.Data)
	for _, x := range []float32{0.5, 256, -1, float32(math.NaN())} {
		_, err = modelrun.Convert(floats(x), graph.Uint8)
		assert.ErrorContains(t, err, "it is uint8, and element 0 of the float32 data is")
	}
}

func TestSummaryAndDifference(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	assert.Equal(t, "float32 4, least -1, mean 1, greatest 3 at [2], 1 NaN\n  [1 NaN 3 -1]",
		modelrun.Summary(floats(1, nan, 3, -1)))

	d, err := modelrun.Compare(floats(nan, inf, 3.001, 4.5), floats(nan, inf, 3, 4))
	require.NoError(t, err)
	assert.Equal(t, 1, d.Outside)
	assert.Equal(t, "largest error 0.5 at [3] (4.5 for 4), 0.1 of the root mean square", d.String())
	d, _ = modelrun.Compare(floats(1, nan), floats(inf, 1))
	assert.Equal(t, 2, d.Outside)
	_, err = modelrun.Compare(floats(1), floats(1, 2))
	assert.ErrorContains(t, err, "the shape is [1], and should be [2]")
}
