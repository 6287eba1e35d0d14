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
	Shape   []int
	Strides Strides
	Packed  bool // packing reads it, and runs do not
}

func (t Tensor) tensor() tensor.Tensor {
	return tensor.Tensor{Type: vector.Float32, Shape: t.Shape, Strides: tensor.Strides(t.Strides)}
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

func (m MatMul) tensors() []Tensor {
	shape := func(rows, columns int) []int { return append(slices.Clone(m.Batch), rows, columns) }
	tensors := []Tensor{storedTensor("a", shape(m.M, m.K), m.A, 2), storedTensor("b", shape(m.K, m.N), m.B, 2).packedIf(m.ConstB)}
	if m.Bias {
		tensors = append(tensors, biasTensor(m.N).packedIf(m.ConstB))
	}
	out := shape(m.M, m.N)
	return append(append(tensors, m.Epilogue.tensors(out, rotation(out, m.Out, 2))...), storedTensor("out", out, m.Out, 2))
}

func (c Conv) tensors() []Tensor {
	tensors := []Tensor{
		storedTensor("image", []int{c.Batch, c.Y.In, c.X.In, c.InChannels}, c.In, 3),
		newTensor("weights", []int{c.OutChannels, c.InChannels / c.Groups, c.Y.Size, c.X.Size}, c.Weights, 0).packedIf(true),
	}
	if c.Bias {
		tensors = append(tensors, biasTensor(c.OutChannels).packedIf(true))
	}
	out := []int{c.Batch, c.Y.Out / max(c.PoolY, 1), c.X.Out / max(c.PoolX, 1), c.OutChannels}
	operands := c.Epilogue.tensors([]int{c.Batch, c.Y.Out, c.X.Out, c.OutChannels}, rotation(out, c.Out, 3))
	return append(append(tensors, operands...), storedTensor("out", out, c.Out, 3))
}

// A Standalone is a kernel that can be compiled or written out by itself: a [MatMul] or a [Conv].
type Standalone interface {
	Op
	tensors() []Tensor // the inputs, and last the output; the descriptor must be valid
}

// maxTensors is the most tensors that a kernel may have when it stands alone.
const maxTensors = 32

// modelOf returns the model that consists of one kernel.
func modelOf(descriptor Standalone) (*model.Model, error) {
	call, err := callOf(descriptor)
	if err != nil {
		return nil, err
	}
	tensors := descriptor.tensors()
	if len(tensors) > maxTensors {
		return nil, fmt.Errorf("the kernel has %d tensors, and the limit is %d", len(tensors), maxTensors)
	}
	typed := slices.Concat(call.Reads(), call.Out)
	ports := make([]model.Port, len(tensors))
	for i, t := range tensors {
		stored := t.tensor()
		if err := stored.Check(); err != nil {
			return nil, fmt.Errorf("%s %w", t.Name, err)
		}
		ports[i] = model.Port{Name: t.Name, Type: typed[i].Type, Shape: t.Shape, Strides: stored.Strides, Packed: t.Packed}
	}
	inputs := len(ports) - len(call.Out)
	return model.OfCall(call, ports[:inputs], ports[inputs:]), nil
}
