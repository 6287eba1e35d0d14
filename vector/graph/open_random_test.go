package graph_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/exectest"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRandomGraphsWithRanges(t *testing.T) {
	graphs := uint64(300)
	if asmtest.Long() {
		graphs *= 40
	}
	seen := map[string]bool{}
	for seed := range graphs {
		c := modeltest.RandomOpen(seed, 1+int(seed%12))
		p, err := graph.Compile(c.Graph, graph.Options{Ranges: c.Ranges})
		require.NoError(t, err, "seed %d", seed)
		for _, run := range c.Runs {
			got, err := modeltest.InterpretAt(p, run.Shapes, run.Inputs)
			require.NoError(t, err, "seed %d at %v", seed, run.Shapes)
			require.NoError(t, run.Check(got), "seed %d at %v", seed, run.Shapes)
		}
		for _, k := range p.Kernels {
			seen[k.Call.Op.Traits().Name] = true
			seen["shift"] = seen["shift"] || k.Call.Out[0].Place.Shift.By != tensor.Fixed
		}
		seen["condition"] = seen["condition"] || len(p.Conditions) > 0
	}
	for _, what := range strings.Fields("map matmul conv reduce softmax gather compact spread shift condition") {
		assert.True(t, seen[what], "no graph has a %s", what)
	}
}

// The generated code runs with each slice, at its present length, between guard pages.
func TestRandomGraphsWithRangesOnEachBackend(t *testing.T) {
	graphs := uint64(4)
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

// Any operator, given a range, either refuses it or does at each length what it does with that length fixed.
func TestRangesAgreeWithFixedShapes(t *testing.T) {
	graphs, compared := uint64(400), 0
	if asmtest.Long() {
		graphs *= 40
	}
	for seed := range graphs {
		c := modeltest.Random(seed, 1+int(seed%3))
		switch seed % 10 {
		case 0:
			c = modeltest.RandomAttention(seed)
		case 1:
			c = modeltest.RandomVolume(seed)
		}
		var inputs []*graph.Tensor
		for i, in := range c.Graph.Inputs {
			inputs = append(inputs, modeltest.Tensor(in.Shape, c.Inputs[i]...))
		}
		for _, size := range inputs[0].Shape {
			count, _ := compareWithFixedShapes(t, fmt.Sprint("seed ", seed), *c.Graph, inputs, size)
			compared += count
		}
	}
	assert.Greater(t, compared, int(graphs))
}

// compareWithFixedShapes gives a range to each axis of the inputs that has the given size, and runs at some lengths.
// It returns how many runs it could compare, and why the graph or a run was refused.
func compareWithFixedShapes(t *testing.T, label string, g graph.Graph, inputs []*graph.Tensor, size int) (int, error) {
	g.Inputs = slices.Clone(g.Inputs)
	ranges := map[string][]graph.Range{}
	for i, in := range g.Inputs {
		g.Inputs[i].Shape, ranges[in.Name] = nil, nil
		for _, n := range inputs[i].Shape {
			r := graph.Range{Min: n, Max: n}
			if n == size {
				r = graph.Range{Min: 0, Max: size + size%2}
			}
			ranges[in.Name] = append(ranges[in.Name], r)
		}
	}
	open, refusal := graph.Compile(&g, graph.Options{Ranges: ranges})
	if refusal != nil {
		return 0, refusal
	}
	compared := 0
	for _, length := range slices.Compact([]int{0, 1, (size + 1) / 2, size}) {
		shapes, data := map[string][]int{}, [][]byte{}
		for i, in := range inputs {
			shape, elements := shortened(in, size, length)
			shapes[g.Inputs[i].Name], data = shape, append(data, elements)
		}
		got, failure := modeltest.InterpretAt(open, shapes, data)
		fixed, err := graph.Compile(&g, graph.Options{Shapes: shapes})
		if err != nil {
			assert.True(t, failure != nil || length == 0, "%s runs at %v, in spite of: %v", label, shapes, err)
			continue
		}
		want, err := modeltest.InterpretAt(fixed, nil, data)
		if err == nil && failure != nil && length > 0 {
			refusal = failure
		}
		if err != nil || failure != nil {
			continue
		}
		require.Equal(t, want.Shapes, got.Shapes, "%s at %v", label, shapes)
		for i, port := range fixed.Outputs {
			one := modeltest.Bytes([]float32{1, 1}) // as a graph may cancel to nearly zero
			a, b := slices.Concat(got.Outputs[i], one), slices.Concat(want.Outputs[i], one)
			assert.NoError(t, modeltest.CompareBytes(port.Type, a, b), "%s at %v: output %d", label, shapes, i)
		}
		compared++
	}
	return compared, refusal
}

// shortened returns the first elements of x, as many as length along each axis of the given size.
func shortened(x *graph.Tensor, size, length int) (shape []int, data []byte) {
	shape = slices.Clone(x.Shape)
	for axis, n := range shape {
		if n == size {
			shape[axis] = length
		}
	}
	from := tensor.Array{Tensor: tensor.Dense(x.Type.Elem(), x.Shape...), Data: x.Widened().Data}
	for index := range tensor.Indices(shape...) {
		element := make([]byte, tensor.Size(from.Type))
		tensor.Encode(from.Type, element, from.At(index...))
		data = append(data, element...)
	}
	return shape, data
}
