package onnx_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/onnx"
)

type message = modeltest.Message

func TestRoundTrip(t *testing.T) {
	for seed := range uint64(50) {
		file := modeltest.Encode(modeltest.Random(seed, 10).Graph)
		g, err := onnx.Decode(file, nil)
		require.NoError(t, err)
		assert.Equal(t, file, modeltest.Encode(g))
	}
}

func TestEachTruncationIsNamed(t *testing.T) {
	file := modeltest.Encode(modeltest.Random(1, 3).Graph)
	for size := 1; size < len(file); size++ {
		_, err := onnx.Decode(file[:size], nil)
		require.ErrorContains(t, err, "truncated", "%d of %d bytes", size, len(file))
	}
}

const lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12345\n"

func TestOtherFiles(t *testing.T) {
	for content, want := range map[string]string{
		"":                "the file is empty",
		lfsPointer:        "Git LFS pointer",
		"<!DOCTYPE html>": "not an ONNX model",
		"PK\x03\x04":      "not an ONNX model",
		"\x08\x07\x3b":    "damaged",
	} {
		_, err := onnx.Decode([]byte(content), nil)
		assert.ErrorContains(t, err, want)
	}
}

func TestOtherFormatsAreNamed(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"m.tflite": {"\x1c\x00\x00\x00TFL3", "tf2onnx"},
		"m.onnx":   {"GGUF\x03", "GGUF file"},
		"m.pt":     {"PK\x03\x04", "torch.onnx.export"},
		"m.pth":    {"\x80\x02", "torch.onnx.export"},
	} {
		path := filepath.Join(t.TempDir(), name)
		require.NoError(t, os.WriteFile(path, []byte(c.content), 0o666))
		_, err := onnx.ReadFileWithin(path, 1) // even one that is too large
		assert.ErrorContains(t, err, c.want)
	}
}

func TestDomainsAndNamesOfDimensions(t *testing.T) {
	want := &graph.Graph{
		Opset:     17,
		Domains:   map[string]int{"com.microsoft": 1},
		Inputs:    []graph.Input{{Name: "ids", Type: graph.Int64, Shape: []int{0, 3}, Dims: []string{"batch", ""}}},
		Outputs:   []string{"ids"},
		Constants: map[string]*graph.Tensor{},
	}
	got, err := onnx.Decode(modeltest.Encode(want), nil)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestInitializerListedAsInput(t *testing.T) {
	n := modeltest.NewNet(8, 1)
	sum := n.Op("Add", nil, n.Input("x", 0, 2), n.Input(n.Weights(1, 2), 2))
	g, err := onnx.Decode(modeltest.Encode(n.Done(sum)), nil)
	require.NoError(t, err)
	assert.Equal(t, []graph.Input{{Name: "x", Type: graph.Float32, Shape: []int{0, 2}}}, g.Inputs)
}

func TestElementEncodings(t *testing.T) {
	head := func(elem graph.Type) message { return modeltest.TensorHead("w", elem, 2) }
	inf := float32(math.Inf(1))
	for _, c := range []struct {
		tensor message
		floats []float32
		data   []byte
	}{
		{tensor: head(graph.Float32).Float(4, 1).Float(4, -2), floats: []float32{1, -2}},
		{tensor: head(graph.Float32).Text(4, "\x00\x00\x80\x3f\x00\x00\x00\xc0"), floats: []float32{1, -2}},
		{tensor: head(graph.Float16).Text(9, "\x00\xc1\x01\x00"), floats: []float32{-2.5, 0x1p-24}},
		{tensor: head(graph.Float16).Int(5, 0x7c00).Int(5, 0x7bff), floats: []float32{inf, 65504}},
		{tensor: head(graph.BFloat16).Text(9, "\x80\x3f\x00\xc0"), floats: []float32{1, -2}},
		{tensor: head(graph.Float64).Text(10, "\x00\x00\x00\x00\x00\x00\xf0\x3f\x00\x00\x00\x00\x00\x00\x00\xc0"),
			data: modeltest.Bytes([]float64{1, -2})},
		{tensor: head(graph.Bool).Int(5, 0).Int(5, 2), data: []byte{0, 1}},
		{tensor: head(graph.Int8).Text(9, "\xff\x7f"), data: modeltest.Bytes([]int8{-1, 127})},
		{tensor: head(graph.Uint8).Int(5, 255).Int(5, 127), data: []byte{255, 127}},
		{tensor: head(graph.Int32).Int(5, -3).Int(5, 4), data: modeltest.Bytes([]int32{-3, 4})},
		{tensor: head(graph.Int64).Text(7, "\x01\x80\x01"), data: modeltest.Bytes([]int64{1, 128})},
	} {
		got, err := onnx.DecodeTensor(c.tensor)
		require.NoError(t, err)
		if c.floats != nil {
			assert.Equal(t, c.floats, modeltest.Elements[float32](got.Widened().Data))
		} else {
			assert.Equal(t, c.data, got.Data)
		}
	}
}

func TestTensorLimits(t *testing.T) {
	for want, tensor := range map[string]message{
		"does not have the 3 elements":     modeltest.TensorHead("w", graph.Float32, 3).Float(4, 1),
		"the limit of 268435456 elements":  modeltest.TensorHead("w", graph.Float32, 1<<30, 1<<30, 1<<4),
		"has a negative dimension":         modeltest.TensorHead("w", graph.Float32, -1),
		"9 axes, more than the limit of 8": modeltest.TensorHead("w", graph.Float32, 1, 1, 1, 1, 1, 1, 1, 1, 1),
	} {
		_, err := onnx.DecodeTensor(tensor)
		assert.ErrorContains(t, err, want)
	}
}

func TestSizeLimit(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	bytes := n.Constant(&graph.Tensor{Type: graph.Float16, Shape: []int{20_000}, Data: make([]byte, 40_000)})
	path := filepath.Join(t.TempDir(), "m.onnx")
	require.NoError(t, os.WriteFile(path, modeltest.Encode(n.Done(bytes)), 0o666))
	for limit, refused := range map[int]bool{5_000: true, 50_000: true, 100_000: false} {
		_, err := onnx.ReadFileWithin(path, limit)
		var size *onnx.SizeError
		assert.Equal(t, refused, errors.As(err, &size), limit)
	}
}

func TestNestingLimit(t *testing.T) {
	g := new(graph.Graph)
	for range 20 {
		g = &graph.Graph{Opset: 17, Nodes: []graph.Node{{Op: "If", Attributes: modeltest.With{"then_branch": g}}}}
	}
	_, err := onnx.Decode(modeltest.Encode(g), nil)
	assert.ErrorContains(t, err, "graphs nest deeper than the limit of 16")
}

func TestExternalData(t *testing.T) {
	outside := t.TempDir()
	dir, data := filepath.Join(outside, "model"), "skip\x00\x00\x80\x3f"
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "sub"), 0o777))
	files := map[string]string{"sub/w.bin": data, "../other.bin": data, "short.bin": data[:6], "lfs.bin": lfsPointer}
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	read := func(location string) (*graph.Graph, error) {
		tensor := modeltest.TensorHead("w", graph.Float32, 1).Int(14, 1).
			Bytes(13, message{}.Text(1, "location").Text(2, location)).
			Bytes(13, message{}.Text(1, "offset").Text(2, "4"))
		path := filepath.Join(dir, "m.onnx")
		require.NoError(t, os.WriteFile(path, modeltest.Encode(modeltest.NewNet(17, 1).Done("w"), tensor), 0o666))
		return onnx.ReadFile(path)
	}
	for _, location := range []string{"sub/w.bin", "./sub/w.bin", `sub\w.bin`} {
		g, err := read(location)
		require.NoError(t, err)
		assert.Equal(t, modeltest.Bytes([]float32{1}), g.Constants["w"].Data)
	}
	refusals := map[string]string{
		"../other.bin": "outside the model's folder",
		"/other.bin":   "outside the model's folder",
		"short.bin":    "truncated",
		"lfs.bin":      "Git LFS pointer",
		"sub":          "not a regular file",
		"missing.bin":  "missing.bin",
	}
	if os.Symlink(filepath.Join(outside, "other.bin"), filepath.Join(dir, "link.bin")) == nil {
		refusals["link.bin"] = "escapes"
	}
	for location, want := range refusals {
		_, err := read(location)
		assert.ErrorContains(t, err, want)
	}
}

