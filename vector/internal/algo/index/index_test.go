package index_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/index"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/optest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

const float = vector.Float32

var types = []tensor.Type{
	float, vector.Int64, vector.Uint8, vector.Float16, vector.Bool, vector.Int32, vector.Int8, vector.Uint64, float,
}

// A sampler makes one random case.
type sampler struct {
	optest.Sampler
	variables map[tensor.Variable]int
}

// forEachType checks some cases of each element type.
func forEachType(t *testing.T, times int, sample func(r sampler, t tensor.Type) optest.Case) {
	optest.Rounds(t, func(random optest.Sampler) (cases []optest.Case) {
		for _, t := range slices.Repeat(types, times) {
			r := sampler{random, map[tensor.Variable]int{}}
			c := sample(r, t)
			c.Variables = r.variables
			cases = append(cases, c)
		}
		return cases
	})
}

// lengths opens a third of the axes of a shape, and gives each a present length of at least least.
func (r sampler) lengths(least int, shape ...int) []tensor.Variable {
	open := make([]tensor.Variable, len(shape))
	for axis, n := range shape {
		if r.IntN(3) == 0 {
			open[axis] = tensor.FirstVariable + tensor.Variable(len(r.variables))
			r.variables[open[axis]] = max(r.OneOf(n, r.IntN(n+1), r.UpTo(n)), least)
		}
	}
	return open
}

func (r sampler) present(t tensor.Tensor, axis int) int {
	if t.Length(axis) == tensor.Fixed {
		return t.Shape[axis]
	}
	return r.variables[t.Length(axis)]
}

func (r sampler) array(t tensor.Type, shape []int, open []tensor.Variable) tensor.Array {
	x := r.Layout(t, shape...)
	x.Open = open
	return r.Fill(x)
}

func scalar(t tensor.Type, n tensor.Number) tensor.Array {
	return optest.Generate(tensor.Dense(t), func() tensor.Number { return n })
}

func newCase(o op.Op, in []tensor.Array, out ...tensor.Array) optest.Case {
	return optest.Case{Op: o, Arrays: op.Arrays{In: in, Out: out}, Relative: 1e-7}
}

// withEpilogue adds an operand of that shape to float32 results.
func (r sampler) withEpilogue(c optest.Case, shape []int) optest.Case {
	if c.In[0].Type == float {
		c.Expr = expr.Add(expr.Result(float), expr.Operand(0, float))
		c.Operands = []tensor.Array{r.Fill(r.Broadcast(float, shape...))}
	}
	return c
}

func TestCompactAndSpread(t *testing.T) {
	forEachType(t, 4, func(r sampler, t tensor.Type) optest.Case {
		shape := r.RaggedShape(r.IntN(5), 12000)
		open := r.array(t, shape, r.lengths(0, shape...))
		dense := r.Fill(tensor.Dense(t, open.Count()))
		if r.IntN(2) == 0 {
			return r.withEpilogue(newCase(index.Compact{}, []tensor.Array{open}, dense), shape)
		}
		return r.withEpilogue(newCase(index.Spread{}, []tensor.Array{dense}, open), shape)
	})
}

// lookup returns the tensor that a gather or a scatter walks, the data, and indices that are in range.
func (r sampler) lookup(t tensor.Type) (walked, data, indices tensor.Array) {
	shape := r.RaggedShape(r.IntN(4), 5000)
	walked = r.array(t, shape, r.lengths(0, shape...))
	own, naming := slices.Clone(shape), slices.Clone(shape)
	for axis := range shape {
		switch r.IntN(3) {
		case 0:
			own[axis] = 1
		case 1:
			naming[axis] = 1
		}
	}
	table := r.RaggedShape(r.UpTo(2), 20)
	data = r.array(t, append(own, table...), append(make([]tensor.Variable, len(own)), r.lengths(1, table...)...))
	indices = r.array([]tensor.Type{vector.Int32, vector.Int64}[r.IntN(2)], append(naming, len(table)), nil)
	for i := range tensor.Indices(indices.Shape...) {
		length := r.present(data.Tensor, len(shape)+i[len(shape)])
		indices.Set(i, tensor.Int(int64(r.IntN(2*length)-length)))
	}
	return walked, data, indices
}

func noFault() tensor.Array { return scalar(vector.Int64, tensor.Int(0)) }

func (r sampler) gather(t tensor.Type) optest.Case {
	out, data, indices := r.lookup(t)
	return r.withEpilogue(newCase(index.Gather{}, []tensor.Array{data, indices}, out, noFault()), out.Shape)
}

func (r sampler) scatter(t tensor.Type) optest.Case {
	updates, data, indices := r.lookup(t)
	kinds := []expr.Kind{expr.KindResult, expr.KindMax, expr.KindMin, expr.KindAdd, expr.KindMul}
	o := index.Scatter{Combine: kinds[r.IntN(len(kinds))]}
	if t == vector.Bool || t == vector.Uint64 {
		o.Combine = expr.KindResult
	}
	return newCase(o, []tensor.Array{data, indices, updates}, r.array(t, data.Shape, data.Open), noFault())
}

func TestGather(t *testing.T)  { forEachType(t, 3, sampler.gather) }
func TestScatter(t *testing.T) { forEachType(t, 2, sampler.scatter) }

