// Package attention has the kernel that does two matrix products with a softmax between them,
// a block of queries at a time, so that the scores never exist as a whole.
package attention

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// Attention gives for each query the mean of the values, weighted by the softmax of its products with
// their keys. After any axes of the batch, its tensors are over:
//
//	queries              (query, depth)
//	keys                 (key, depth)
//	values               (key, column)
//	operands of Scores   (key, query)
//	the output           (query, column)
//
// Queries, keys and values are float32. Any strides are right, and any axis but depth and column may be open.
type Attention struct {
	// Scores is nil, or an expression that scales or masks each product, which is its result.
	Scores *expr.Expr

	// ZeroUndefined gives weights of zero to a query whose softmax is a NaN, as where all its keys are masked.
	ZeroUndefined bool
}

// The inputs of an Attention.
const (
	portQueries = iota
	portKeys
	portValues
	portOperands
)

// MaxOperands is the most that [Attention.Scores] may read.
const MaxOperands = 4

// Traits implements [op.Op].
func (Attention) Traits() op.Traits {
	inputs := []op.Port{portQueries: {Name: "queries"}, portKeys: {Name: "keys"}, portValues: {Name: "values"}}
	operands := slices.Repeat([]op.Port{{Name: "an operand of the scores", Optional: true}}, MaxOperands)
	return op.Traits{
		Name:     "attention",
		Inputs:   append(inputs, operands...),
		Outputs:  []op.Port{{Name: "out"}},
		Epilogue: true,
	}
}

// Work implements [op.Op].
func (Attention) Work(c op.Call) int64 {
	keys := c.In[portKeys]
	return int64(c.In[portQueries].Count()+c.Out[0].Count()) * int64(keys.Shape[keys.Rank()-2])
}

// Evaluate implements [op.Op].
func (a Attention) Evaluate(c op.Arrays) {
	out := c.Out[0]
	rows := out.Rank() - 2
	for index := range tensor.Indices(out.Shape[:rows+1]...) {
		at := func(i, j int) []int { return append(slices.Clone(index[:rows]), i, j) }
		weights := a.weights(c, at, index[rows])
		for column := range out.Shape[rows+1] {
			values, sum := c.In[portValues].Line(rows, at(0, column)...), 0.0
			for key, weight := range weights {
				sum += weight * values.At(key).Float
			}
			c.Store(tensor.Float(sum), at(index[rows], column))
		}
	}
}

// weights returns those of one query. The function at gives the index of an element of one of its batch's matrices.
func (a Attention) weights(c op.Arrays, at func(i, j int) []int, query int) []float64 {
	keys := c.In[portKeys]
	last := keys.Rank() - 1
	weights, top := make([]float64, keys.Shape[last-1]), math.Inf(-1)
	for key := range weights {
		q, k, dot := c.In[portQueries].Line(last, at(query, 0)...), keys.Line(last, at(key, 0)...), 0.0
		for i := range keys.Shape[last] {
			dot += q.At(i).Float * k.At(i).Float
		}
		operand := func(i int) tensor.Number { return c.In[portOperands+i].At(at(key, query)...) }
		weights[key] = a.Scores.Eval(tensor.Float(dot), operand).Fit(vector.Float32).Float
		top = max(top, weights[key])
	}
	total := 0.0
	for key, score := range weights {
		weights[key] = math.Exp(score - top)
		total += weights[key]
	}
	for key := range weights {
		weights[key] /= total
		if a.ZeroUndefined && math.IsNaN(total) {
			weights[key] = 0
		}
	}
	return weights
}

// check reports whether the tensors of a call fit each other.
func (a Attention) check(p *tile.Planner, c op.Call) bool {
	queries, keys, values, out := c.In[portQueries], c.In[portKeys], c.In[portValues], c.Out[0]
	rows := out.Rank() - 2
	if !p.Require(rows >= 0 && keys.Rank() == out.Rank(), "the keys and the output need one rank, of at least 2") {
		return false
	}
	matrices := func(height, width int) []int { return append(slices.Clone(out.Shape[:rows]), height, width) }
	m, n, depth := out.Shape[rows], keys.Shape[rows], keys.Shape[rows+1]
	p.RequireShape("Q", queries, matrices(m, depth)...)
	p.RequireShape("K", keys, matrices(n, depth)...)
	p.RequireShape("V", values, matrices(n, out.Shape[rows+1])...)
	for _, t := range c.In[:portOperands] {
		p.Require(t.Type == vector.Float32, "an input is %v, and must be float32", t.Type)
	}
	p.Require(keys.Length(rows+1) == tensor.Fixed && out.Length(rows+1) == tensor.Fixed, "a head's size is open")

	var types []tensor.Type
	for _, t := range c.In[portOperands:] {
		types = append(types, t.Type)
	}
	err := a.Scores.Check(types)
	scores := tile.Epilogue{Expr: a.Scores, Operands: c.In[portOperands:]}
	return p.Require(err == nil, "%v", err) &&
		p.RequireEpilogue(scores, vector.Float32, matrices(n, m), queries) &&
		p.RequireEpilogue(c.Epilogue(), vector.Float32, out.Shape, out)
}
