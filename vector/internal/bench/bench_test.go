package main

import (
	"encoding/xml"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/rvasm/rvasm/vector/cost"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachWorkloadCompilesAndHasPeers(t *testing.T) {
	for _, s := range append(layerSuites(), modelSuites(t.TempDir())...) {
		for _, w := range s.workloads {
			program, err := w.compile()
			if err != nil {
				assert.ErrorIs(t, err, fs.ErrNotExist, "only a public model may fail: %s", w.name)
			} else {
				assert.Equal(t, s.name == "int8", program.IsQuantized(), w.name)
			}
			for _, cpu := range s.cpus {
				best, err := s.bestPeer(w.name, cpu)
				assert.NoError(t, err, w.name)
				assert.Positive(t, best.theirs, w.name)
			}
		}
	}
	best, _ := suite{}.bestPeer("conv3x3", cost.CPUs()[0])
	assert.Equal(t, result{peer: "ncnn", theirs: 2694659}, best)
}

func TestRewrite(t *testing.T) {
	page := filepath.Join(t.TempDir(), "page.md")
	stale := "above\n" + fmt.Sprintf(tableStart, "models") + "stale\n" + tableEnd + "below\n"
	require.NoError(t, os.WriteFile(page, []byte(stale), 0o666))
	slow, fast := result{ours: 2000, theirs: 2000, peer: "peer"}, result{ours: 1005, theirs: 4020, peer: "peer"}
	tables := []table{{modelSuites("")[0], []row{{"one", []result{slow}}, {"two", []result{fast}}}}}
	require.NoError(t, rewrite(page, tables))

	text, err := os.ReadFile(page)
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^above\n.*two +\| 1,005 +\| peer 4,020 \| 4.00x.*geometric mean[ |]+2.00x.*below\n$`,
		string(text))
	assert.NotContains(t, string(text), "stale")
	svg, err := os.ReadFile(filepath.Join(filepath.Dir(page), "page.svg"))
	require.NoError(t, err)
	assert.NoError(t, xml.Unmarshal(svg, new(struct{})))

	require.NoError(t, os.WriteFile(page, []byte("no table\n"), 0o666))
	assert.ErrorContains(t, rewrite(page, tables), "lacks the lines")
}
