package kernel

import (
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Tensor is an argument of a kernel that stands alone. Its axes are in the order
// in which its caller knows them, so a transposed matrix has its stored shape.
type Tensor struct {
	Name    string
	Type    vector.Elem
	Shape   []int
	Strides Strides
	Packed  bool // packing reads it, and runs do not
}

func (t Tensor) tensor() tensor.Tensor {
	return tensor.Tensor{Type: t.Type, Shape: t.Shape, Strides: t.Strides}
}

// Len returns the length of the slice that holds t, from its lowest element to its highest.
func (t Tensor) Len() int {
	low, high := t.tensor().Span()
	return high - low + 1
}

// isChannelsFirst reports whether the last axis is stored outside the one before it, as in NCHW or a transposed matrix.
func isChannelsFirst(shape []int, s Strides) bool {
	last := len(s) - 1
	return s[last-1] > 0 && s[last-1] < shape[last]*s[last]
}

// newTensor moves the last axis before that many others, and shrinks those that broadcast.
func newTensor(name string, shape []int, strides Strides, before int) Tensor {
	rotate := func(s []int) []int {
		last := len(s) - 1
		return slices.Insert(slices.Clone(s[:last]), last-before, s[last])
	}
	t := Tensor{Name: name, Shape: rotate(shape), Strides: rotate(strides)}
	for len(t.Shape) > 1 && t.Strides[0] == 0 {
		t.Shape, t.Strides = t.Shape[1:], t.Strides[1:]
	}
	for axis, stride := range t.Strides {
		if stride == 0 {
			t.Shape[axis] = 1
		}
	}
	return t
}

// storedTensor is newTensor for a tensor of which the last inner axes may be stored with the last one first.
func storedTensor(name string, shape []int, strides Strides, inner int) Tensor {
	return newTensor(name, shape, strides, rotation(shape, strides, inner))
}

func rotation(shape []int, strides Strides, inner int) int {
	if isChannelsFirst(shape, strides) {
		return inner - 1
	}
	return 0
}

func (t Tensor) packedIf(packed bool) Tensor {
	t.Packed = packed
	return t
}

func biasTensor(n int) Tensor { return Tensor{Name: "bias", Shape: []int{n}, Strides: Strides{1}} }

func (e Epilogue) tensors(shape []int, before int) (tensors []Tensor) {
	for i, strides := range e.Operands {
		tensors = append(tensors, newTensor(fmt.Sprint("operand", i), shape, strides, before))
	}
	return tensors
}

// maxTensors is the most tensors that a kernel may have when it stands alone.
const maxTensors = 32

// modelOf returns the model that consists of one kernel, and its tensors.
func modelOf(kernel Op) (*model.Model, []Tensor, error) {
	call, err := callOf(kernel)
	if err != nil {
		return nil, nil, err
	}
	tensors := kernel.tensors()
	if len(tensors) > maxTensors {
		return nil, nil, fmt.Errorf("the kernel has %d tensors, and the limit is %d", len(tensors), maxTensors)
	}
	var ports []model.Port
	for i, typed := range slices.Concat(call.Reads(), call.Out) {
		t := &tensors[i]
		t.Type = typed.Type
		port := model.Port{Name: t.Name, Type: t.Type, Shape: t.Shape, Strides: t.Strides, Packed: t.Packed}
		ports = append(ports, port)
	}
	inputs := len(ports) - len(call.Out)
	return model.OfCall(call, ports[:inputs], ports[inputs:]), tensors, nil
}
