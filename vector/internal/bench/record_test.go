package main

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector/cost"
)

// mostRise is how far a figure may pass its record. The figures are the same in each run, so this is no noise.
const mostRise = 1.03

func TestNoWorkloadCostsMoreThanItsRecord(t *testing.T) {
	asmtest.QEMU.Path(t)
	asmtest.LLVMMCA.Path(t)
	file, err := os.Open(filepath.Base(recordPath))
	require.NoError(t, err)
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	require.NoError(t, err)

	for _, s := range layerSuites() {
		for _, w := range s.workloads {
			t.Run(w.name, func(t *testing.T) {
				t.Parallel()
				measured, err := s.measure(t.Context(), w)
				require.NoError(t, err)
				checkRow(t, measured, records)
			})
		}
	}
}

func checkRow(t *testing.T, measured row, records [][]string) {
	for i, cpu := range cost.CPUs() {
		at := slices.IndexFunc(records, func(r []string) bool { return r[0] == measured.name && r[1] == cpu.Name })
		require.Positive(t, at, "%s has no record for %s", recordPath, cpu.Name)
		checkFigure(t, "cycles on "+cpu.Name, measured.results[i].cost.Cycles, records[at][2])
		checkFigure(t, "charged cycles on "+cpu.Name, measured.results[i].cost.Charged, records[at][3])
	}
}

func checkFigure(t *testing.T, what string, got int64, recorded string) {
	record, err := strconv.ParseFloat(recorded, 64)
	require.NoError(t, err)
	assert.Positive(t, got, what)
	assert.Less(t, float64(got), mostRise*record,
		"the %s have risen; if that is meant, run: go run ./vector/internal/bench -write docs/performance.md", what)
}
