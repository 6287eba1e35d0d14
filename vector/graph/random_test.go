package graph_test

import (
	"testing"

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
