package graph_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/exectest"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

type (
	ranges = map[string][]graph.Range
	shapes = map[string][]int
)

// spans returns ranges from their ends, two for each.
func spans(ends ...int) (list []graph.Range) {
	for pair := range slices.Chunk(ends, 2) {
		list = append(list, graph.Range{Min: pair[0], Max: pair[1]})
	}
	return list
}

// openInput adds an input whose shape the options give. Its axes may have names.
func openInput(n *net, name string, elem graph.Type, dims ...string) string {
	n.Inputs = append(n.Inputs, graph.Input{Name: name, Type: elem, Dims: dims})
	return name
}

func compileOpen(t *testing.T, g *graph.Graph, r ranges) *graph.Program {
	t.Helper()
	p, err := graph.Compile(g, graph.Options{Ranges: r})
	require.NoError(t, err)
	return p
}

func lengthOf(n *net, x string, axis int) string {
	return n.Op("Gather", nil, n.Op("Shape", nil, x), n.Ints(axis))
}

func joined(n *net, axis int, parts ...string) string {
	return n.Op("Concat", with{"axis": graph.Int(axis)}, parts...)
}

const decoderWidth, decoderHeads, decoderWords = 8, 2, 11

// decoder returns one layer as Hugging Face's models have it. It gives the last token's scores, and the new cache.
func decoder() *graph.Graph {
	const width, heads = decoderWidth, decoderHeads
	n := modeltest.NewNet(17, 1)
	ids, mask := openInput(n, "ids", graph.Int64), openInput(n, "mask", graph.Int64)
	past := openInput(n, "past", graph.Float32)
	batch, tokens, cached := lengthOf(n, ids, 0), lengthOf(n, ids, 1), lengthOf(n, past, 2)
	total := n.Op("Add", nil, cached, tokens)
	positions := n.Op("Slice", nil, n.Weights(1, 16, width), cached, total)
	x := n.Op("Add", nil, n.Op("Gather", nil, n.Weights(1, decoderWords, width), ids), positions)
	project := func() string {
		rows := n.Op("Reshape", nil, x, n.Ints(-1, width))
		rows = n.Op("Gemm", nil, rows, n.Weights(width, width, width), n.Weights(width, width))
		byHead := n.Op("Reshape", nil, rows, joined(n, 0, batch, tokens, n.Ints(heads, -1)))
		return n.Op("Transpose", with{"perm": list(0, 2, 1, 3)}, byHead)
	}
	queries, present := project(), joined(n, 2, past, project())
	scores := n.Op("MatMul", nil, queries, n.Op("Transpose", with{"perm": list(0, 1, 3, 2)}, present))

	own := n.Op("Unsqueeze", nil, n.Op("Range", nil, cached, total, n.Ints(1)), n.Ints(1))
	causal := n.Op("LessOrEqual", nil, n.Op("Range", nil, n.Ints(0), total, n.Ints(1)), own)
	seen := n.Op("And", nil, causal, cast(n, n.Op("Unsqueeze", nil, mask, n.Ints(1, 2)), graph.Bool))
	shares := n.Op("Softmax", nil, n.Op("Where", nil, seen, scores, n.Floats(nil, -1e9)))
	y := n.Op("Transpose", with{"perm": list(0, 2, 1, 3)}, n.Op("MatMul", nil, shares, present))
	last := n.Op("Slice", nil, n.Op("Reshape", nil, y, n.Ints(0, 0, -1)), n.Ints(-1), n.Ints(math.MaxInt), n.Ints(1))
	return n.Done(n.Op("MatMul", nil, last, n.Weights(width, width, decoderWords)), present)
}

