package gemm_test

import (
	"math"
	"slices"
	"testing"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/optest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A product is the shape of a case.
type product struct {
	batch    []int
	m, k, n  int
	constant bool
	numbers  optest.Numbers
	layout   func(t tensor.Type, shape ...int) tensor.Tensor
}

func columnMajor(t tensor.Type, shape ...int) tensor.Tensor {
	return tensor.Dense(t, shape[1], shape[0]).Swap(0, 1)
}

func randomProduct(r optest.Sampler) product {
	size := func() int { return r.OneOf(1, r.UpTo(8), r.UpTo(40), r.UpTo(140)) }
	p := product{m: r.OneOf(1, r.UpTo(8), r.UpTo(50)), k: size(), n: size(), constant: r.IntN(2) == 0, layout: r.Layout}
	for range r.OneOf(0, 0, 1, 2) {
		p.batch = append(p.batch, r.UpTo(3))
	}
	return p
}

// sample completes p with a random bias, epilogue and data.
func (p product) sample(r optest.Sampler) optest.Case {
	numbers := p.numbers.OrFloat32()
	matrices := func(rows, columns int) []int { return slices.Concat(p.batch, []int{rows, columns}) }
	a, b := p.layout(numbers.Data, matrices(p.m, p.k)...), p.layout(numbers.Weights, matrices(p.k, p.n)...)
	for axis := range p.batch {
		a.Strides[axis] *= r.OneOf(0, 1, 1, 1)
		b.Strides[axis] *= r.OneOf(0, 1)
	}
	c := r.Product(numbers, a, b, p.n, matrices(p.m, p.n), p.constant)
	c.Op = gemm.MatMul{Arithmetic: numbers.Arithmetic}
	c.Out = []tensor.Array{r.Fill(p.layout(c.OutputType(numbers), matrices(p.m, p.n)...))}
	return c
}

func TestMatMul(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for range 24 {
			cases = append(cases, randomProduct(r).sample(r))
		}
		blockedForLevel1 := product{
			m: 26 + r.IntN(9), k: 400 + r.IntN(300), n: 40, constant: true, layout: tensor.Dense,
		}
		blockedForLevel2 := product{m: 1030, k: 100, n: 33 + r.IntN(2), layout: tensor.Dense}
		rowsInOneSet := product{m: 7, k: 2048, n: 128, constant: true, layout: tensor.Dense}
		cases = append(cases, blockedForLevel1.sample(r), blockedForLevel2.sample(r), rowsInOneSet.sample(r))
		byColumns := product{m: 65 + r.IntN(2), k: 30, n: 32, constant: true, layout: columnMajor}
		cases = append(cases, byColumns.sample(r).By(t, "matmul along rows"))
		deepAndNarrow := product{m: 9, k: 300 + r.IntN(40), n: r.UpTo(2), constant: true, layout: tensor.Dense}
		cases = append(cases, deepAndNarrow.sample(r).By(t, "dot products"))
		tallAndNarrow := product{m: 100 + r.IntN(40), k: 20, n: r.UpTo(4), layout: columnMajor}
		return append(cases, tallAndNarrow.sample(r).By(t, "matmul along rows"))
	})
}

func TestNarrowMatMul(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for i := range 20 {
			p := randomProduct(r)
			if i < 4 { // in several passes
				p = product{m: 30, k: 600 + r.IntN(300), n: 64 + r.IntN(3), constant: true, layout: tensor.Dense}
			}
			p.numbers = r.NarrowNumbers(i%2 == 0)
			cases = append(cases, p.sample(r))
		}
		return cases
	})
}

func TestOpenMatMul(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for range 12 {
			p := randomProduct(r)
			c := p.sample(r)
			c.Variables = map[tensor.Variable]int{}
			open := func(axes map[*tensor.Array]int) {
				length := tensor.FirstVariable + tensor.Variable(len(c.Variables))
				for a, axis := range axes {
					a.Tensor = a.WithLength(axis, length)
					c.Variables[length] = a.Shape[axis]
				}
				most := c.Variables[length]
				c.Variables[length] = r.OneOf(most, r.IntN(most+1), r.UpTo(most))
			}
			a, b, out, rows := &c.In[0], &c.In[1], &c.Out[0], len(p.batch)
			choices := []map[*tensor.Array]int{
				{a: rows, out: rows},
				{a: rows + 1, b: rows},
				{b: rows + 1, out: rows + 1},
			}
			for axis := range p.batch {
				choices = append(choices, map[*tensor.Array]int{a: axis, b: axis, out: axis})
			}
			for _, choice := range r.Perm(len(choices))[:2] {
				open(choices[choice])
			}
			cases = append(cases, c)
		}
		return cases
	})
}

// An open number of rows meets a deep panel in passes, as whole blocks and as each bit of what they leave.
func TestOpenRowsInPasses(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for i, rows := range []int{47, 40, 60} {
			p := product{m: 60, k: 600 + r.IntN(300), n: 64, constant: true, layout: tensor.Dense}
			if i > 0 {
				p.numbers = r.NarrowNumbers(i == 1)
			}
			c := p.sample(r)
			c.Variables = map[tensor.Variable]int{tensor.FirstVariable: rows}
			c.In[0].Tensor = c.In[0].WithLength(0, tensor.FirstVariable)
			c.Out[0].Tensor = c.Out[0].WithLength(0, tensor.FirstVariable)
			cases = append(cases, c)
		}
		return cases
	})
}

