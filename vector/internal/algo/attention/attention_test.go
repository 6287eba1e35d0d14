package attention_test

import (
	"math"
	"slices"
	"testing"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/attention"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/optest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// The variables of an open case.
const (
	openBatch = tensor.FirstVariable + iota
	openQueries
	openKeys
)

// sizes are those of a case.
type sizes struct{ batch, heads, queries, keys, depth, columns int }

func randomSizes(r optest.Sampler) sizes {
	length := func() int { return r.OneOf(r.UpTo(9), r.UpTo(40), 60+r.UpTo(20)) }
	return sizes{r.UpTo(2), r.UpTo(2), length(), length(), r.OneOf(r.UpTo(8), 36), r.OneOf(r.UpTo(8), 35)}
}

// sample returns a case with random layouts and data, and one of several kinds of mask.
func (n sizes) sample(r optest.Sampler, mask int, open bool) optest.Case {
	c := optest.Case{Overall: 2e-5}
	var batch, queries, keys tensor.Variable
	if open {
		batch, queries, keys = openBatch, openQueries, openKeys
		c.Variables = map[tensor.Variable]int{batch: r.UpTo(n.batch), queries: r.UpTo(n.queries)}
		c.Variables[keys] = r.IntN(n.keys + 1)
	}
	matrices := func(t tensor.Type, rows, columns int, length tensor.Variable) tensor.Tensor {
		return r.Layout(t, n.batch, n.heads, rows, columns).WithLength(0, batch).WithLength(2, length)
	}
	operand := func(t tensor.Type) tensor.Tensor {
		x := matrices(t, n.keys, n.queries, keys).WithLength(3, queries)
		x.Strides[1] *= r.IntN(2)
		x.Strides[3] *= r.OneOf(0, 1, 1)
		return x
	}
	c.In = []tensor.Array{
		r.Fill(matrices(vector.Float32, n.queries, n.depth, queries)),
		r.Fill(matrices(vector.Float32, n.keys, n.depth, keys)),
		r.Fill(matrices(vector.Float32, n.keys, n.columns, keys)),
	}
	kernel, product := attention.Attention{ZeroUndefined: r.IntN(2) == 0}, expr.Result(vector.Float32)
	switch mask % 4 {
	case 1:
		kernel.Scores = expr.Add(expr.Mul(product, expr.Like(product, 3)), expr.Operand(0, vector.Float32))
		c.In = append(c.In, r.Fill(operand(vector.Float32)))
	case 2, 3: // So few are kept that whole chunks and queries have none.
		masked := []float64{math.Inf(-1), -math.MaxFloat32}[mask%2]
		kernel.Scores = expr.Select(expr.Operand(0, vector.Bool), product, expr.Like(product, masked))
		c.In = append(c.In, optest.Generate(operand(vector.Bool), func() tensor.Number {
			return tensor.Truth(r.IntN(n.keys) < 2)
		}))
	}
	out := matrices(vector.Float32, n.queries, n.columns, queries)
	c.Op, c.Out = kernel, []tensor.Array{r.Fill(out)}
	c.Expr, c.Operands = r.Epilogue(out.Shape...)
	return c
}

func TestAttention(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for i := range 12 {
			cases = append(cases, randomSizes(r).sample(r, i, i >= 6))
		}
		inSeveralSteps := sizes{5, 11, 3, 5, 2, 2}.sample(r, 0, false)
		spoilt := sizes{1, 2, 20, 40, 4, 4}.sample(r, 0, false)
		spoilt.Op = attention.Attention{ZeroUndefined: true}
		spoilt.In[0].Set([]int{0, 0, 3, 1}, tensor.Float(math.NaN()))
		spoilt.In[2].Set([]int{0, 0, 35, 2}, tensor.Float(math.NaN()))
		collides := sizes{1, 1, 200, 33, 2, 3}.sample(r, 0, false)
		collides.In[2] = r.Fill(tensor.Dense(vector.Float32, 1, 1, 33, 512).Slice(3, 0, 3, 1))
		return append(cases, inSeveralSteps, spoilt, collides)
	})
}

func TestBadAttentionIsRefused(t *testing.T) {
	floats := func(shape ...int) tensor.Array { return tensor.Array{Tensor: tensor.Dense(vector.Float32, shape...)} }
	in := []tensor.Array{floats(5, 2), floats(7, 2), floats(7, 3)}
	c := optest.Case{Op: attention.Attention{}}
	c.In, c.Out = in, []tensor.Array{floats(5, 4)}
	optest.Refused(t, c.Call(), "V has the shape [7 3], and needs [7 4]")
	c.In, c.Out = append(slices.Clip(in), floats(5, 7)), []tensor.Array{floats(5, 3)}
	optest.Refused(t, c.Call(), "has the shape [5 7], and needs [7 5]")
}
