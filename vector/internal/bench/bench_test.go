package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"testing"

	"github.com/rvasm/rvasm/vector/cost"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachWorkloadCompilesAndHasPeers(t *testing.T) {
	for _, w := range workloads() {
		_, err := w.compile()
		assert.NoError(t, err, w.name)
		for _, cpu := range cost.CPUs() {
			best, err := bestPeer(w.name, cpu)
			assert.NoError(t, err, w.name)
			assert.Positive(t, best.peerCycles, w.name)
		}
	}
	best, _ := bestPeer("conv3x3", cost.CPUs()[0])
	assert.Equal(t, result{peer: "ncnn", peerCycles: 2694659}, best)
}

func TestRewrite(t *testing.T) {
	page := filepath.Join(t.TempDir(), "page.md")
	require.NoError(t, os.WriteFile(page, []byte("above\n"+tableStart+"stale\n"+tableEnd+"below\n"), 0o666))
	slow, fast := result{2000, 2000, "peer", 0}, result{1005, 4020, "peer", 0}
	rows := []row{{"one", []result{slow, slow, slow}}, {"two", []result{fast, fast, fast}}}
	require.NoError(t, rewrite(page, rows))

	text, err := os.ReadFile(page)
	require.NoError(t, err)
	assert.Regexp(t, `(?s)^above\n.*two +\| 1,005 +\| peer 4,020 \| 4.00x.*geometric mean[ |]+2.00x.*below\n$`,
		string(text))
	assert.NotContains(t, string(text), "stale")
	svg, err := os.ReadFile(filepath.Join(filepath.Dir(page), "page.svg"))
	require.NoError(t, err)
	assert.NoError(t, xml.Unmarshal(svg, new(struct{})))

	require.NoError(t, os.WriteFile(page, []byte("no table\n"), 0o666))
	assert.ErrorContains(t, rewrite(page, rows), "lacks the lines")
}
