package kernel_test

import (
	"slices"
	"testing"

	"github.com/rvasm/rvasm/vector/internal/kerneltest"
	"github.com/rvasm/rvasm/vector/internal/reference"
	"github.com/rvasm/rvasm/vector/kernel"
)

// matMul completes m with strides from layout, and a random bias, epilogue and data.
func (r sampler) matMul(m kernel.MatMul, layout func(shape ...int) kernel.Strides) kerneltest.Case {
	a, b, out := slices.Concat(m.Batch, []int{m.M, m.K}), slices.Concat(m.Batch, []int{m.K, m.N}), slices.Concat(m.Batch, []int{m.M, m.N})
	m.A, m.B, m.Out, m.Bias = layout(a...), layout(b...), layout(out...), r.IntN(3) > 0
	for axis := range m.Batch {
		m.A[axis] *= r.oneOf(0, 1, 1, 1)
		m.B[axis] *= r.oneOf(0, 1)
	}
	data := []reference.Buffer{kerneltest.Tensor(r.Rand, a, m.A), kerneltest.Tensor(r.Rand, b, m.B)}
	if m.Bias {
		data = append(data, kerneltest.Tensor(r.Rand, []int{m.N}, kernel.Strides{1}))
	}
	epilogue, operands := r.epilogue(out)
	m.Epilogue = epilogue
	return kerneltest.Case{Op: m, In: append(data, operands...), Out: kerneltest.Tensor(r.Rand, out, m.Out), Overall: 1e-5, Absolute: 2e-5}
}

func columnMajor(shape ...int) kernel.Strides { return kernel.Strides{1, shape[0]} }

func TestMatMul(t *testing.T) {
	rounds(t, func(r sampler) (cases []kerneltest.Case) {
		size := func() int { return r.oneOf(1, r.upTo(8), r.upTo(40), r.upTo(140)) }
		layout := func(shape ...int) kernel.Strides { return kerneltest.Layout(r.Rand, shape...) }
		for range 24 {
			m := kernel.MatMul{M: r.oneOf(1, r.upTo(8), r.upTo(50)), K: size(), N: size(), ConstB: r.IntN(2) == 0}
			for range r.oneOf(0, 0, 1, 2) {
				m.Batch = append(m.Batch, r.upTo(3))
			}
			cases = append(cases, r.matMul(m, layout))
		}
		return append(cases,
			r.matMul(kernel.MatMul{M: 26 + r.IntN(9), K: 400 + r.IntN(300), N: 40, ConstB: true}, kerneltest.Dense),         // blocked for the first cache
			r.matMul(kernel.MatMul{M: 1030, K: 100, N: 33 + r.IntN(2)}, kerneltest.Dense),                                   // and for the second
			r.matMul(kernel.MatMul{M: 7, K: 2048, N: 128, ConstB: true}, kerneltest.Dense),                                  // with rows in one set of the cache
			by(t, "matmul along rows", r.matMul(kernel.MatMul{M: 65 + r.IntN(2), K: 30, N: 32, ConstB: true}, columnMajor)), // but for the last
			by(t, "dot products", r.matMul(kernel.MatMul{M: 9, K: 300 + r.IntN(40), N: r.upTo(2), ConstB: true}, kerneltest.Dense)),
			by(t, "matmul along rows", r.matMul(kernel.MatMul{M: 100 + r.IntN(40), K: 20, N: r.upTo(4), ConstB: r.IntN(2) == 0}, columnMajor)),
		)
	})
}
