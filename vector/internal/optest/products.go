package optest

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// Numbers are the types of a weighted sum.
type Numbers struct {
	Data, Weights tensor.Type
	Arithmetic    tile.Products
}

// OrFloat32 returns n, or float32 throughout if n is zero.
func (n Numbers) OrFloat32() Numbers {
	if n == (Numbers{}) {
		return Numbers{Data: vector.Float32, Weights: vector.Float32}
	}
	return n
}

// NarrowNumbers returns 8-bit integers with any zero point, or else a way to multiply in float16.
func (r Sampler) NarrowNumbers(integers bool) Numbers {
	either := func(a, b tensor.Type) tensor.Type { return [...]tensor.Type{a, b}[r.IntN(2)] }
	if !integers {
		n := Numbers{Data: either(vector.Float16, vector.Float32), Weights: either(vector.Float16, vector.Float32)}
		sum := either(vector.Float16, either(vector.Float16, vector.Float32))
		n.Arithmetic = tile.Products{Factor: vector.Float16, Sum: sum}
		return n
	}
	n := Numbers{Data: either(vector.Int8, vector.Uint8), Weights: either(vector.Int8, vector.Uint8)}
	least, greatest := ir.Limits(n.Data)
	n.Arithmetic.Zero = r.OneOf(0, int(least), int(greatest), r.IntN(128))
	return n
}

// Product returns a case without its kernel and output: random data and weights,
// perhaps a bias and zero points for that many columns, and an epilogue for results of that shape.
func (r Sampler) Product(n Numbers, data, weights tensor.Tensor, columns int, results []int, constant bool) Case {
	sum := n.Arithmetic.For(n.Data).Sum
	c := Case{Overall: 1e-5, Absolute: 5e-5}
	c.In = []tensor.Array{r.Fill(data), r.Fill(weights)}
	if r.IntN(4) > 0 {
		c.In = append(c.In, r.Fill(r.Layout(sum, columns)))
	}
	c.Expr, c.Operands = r.Epilogue(results...)
	c.Expr = c.Expr.After(expr.Convert(vector.Float32, expr.Result(sum)))
	switch {
	case sum.IsInteger():
		r.quantise(&c, n, columns, results)
	case n.Arithmetic.Factor == vector.Float16:
		c.Overall, c.Absolute = 2e-2, 2e-2
	}
	for i := range c.In[1:] {
		c.In[1+i].Constant = constant
	}
	return c
}

// quantise gives c exact sums, or requantises them with a scale for each column.
func (r Sampler) quantise(c *Case, n Numbers, columns int, results []int) {
	c.Expr, c.Operands, c.Absolute = nil, nil, 0
	if len(c.In) > 2 {
		c.In[2] = Generate(c.In[2].Tensor, func() tensor.Number { return tensor.Int(r.Int64N(1<<16) - 1<<15) })
	}
	if len(c.In) > 2 && r.IntN(2) == 0 {
		c.In = append(c.In, r.Fill(r.Layout(n.Weights, columns)))
	}
	if r.IntN(2) == 0 {
		return
	}
	// Powers of two make many ties, and keep the products exact.
	scales := tensor.Dense(vector.Float32, columns).Broadcast(tensor.Dense(vector.Float32, results...))
	powerOfTwo := func() tensor.Number { return tensor.Float(math.Ldexp(1, -6-r.IntN(8))) }
	c.Operands = []tensor.Array{Generate(scales, powerOfTwo)}
	scaled := expr.Mul(expr.Convert(vector.Float32, expr.Result(vector.Int32)), expr.Operand(0, vector.Float32))
	c.Expr = expr.Saturate(n.Data, scaled)
}

// OutputType returns the type that a case from [Sampler.Product] stores.
func (c Case) OutputType(n Numbers) tensor.Type {
	if c.Expr != nil {
		return c.Expr.Type
	}
	return n.Arithmetic.For(n.Data).Sum
}
