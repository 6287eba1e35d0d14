package kernel

import (
	"github.com/rvasm/rvasm/vector"
)

// LayerNorm computes (x - mean) / sqrt(variance + Epsilon) along the last axis
// of Shape, which may have any stride. Its inputs are the tensor and then the
// operands of the epilogue, which applies any scale and bias.
type LayerNorm struct {
	Shape    []int
	In, Out  Strides
	Epsilon  float32
	Epilogue Epilogue // over Shape
}

func (op LayerNorm) plan(p *planner) {
	if !p.requireRows("the layer norm", op.Shape, op.In, op.Out) || !p.requireEpilogue(op.Epilogue, len(op.Shape)) {
		return
	}
	p.Algorithm = "layer norm"
	k := rowKernel{
		name: "LayerNorm", space: space{op.Shape, append([]Strides{op.In, op.Out}, op.Epilogue.Operands...)}, free: len(op.Shape) - 1,
		work: 4 + op.Epilogue.Expr.cycles(), reads: 3, folds: 3, widest: 4, body: op.build,
	}
	p.Run = append(p.Run, p.rowStep(k, output, inputs(0, 1+len(op.Epilogue.Operands))...))
}

func (op LayerNorm) build(r *row) {
	x, share := r.keep(r.load(rowInput)), vector.Const(1/float64(op.Shape[len(op.Shape)-1]))

	// Summing the distances from one element keeps the mean exact where it dwarfs the spread.
	origin := r.first(rowInput)
	mean := r.fold(ReduceSum, func(c piece) vector.Value { return c.Sub(x(c), origin) })
	if r.across() {
		mean = r.strip.Add(r.strip.Mul(mean, share), origin)
	} else {
		mean = mean.(vector.Scalar).Mul(share).Add(origin)
	}

	deviation := r.keep(func(c piece) vector.Value { return c.Sub(x(c), mean) })
	scale := r.fold(ReduceSum, func(c piece) vector.Value {
		d := deviation(c)
		return c.Mul(d, d)
	})
	if s := r.strip; r.across() {
		scale = s.Div(vector.Const(1), s.Sqrt(s.MulAdd(scale, share, vector.Const(op.Epsilon))))
	} else {
		scale = r.Typed(vector.Float32, vector.Const(1)).Div(scale.(vector.Scalar).Mul(share).Add(vector.Const(op.Epsilon)).Sqrt())
	}
	r.each(func(c piece) { r.store(c, op.Epilogue.Expr, c.Mul(deviation(c), scale)) })
}
