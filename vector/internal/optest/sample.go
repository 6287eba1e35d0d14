package optest

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Sampler makes random shapes, layouts and data.
type Sampler struct{ *rand.Rand }

// Rounds runs a property test once, or with many seeds in a long run.
func Rounds(t *testing.T, cases func(Sampler) []Case) {
	const longSeeds = 25
	t.Parallel()
	seeds := 1
	if asmtest.Long() {
		seeds = longSeeds
	}
	for seed := range seeds {
		Check(t, cases(Sampler{rand.New(rand.NewPCG(uint64(seed), 7))}))
	}
}

// UpTo returns a number from 1 to n.
func (r Sampler) UpTo(n int) int { return 1 + r.IntN(n) }

// OneOf returns one of the choices.
func (r Sampler) OneOf(choices ...int) int { return choices[r.IntN(len(choices))] }

// RaggedShape returns a shape of at most limit elements, whose sizes lie around the lengths of vectors and tiles.
func (r Sampler) RaggedShape(rank, limit int) []int {
	shape := make([]int, rank)
	for _, axis := range r.Perm(rank) {
		shape[axis] = r.UpTo(min(r.OneOf(3, 4, 20, 70, 300, 3000), limit))
		limit /= shape[axis]
	}
	return shape
}

// Layout returns a tensor in which no two elements meet: mostly row-major, and
// otherwise with the axes in any order, with gaps, and some of them reversed.
func (r Sampler) Layout(t tensor.Type, shape ...int) tensor.Tensor {
	x := tensor.Dense(t, shape...)
	if r.IntN(3) > 0 {
		return x
	}
	size := 1
	for _, axis := range r.Perm(len(shape)) {
		x.Strides[axis] = size
		size = size*shape[axis] + r.IntN(2)*r.IntN(4)
		if r.IntN(6) == 0 {
			x.Strides[axis] *= -1
		}
	}
	return x
}

// Broadcast is like Layout, with some strides zero.
func (r Sampler) Broadcast(t tensor.Type, shape ...int) tensor.Tensor {
	x := r.Layout(t, shape...)
	for axis := range shape {
		x.Strides[axis] *= r.OneOf(0, 1, 1)
	}
	return x
}

// Fill returns the least memory that holds t, with floats from -1 to 1, or with integers of which many are extreme.
func (r Sampler) Fill(t tensor.Tensor) tensor.Array {
	least, greatest := ir.Limits(t.Type)
	return Generate(t, func() tensor.Number {
		switch {
		case t.Type.IsFloat():
			return tensor.Float(2*r.Float64() - 1)
		case t.Type == vector.Bool:
			return tensor.Int(r.Int64N(2))
		}
		return tensor.Int([]int64{least, greatest, r.Int64N(7) - 3, r.Int64(), r.Int64()}[r.IntN(5)])
	})
}

// Generate returns the least memory that holds t, with each element from next.
func Generate(t tensor.Tensor, next func() tensor.Number) tensor.Array {
	a := tensor.NewArray(t)
	for i := 0; i < len(a.Data); i += tensor.Size(t.Type) {
		tensor.Encode(t.Type, a.Data[i:], next())
	}
	return a
}

// Spoil puts zeros, infinities and NaNs of both signs, and subnormal numbers, here and there in an array of float32.
func (r Sampler) Spoil(a tensor.Array) {
	bits := []uint32{0, 1, 0x7f800000, 0x7fc00000, 0x7f800001}
	count := len(a.Data) / tensor.Size(vector.Float32)
	for range 1 + count/100 {
		special := bits[r.IntN(len(bits))] | r.Uint32()&(1+math.MaxInt32)
		tensor.Encode(vector.Uint32, a.Data[r.IntN(count)*tensor.Size(vector.Float32):], tensor.Int(int64(special)))
	}
}

// Epilogue returns an epilogue for float32 results of that shape, and its operands.
func (r Sampler) Epilogue(shape ...int) (*expr.Expr, []tensor.Array) {
	x, y := expr.Result(vector.Float32), expr.Operand(0, vector.Float32)
	plain := []*expr.Expr{nil, expr.Relu(x), expr.Relu(x), expr.Sigmoid(x), expr.Abs(x)}
	if r.IntN(3) > 0 {
		return plain[r.IntN(len(plain))], nil
	}
	binary := []*expr.Expr{expr.Relu(expr.Add(x, y)), expr.PRelu(x, y)}
	return binary[r.IntN(len(binary))], []tensor.Array{r.Fill(r.Broadcast(vector.Float32, shape...))}
}

// Constant returns a as an array that is the same in each run.
func Constant(a tensor.Array) tensor.Array {
	a.Constant = true
	return a
}
