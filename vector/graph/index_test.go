package graph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

func TestEmbeddingsAreReadAsRowsAndSummedOnTheWay(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	lookUp := func() string { return n.Op("Gather", nil, n.Weights(1, 10, 4), n.InputLike(of[int64](0, 0, 0))) }
	words, segments := lookUp(), lookUp()
	n.Nodes[0].Name = "words"
	p := compile(t, n.Done(n.Op("Add", nil, n.Op("Add", nil, words, segments), n.Weights(1, 3, 4))))
	require.Equal(t, "Gather Gather", kinds(p))
	assert.Equal(t, tensor.Strides{1, 4}, p.Kernels[0].Call.In[0].Strides[1:])
	assert.Equal(t, model.VariableRef(tensor.FirstVariable), p.Kernels[0].Out[1])
	want := model.Variable{Kind: model.Fault, Message: `Gather "words": an index is out of range`}
	assert.Equal(t, want, p.Variables[0])
}

func TestTopKKeepsTheOrderOfEqualElements(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	x := of(1, nan, 3, 1, 0, 3)
	outputs := n.Ops("TopK", nil, 2, n.InputLike(x), n.Ints(4))
	got := runOnEachBackend(t, compile(t, n.Done(outputs...)), [][]byte{x.Data})
	assert.NoError(t, modeltest.Compare(modeltest.Elements[float32](got[0]), []float32{nan, 3, 3, 1}))
	assert.Equal(t, []int64{1, 2, 5, 0}, modeltest.Elements[int64](got[1]))
}

func TestMaxPoolGivesIndices(t *testing.T) {
	x := modeltest.Tensor([]int{1, 2, 2, 3}, 1, 5, 5, 7, 2, 0, -inf, -inf, -inf, -inf, -inf, 3)
	for order, want := range [][]int64{{0, 1, 3, 1, 6, 7, 6, 11}, {0, 2, 1, 2, 6, 8, 6, 11}} {
		n := modeltest.NewNet(17, 1)
		attributes := with{
			"kernel_shape": list(2, 2), "strides": list(1, 2), "pads": list(1, 1, 0, 0),
			"storage_order": graph.Int(order),
		}
		p := compile(t, n.Done(n.Ops("MaxPool", attributes, 2, n.InputLike(x))[1]))
		assert.Equal(t, want, modeltest.Elements[int64](modeltest.InterpretBytes(p, [][]byte{x.Data})[0]))
	}
}

func TestBadIndicesAreRefused(t *testing.T) {
	for message, build := range map[string]func(n *net, x string) string{
		"an index is out of range for shape [2]": func(n *net, x string) string {
			return n.Op("Add", nil, x, n.Op("GatherElements", nil, n.Weights(1, 2), n.Ints(2)))
		},
		"must be int32 or int64": func(n *net, x string) string { return n.Op("Gather", nil, x, x) },
		"[1] do not fit shape [2 3]": func(n *net, x string) string {
			return n.Op("GatherElements", nil, x, n.Ints(0))
		},
		"with 0 batch axes do not fit": func(n *net, x string) string {
			return n.Op("GatherND", nil, x, n.Ints(0, 0, 0))
		},
		"cannot take 4 elements": func(n *net, x string) string { return n.Op("TopK", nil, x, n.Ints(4)) },
		"have shape [2 3], and need [3]": func(n *net, x string) string {
			return n.Op("ScatterND", with{"reduction": graph.String("add")}, x, n.Ints(0), x)
		},
	} {
		n := modeltest.NewNet(18, 1)
		_, err := graph.Compile(n.Done(build(n, n.Input("x", 2, 3))), graph.Options{})
		assert.ErrorContains(t, err, message)
	}
}

func TestAssignmentsToSlicesAreCopies(t *testing.T) {
	for _, c := range []struct {
		tuples []int64
		copies bool
		want   []float32
	}{
		{[]int64{0, 1, 0, 2, 1, 1, -1, -1}, true, []float32{1, 7, 8, 4, 9, 10}},
		{[]int64{0, 1, 1, 1, 0, 2, 1, 2}, false, []float32{1, 7, 9, 4, 8, 10}},
	} {
		n := modeltest.NewNet(17, 1)
		at := n.Constant(modeltest.Tensor([]int{4, 2}, c.tuples...))
		p := compile(t, n.Done(n.Op("ScatterND", nil, n.Input("x", 2, 3), at, n.Floats([]int{4}, 7, 8, 9, 10))))
		assert.Equal(t, c.want, run(p, []float32{1, 2, 3, 4, 5, 6}))
		assert.Equal(t, c.copies, kinds(p) == "Map Map", kinds(p))
	}
}
