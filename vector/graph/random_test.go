package graph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

func TestRandomGraphs(t *testing.T) {
	graphs := uint64(1500)
	if asmtest.Long() {
		graphs *= 40
	}
	for seed := range graphs {
		c := modeltest.Random(seed, 1+int(seed%20))
		p, err := graph.Compile(c.Graph, graph.Options{})
		require.NoError(t, err, "seed %d", seed)
		require.NoError(t, c.Check(modeltest.Interpret(p, c.Inputs)), "seed %d", seed)
	}
}

func TestRandomVolumes(t *testing.T) {
	for seed := range uint64(200) {
		c := modeltest.RandomVolume(seed)
		require.NoError(t, c.Check(modeltest.Interpret(compile(t, c.Graph), c.Inputs)), "seed %d", seed)
	}
}

func TestRandomAttentionIsFused(t *testing.T) {
	for seed := range uint64(200) {
		c := modeltest.RandomAttention(seed)
		p := compile(t, c.Graph)
		require.NoError(t, c.Check(modeltest.Interpret(p, c.Inputs)), "seed %d", seed)
		if c.Graph.Nodes[len(c.Graph.Nodes)-1].Attributes["qk_matmul_output_mode"] == nil {
			assert.Contains(t, kinds(p), "Attention", "seed %d", seed)
		}
	}
}