func TestIndexOutOfRangeIsAFault(t *testing.T) {
	forEachType(t, 3, func(r sampler, t tensor.Type) optest.Case {
		c := []func(tensor.Type) optest.Case{r.gather, r.gather, r.scatter}[r.IntN(3)](t)
		for v, n := range r.variables {
			r.variables[v] = max(n, 1)
		}
		data, indices := c.In[0], c.In[1]
		length := int64(r.present(data.Tensor, indices.Rank()-1))
		wrong := []int64{length, -length - 1, math.MaxInt32, math.MinInt32, 1 << 32, math.MinInt64}
		indices.Set(make([]int, indices.Rank()), tensor.Int(wrong[r.IntN(2+indices.Type.Bits()/16)]))
		c.Verify = func(got []tensor.Array) error {
			if got[1].At().Int != 1 {
				return fmt.Errorf("the fault is %d", got[1].At().Int)
			}
			return nil
		}
		return c
	})
}

// rows returns an input with many equal elements, and for floats with NaNs, infinities and both zeros.
func (r sampler) rows(t tensor.Type) tensor.Array {
	shape := r.RaggedShape(r.UpTo(3), 5000)
	x := r.array(t, shape, r.lengths(0, shape...))
	if !t.IsFloat() {
		return x
	}
	special := []float64{math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1)}
	rarity, spread := r.OneOf(3, 1000), r.OneOf(2, 200)
	return optest.Generate(x.Tensor, func() tensor.Number {
		if r.IntN(rarity) == 0 {
			return tensor.Float(special[r.IntN(len(special))])
		}
		return tensor.Float(float64(r.IntN(2*spread)-spread) / 4)
	})
}

func TestArgMax(t *testing.T) {
	forEachType(t, 4, func(r sampler, t tensor.Type) optest.Case {
		x := r.rows(t)
		last := x.Rank() - 1
		out := r.array([]tensor.Type{vector.Int32, vector.Int64}[r.IntN(2)], x.Shape[:last], x.Open[:last])
		return newCase(index.ArgMax{Smallest: r.IntN(2) == 0, Last: r.IntN(2) == 0}, []tensor.Array{x}, out)
	})
}

func TestTopK(t *testing.T) {
	forEachType(t, 3, func(r sampler, t tensor.Type) optest.Case {
		x := r.rows(t)
		last := x.Rank() - 1
		k := r.OneOf(1, x.Shape[last], r.UpTo(x.Shape[last]), r.UpTo(x.Shape[last]))
		shape, open := append(slices.Clone(x.Shape[:last]), k), slices.Concat(x.Open[:last], r.lengths(0, k))
		o := index.TopK{Smallest: r.IntN(2) == 0}
		return newCase(o, []tensor.Array{x}, r.array(t, shape, open), r.array(vector.Int64, shape, open))
	})
}

func TestNonMaxSuppression(t *testing.T) {
	forEachType(t, 1, func(r sampler, _ tensor.Type) optest.Case {
		shape := []int{r.UpTo(2), r.UpTo(3), r.UpTo(150)}
		scores := r.array(float, shape, r.lengths(0, shape...))
		r.Spoil(scores)
		// On a coarse grid many boxes are empty, and many meet the threshold exactly.
		boxes := optest.Generate(r.Layout(float, shape[0], shape[2], 4), func() tensor.Number {
			return tensor.Float(float64(r.IntN(9)))
		})
		r.Spoil(boxes)
		limit := []int64{0, -1, 3, 20, 20, math.MaxInt64, math.MaxInt64}[r.IntN(7)]
		in := []tensor.Array{
			boxes, scores, scalar(vector.Int64, tensor.Int(limit)),
			scalar(float, tensor.Float(float64(r.IntN(4))/4)), scalar(float, tensor.Float(r.Float64()-0.5)),
		}
		selected := r.array(vector.Int64, []int{r.OneOf(7, scores.Count(), scores.Count()), 3}, nil)
		o := index.NonMaxSuppression{Centered: r.IntN(2) == 0}
		return newCase(o, in[:r.OneOf(4, 5)], selected, scalar(vector.Int64, tensor.Int(99)))
	})
}

func TestMalformedCallsAreRefused(t *testing.T) {
	row, number := tensor.Dense(float, 8), tensor.Dense(vector.Int64)
	data, indices := tensor.Dense(float, 1, 5), tensor.Dense(vector.Int64, 8, 1)
	call := func(o op.Op, inputs int, tensors ...tensor.Tensor) op.Call {
		return op.Call{Op: o, In: tensors[:inputs], Out: tensors[inputs:]}
	}
	for message, c := range map[string]op.Call{
		"room for 8 elements":        call(index.Compact{}, 1, row, data),
		"must be int32 or int64":     call(index.Gather{}, 2, data, data, row, number),
		"do not go with [8]":         call(index.Gather{}, 2, row, indices, row, number),
		"does not cover [8]":         call(index.Gather{}, 2, tensor.Dense(float, 2, 5), indices, row, number),
		"the fault must be an int64": call(index.Gather{}, 2, data, indices, row, row),
		"of float32 by Sub":          call(index.Scatter{Combine: expr.KindSub}, 3, data, indices, row, data, number),
		"needs an axis":              call(index.ArgMax{}, 1, number, number),
		"and needs [8]":              call(index.TopK{}, 1, row, tensor.Dense(float, 9), tensor.Dense(vector.Int64, 9)),
		"need three axes":            call(index.NonMaxSuppression{}, 4, row, row, number, row, indices, number),
	} {
		optest.Refused(t, c, message)
	}
}
