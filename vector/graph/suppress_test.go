package graph_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/exectest"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

// The tail of a detector looks up the label of each box that is selected, and its name in a table.
func TestSelectedBoxesAreLookedUp(t *testing.T) {
	boxes := modeltest.Tensor[float32]([]int{1, 3, 4}, 0, 0, 2, 2, 0, 0, 2, 3, 5, 5, 6, 6)
	scores := modeltest.Tensor[float32]([]int{1, 2, 3}, 0.8, 0.9, 0.3, 0.1, 0.2, 0.7)
	n := modeltest.NewNet(17, 1)
	selected := n.Op("NonMaxSuppression", nil,
		n.InputLike(boxes), n.InputLike(scores), n.Ints(2), n.Floats(nil, 0.5), n.Input("floor"))
	numbers := n.Op("Gather", with{"axis": graph.Int(1)}, selected, n.Constant(modeltest.Tensor[int64](nil, 2)))
	labels := n.Op("GatherElements", nil, n.InputLike(of[int32](0, 0, 0)), numbers)
	names := n.Op("Gather", nil, n.Constant(of[uint8]('a', 'b', 'c')), labels)
	n.Nodes[len(n.Nodes)-1].Name = "names"
	p := compile(t, n.Done(selected, names))

	runs := []struct {
		floor        float32
		labels       []int32
		selected     []int64
		names, fault string
	}{
		{0.25, []int32{0, 1, -1}, []int64{0, 0, 1, 0, 0, 2, 0, 1, 2}, "bcc", ""},
		{0.95, []int32{9, 9, 9}, []int64{}, "", ""},
		{0.25, []int32{0, 3, 0}, nil, "", `Gather "names": an index is out of range`},
	}
	var jobs []exectest.Job
	for _, r := range runs {
		job := exectest.Job{Model: p}
		job.Inputs = [][]byte{boxes.Data, scores.Data, of(r.floor).Data, of(r.labels...).Data}
		for _, port := range p.Outputs {
			job.Outputs = append(job.Outputs, make([]byte, modeltest.PortBytes(port)))
		}
		jobs = append(jobs, job)
	}
	exectest.Run(t, jobs, func(t *testing.T, _ exec.Target, results []exectest.Result) {
		for i, r := range runs {
			got, count := results[i], len(r.names)
			if r.fault != "" {
				assert.Contains(t, got.Error, r.fault)
				continue
			}
			assert.Empty(t, got.Error)
			assert.Equal(t, [][]int{{count, 3}, {count}}, got.Shapes)
			assert.Equal(t, r.selected, modeltest.Elements[int64](got.Outputs[0])[:3*count])
			assert.Equal(t, r.names, string(got.Outputs[1][:count]))
		}
	})
}
