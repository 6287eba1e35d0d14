package graph_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/internal/op"
)

// runInPlace interprets p with outputs in the memory of inputs, as a map from the one to the other says.
func runInPlace(p *graph.Program, floats [][]float32, inputOf map[int]int) (outputs [][]float32) {
	for _, k := range p.Kernels {
		for _, refs := range [][]model.Ref{k.In, k.Out} {
			for i, r := range refs {
				if in, ok := inputOf[r.Index]; ok && r.Space == model.OutputSpace {
					refs[i].Space, refs[i].Index = model.InputSpace, in
				}
			}
		}
	}
	var inputs [][]byte
	for _, in := range floats {
		inputs = append(inputs, modeltest.Bytes(in))
	}
	readEarly := func(kernel op.Op, c op.Arrays) {
		for i := range c.In {
			if kernel.Traits().Inputs[i].Early {
				c.In[i].Data = slices.Clone(c.In[i].Data)
			}
		}
	}
	for out, data := range modeltest.Trace(p, inputs, readEarly) {
		if in, ok := inputOf[out]; ok {
			data = inputs[in]
		}
		outputs = append(outputs, modeltest.Elements[float32](data))
	}
	return outputs
}

func TestRandomGraphsRunInPlace(t *testing.T) {
	r, pairs := rand.New(rand.NewPCG(1, 2)), 0
	for seed := range uint64(600) {
		c := modeltest.Random(seed, 2+int(seed%8))
		p := compile(t, c.Graph)
		inputOf, taken := map[int]int{}, map[int]bool{}
		for _, out := range r.Perm(len(p.Outputs)) {
			for _, in := range p.Outputs[out].InPlace {
				_, done := inputOf[out]
				if !done && !taken[in] {
					inputOf[out], taken[in] = in, true
				}
			}
		}
		pairs += len(inputOf)
		require.NoError(t, c.Check(runInPlace(p, c.Inputs, inputOf)), "seed %d", seed)
	}
	assert.Greater(t, pairs, 100)
}

func TestStatesAreCopiedOnlyWhereOrderCannotHelp(t *testing.T) {
	for _, c := range []struct {
		name, kinds string
		build       func(n *net, x, state string) (y, next string)
	}{
		{"a recurrent layer", "Layer", func(n *net, x, state string) (string, string) {
			out := n.Ops("GRU", nil, 2, x, n.Weights(3, 1, 12, 3), n.Weights(4, 1, 12, 4), "", "", state)
			return out[0], out[1]
		}},
		{"the state is read after the next is made", "MatMul Softmax", func(n *net, x, state string) (string, string) {
			next := n.Op("Softmax", nil, n.Op("Slice", nil, n.Op("Reshape", nil, x, n.Ints(1, 1, -1)),
				n.Ints(0), n.Ints(4), n.Ints(2)))
			return n.Op("MatMul", nil, state, n.Weights(4, 4, 2)), next
		}},
		{"the state is mixed", "Softmax MatMul Map", func(n *net, x, state string) (string, string) {
			return n.Op("Softmax", nil, n.Op("Flatten", nil, x)), n.Op("MatMul", nil, state, n.Weights(4, 4, 4))
		}},
	} {
		n := modeltest.NewNet(17, 1)
		p := compile(t, n.Done(c.build(n, n.Input("x", 5, 1, 3), n.Input("state", 1, 1, 4))))
		assert.Equal(t, c.kinds, kinds(p), c.name)
		assert.Equal(t, []int{1}, p.Outputs[1].InPlace, c.name)
	}
}

func TestModelsWithoutStatePayNothing(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	p := compile(t, n.Done(n.Op("MatMul", nil, n.Input("x", 4, 4), n.Weights(4, 4, 4))))
	assert.Equal(t, "MatMul", kinds(p))
	assert.Empty(t, p.Outputs[0].InPlace)
}
