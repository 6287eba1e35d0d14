// Package modeltest makes models for tests, writes them as ONNX, and runs
// compiled programs without generating code.
package modeltest

import (
	"fmt"
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/reference"
)

// Interpret runs each kernel of p by its naive definition and returns the outputs.
// Memory starts as NaN, so that reading what no kernel wrote shows.
func Interpret(p *graph.Program, inputs [][]float32) (outputs [][]float32) {
	stale := func(n int) []float32 { return slices.Repeat([]float32{float32(math.NaN())}, n) }
	for _, port := range p.Outputs {
		outputs = append(outputs, stale(graph.Count(port.Shape)))
	}
	spaces := [][][]float32{
		graph.ArenaSpace: {stale(p.Arena)}, graph.WeightSpace: {p.Weights}, graph.InputSpace: inputs, graph.OutputSpace: outputs,
	}
	buffer := func(r graph.Ref) reference.Buffer {
		return reference.Buffer{Data: spaces[r.Space][r.Index], Offset: r.Offset}
	}
	for _, k := range p.Kernels {
		var in []reference.Buffer
		for _, r := range k.In {
			in = append(in, buffer(r))
		}
		reference.Run(p.Kernels[k.Same].Op, buffer(k.Out), in...)
	}
	return outputs
}

// CheckBounds panics if p reaches outside its buffers. It passes over a program that would take long to run.
func CheckBounds(p *graph.Program) {
	size := p.Arena + len(p.Weights)
	for _, port := range slices.Concat(p.Inputs, p.Outputs) {
		size += graph.Count(port.Shape)
	}
	if size > maxTensor {
		return
	}
	var inputs [][]float32
	for _, port := range p.Inputs {
		inputs = append(inputs, make([]float32, graph.Count(port.Shape)))
	}
	Interpret(p, inputs)
}

// Compare returns an error unless each value is within the documented accuracy:
// 1e-3 of itself plus 1e-4 of the tensor's largest magnitude.
func Compare(got, want []float32) error {
	if len(got) != len(want) {
		return fmt.Errorf("%d elements, want %d", len(got), len(want))
	}
	largest := 0.0
	for _, w := range want {
		largest = max(largest, math.Abs(float64(w)))
	}
	for i, w := range want {
		if got[i] != w && !(math.Abs(float64(got[i]-w)) <= 1e-3*math.Abs(float64(w))+1e-4*largest) {
			return fmt.Errorf("element %d is %v, want %v", i, got[i], w)
		}
	}
	return nil
}
