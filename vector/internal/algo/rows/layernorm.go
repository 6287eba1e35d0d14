package rows

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// LayerNorm computes (x - mean) / sqrt(variance + Epsilon) along the last axis,
// which may have any stride. Its epilogue applies any scale and bias.
// Its input and its output are each float32 or float16.
type LayerNorm struct{ Epsilon float32 }

// Traits implements [op.Op].
func (LayerNorm) Traits() op.Traits {
	return withEpilogue("layernorm")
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
	k := rowKernel{name: "LayerNorm", work: 5, temporaries: 3, reads: 3, folds: 2, widest: 4, body: o.build}
	if k, ok := k.alongLastAxis(p, c); ok {
		p.Algorithm = "layer norm"
		k.emit(p)
	}
}

func (o LayerNorm) build(r *row) {
	length := r.Length(r.space[input], r.free)
	if r.isOpen(r.free) { // an empty row has no first element
		r.If(length.Eq(vector.Const(0)), func() { r.Return() })
	}
	x, share := r.keep(r.load(input)), r.share(length)

	// Summing the distances from one element keeps the mean exact where it dwarfs the spread.
	origin := r.first(input)
	distances := r.fold(func(c piece) vector.Value { return c.Sub(x(c), origin.of(c)) }, adding)
	mean := r.derive(func(i int) vector.Value { return r.add(r.mul(distances[i], share), origin[i]) })

	deviation := r.keep(func(c piece) vector.Value { return c.Sub(x(c), mean.of(c)) })
	squares := r.fold(deviation, squaring)
	scale := r.derive(func(i int) vector.Value {
		return r.inverseRoot(r.add(r.mul(squares[i], share), vector.Const(o.Epsilon)))
	})
	r.each(func(c piece) { r.store(c, c.Mul(deviation(c), scale.of(c))) })
}