// Equal terms all round the same way, so one accumulator would be 1% off after a million.
func TestLongSumsStayAccurate(t *testing.T) {
	tenths := func(shape ...int) tensor.Array {
		x := tensor.Tensor{Type: vector.Float32, Shape: shape, Strides: tensor.Strides{0, 1}}
		if shape[0] > shape[1] {
			x.Strides = tensor.Strides{1, 0}
		}
		return optest.Generate(x, func() tensor.Number { return tensor.Float(0.1) })
	}
	var cases []optest.Case
	for _, p := range []product{{m: 1, k: 1_000_003, n: 1}, {m: 1, k: 300_000, n: 5}, {m: 25, k: 60_000, n: 3}} {
		c := optest.Case{Op: gemm.MatMul{}, Relative: 1e-4}
		c.In = []tensor.Array{tenths(p.m, p.k), tenths(p.k, p.n)}
		c.Out = []tensor.Array{tensor.NewArray(tensor.Dense(vector.Float32, p.m, p.n))}
		cases = append(cases, c)
	}
	optest.Check(t, cases)
}

func TestBadProductsAreRefused(t *testing.T) {
	matrix := func(t tensor.Type, shape ...int) tensor.Tensor { return tensor.Dense(t, shape...) }
	floats, bytes := matrix(vector.Float32, 4, 4), matrix(vector.Int8, 4, 4)
	call := func(a tile.Products, in ...tensor.Tensor) op.Call {
		return op.Call{Op: gemm.MatMul{Arithmetic: a}, In: in, Out: []tensor.Tensor{floats}}
	}
	for message, c := range map[string]op.Call{
		"1 inputs are given":                 call(tile.Products{}, floats),
		"a has the shape [0 0]":              call(tile.Products{}, matrix(vector.Float32, 0, 0), floats),
		"B has the shape [3 4], and needs":   call(tile.Products{}, floats, matrix(vector.Float32, 3, 4)),
		"the bias has the shape":             call(tile.Products{}, floats, floats, floats),
		"products of float32 and int8":       call(tile.Products{}, floats, bytes),
		"200 is no zero point for int8":      call(tile.Products{Zero: 200}, bytes, bytes),
		"float32, and the results are int32": call(tile.Products{}, bytes, bytes),
	} {
		optest.Refused(t, c, message)
	}
}

func TestZerosAreSkipped(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for _, p := range []product{
			{m: 1, k: 33 + r.IntN(700), n: 64 + r.IntN(70)},
			{m: 1, k: 20_000, n: 64}, // more terms than one accumulator takes
			{m: 1 + r.UpTo(8), k: 33 + r.IntN(100), n: 64 + r.IntN(200)},
			{m: 120 + r.IntN(9), k: 64, n: 64},               // each block of rows meets all panels
			{m: 30 + r.IntN(9), k: 400 + r.IntN(99), n: 128}, // in passes
			{m: 30 + r.IntN(9), k: 290, n: 96},
			{m: r.UpTo(30), k: 70 + r.IntN(600), n: 128, numbers: r.NarrowNumbers(false)},
			{m: r.UpTo(30), k: 70 + r.IntN(600), n: 128, numbers: r.NarrowNumbers(true)},
			{m: 1, k: 33 + r.IntN(300), n: 64 + r.IntN(70), numbers: r.NarrowNumbers(true)},
		} {
			p.constant, p.layout = true, tensor.Dense
			c := p.sample(r)
			sprinkleZeros(r, c.In[0], tensor.Int(int64(p.numbers.Arithmetic.Zero)))
			c.Op = gemm.MatMul{Arithmetic: p.numbers.Arithmetic, SparseA: true}
			if p.m > 1 && p.k > 300 { // with an open number of rows
				c.Variables = map[tensor.Variable]int{tensor.FirstVariable: r.UpTo(p.m)}
				c.In[0].Tensor = c.In[0].WithLength(0, tensor.FirstVariable)
				c.Out[0].Tensor = c.Out[0].WithLength(0, tensor.FirstVariable)
			}
			cases = append(cases, c.By(t, "matmul without zeros"))
		}
		return cases
	})
}

// sprinkleZeros clears each column of a matrix in a few runs of rows, and some stretches of columns
// wholly or not at all. One NaN then stands among the zeros of the last row, unless that is the only one.
func sprinkleZeros(r optest.Sampler, a tensor.Array, zero tensor.Number) {
	const stretch = 70
	rows, columns := a.Shape[0], a.Shape[1]
	zerosInTen, clears := 0, false
	for index := range tensor.Indices(columns, rows) {
		column, row := index[0], index[1]
		if row == 0 && column%stretch == 0 {
			zerosInTen = r.OneOf(0, 3, 6, 9, 10)
		}
		if row == 0 || r.IntN(8) == 0 {
			clears = r.IntN(10) < zerosInTen
		}
		if clears {
			a.Set([]int{row, column}, zero)
		}
	}
	if rows > 1 && a.Type.IsFloat() {
		a.Set([]int{rows - 1, r.IntN(columns)}, tensor.Float(math.NaN()))
	}
}
