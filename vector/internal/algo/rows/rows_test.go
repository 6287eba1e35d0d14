package rows_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/rows"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/optest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

const float = vector.Float32

// A sampler makes random cases of each kernel.
type sampler struct{ optest.Sampler }

func newCase(o op.Op, out tensor.Array, in ...tensor.Array) optest.Case {
	return optest.Case{Op: o, Arrays: op.Arrays{In: in, Out: []tensor.Array{out}}}
}

// input returns a layout that now and then has a broadcast axis.
func (r sampler) input(t tensor.Type, shape ...int) tensor.Tensor {
	x := r.Layout(t, shape...)
	if len(shape) > 0 && r.IntN(8) == 0 {
		x.Strides[r.IntN(len(shape))] = 0
	}
	return x
}

func (r sampler) output(t tensor.Type, shape ...int) tensor.Array {
	return r.Fill(r.Layout(t, shape...))
}

// spread returns floats within scale of middle, and now and then some that are special.
func (r sampler) spread(t tensor.Tensor, middle, scale int) tensor.Array {
	a := optest.Generate(t, func() tensor.Number {
		return tensor.Float(float64(middle) + float64(scale)*(2*r.Float64()-1))
	})
	if t.Type == float && r.IntN(4) == 0 {
		r.Spoil(a)
	}
	return a
}

// scaleAndShift gives c one of a few epilogues.
func (r sampler) scaleAndShift(c optest.Case) optest.Case {
	affine := expr.Add(expr.Mul(expr.Result(float), expr.Operand(0, float)), expr.Operand(1, float))
	c.Expr = []*expr.Expr{nil, affine, affine, expr.Mul(affine, expr.Sigmoid(affine))}[r.IntN(4)]
	for range 2 {
		c.Operands = append(c.Operands, r.Fill(r.Broadcast(float, c.Out[0].Shape...)))
	}
	return c
}

func (r sampler) reduce() optest.Case {
	shape := r.RaggedShape(r.IntN(5), 6000)
	free := r.IntN(len(shape) + 1)
	x := r.input(float, shape...)
	if r.IntN(3) == 0 { // the axes to combine are the outer ones in memory
		columns := tensor.DenseStrides(slices.Concat(shape[free:], shape[:free])...)
		x.Strides = slices.Concat(columns[len(shape)-free:], columns[:len(shape)-free])
	}
	c := newCase(rows.Reduce{Kind: rows.Kind(r.IntN(5))}, r.output(float, shape[:free]...), r.spread(x, 0, 1))
	c.Relative, c.Absolute = 1e-5, 2e-5
	if c.Op == (rows.Reduce{Kind: rows.Product}) { // of numbers near 1, so that it neither vanishes nor overflows
		c.In[0] = optest.Generate(x, func() tensor.Number { return tensor.Float(1 + r.NormFloat64()/1000) })
		c.Relative, c.Absolute = 1e-3, 1e-3
	}
	return r.scaleAndShift(c)
}

func (r sampler) softmax() optest.Case {
	shape := r.RaggedShape(r.UpTo(3), 4000)
	x := r.spread(r.input(float, shape...), r.OneOf(0, 5000, -5000), r.OneOf(1, 10, 1000))
	x.Set(make([]int, len(shape)), tensor.Float(math.Inf(-1)))
	o := rows.Softmax{Log: r.IntN(3) == 0}
	c := newCase(o, r.output(float, shape...), x)
	c.Relative, c.Absolute = 1e-5, 2e-38
	if o.Log {
		c.Absolute = 1e-6
	} else if r.IntN(3) == 0 {
		c.Absolute = 1e-5
		return r.scaleAndShift(c)
	}
	return c
}

func (r sampler) layerNorm() optest.Case {
	shape := r.RaggedShape(r.UpTo(3), 4000)
	x := r.spread(r.input(float, shape...), r.OneOf(0, 10), 1)
	c := newCase(rows.LayerNorm{Epsilon: 1e-2}, r.output(float, shape...), x)
	c.Absolute = 2e-5
	return r.scaleAndShift(c)
}

