package graph_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

func TestFixedInputs(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	n.Inputs = []graph.Input{{Name: "shape", Type: graph.Int64, Shape: []int{0}}}
	gain := n.Input("gain", 2)
	g := n.Done(n.Op("Mul", nil, n.Op("Reshape", nil, n.Input("x", 4), "shape"), gain))
	fixed := func(shape, gain string) (*graph.Program, error) {
		return graph.Compile(g, graph.Options{Values: map[string]string{"shape": shape, "gain": gain}})
	}
	p, err := fixed("2, -1", "0.5")
	require.NoError(t, err)
	require.Len(t, p.Inputs, 1)
	assert.Equal(t, []int{2, 2}, p.Outputs[0].Shape)
	assert.Equal(t, []float32{1, 2, 3, 4}, run(p, []float32{2, 4, 6, 8}))

	_, err = fixed("2.5", "1,2,3")
	assert.EqualError(t, err, `input "shape" is int64, which cannot hold the value "2.5"
input "gain" of shape 2 is given 3 values`)
}

func TestCutAtATensor(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	negated := n.Op("Neg", nil, n.Input("x", 1))
	g := n.Done(n.Op("Unheard", nil, negated))
	p, err := graph.Compile(g, graph.Options{Outputs: []string{negated}})
	require.NoError(t, err)
	assert.Equal(t, negated, p.Outputs[0].Name)
	assert.Equal(t, []float32{-1}, run(p, []float32{1}))

	_, err = graph.Compile(g, graph.Options{Outputs: []string{"y"}})
	assert.EqualError(t, err, `tensor "y" is not an input, a constant or the output of a node`)
}

func TestNodesInAnyOrder(t *testing.T) {
	for seed := range uint64(50) {
		c := modeltest.Random(seed, 8)
		slices.Reverse(c.Graph.Nodes)
		require.NoError(t, c.Check(modeltest.Interpret(compile(t, c.Graph), c.Inputs)), "seed %d", seed)
	}
}

func TestCycle(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	_, err := graph.Compile(n.Done(n.Op("Neg", nil, n.Op("Relu", nil, "t2"))), graph.Options{})
	assert.EqualError(t, err, `the graph has a cycle: Neg node with output "t2" depends on its own output "t2"`)
}

func TestRefusalsAreGrouped(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	x := n.Input("x", 4)
	n.Op("Unused", nil, x)
	body := &graph.Graph{Nodes: []graph.Node{{Op: "Unheard"}, {Op: "com.microsoft.Odd\n", Name: "inner"}}}
	odd := with{"alpha": graph.Float(1)}
	g := n.Done(
		n.Op("Loop", with{"body": body}, n.Op("Unheard", nil, n.Op("Neg", nil, n.Op("Unheard", nil, x)))),
		n.Op("Relu", odd, x),
		n.Op("Relu", odd, x),
	)
	g.Nodes[1].Name = "encoder"
	_, err := graph.Compile(g, graph.Options{})
	require.Error(t, err)
	lines := strings.Split(err.Error(), "\n")
	require.Len(t, lines, 4)
	assert.Contains(t, lines[0], `Unheard node "encoder", the first of 3: the operator is not supported; export`)
	assert.Contains(t, lines[1], "unrolls loops")
	assert.Contains(t, lines[2],
		`"com.microsoft.Odd\n" node "inner": the operator is not supported; it is ONNX Runtime's`)
	assert.Contains(t, lines[3], `the first of 2: attribute "alpha" is not supported`)
}