// A prompt and then one token at a time, with the cache, give what the whole text gives at a fixed shape without one.
func TestDecoderWithCache(t *testing.T) {
	const batch, heads, depth = 2, decoderHeads, decoderWidth / decoderHeads
	text := [batch][]int64{{3, 1, 4, 1, 5, 9, 2}, {2, 7, 1, 8, 2, 8, 10}}
	inputs := func(cached, total int, cache []byte) (shapes, [][]byte) {
		ids := slices.Concat(text[0][cached:total], text[1][cached:total])
		mask := slices.Repeat([]int64{1}, batch*total)
		mask[1] = 0
		s := shapes{"ids": {batch, total - cached}, "mask": {batch, total}, "past": {batch, heads, cached, depth}}
		return s, [][]byte{modeltest.Bytes(ids), modeltest.Bytes(mask), cache}
	}
	g := decoder()
	p := compileOpen(t, g, ranges{
		"ids": spans(1, 3, 1, 6), "mask": spans(1, 3, 1, 12), "past": spans(1, 3, heads, heads, 0, 11, depth, depth),
	})
	var jobs []exectest.Job
	var wants []modeltest.Result
	cached, cache := 0, []byte(nil)
	for _, total := range []int{4, 5, 7} {
		whole, data := inputs(0, total, nil)
		fixed, err := graph.Compile(g, graph.Options{Shapes: whole})
		require.NoError(t, err)
		want, err := modeltest.InterpretAt(fixed, nil, data)
		require.NoError(t, err)

		job := exectest.Job{Model: p}
		for _, out := range want.Outputs {
			job.Outputs = append(job.Outputs, make([]byte, len(out)))
		}
		job.Shapes, job.Inputs = inputs(cached, total, cache)
		jobs, wants = append(jobs, job), append(wants, want)
		cached, cache = total, want.Outputs[1]
	}
	exectest.Run(t, jobs, func(t *testing.T, _ exec.Target, results []exectest.Result) {
		for i, got := range results {
			require.Empty(t, got.Error)
			assert.Equal(t, wants[i].Shapes, got.Shapes)
			for j, port := range p.Outputs {
				assert.NoError(t, modeltest.CompareBytes(port.Type, got.Outputs[j], wants[i].Outputs[j]))
			}
		}
	})

	// One copy spreads each input, and one compacts the cache. The reshapes around Gemm take none.
	assert.Equal(t, 3, strings.Count(kinds(p), "Spread"), kinds(p))
	assert.Equal(t, 1, strings.Count(kinds(p), "Compact"), kinds(p))

	_, err := modeltest.InterpretAt(p, shapes{"ids": {1, 1}, "mask": {1, 5}, "past": {1, heads, 5, depth}}, nil)
	assert.ErrorContains(t, err, `needs "ids"[1] + "past"[2] to equal "mask"[1]`)
}

// branches returns the attributes of an If that chooses between two tensors from around it.
func branches(yes, no string) with {
	return with{"then_branch": &graph.Graph{Outputs: []string{yes}}, "else_branch": &graph.Graph{Outputs: []string{no}}}
}

// The input holds 1, 2, 3 and so on, and has from 0 to 6 elements.
func TestLengthsAsValues(t *testing.T) {
	for name, c := range map[string]struct {
		build func(n *net, x, length string) string
		want  map[int][]float32 // by the length
	}{
		"a function of the length": {func(n *net, x, length string) string {
			return n.Op("Mul", nil, x, n.Op("Sqrt", nil, cast(n, length, graph.Float32)))
		}, map[int][]float32{0: {}, 1: {1}, 4: {2, 4, 6, 8}}},
		"a fraction of it": {func(n *net, x, length string) string {
			return n.Op("Div", nil, cast(n, n.Op("Size", nil, x), graph.Float32), n.Floats(nil, 4))
		}, map[int][]float32{0: {0}, 5: {1.25}}},
		"a ceiling": {func(n *net, x, length string) string {
			third := n.Op("Ceil", nil, n.Op("Div", nil, cast(n, length, graph.Float32), n.Floats(nil, 3)))
			return n.Op("Slice", nil, x, n.Ints(0), cast(n, third, graph.Int64))
		}, map[int][]float32{0: {}, 3: {1}, 4: {1, 2}}},
		"padding to a multiple": {func(n *net, x, length string) string {
			missing := n.Op("Mod", nil, n.Op("Neg", nil, length), n.Ints(4))
			blocks := n.Op("Reshape", nil, n.Op("Pad", nil, x, joined(n, 0, n.Ints(0), missing)), n.Ints(-1, 4))
			return n.Op("ReduceSum", nil, blocks, n.Ints(1))
		}, map[int][]float32{0: {}, 2: {3}, 4: {10}, 6: {10, 11}}},
		"wrapping around": {func(n *net, x, _ string) string {
			return n.Op("Pad", with{"mode": graph.String("wrap")}, x, n.Ints(2, 1))
		}, map[int][]float32{2: {1, 2, 1, 2, 1}, 4: {3, 4, 1, 2, 3, 4, 1}}},
		"a falling range": {func(n *net, _, length string) string {
			return n.Op("Range", nil, cast(n, length, graph.Float32), n.Floats(nil, 0), n.Floats(nil, -2))
		}, map[int][]float32{0: {}, 4: {4, 2}, 5: {5, 3, 1}}},
		"as many of the greatest as there are": {func(n *net, x, length string) string {
			return n.Ops("TopK", nil, 2, x, n.Op("Min", nil, length, n.Ints(3)))[0]
		}, map[int][]float32{0: {}, 2: {2, 1}, 6: {6, 5, 4}}},
		"an If that the range decides": {func(n *net, x, length string) string {
			return n.Op("If", branches(x, n.Floats(nil, 9)), n.Op("Less", nil, length, n.Ints(7)))
		}, map[int][]float32{2: {1, 2}}},
		"an If that the length decides": {func(n *net, x, length string) string {
			return n.Op("If", branches(x, n.Op("Neg", nil, x)), n.Op("Equal", nil, length, n.Ints(1)))
		}, map[int][]float32{1: {1}, 2: {-1, -2}}},
		"an assignment to a slice": {func(n *net, x, length string) string {
			half := n.Op("Div", nil, length, n.Ints(2))
			places := n.Op("Slice", nil, n.Op("Range", nil, n.Ints(0), length, n.Ints(1)), n.Ints(0), half)
			whole := n.Op("Slice", nil, n.Op("Shape", nil, x), n.Ints(1), n.Ints(math.MaxInt))
			updates := n.Op("Expand", nil, n.Floats(nil, 9), joined(n, 0, n.Op("Shape", nil, places), whole))
			return n.Op("ScatterND", nil, x, n.Op("Reshape", nil, places, n.Ints(-1, 1)), updates)
		}, map[int][]float32{1: {1}, 5: {9, 9, 3, 4, 5}}},
		"a sum of a constant": {func(n *net, _, length string) string {
			return n.Op("ReduceSum", nil, n.Op("Slice", nil, n.Floats([]int{4}, 1, 2, 4, 8), n.Ints(0), length))
		}, map[int][]float32{0: {0}, 3: {7}, 6: {15}}},
	} {
		t.Run(name, func(t *testing.T) {
			n := modeltest.NewNet(19, 1)
			x := openInput(n, "x", graph.Float32)
			p := compileOpen(t, n.Done(c.build(n, x, lengthOf(n, x, 0))), ranges{x: spans(0, 6)})
			for length, want := range c.want {
				data := modeltest.Bytes([]float32{1, 2, 3, 4, 5, 6}[:length])
				got, err := modeltest.InterpretAt(p, shapes{x: {length}}, [][]byte{data})
				require.NoError(t, err)
				assert.Equal(t, want, modeltest.Elements[float32](got.Outputs[0]), "at %d", length)
			}
		})
	}
}

