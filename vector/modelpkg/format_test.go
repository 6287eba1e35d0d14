package modelpkg_test

import (
	"go/format"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

func TestFilesAreFormatted(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	unweighted := n.Done(n.Op("Abs", nil, n.Input("x", 4)))
	for _, g := range []*graph.Graph{twoHeads(), unweighted} {
		files, err := build(t, "net", g).Files()
		require.NoError(t, err)
		for _, f := range files {
			if strings.HasSuffix(f.Name, ".go") {
				formatted, err := format.Source(f.Data)
				require.NoError(t, err)
				assert.Equal(t, string(formatted), string(f.Data), f.Name)
			}
		}
	}
}
