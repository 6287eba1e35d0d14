// Package gemm has the kernel that multiplies matrices, and its methods.
package gemm

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// MatMul multiplies M×K matrices A by K×N matrices B, for each index of the axes before those. A bias
// and the zero points of integer weights each have N elements. Any strides are right, so transposing
// an operand is free, and any axis may be open. The result has the type of the arithmetic's sums.
type MatMul struct {
	Arithmetic tile.Products

	// SparseA says that many elements of A may be zero, or the zero point, and that B is finite.
	SparseA bool
}

// The inputs of a MatMul.
const (
	portA = iota
	portB
	portBias
	portZeros
)

// Traits implements [op.Op].
func (MatMul) Traits() op.Traits {
	return op.Traits{
		Name: "matmul",
		Inputs: []op.Port{
			portA:     {Name: "a"},
			portB:     {Name: "b", Packed: true},
			portBias:  {Name: "bias", Packed: true, Optional: true},
			portZeros: {Name: "zeros", Packed: true, Optional: true},
		},
		Outputs:  []op.Port{{Name: "out"}},
		Epilogue: true,
	}
}

// Work implements [op.Op].
func (MatMul) Work(c op.Call) int64 {
	a := c.In[portA]
	return int64(c.Out[0].Count()) * int64(a.Shape[a.Rank()-1])
}

// Evaluate implements [op.Op].
func (m MatMul) Evaluate(c op.Arrays) {
	a, b := c.In[portA], c.In[portB]
	arithmetic := m.Arithmetic.For(a.Type)
	row, column := a.Rank()-2, a.Rank()-1
	for index := range tensor.Indices(c.Out[0].Shape...) {
		sum, zero := StartOf(arithmetic, c.In[portBias:], index[column])
		inA, inB := slices.Clone(index), slices.Clone(index)
		inA[column], inB[row] = 0, 0
		c.Store(Dot(arithmetic, sum, a.Line(column, inA...), b.Line(row, inB...), zero, a.Shape[column]), index)
	}
}

// Dot adds to sum, for a naive evaluation, n products of data and of weights that have the given zero point.
func Dot(a tile.Products, sum tensor.Number, data, weights tensor.Line, zero int64, n int) tensor.Number {
	for k := range n {
		x, weight := data.At(k), weights.At(k)
		if a.Factor == vector.Float16 {
			x, weight = x.Fit(a.Factor), weight.Fit(a.Factor)
		}
		sum.Float += x.Float * weight.Float
		sum.Int += (x.Int - int64(a.Zero)) * (weight.Int - zero)
	}
	if a.Sum.IsInteger() {
		return sum.Fit(a.Sum)
	}
	return sum
}

// StartOf returns, for a naive evaluation, the bias and the weights' zero point of a column.
// The inputs are those two tensors, as far as the call has them.
func StartOf(a tile.Products, inputs []tensor.Array, column int) (bias tensor.Number, zero int64) {
	if len(inputs) > 0 {
		bias = inputs[0].At(column).Convert(inputs[0].Type, a.Sum)
	}
	if len(inputs) > 1 {
		zero = inputs[1].At(column).Int
	}
	return bias, zero
}

// RequireColumns checks the arithmetic, and the bias and the zero points among the inputs after the weights.
func RequireColumns(p *tile.Planner, a tile.Products, weights tensor.Type, columns int, inputs []tensor.Tensor) bool {
	err := a.Check(weights)
	for i, t := range inputs {
		name := [...]string{"the bias", "the list of zero points"}[i]
		p.RequireShape(name, t, columns)
		suits := t.Type.IsNumber() && t.Type.IsFloat() == weights.IsFloat()
		p.Require(suits, "%s is %v, and the weights are %v", name, t.Type, weights)
	}
	p.Require(len(inputs) < 2 || weights.IsInteger(), "weights of %v have no zero points", weights)
	return p.Require(err == nil, "%v", err)
}

// Plan implements [op.Op].
func (m MatMul) Plan(p *tile.Planner, c op.Call) {
	a, b, out := c.In[portA], c.In[portB], c.Out[0]
	if !p.Require(out.Rank() >= 2 && a.Rank() == out.Rank(), "A and the output need one rank, of at least 2") {
		return
	}
	batch := out.Rank() - 2
	rows, depth, columns := out.Shape[batch], a.Shape[batch+1], out.Shape[batch+1]
	arithmetic := m.Arithmetic.For(a.Type)
	ok := p.RequireShape("A", a, append(slices.Clone(out.Shape[:batch]), rows, depth)...) &&
		p.RequireShape("B", b, append(slices.Clone(out.Shape[:batch]), depth, columns)...) &&
		RequireColumns(p, arithmetic, b.Type, columns, c.In[portBias:]) &&
		p.RequireEpilogue(c.Epilogue(), arithmetic.Sum, out.Shape, out)
	if !ok {
		return
	}
	g := Product{
		Arithmetic: arithmetic,
		A:          a,
		B:          tile.Space{b},
		Out:        out,
		Epilogue:   c.Epilogue(),
		PackAhead:  c.PacksAhead(),
		SparseA:    m.SparseA,
	}
	if len(c.In) > portBias {
		bias := c.In[portBias]
		if g.PackAhead || bias.Type != arithmetic.Sum {
			bias = PackBias(p, arithmetic, bias)
		}
		g.Bias = tile.Space{bias.Broadcast(out)}
	}
	if len(c.In) > portZeros {
		g.B = append(g.B, c.In[portZeros].Broadcast(b))
	}
	p.MulAdds = m.Work(c)
	p.Choose(func(budget tile.Budget) []tile.Method { return g.Methods(p, budget) })
}

// PackBias returns a copy of a bias in the packed buffer, with the type of the sums.
func PackBias(p *tile.Planner, a tile.Products, bias tensor.Tensor) tensor.Tensor {
	bias.Open = nil
	packed := p.Reserve(tensor.Packed, a.Sum, bias.Shape...)
	elementwise.Copy(p, packed, bias)
	return packed
}