// FuzzModel reads and compiles. What compiles must stay within its buffers.
func FuzzModel(f *testing.F) {
	for seed := range uint64(100) {
		file := modeltest.Encode(modeltest.Random(seed, 1+int(seed%3)).Graph)
		if len(file) < 1000 {
			f.Add(file)
		}
	}
	for elem := range graph.BFloat16 + 1 {
		n := modeltest.NewNet(17, 1)
		pair := &graph.Tensor{Type: elem, Shape: []int{2}, Data: make([]byte, 2*elem.Size())}
		x, k := n.InputLike(pair), n.Constant(pair)
		chosen := n.Op("Where", nil, n.Op("Equal", nil, x, k), x, k)
		f.Add(modeltest.Encode(n.Done(n.Op("Cast", modeltest.With{"to": graph.Int(graph.Int8)}, chosen))))
	}
	for seed := range uint64(200) {
		c := modeltest.RandomOpen(seed, 1+int(seed%3))
		for i, in := range c.Graph.Inputs {
			for _, r := range c.Ranges[in.Name] {
				if r.Min < r.Max {
					r.Max = -1
				}
				c.Graph.Inputs[i].Shape = append(c.Graph.Inputs[i].Shape, r.Max)
			}
		}
		file := modeltest.Encode(c.Graph)
		if len(file) < 1500 {
			f.Add(file)
		}
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		g, err := onnx.Decode(file, nil)
		if err != nil {
			return
		}
		for _, options := range []graph.Options{{}, {Ranges: rangesFor(g, 0)}, {Ranges: rangesFor(g, 1)}} {
			if p, err := graph.Compile(g, options); err == nil {
				modeltest.CheckBounds(p)
			}
		}
	})
}

// rangesFor gives a short range to each open dimension of g's inputs.
func rangesFor(g *graph.Graph, least int) map[string][]graph.Range {
	ranges := map[string][]graph.Range{}
	for _, in := range g.Inputs {
		for _, n := range in.Shape {
			r := graph.Range{Min: n, Max: n}
			if n < 1 {
				r = graph.Range{Min: least, Max: 4}
			}
			ranges[in.Name] = append(ranges[in.Name], r)
		}
	}
	return ranges
}

func BenchmarkDecode(b *testing.B) {
	file := modeltest.Encode(modeltest.ResNet50())
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		_, err := onnx.Decode(file, nil)
		require.NoError(b, err)
	}
}
