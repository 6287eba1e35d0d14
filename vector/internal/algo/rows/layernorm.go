package rows

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// LayerNorm computes (x - mean) / sqrt(variance + Epsilon) along the last axis,
// which may have any stride. Its epilogue applies any scale and bias.
type LayerNorm struct{ Epsilon float32 }

// Traits implements [op.Op].
func (LayerNorm) Traits() op.Traits {
	return op.Traits{Name: "layernorm", Inputs: []op.Port{{Name: "x"}}, Outputs: []op.Port{{Name: "out"}}, Epilogue: true}
}

// Work implements [op.Op].
func (LayerNorm) Work(c op.Call) int64 { return int64(c.In[0].Count()) }

// Evaluate implements [op.Op].
func (o LayerNorm) Evaluate(c op.Arrays) {
	eachRow(c.In[0], func(row []tensor.Number, index func(int) []int) {
		var sum, squares float64
		for _, x := range row {
			sum += x.Float
		}
		mean := sum / float64(len(row))
		for _, x := range row {
			squares += (x.Float - mean) * (x.Float - mean)
		}
		spread := math.Sqrt(squares/float64(len(row)) + float64(o.Epsilon))
		for j, x := range row {
			c.Store(tensor.Float((x.Float-mean)/spread), index(j))
		}
	})
}

// Plan implements [op.Op].
func (o LayerNorm) Plan(p *tile.Planner, c op.Call) {
	x, out := c.In[0], c.Out[0]
	if !requireRows(p, x, out) || !p.RequireEpilogue(c.Epilogue(), vector.Float32, x.Shape, out) {
		return
	}
	p.Algorithm = "layer norm"
	rowKernel{
		name: "LayerNorm", space: tile.NewSpace(x, append(c.Out, c.Operands...)...), free: x.Rank() - 1, lane: vector.Float32,
		work: 4 + c.Expr.Cycles(), reads: 3, folds: 3, widest: 4, body: func(r *row) { o.build(r, c.Expr) },
	}.emit(p)
}

func (o LayerNorm) build(r *row, e *expr.Expr) {
	x := r.keep(r.load(input))
	share, epsilon := vector.Const(1/float64(r.space.Shape()[len(r.corner)])), vector.Const(o.Epsilon)

	// Summing the distances from one element keeps the mean exact where it dwarfs the spread.
	origin := r.first(input)
	mean := r.fold(Sum, func(c piece) vector.Value { return c.Sub(x(c), origin) })
	if r.across() {
		mean = r.strip.Add(r.strip.Mul(mean, share), origin)
	} else {
		mean = mean.(vector.Scalar).Mul(share).Add(origin)
	}

	deviation := r.keep(func(c piece) vector.Value { return c.Sub(x(c), mean) })
	scale := r.fold(Sum, func(c piece) vector.Value {
		d := deviation(c)
		return c.Mul(d, d)
	})
	if r.across() {
		scale = r.strip.Div(vector.Const(1), r.strip.Sqrt(r.strip.MulAdd(scale, share, epsilon)))
	} else {
		scale = r.Typed(vector.Float32, vector.Const(1)).Div(scale.(vector.Scalar).Mul(share).Add(epsilon).Sqrt())
	}
	r.each(func(c piece) { r.store(c, e, c.Mul(deviation(c), scale)) })
}
