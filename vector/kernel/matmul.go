package kernel

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// MatMul multiplies M×K matrices A by K×N matrices B. Its inputs are A, B, the
// bias if Bias is set, and then the epilogue's operands. Any strides are right,
// so transposing an operand is free.
type MatMul struct {
	Batch    []int
	M, K, N  int
	A        Strides  // over (batch..., m, k)
	B        Strides  // over (batch..., k, n)
	Out      Strides  // over (batch..., m, n)
	ConstB   bool     // only packing reads B and the bias; without it nothing is packed ahead
	Bias     bool     // N adjacent values
	Epilogue Epilogue // over (batch..., m, n)
	Types    Types
}

// NewMatMul describes the product of row-major m×k and k×n matrices, for each index of the batch's axes.
func NewMatMul(m, k, n int, batch ...int) MatMul {
	product := MatMul{Batch: batch, M: m, K: k, N: n}
	product.A = tensor.DenseStrides(product.shape(m, k)...)
	product.B = tensor.DenseStrides(product.shape(k, n)...)
	product.Out = tensor.DenseStrides(product.shape(m, n)...)
	return product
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

func (m MatMul) shape(rows, columns int) []int { return append(slices.Clone(m.Batch), rows, columns) }

func (m MatMul) call() op.Call {
	c := op.Call{
		Op: gemm.MatMul{Arithmetic: m.Types.arithmetic()},
		In: []tensor.Tensor{
			{Type: m.Types.in(), Shape: m.shape(m.M, m.K), Strides: m.A},
			{Type: m.Types.weights(), Shape: m.shape(m.K, m.N), Strides: m.B, Constant: m.ConstB},
		},
		Out: []tensor.Tensor{{Type: m.Types.out(), Shape: m.shape(m.M, m.N), Strides: m.Out}},
	}
	return m.Types.complete(c, m.Bias, m.Epilogue, m.shape(m.M, m.N))
}

func (m MatMul) tensors() []Tensor {
	const matrixAxes = 2
	tensors := []Tensor{
		storedTensor("a", m.shape(m.M, m.K), m.A, matrixAxes),
		storedTensor("b", m.shape(m.K, m.N), m.B, matrixAxes).packedIf(m.ConstB),
	}
	if m.Bias {
		tensors = append(tensors, biasTensor(m.N).packedIf(m.ConstB))
	}
	out := m.shape(m.M, m.N)
	tensors = append(tensors, m.Epilogue.tensors(out, rotation(out, m.Out, matrixAxes))...)
	return append(tensors, storedTensor("out", out, m.Out, matrixAxes))
}
