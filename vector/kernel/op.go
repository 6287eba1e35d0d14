// Package kernel describes and generates the float32 kernels of neural
// networks: convolution, matrix multiplication, pooling, reductions and
// element-wise work.
//
// A descriptor such as [Conv] is plain data. All its sizes and strides count
// float32 elements, and each buffer is addressed from the element whose indices
// are all zero.
package kernel

// An Op describes one kernel: a [Conv], [MatMul], [Pool], [Map], [Reduce],
// [Softmax], [LayerNorm], [CumSum] or [Resample].
type Op interface{ isOp() }

func (Conv) isOp()      {}
func (MatMul) isOp()    {}
func (Pool) isOp()      {}
func (Map) isOp()       {}
func (Reduce) isOp()    {}
func (Softmax) isOp()   {}
func (LayerNorm) isOp() {}
func (CumSum) isOp()    {}
func (Resample) isOp()  {}

// Strides gives the distance between neighbours along each axis of a tensor.
// A stride may be zero, which broadcasts, or negative.
type Strides []int
