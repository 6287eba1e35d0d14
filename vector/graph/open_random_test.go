package graph_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/exectest"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

func TestRandomGraphsWithRanges(t *testing.T) {
	graphs := uint64(5000)
	if asmtest.Long() {
		graphs *= 40
	}
	for seed := range graphs {
		c := modeltest.RandomOpen(seed, 1+int(seed%12))
		p, err := graph.Compile(c.Graph, graph.Options{Ranges: c.Ranges})
		if !assert.NoError(t, err, "seed %d", seed) {
			continue
		}
		for _, run := range c.Runs {
			got, err := modeltest.InterpretAt(p, run.Shapes, run.Inputs)
			if !assert.NoError(t, err, "seed %d at %v", seed, run.Shapes) || !assert.NoError(t, run.Check(got), "seed %d at %v", seed, run.Shapes) {
				break
			}
		}
	}
}

// The generated code runs with each slice, at its present length, between guard pages.
func TestRandomGraphsWithRangesOnEachBackend(t *testing.T) {
	graphs := uint64(8)
	if asmtest.Long() {
		graphs *= 10
	}
	var jobs []exectest.Job
	var runs []modeltest.OpenRun
	for seed := range graphs {
		c := modeltest.RandomOpen(seed, 8)
		p, err := graph.Compile(c.Graph, graph.Options{Ranges: c.Ranges})
		require.NoError(t, err, "seed %d", seed)
		for _, run := range c.Runs {
			label := fmt.Sprintf("seed %d at %v", seed, run.Shapes)
			job := exectest.Job{Model: p, Label: label, Inputs: run.Inputs, Shapes: run.Shapes}
			for _, want := range run.Want.Outputs {
				job.Outputs = append(job.Outputs, make([]byte, len(want)))
			}
			jobs, runs = append(jobs, job), append(runs, run)
		}
	}
	exectest.Run(t, jobs, func(t *testing.T, _ exec.Target, results []exectest.Result) {
		for i, got := range results {
			require.Empty(t, got.Error, jobs[i].Label)
			assert.NoError(t, runs[i].Check(modeltest.Result{Outputs: got.Outputs, Shapes: got.Shapes}), jobs[i].Label)
		}
	})
}
