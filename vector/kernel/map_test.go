package kernel_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/kerneltest"
	"github.com/rvasm/rvasm/vector/internal/reference"
	"github.com/rvasm/rvasm/vector/kernel"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// raggedShape returns a shape of at most limit elements, whose sizes lie around the lengths of vectors and tiles.
func raggedShape(rng *rand.Rand, rank, limit int) []int {
	shape := make([]int, rank)
	for _, axis := range rng.Perm(rank) {
		shape[axis] = 1 + rng.IntN(min([]int{3, 4, 20, 70, 300, 3000}[rng.IntN(6)], limit))
		limit /= shape[axis]
	}
	return shape
}

// spoil puts zeros, infinities and NaNs of both signs, and subnormal numbers, here and there in b.
func spoil(rng *rand.Rand, b reference.Buffer) {
	bits := []uint32{0, 1, 0x7f800000, 0x7fc00000, 0x7f800001}
	for range 1 + len(b.Data)/100 {
		b.Data[rng.IntN(len(b.Data))] = math.Float32frombits(bits[rng.IntN(len(bits))] | rng.Uint32()<<31)
	}
}

// broadcastOperands returns n operands over shape, each with strides of its own.
func broadcastOperands(rng *rand.Rand, n int, shape []int) (all []kernel.Strides, data []reference.Buffer) {
	for range n {
		strides := kerneltest.Layout(rng, shape...)
		for axis := range strides {
			if rng.IntN(4) == 0 {
				strides[axis] = 0
			}
		}
		all, data = append(all, strides), append(data, kerneltest.Tensor(rng, shape, strides))
	}
	return all, data
}

func mapCases(rng *rand.Rand, n int) (cases []kerneltest.Case) {
	x, y, z := kernel.Operand(0), kernel.Operand(1), kernel.Operand(2)
	sum := kernel.Add(x, y)
	exprs := []*kernel.Expr{
		x, x, x, kernel.Const(3), sum, kernel.Relu(x), kernel.Relu(kernel.Sub(x, y)), kernel.PRelu(x, z), kernel.PRelu(x, kernel.Const(0.1)),
		kernel.Add(kernel.Mul(x, y), z), kernel.Mul(sum, kernel.Sigmoid(sum)), kernel.Div(kernel.Neg(x), z), kernel.Div(x, kernel.Const(255)),
		kernel.Min(kernel.Max(x, y), kernel.Const(0.5)), kernel.Sqrt(kernel.Abs(x)), kernel.Exp(x), kernel.Log(x), kernel.Tanh(y), kernel.Erf(x),
		kernel.Select(y, x, z), kernel.Select(z, kernel.Const(-9), x), kernel.Select(kernel.Const(1), x, kernel.Const(0)),
	}
	for i := range n {
		shape := raggedShape(rng, rng.IntN(5), 6000)
		if i%4 == 0 {
			shape = append(raggedShape(rng, rng.IntN(2), 3), 200+rng.IntN(500), 2+rng.IntN(6))
		}
		op := kernel.Map{Shape: shape, Out: kerneltest.Layout(rng, shape...)}
		operands, in := broadcastOperands(rng, 3, shape)
		op.Epilogue = kernel.Epilogue{Expr: exprs[i%len(exprs)], Operands: operands}
		spoil(rng, in[0])
		for k, v := range in[0].Data {
			if v != v && op.Expr.Kind == kernel.ExprRelu && op.Expr.Args[0] == x { // see Relu for the other sign
				in[0].Data[k] = math.Float32frombits(math.Float32bits(v) &^ (1 << 31))
			}
		}
		cases = append(cases, kerneltest.Case{Op: op, In: in, Out: kerneltest.Tensor(rng, shape, op.Out), Relative: 1e-6, Absolute: 2e-7})
	}
	return cases
}

func TestMap(t *testing.T) {
	rounds(t, func(r sampler) []kerneltest.Case { return mapCases(r.Rand, 44) })
}

func TestShortAxesAreNotVectorised(t *testing.T) {
	const boxes = 4420
	rows := kernel.Strides{2, 1}
	copyOf := func(from kernel.Strides, shape ...int) kernel.Op {
		return kernel.Map{Shape: shape, Out: kerneltest.Dense(shape...), Epilogue: kernel.Epilogue{Expr: kernel.Operand(0), Operands: []kernel.Strides{from}}}
	}
	for _, c := range []struct {
		op   kernel.Op
		tile string
	}{
		{kernel.Softmax{Shape: []int{boxes, 2}, In: rows, Out: rows}, "32 rows"},
		{kernel.Reduce{Shape: []int{boxes}, Over: []int{2}, In: rows, Out: kernel.Strides{1}}, "64 rows"},
		{copyOf(kernel.Strides{4, 1}, boxes, 2), "16 rows of 2"},
		{copyOf(kernel.Strides{224, 1, 224 * 224}, 224, 224, 3), "32 lanes"},
	} {
		plan, err := kernel.Build(vector.NewPackage("p"), "k", c.op, vector.Target{VLEN: 256})
		require.NoError(t, err)
		assert.Equal(t, c.tile, plan.Tile, "%+v", c.op)
	}
}