func TestConstantsWithOpenAxesAreFolded(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	x := openInput(n, "x", graph.Float32)
	positions := n.Op("Range", nil, n.Ints(0), lengthOf(n, x, 0), n.Ints(1))
	embedded := n.Op("Sin", nil, n.Op("Gather", nil, n.Weights(1, 20, 4), positions))
	assert.Equal(t, "Map", kinds(compileOpen(t, n.Done(n.Op("Add", nil, x, embedded)), ranges{x: spans(1, 20, 4, 4)})))
}

func TestArithmeticOnALengthThatTheDataDecide(t *testing.T) {
	boxes := modeltest.Tensor[float32]([]int{1, 2, 4}, 0, 0, 1, 1, 5, 5, 6, 6)
	n := modeltest.NewNet(17, 1)
	selected := n.Op("NonMaxSuppression", nil,
		n.Constant(boxes), n.Input("scores", 1, 1, 2), n.Ints(2), n.Floats(nil, 0.5), n.Floats(nil, 0.5))
	flat := n.Op("Reshape", nil, selected, n.Ints(-1))
	p := compile(t, n.Done(joined(n, 0, flat, n.Op("Shape", nil, flat))))
	wants := [][]int64{{0}, {0, 0, 1, 3}, {0, 0, 1, 0, 0, 0, 6}}
	var jobs []exectest.Job
	for _, scores := range [][]float32{{0, 0}, {0, 1}, {0.75, 1}} {
		out := make([]byte, modeltest.PortBytes(p.Outputs[0]))
		jobs = append(jobs, exectest.Job{Model: p, Inputs: [][]byte{modeltest.Bytes(scores)}, Outputs: [][]byte{out}})
	}
	exectest.Run(t, jobs, func(t *testing.T, _ exec.Target, results []exectest.Result) {
		for i, want := range wants {
			require.Equal(t, [][]int{{len(want)}}, results[i].Shapes)
			assert.Equal(t, want, modeltest.Elements[int64](results[i].Outputs[0])[:len(want)])
		}
	})
}

