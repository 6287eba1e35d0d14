package kernel_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rvasm/rvasm/vector/internal/kerneltest"
	"github.com/rvasm/rvasm/vector/internal/reference"
	"github.com/rvasm/rvasm/vector/kernel"
)

// scaleAndShift returns one of a few epilogues over shape, with its operands.
func scaleAndShift(rng *rand.Rand, shape []int) (kernel.Epilogue, []reference.Buffer) {
	x := kernel.Result()
	affine := kernel.Add(kernel.Mul(x, kernel.Operand(0)), kernel.Operand(1))
	operands, in := broadcastOperands(rng, 2, shape)
	return kernel.Epilogue{Expr: []*kernel.Expr{nil, affine, affine, kernel.Mul(affine, kernel.Sigmoid(affine))}[rng.IntN(4)], Operands: operands}, in
}

// inputLayout is kerneltest.Layout, now and then with a broadcast axis.
func inputLayout(rng *rand.Rand, shape ...int) kernel.Strides {
	strides := kerneltest.Layout(rng, shape...)
	if len(shape) > 0 && rng.IntN(8) == 0 {
		strides[rng.IntN(len(shape))] = 0
	}
	return strides
}

// stretched returns b with each element x replaced by scale*x + shift.
func stretched(b reference.Buffer, scale, shift float32) reference.Buffer {
	for i, x := range b.Data {
		b.Data[i] = scale*x + shift
	}
	return b
}

func reduceCase(rng *rand.Rand) kerneltest.Case {
	all := raggedShape(rng, rng.IntN(5), 6000)
	free := rng.IntN(len(all) + 1)
	op := kernel.Reduce{Kind: kernel.ReduceKind(rng.IntN(2)), Shape: all[:free], Over: all[free:], In: inputLayout(rng, all...)}
	if rng.IntN(3) == 0 {
		columns := kerneltest.Dense(slices.Concat(op.Over, op.Shape)...)
		op.In = slices.Concat(columns[len(op.Over):], columns[:len(op.Over)])
	}
	x, in := kerneltest.Tensor(rng, all, op.In), []reference.Buffer(nil)
	if rng.IntN(3) == 0 {
		spoil(rng, x)
	}
	op.Out = kerneltest.Layout(rng, op.Shape...)
	op.Epilogue, in = scaleAndShift(rng, op.Shape)
	return kerneltest.Case{Op: op, In: append([]reference.Buffer{x}, in...), Out: kerneltest.Tensor(rng, op.Shape, op.Out), Relative: 1e-5, Absolute: 2e-5}
}

func softmaxCase(rng *rand.Rand) kerneltest.Case {
	shape := raggedShape(rng, 1+rng.IntN(3), 4000)
	op := kernel.Softmax{Shape: shape, In: inputLayout(rng, shape...), Out: kerneltest.Layout(rng, shape...), Log: rng.IntN(3) == 0}
	x := stretched(kerneltest.Tensor(rng, shape, op.In), []float32{1, 10, 1000}[rng.IntN(3)], []float32{0, 5000, -5000}[rng.IntN(3)])
	if x.Data[rng.IntN(len(x.Data))] = float32(math.Inf(-1)); rng.IntN(4) == 0 {
		spoil(rng, x)
	}
	c := kerneltest.Case{Op: op, In: []reference.Buffer{x}, Out: kerneltest.Tensor(rng, shape, op.Out), Relative: 1e-5, Absolute: 2e-38}
	if op.Log {
		c.Absolute = 1e-6
	}
	return c
}

func layerNormCase(rng *rand.Rand) kerneltest.Case {
	shape := raggedShape(rng, 1+rng.IntN(3), 4000)
	op := kernel.LayerNorm{Shape: shape, In: inputLayout(rng, shape...), Out: kerneltest.Layout(rng, shape...), Epsilon: 1e-2}
	x, in := stretched(kerneltest.Tensor(rng, shape, op.In), 1, []float32{0, 10}[rng.IntN(2)]), []reference.Buffer(nil)
	if rng.IntN(4) == 0 {
		spoil(rng, x)
	}
	op.Epilogue, in = scaleAndShift(rng, shape)
	return kerneltest.Case{Op: op, In: append([]reference.Buffer{x}, in...), Out: kerneltest.Tensor(rng, shape, op.Out), Absolute: 2e-5}
}