func (r sampler) cumSum() optest.Case {
	shape := r.RaggedShape(r.UpTo(3), 6000)
	o := rows.CumSum{Exclusive: r.IntN(2) == 0}
	c := newCase(o, r.output(float, shape...), r.spread(r.input(float, shape...), 0, 1))
	c.Relative, c.Absolute = 1e-5, 2e-5
	return c
}

func (r sampler) indices(taps, n, length int) tensor.Array {
	return optest.Generate(tensor.Dense(vector.Int32, taps, n), func() tensor.Number {
		return tensor.Int(int64(r.IntN(length)))
	})
}

func (r sampler) resample() optest.Case {
	shape := r.RaggedShape(r.UpTo(4), 3000)
	last, taps := len(shape)-1, r.OneOf(1, 2, 4)
	n, from := shape[last], slices.Clone(shape)
	from[last] = r.UpTo(2 * n)
	c := newCase(rows.Resample{Taps: taps}, r.output(float, shape...), r.Fill(r.input(float, from...)))
	c.In = append(c.In, r.indices(taps, n, from[last]))
	if taps > 1 {
		weight := func() tensor.Number { return tensor.Float(r.Float64() / float64(taps-1)) }
		c.In = append(c.In, optest.Generate(tensor.Dense(float, taps-1, n), weight))
	}
	c.Absolute = 1e-6
	return r.scaleAndShift(c)
}

// long returns sums of equal terms, which lose most in a plain loop, and a constant row, whose layer norm is zero.
func (r sampler) long() (cases []optest.Case) {
	add := func(o op.Op, x tensor.Tensor, value float64, shape ...int) {
		same := func() tensor.Number { return tensor.Float(value) }
		c := newCase(o, r.Fill(tensor.Dense(float, shape...)), optest.Generate(x, same))
		c.Relative = 2e-6
		cases = append(cases, c)
	}
	add(rows.Reduce{}, tensor.Dense(float, 200_003), 0.1)
	add(rows.Reduce{}, tensor.Tensor{Type: float, Shape: []int{3, 2, 40_001}, Strides: tensor.Strides{1, 0, 3}}, 0.1, 3)
	add(rows.CumSum{}, tensor.Dense(float, 20_011), 0.1, 20_011)
	add(rows.LayerNorm{Epsilon: 1e-5}, tensor.Dense(float, 777), 1234.567, 777)
	return cases
}

// crowded returns cases whose epilogue fits only in smaller register groups than the kernels like.
func (r sampler) crowded() []optest.Case {
	const terms = 12
	matrix := tensor.Dense(float, 40, 90)
	e := expr.Result(float)
	for i := range 2 * terms {
		e = expr.Add(expr.Mul(e, expr.Like(e, 0.5)), expr.Operand(i%terms, float))
	}
	cases := []optest.Case{
		newCase(rows.LayerNorm{}, r.Fill(matrix), r.Fill(matrix)),
		newCase(rows.Resample{Taps: 1}, r.Fill(matrix), r.Fill(matrix), r.indices(1, 90, 90)),
	}
	for i := range cases {
		cases[i].Expr = e
		for range terms {
			cases[i].Operands = append(cases[i].Operands, r.Fill(r.Broadcast(float, matrix.Shape...)))
		}
	}
	return cases
}

func TestRowKernels(t *testing.T) {
	optest.Rounds(t, func(random optest.Sampler) []optest.Case {
		r := sampler{random}
		cases := append(r.long(), r.crowded()...)
		for range 14 {
			cases = append(cases, r.reduce(), r.softmax(), r.layerNorm(), r.cumSum(), r.resample())
		}
		return cases
	})
}