func TestEmptyTensors(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	none, x := openInput(n, "none", graph.Float32), n.Input("x", 1, 2)
	product := n.Op("Softmax", nil, n.Op("MatMul", nil, none, n.Weights(2, 2, 3)))
	sums := n.Op("Gemm", with{"transA": graph.Int(1)}, none, none)
	p, err := graph.Compile(n.Done(product, joined(n, 0, none, x), sums), graph.Options{Shapes: shapes{none: {0, 2}}})
	require.NoError(t, err)
	got, err := modeltest.InterpretAt(p, nil, [][]byte{nil, of[float32](1, 2).Data})
	require.NoError(t, err)
	assert.Equal(t, [][]int{{0, 3}, {1, 2}, {2, 2}}, got.Shapes)
	assert.Equal(t, [][]byte{{}, of[float32](1, 2).Data, make([]byte, 16)}, got.Outputs)
}

func TestInputsThatDisagree(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	x, y := openInput(n, "x", graph.Float32, "batch", "?"), openInput(n, "y", graph.Float32, "batch", "?")
	z := openInput(n, "z", graph.Float32)
	sum := n.Op("Add", nil, x, z)
	n.Nodes[0].Name = "sum"
	p := compileOpen(t, n.Done(sum, n.Op("Gather", with{"axis": graph.Int(1)}, y, n.Ints(2))),
		ranges{x: spans(1, 4, 1, 9), y: spans(1, 4, 1, 9), z: spans(1, 12)})
	for want, s := range map[string]shapes{
		`"y"[0] must equal "x"[0], since both are "batch"`: {x: {1, 9}, y: {2, 9}, z: {9}},
		`Add node "sum" needs "x"[1] to equal "z"[0]`:      {x: {1, 9}, y: {1, 9}, z: {1}},
		`needs 3 to be at most "y"[1]`:                     {x: {1, 5}, y: {1, 2}, z: {5}},
	} {
		_, err := modeltest.InterpretAt(p, s, nil)
		assert.ErrorContains(t, err, want)
	}
}

func TestRangesThatAreRefused(t *testing.T) {
	identity := func(n *net, x string) string { return x }
	for want, c := range map[string]struct {
		ranges []graph.Range
		build  func(n *net, x string) string
	}{
		"which [5..2] does not fit": {spans(5, 2), identity},
		"exceeds the limit":         {spans(1, 1<<20, 1, 1<<20), identity},
		"axis 3 of shape [1 1 4 3..9] has a range of lengths, but must be fixed, since it is one along which": {
			spans(1, 1, 1, 1, 4, 4, 3, 9), func(n *net, x string) string { return n.Conv(x, 1, 1, 3, 1, 1) }},
		"shapes [[1..4] [4]] do not broadcast together": {
			spans(1, 4), func(n *net, x string) string { return n.Op("Add", nil, x, n.Weights(1, 4)) }},
		"shape [1..4 2] cannot become [8]": {
			spans(1, 4, 2, 2), func(n *net, x string) string { return n.Op("Reshape", nil, x, n.Ints(8)) }},
		"since it is one that is dropped if it is 1": {
			spans(1, 4), func(n *net, x string) string { return n.Op("Squeeze", nil, x) }},
		"must be a constant, but depends on an axis with a range": {
			spans(1, 4), func(n *net, x string) string { return n.Op("CumSum", nil, x, lengthOf(n, x, 0)) }},
		"the lengths decide between the shapes [1..4] and []": {spans(1, 4), func(n *net, x string) string {
			single := n.Op("Equal", nil, lengthOf(n, x, 0), n.Ints(1))
			return n.Op("If", branches(x, n.Floats(nil, 0)), single)
		}},
	} {
		n := modeltest.NewNet(17, 1)
		x := openInput(n, "x", graph.Float32)
		_, err := graph.Compile(n.Done(c.build(n, x)), graph.Options{Ranges: ranges{x: c.ranges}})
		assert.ErrorContains(t, err, want)
	}
}

func TestQuantizedProductsWithRanges(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	x := modeltest.Tensor([]int{4, 4, 3}, n.Uniform(48, -1, 2)...)
	quantized := n.Ops("DynamicQuantizeLinear", nil, 3, n.InputLike(x))
	bytes, zero := quantized[0], quantized[2]
	weights := n.Constant(modeltest.Tensor[int8]([]int{3, 2}, 1, -2, 30, 4, -128, 6))
	transposed := n.Op("Transpose", with{"perm": list(0, 2, 1)}, bytes)
	byConstant := n.Op("MatMulInteger", nil, bytes, weights, zero)
	byItself := n.Op("MatMulInteger", nil, transposed, bytes, zero, zero)
	g := n.Done(byConstant, byItself)
	compared, err := compareWithFixedShapes(t, "", *g, []*graph.Tensor{x}, 4)
	require.NoError(t, err)
	assert.GreaterOrEqual(t, compared, 3)
}