func cumSumCase(rng *rand.Rand) kerneltest.Case {
	shape := raggedShape(rng, 1+rng.IntN(3), 6000)
	op := kernel.CumSum{Shape: shape, In: inputLayout(rng, shape...), Out: kerneltest.Layout(rng, shape...), Exclusive: rng.IntN(2) == 0}
	x := kerneltest.Tensor(rng, shape, op.In)
	if rng.IntN(4) == 0 {
		spoil(rng, x)
	}
	return kerneltest.Case{Op: op, In: []reference.Buffer{x}, Out: kerneltest.Tensor(rng, shape, op.Out), Relative: 1e-5, Absolute: 2e-5}
}

func resampleCase(rng *rand.Rand) kerneltest.Case {
	shape := raggedShape(rng, 1+rng.IntN(4), 3000)
	n, from := shape[len(shape)-1], slices.Clone(shape)
	op := kernel.Resample{Shape: shape, Length: 1 + rng.IntN(2*n), Taps: 1 << rng.IntN(3), Out: kerneltest.Layout(rng, shape...)}
	from[len(from)-1] = op.Length
	op.In = inputLayout(rng, from...)
	table := make([]float32, (2*op.Taps-1)*n)
	for i := range table {
		if table[i] = float32(rng.IntN(op.Length)); i >= op.Taps*n {
			table[i] = rng.Float32() / float32(op.Taps-1)
		}
	}
	var in []reference.Buffer
	op.Epilogue, in = scaleAndShift(rng, shape)
	in = append([]reference.Buffer{kerneltest.Tensor(rng, from, op.In), {Data: table}}, in...)
	return kerneltest.Case{Op: op, In: in, Out: kerneltest.Tensor(rng, shape, op.Out), Absolute: 1e-6}
}

// longCases are sums of equal terms, which lose most in a plain loop, and a constant row, whose layer norm is zero.
func longCases(rng *rand.Rand) (cases []kerneltest.Case) {
	add := func(op kernel.Op, in, out int, value float32) {
		x := reference.Buffer{Data: slices.Repeat([]float32{value}, in)}
		cases = append(cases, kerneltest.Case{Op: op, In: []reference.Buffer{x}, Out: kerneltest.Tensor(rng, []int{out}, kernel.Strides{1}), Relative: 2e-6})
	}
	unit := kernel.Strides{1}
	add(kernel.Reduce{Over: []int{200_003}, In: unit}, 200_003, 1, 0.1)
	add(kernel.Reduce{Shape: []int{3}, Over: []int{2, 40_001}, In: kernel.Strides{1, 0, 3}, Out: unit}, 120_003, 3, 0.1)
	add(kernel.CumSum{Shape: []int{20_011}, In: unit, Out: unit}, 20_011, 20_011, 0.1)
	add(kernel.LayerNorm{Shape: []int{777}, In: unit, Out: unit, Epsilon: 1e-5}, 777, 777, 1234.567)
	return cases
}

// crowdedCases have an epilogue that fits only in smaller register groups than the kernels like.
func crowdedCases(rng *rand.Rand) (cases []kerneltest.Case) {
	const terms = 12
	shape, rows := []int{40, 90}, kernel.Strides{90, 1}
	operands, in := broadcastOperands(rng, terms, shape)
	crowded := func(x *kernel.Expr) kernel.Epilogue {
		for i := range 2 * terms {
			x = kernel.Add(kernel.Mul(x, kernel.Const(0.5)), kernel.Operand(i%terms))
		}
		return kernel.Epilogue{Expr: x, Operands: operands}
	}
	x, out := kerneltest.Tensor(rng, shape, rows), kerneltest.Tensor(rng, shape, rows)
	table := reference.Buffer{Data: slices.Repeat([]float32{89, 0, 7}, 30)}
	return []kerneltest.Case{
		{Op: kernel.Map{Shape: shape, Out: rows, Epilogue: crowded(kernel.Const(1))}, In: in, Out: out},
		{Op: kernel.LayerNorm{Shape: shape, In: rows, Out: rows, Epilogue: crowded(kernel.Result())}, In: append([]reference.Buffer{x}, in...), Out: out},
		{Op: kernel.Resample{Shape: shape, Length: 90, Taps: 1, In: rows, Out: rows, Epilogue: crowded(kernel.Result())}, In: append([]reference.Buffer{x, table}, in...), Out: out},
	}
}

func TestRowKernels(t *testing.T) {
	rounds(t, func(r sampler) []kerneltest.Case {
		cases := append(longCases(r.Rand), crowdedCases(r.Rand)...)
		for range 14 {
			cases = append(cases, reduceCase(r.Rand), softmaxCase(r.Rand), layerNormCase(r.Rand), cumSumCase(r.Rand), resampleCase(r.Rand))
		}
		return cases
	})
}
