package kernel

import (
	"cmp"
	"slices"
)

// NewMatMul describes the product of row-major m×k and k×n matrices, for each index of the batch's axes.
func NewMatMul(m, k, n int, batch ...int) MatMul {
	over := func(rows, columns int) Strides { return dense(append(slices.Clone(batch), rows, columns)...) }
	return MatMul{Batch: batch, M: m, K: k, N: n, A: over(m, k), B: over(k, n), Out: over(m, n)}
}

// TransposeA returns m with each A stored as a row-major k×m matrix.
func (m MatMul) TransposeA() MatMul {
	m.A = withMatrixStrides(m.A, 1, m.M)
	return m
}

// TransposeB returns m with each B stored as a row-major n×k matrix.
func (m MatMul) TransposeB() MatMul {
	m.B = withMatrixStrides(m.B, 1, m.K)
	return m
}

// ShareB returns m with one B for the whole batch.
func (m MatMul) ShareB() MatMul {
	m.B = slices.Clone(m.B)
	clear(m.B[:max(len(m.B)-2, 0)])
	return m
}

func withMatrixStrides(s Strides, row, column int) Strides {
	return append(slices.Clone(s[:max(len(s)-2, 0)]), row, column)
}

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
	window := func(axis, in int) Window {
		w := Window{In: in, Size: s.Size[axis], Stride: cmp.Or(s.Stride[axis], 1), Dilation: cmp.Or(s.Dilation[axis], 1), Pad: s.Pad[axis]}
		if room := in + w.Pad + s.Pad[2+axis] - (w.Size-1)*w.Dilation - 1; room >= 0 {
			w.Out = room/w.Stride + 1
		}
		return w
	}
	c := Conv{
		Batch: cmp.Or(s.Batch, 1), InChannels: s.InChannels, OutChannels: s.OutChannels, Groups: cmp.Or(s.Groups, 1),
		Y: window(0, s.Height), X: window(1, s.Width), PoolY: s.Pool[0], PoolX: s.Pool[1],
	}
	c.In = s.Strides(s.Height, s.Width, s.InChannels)
	c.Out = s.Strides(c.Y.Out/max(c.PoolY, 1), c.X.Out/max(c.PoolX, 1), s.OutChannels)
	c.Weights = dense(s.OutChannels, s.InChannels/c.Groups, s.Size[0], s.Size[1])
	return c
}

// Strides returns the strides over (n, y, x, c) of a batch of images in the order of s.
func (s ConvShape) Strides(height, width, channels int) Strides {
	if s.NCHW {
		return Strides{channels * height * width, width, 1, height * width}
	}
	return dense(1, height, width, channels)
}