// opened returns c with some of its input's axes open, and with the same ones of its other tensors.
func (r sampler) opened(c optest.Case, axes ...int) optest.Case {
	c.Variables = map[tensor.Variable]int{}
	for _, axis := range axes {
		length, n := tensor.FirstVariable+tensor.Variable(axis), c.In[0].Shape[axis]
		c.Variables[length] = r.OneOf(n, r.IntN(n+1), r.UpTo(n), r.UpTo(n))
		for _, arrays := range [][]tensor.Array{c.In[:1], c.Out, c.Operands} {
			for i, a := range arrays {
				if axis < a.Rank() {
					arrays[i].Tensor = a.WithLength(axis, length)
				}
			}
		}
	}
	return c
}

func (r sampler) someAxes(rank int) []int { return r.Perm(rank)[:min(r.UpTo(3), rank)] }

func TestOpenRows(t *testing.T) {
	optest.Rounds(t, func(random optest.Sampler) (cases []optest.Case) {
		r := sampler{random}
		for range 6 {
			for _, c := range []optest.Case{r.reduce(), r.reduce(), r.softmax(), r.layerNorm(), r.cumSum()} {
				cases = append(cases, r.opened(c, r.someAxes(c.In[0].Rank())...))
			}
			c := r.resample()
			cases = append(cases, r.opened(c, r.someAxes(c.In[0].Rank()-1)...))
		}
		for _, c := range r.long() {
			c.Relative = 4e-6
			cases = append(cases, r.opened(c, tensor.Axes(0, c.In[0].Rank())...))
		}
		return cases
	})
}

func TestReductionOfNothingIsItsIdentity(t *testing.T) {
	r := sampler{optest.Sampler{Rand: rand.New(rand.NewPCG(1, 1))}}
	var cases []optest.Case
	add := func(kind rows.Kind, t tensor.Type, want float64) {
		c := r.opened(newCase(rows.Reduce{Kind: kind}, r.output(t, 2), r.Fill(tensor.Dense(t, 2, 50))), 1)
		c.Variables[c.In[0].Length(1)] = 0
		c.Verify = func(got []tensor.Array) error {
			if cmp.Compare(got[0].Real(1), want) != 0 {
				return fmt.Errorf("got %v, want %v", got[0].Real(1), want)
			}
			return nil
		}
		cases = append(cases, c)
	}
	add(rows.Sum, float, 0)
	add(rows.Product, float, 1)
	add(rows.Mean, float, math.NaN())
	add(rows.Max, float, math.Inf(-1))
	add(rows.Min, float, math.Inf(1))
	add(rows.Max, vector.Int8, math.MinInt8)
	add(rows.Min, vector.Uint16, math.MaxUint16)
	add(rows.Max, vector.Bool, 0)
	add(rows.Min, vector.Bool, 1)
	optest.Check(t, cases)
}

// retyped returns a case of floats with another input and output.
func (r sampler) retyped(c optest.Case, from, to tensor.Type) optest.Case {
	x := c.In[0].Tensor
	x.Type = from
	c.In[0], c.Out[0] = r.Fill(x), r.output(to, c.Out[0].Shape...)
	if !from.IsFloat() {
		c.Expr, c.Operands, c.Relative, c.Absolute = nil, nil, 0, 0
	} else if to == vector.Float16 {
		c.Relative, c.Absolute = 1e-3, 1e-4
	}
	return c
}

