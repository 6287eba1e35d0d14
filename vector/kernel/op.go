// Package kernel describes and generates the float32 kernels of neural
// networks: convolution, matrix multiplication, pooling, reductions and
// element-wise work.
//
// A descriptor such as [Conv] is plain data. All its sizes and strides count
// float32 elements, and each buffer is addressed from the element whose indices
// are all zero. [Build] turns a descriptor into a [Plan]: functions of the
// vector builder, and the order in which to call them.
//
// A [MatMul] or a Conv can also stand alone: [WriteGo] and [WriteC] write one
// out, and [JIT] compiles one into this process.
package kernel

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// An Op describes one kernel: a [Conv], [MatMul], [Pool], [Map], [Reduce],
// [Softmax], [LayerNorm], [CumSum] or [Resample].
type Op interface {
	// plan adds the kernel's steps to p, or reports to it why the descriptor makes no sense.
	plan(p *planner)
}

// Strides gives the distance between neighbours along each axis of a tensor.
// A stride may be zero, which broadcasts, or negative.
type Strides []int

// at returns x from the element with the given leading indices.
func (s Strides) at(x vector.Slice, index ...vector.Scalar) vector.Slice {
	for axis, i := range index {
		x = x.From(i.Times(s[axis]))
	}
	return x
}

// last returns the stride of the last axis.
func (s Strides) last() int { return s[len(s)-1] }

// dense returns the strides of a row-major tensor.
func dense(shape ...int) Strides {
	s, size := make(Strides, len(shape)), 1
	for axis, n := range slices.Backward(shape) {
		s[axis], size = size, size*n
	}
	return s
}
