package kernel

import (
	"cmp"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// Conv is a 2-D convolution. Its inputs are the image, the weights, the bias if
// Bias is set, and then the epilogue's operands. Only packing reads the weights
// and the bias.
//
// Any strides are right. Dense convolution is as fast from NCHW as from NHWC;
// depthwise convolution wants channel stride 1 in, and all kinds want it out.
type Conv struct {
	Batch, InChannels, OutChannels, Groups int

	Y, X     Window
	In, Out  Strides  // over (n, y, x, c)
	Weights  Strides  // over (output channel, input channel of the group, y, x)
	Bias     bool     // OutChannels adjacent values
	Epilogue Epilogue // over (n, y, x, c), before pooling
	Types    Types

	// PoolY and PoolX, if not zero, fuse a max-pool whose window equals its
	// stride, without padding and rounding down. Out then indexes the pooled map.
	PoolY, PoolX int

	Direct bool // never use Winograd's algorithm
}

// A Window slides along one spatial axis, and has the fields In, Out, Size, Stride, Dilation and Pad.
// Tap k of output o reads input o*Stride - Pad + k*Dilation, and taps outside [0, In) are skipped.
// Pad may be negative.
type Window = conv.Window

// A ConvShape is the usual way to state a convolution. Pairs are in the order y, x.
// Batch, Groups, Stride and Dilation are 1 where they are left zero.
type ConvShape struct {
	Batch, Height, Width            int
	InChannels, OutChannels, Groups int

	Size, Stride, Dilation [2]int
	Pad                    [4]int // top, left, bottom, right
	Pool                   [2]int // a max-pool after the epilogue, whose stride is its size

	NCHW bool // the image and the output are in that order, and not in NHWC
}

// NewConv describes a convolution of row-major tensors, whose weights are in the order OIHW.
func NewConv(s ConvShape) Conv {
	c := Conv{
		Batch: cmp.Or(s.Batch, 1), InChannels: s.InChannels, OutChannels: s.OutChannels, Groups: cmp.Or(s.Groups, 1),
		Y: s.window(0, s.Height), X: s.window(1, s.Width), PoolY: s.Pool[0], PoolX: s.Pool[1],
	}
	c.In = s.Strides(s.Height, s.Width, s.InChannels)
	c.Out = s.Strides(c.Y.Out/max(c.PoolY, 1), c.X.Out/max(c.PoolX, 1), s.OutChannels)
	c.Weights = tensor.DenseStrides(c.filterShape()...)
	return c
}

func (s ConvShape) window(axis, in int) Window {
	w := Window{In: in, Size: s.Size[axis], Pad: s.Pad[axis]}
	w.Stride = cmp.Or(s.Stride[axis], 1)
	w.Dilation = cmp.Or(s.Dilation[axis], 1)
	room := in + w.Pad + s.Pad[2+axis] - (w.Size-1)*w.Dilation - 1
	if room >= 0 {
		w.Out = room/w.Stride + 1
	}
	return w
}

// Strides returns the strides over (n, y, x, c) of a batch of images in the order of s.
func (s ConvShape) Strides(height, width, channels int) Strides {
	if s.NCHW {
		return Strides{channels * height * width, width, 1, height * width}
	}
	return tensor.DenseStrides(1, height, width, channels)
}

func (c Conv) imageShape() []int  { return []int{c.Batch, c.Y.In, c.X.In, c.InChannels} }
func (c Conv) resultShape() []int { return []int{c.Batch, c.Y.Out, c.X.Out, c.OutChannels} }

// filterShape and outShape are at least well formed,
// so that the kernel can say what is wrong with the groups or the pool.
func (c Conv) filterShape() []int {
	return []int{c.OutChannels, max(c.InChannels/max(c.Groups, 1), 1), c.Y.Size, c.X.Size}
}

func (c Conv) outShape() []int {
	return []int{c.Batch, max(c.Y.Out/max(c.PoolY, 1), 1), max(c.X.Out/max(c.PoolX, 1), 1), c.OutChannels}
}

func (c Conv) call() op.Call {
	kernel := conv.Conv{Groups: c.Groups, Y: c.Y, X: c.X, PoolY: c.PoolY, PoolX: c.PoolX, Direct: c.Direct}
	kernel.Arithmetic = c.Types.arithmetic()
	call := op.Call{
		Op: kernel,
		In: []tensor.Tensor{
			{Type: c.Types.in(), Shape: c.imageShape(), Strides: c.In},
			{Type: c.Types.weights(), Shape: c.filterShape(), Strides: c.Weights, Constant: true},
		},
		Out: []tensor.Tensor{{Type: c.Types.out(), Shape: c.outShape(), Strides: c.Out}},
	}
	return c.Types.complete(call, c.Bias, c.Epilogue, c.resultShape())
}

func (c Conv) tensors() []Tensor {
	const imageAxes = 3
	tensors := []Tensor{
		storedTensor("image", c.imageShape(), c.In, imageAxes),
		newTensor("weights", c.filterShape(), c.Weights, 0).packedIf(true),
	}
	if c.Bias {
		tensors = append(tensors, biasTensor(c.OutChannels).packedIf(true))
	}
	tensors = append(tensors, c.Epilogue.tensors(c.resultShape(), rotation(c.outShape(), c.Out, imageAxes))...)
	return append(tensors, storedTensor("out", c.outShape(), c.Out, imageAxes))
}