func TestRowsOfEachType(t *testing.T) {
	const half = vector.Float16
	integers := []tensor.Type{vector.Int8, vector.Uint8, vector.Int16, vector.Int32, vector.Uint32, vector.Int64}
	optest.Rounds(t, func(random optest.Sampler) (cases []optest.Case) {
		r := sampler{random}
		add := func(c optest.Case, from, to tensor.Type) {
			c = r.retyped(c, from, to)
			_, resamples := c.Op.(rows.Resample)
			if !resamples && r.IntN(2) == 0 {
				c = r.opened(c, r.someAxes(c.In[0].Rank())...)
			}
			cases = append(cases, c)
		}
		reduce := func(kind rows.Kind) optest.Case {
			c := r.reduce()
			c.Op = rows.Reduce{Kind: kind}
			return c
		}
		for _, pair := range [][2]tensor.Type{{half, half}, {half, float}, {float, half}} {
			for _, c := range []optest.Case{r.softmax(), r.layerNorm(), reduce(rows.Mean), reduce(rows.Max)} {
				add(c, pair[0], pair[1])
			}
		}
		for _, t := range integers {
			for kind := range rows.Mean {
				add(reduce(kind), t, t)
			}
			add(reduce(rows.Sum), t, vector.Int32)
			add(r.cumSum(), t, t)
			c := r.resample()
			c.Op, c.In = rows.Resample{Taps: 1}, []tensor.Array{c.In[0], c.In[1]}
			c.In[1].Tensor = c.In[1].Slice(0, 0, 1, 1)
			add(c, t, t)
		}
		add(reduce(rows.Max), vector.Bool, vector.Bool)
		add(reduce(rows.Min), vector.Bool, vector.Bool)
		return cases
	})
}

func call(o op.Op, out tensor.Tensor, in ...tensor.Tensor) op.Call {
	return op.Call{Op: o, In: in, Out: []tensor.Tensor{out}}
}

func TestShortRowsGoAcrossTheLanes(t *testing.T) {
	boxes := tensor.Dense(float, 4420, 2)
	for tile, c := range map[string]op.Call{
		"32 rows": call(rows.Softmax{}, boxes, boxes),
		"64 rows": call(rows.Reduce{}, tensor.Dense(float, 4420), boxes),
	} {
		plan, err := op.Build(vector.NewPackage("p"), "k", c, vector.Target{VLEN: 256})
		require.NoError(t, err)
		assert.Equal(t, tile, plan.Tile)
	}
}

func TestOpenRowsAreVectorCodeOfBoundedSize(t *testing.T) {
	target := vector.Target{Dialect: vector.THead, VLEN: 128}
	for _, o := range []op.Op{rows.Softmax{}, rows.LayerNorm{}, rows.CumSum{}} {
		size := func(n int) int {
			x := tensor.Dense(float, 8, n).WithLength(1, tensor.FirstVariable)
			plan, err := op.Build(vector.NewPackage("p"), "k", call(o, x, x), target)
			require.NoError(t, err)
			require.Len(t, plan.Run, 1)
			assert.False(t, plan.Run[0].InGo, "%T needs 64-bit lanes", o)
			source, _, err := plan.Run[0].Func.Go("k")
			require.NoError(t, err)
			return len(source)
		}
		assert.Less(t, size(50_000), 4*size(500), "%T", o)
	}
}

func TestMalformedRowsAreRefused(t *testing.T) {
	one, row, table := tensor.Dense(float), tensor.Dense(float, 8), tensor.Dense(vector.Int32, 2, 8)
	withoutOperand := call(rows.LayerNorm{}, row, row)
	withoutOperand.Expr = expr.Operand(0, float)
	for message, c := range map[string]op.Call{
		"unknown kind of reduction":   call(rows.Reduce{Kind: 9}, one, row),
		"the shape [8], and needs []": call(rows.Reduce{}, row, one),
		"needs an axis":               call(rows.Softmax{}, one, one),
		"the shape [], and needs [8]": call(rows.CumSum{}, one, row),
		"reads operand 0":             withoutOperand,
		"1, 2 or 4 taps":              call(rows.Resample{Taps: 3}, row, row, table),
		"and needs [1 8]":             call(rows.Resample{Taps: 1}, row, row, table),
		"weights go with":             call(rows.Resample{Taps: 2}, row, row, table),
	} {
		optest.Refused(t, c, message)
	}
}
