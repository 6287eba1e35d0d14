// Package kernel generates single kernels of neural networks: a matrix product or a
// convolution, in float32, float16 or 8-bit integers, with a fused epilogue.
//
// A descriptor, [MatMul] or [Conv], is plain data. All its sizes and strides count elements,
// and each tensor is addressed from the element whose indices are all zero. [WriteGo] and
// [WriteC] write one out, and [JIT] compiles one into this process.
package kernel

import (
	"errors"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// An Op describes one kernel: a [MatMul] or a [Conv].
type Op interface {
	// call returns the kernel with its tensors, which may make no sense.
	call() op.Call
	// tensors returns the inputs and then the output, without their types. The call must be well formed.
	tensors() []Tensor
}

// Strides gives the distance between neighbours along each axis of a tensor.
// A stride may be zero, which broadcasts, or negative.
type Strides = tensor.Strides

// MaxElements is the most elements that one tensor of a kernel may have or span.
const MaxElements = tensor.MaxElements

// A Plan is a kernel made concrete for one target: its algorithm and tile in words,
// an estimate of its cycles, the bytes that it needs, and the steps that call its functions.
type Plan = tile.Plan

// Build chooses the cheapest method for a kernel, and adds its functions to pkg under names that
// start with name. For the zero Target they are tuned for plain Go.
func Build(pkg *vector.Package, name string, kernel Op, target vector.Target) (*Plan, error) {
	call, err := callOf(kernel)
	if err != nil {
		return nil, err
	}
	return op.Build(pkg, name, call, target)
}

// callOf returns a kernel as a call whose tensors and epilogue are well formed.
func callOf(kernel Op) (op.Call, error) {
	if kernel == nil {
		return op.Call{}, errors.New("no kernel is described")
	}
	call := kernel.call()
	return call, call.Check()
}
