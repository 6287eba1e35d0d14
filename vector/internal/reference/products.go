package reference

import (
	"iter"
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/kernel"
)

// taps yields each tap of output o and the input that it reads, if that lies
// within the image widened by the given padding.
func taps(w kernel.Window, o int, padding [2]int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for k := range w.Size {
			i := o*w.Stride - w.Pad + k*w.Dilation
			if i >= -padding[0] && i < w.In+padding[1] && !yield(k, i) {
				return
			}
		}
	}
}

// splitBias separates the bias, if there is one, from the operands after it.
func splitBias(has bool, in []Buffer) (bias func(int) float64, operands []Buffer) {
	if !has {
		return func(int) float64 { return 0 }, in
	}
	return func(i int) float64 { return in[0].at(kernel.Strides{1}, i) }, in[1:]
}

func conv(op kernel.Conv, out Buffer, in []Buffer) {
	bias, operands := splitBias(op.Bias, in[2:])
	poolY, poolX := max(op.PoolY, 1), max(op.PoolX, 1)
	for i := range Indices(op.Batch, op.Y.Out/poolY, op.X.Out/poolX, op.OutChannels) {
		best := math.NaN()
		for p := range poolY * poolX {
			pixel := []int{i[0], i[1]*poolY + p/poolX, i[2]*poolX + p%poolX, i[3]}
			best = larger(best, finish(op.Epilogue, bias(i[3])+convSum(op, in[0], in[1], pixel), operands, pixel))
		}
		out.set(op.Out, i, best)
	}
}

func convSum(op kernel.Conv, image, weights Buffer, pixel []int) (sum float64) {
	n, c := pixel[0], pixel[3]
	depth := op.InChannels / op.Groups
	first := c / (op.OutChannels / op.Groups) * depth
	for ky, y := range taps(op.Y, pixel[1], [2]int{}) {
		for kx, x := range taps(op.X, pixel[2], [2]int{}) {
			a := image.Offset + n*op.In[0] + y*op.In[1] + x*op.In[2] + first*op.In[3]
			w := weights.Offset + c*op.Weights[0] + ky*op.Weights[2] + kx*op.Weights[3]
			for k := range depth {
				sum += float64(image.Data[a+k*op.In[3]]) * float64(weights.Data[w+k*op.Weights[1]])
			}
		}
	}
	return sum
}

func matMul(op kernel.MatMul, out Buffer, in []Buffer) {
	bias, operands := splitBias(op.Bias, in[2:])
	m, n := len(op.Batch), len(op.Batch)+1
	for i := range Indices(slices.Concat(op.Batch, []int{op.M, op.N})...) {
		a, b := slices.Clone(i), slices.Clone(i)
		sum := bias(i[n])
		for k := range op.K {
			a[n], b[m] = k, k
			sum += in[0].at(op.A, a...) * in[1].at(op.B, b...)
		}
		out.set(op.Out, i, finish(op.Epilogue, sum, operands, i))
	}
}

func pool(op kernel.Pool, out Buffer, in []Buffer) {
	for i := range Indices(op.Batch, op.Y.Out, op.X.Out, op.Channels) {
		sum, result := 0.0, math.Inf(-1)
		for _, y := range taps(op.Y, i[1], [2]int{}) {
			for _, x := range taps(op.X, i[2], [2]int{}) {
				v := in[0].at(op.In, i[0], y, x, i[3])
				sum, result = sum+v, larger(result, v)
			}
		}
		if op.Kind == kernel.AveragePool {
			count := 0.0
			for range taps(op.Y, i[1], op.CountY) {
				for range taps(op.X, i[2], op.CountX) {
					count++
				}
			}
			result = sum / count
		}
		out.set(op.Out, i, finish(op.Epilogue, result, in[1:], i))
	}
}
