// Package modeltest makes models for tests, writes them as ONNX, and runs
// compiled programs without generating code.
package modeltest

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// Bytes returns elements as a tensor holds them.
func Bytes[T any](values []T) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	return data
}

// Elements is the inverse of [Bytes].
func Elements[T any](data []byte) []T {
	values := make([]T, len(data)/binary.Size(*new(T)))
	if _, err := binary.Decode(data, binary.LittleEndian, values); err != nil {
		panic(err)
	}
	return values
}

// Interpret is [InterpretBytes] for a program whose ports are all float32.
func Interpret(p *graph.Program, inputs [][]float32) (outputs [][]float32) {
	var encoded [][]byte
	for _, in := range inputs {
		encoded = append(encoded, Bytes(in))
	}
	for _, out := range InterpretBytes(p, encoded) {
		outputs = append(outputs, Elements[float32](out))
	}
	return outputs
}

// PortBytes returns the size of a port.
func PortBytes(port model.Port) int { return port.Count() * tensor.Size(port.Type) }

// InterpretBytes runs each kernel of p by its naive definition and returns the outputs.
func InterpretBytes(p *graph.Program, inputs [][]byte) [][]byte {
	return Trace(p, inputs, func(op.Op, op.Arrays) {})
}

// Trace is like [InterpretBytes], and calls visit before each kernel runs.
func Trace(p *graph.Program, inputs [][]byte, visit func(op.Op, op.Arrays)) [][]byte {
	result, _ := newRun(p, nil).interpret(inputs, visit)
	return result.Outputs
}

// CheckBounds panics if p reaches outside its buffers, at its shortest, middling or longest
// lengths. It passes over a program that would take long to run.
func CheckBounds(p *graph.Program) {
	const maxBytes = 4 * maxTensor
	room := maxBytes - p.Arena - len(p.Weights)
	for _, port := range slices.Concat(p.Inputs, p.Outputs) {
		room = max(room-PortBytes(port), -1)
	}
	for halves := 2; halves >= 0 && room >= 0; halves-- {
		shapes, inputs := map[string][]int{}, [][]byte{}
		for _, port := range p.Inputs {
			port.Shape = slices.Clone(port.Shape)
			for axis, v := range port.Open {
				if v != tensor.Fixed {
					least := int(p.Variable(v).Min)
					port.Shape[axis] = least + (port.Shape[axis]-least)*halves/2
				}
			}
			shapes[port.Name], inputs = port.Shape, append(inputs, make([]byte, PortBytes(port)))
		}
		_, _ = InterpretAt(p, shapes, inputs) // the shapes may disagree
		if !slices.ContainsFunc(p.Inputs, model.Port.IsOpen) {
			return
		}
	}
}

// Compare returns an error unless each value is within the documented accuracy: 1e-3 of itself
// plus 1e-4 of the tensor's largest finite magnitude. An infinity or a NaN must be one too.
func Compare(got, want []float32) error {
	if len(got) != len(want) {
		return fmt.Errorf("%d elements, want %d", len(got), len(want))
	}
	size := func(x float32) float64 { return math.Abs(float64(x)) }
	largest := 0.0
	for _, w := range want {
		if size(w) <= math.MaxFloat32 {
			largest = max(largest, size(w))
		}
	}
	for i, w := range want {
		same := got[i] == w || math.IsNaN(size(got[i])) && math.IsNaN(size(w))
		near := size(w) <= math.MaxFloat32 && size(got[i]-w) <= 1e-3*size(w)+1e-4*largest
		if !same && !near {
			return fmt.Errorf("element %d is %v, want %v", i, got[i], w)
		}
	}
	return nil
}

// CompareBytes is [Compare] for float32. Elements of another type must be equal.
func CompareBytes(elem tensor.Type, got, want []byte) error {
	if elem == vector.Float32 {
		return Compare(Elements[float32](got), Elements[float32](want))
	}
	if len(got) != len(want) {
		return fmt.Errorf("%d bytes, want %d", len(got), len(want))
	}
	size := tensor.Size(elem)
	for at := 0; at < len(want); at += size {
		g, w := tensor.Decode(elem, got[at:]), tensor.Decode(elem, want[at:])
		if g != w {
			return fmt.Errorf("element %d is %v, want %v", at/size, g, w)
		}
	}
	return nil
}
