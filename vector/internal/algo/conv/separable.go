package conv

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// Separable is a depthwise convolution of floats and a pointwise one after it, in one kernel, so that the
// tensor between them never leaves the first cache. Its inputs are those of the first, and then the weights
// and any bias of the second. [NewSeparable] makes one.
type Separable struct {
	First, Second Conv
	FirstInputs   int
	Activation    Activation  // the first's epilogue
	Between       tensor.Type // that it gives
	Bands         Bands
}

// An Activation is an epilogue without operands, or nil.
type Activation struct{ *expr.Expr }

// GoString makes equal activations print alike, as the key of a call needs.
func (a Activation) GoString() string { return a.Key() }

// NewSeparable joins two well-formed calls, of which the second reads
// what the first writes, if they are of the right kinds.
func NewSeparable(first, second op.Call) (_ Separable, ok bool) {
	a, isConv := first.Op.(Conv)
	b, isAlsoConv := second.Op.(Conv)
	if !isConv || !isAlsoConv || !first.PacksAhead() || !second.PacksAhead() || len(first.Operands) > 0 {
		return Separable{}, false
	}
	depthwise, pointwise := a.slide(first), b.slide(second)
	isPoint := func(w Window) bool { return w == Window{In: w.In, Out: w.In, Size: 1, Stride: 1, Dilation: w.Dilation} }
	ok = depthwise.canStage() && !depthwise.pools() && !depthwise.hasWideBorder() && depthwise.products.Sum.IsFloat() &&
		isPoint(b.Y) && isPoint(b.X) && b.Groups == 1 && !pointwise.pools() && pointwise.products.TakesScalars()
	return Separable{a, b, len(first.In), Activation{first.Expr}, first.Out[0].Type, Bands{}}, ok
}

// Traits implements [op.Op].
func (Separable) Traits() op.Traits {
	weights, bias := op.Port{Name: "weights", Packed: true}, op.Port{Name: "bias", Packed: true, Optional: true}
	return op.Traits{
		Name:     "separable",
		Inputs:   []op.Port{{Name: "image"}, weights, weights, bias, bias},
		Outputs:  []op.Port{{Name: "out"}},
		Epilogue: true,
	}
}

// calls returns the two convolutions, with a strip buffer between them.
func (p Separable) calls(c op.Call) (first, second op.Call) {
	out := c.Out[0]
	between := tensor.Dense(p.Between, out.Shape[axisN], p.First.Y.Out, p.First.X.Out, p.First.Groups)
	between = between.WithLength(axisN, out.Length(axisN))
	between.Strides[axisN], between.Strides[axisY] = 0, 0
	p.First.Bands = Bands{Band: p.Bands.Band, Image: p.Bands.Image}
	p.Second.Bands = Bands{Band: p.Bands.Band, Out: p.Bands.Out, Operands: p.Bands.Operands}
	first = op.Call{Op: p.First, In: c.In[:p.FirstInputs], Out: []tensor.Tensor{between}, Expr: p.Activation.Expr}
	c.Op, c.In = p.Second, slices.Concat(first.Out, c.In[p.FirstInputs:])
	return first, c
}

// Work implements [op.Op].
func (p Separable) Work(c op.Call) int64 {
	first, second := p.calls(c)
	return p.First.Work(first) + p.Second.Work(second)
}

// Evaluate implements [op.Op].
func (p Separable) Evaluate(a op.Arrays) {
	shape := slices.Clone(a.Out[0].Shape)
	shape[axisC] = p.First.Groups
	between := []tensor.Array{tensor.NewArray(tensor.Dense(p.Between, shape...))}
	p.First.Bands = Bands{Band: p.Bands.Band, Image: p.Bands.Image}
	p.First.Evaluate(op.Arrays{In: a.In[:p.FirstInputs], Out: between, Expr: p.Activation.Expr, Turn: a.Turn})
	a.In = slices.Concat(between, a.In[p.FirstInputs:])
	p.Second.Bands = Bands{Band: p.Bands.Band, Out: p.Bands.Out, Operands: p.Bands.Operands}
	p.Second.Evaluate(a)
}

// Reaches implements [Banded].
func (p Separable) Reaches(c op.Call) (image, operands Reach, ok bool) {
	first, second := p.calls(c)
	image, _, ok = p.First.Reaches(first)
	_, operands, alsoOK := p.Second.Reaches(second)
	return image, operands, ok && alsoOK
}

// InBands implements [Banded].
func (p Separable) InBands(b Bands) op.Op {
	p.Bands = b
	return p
}

// Plan implements [op.Op].
func (p Separable) Plan(planner *tile.Planner, c op.Call) {
	first, second := p.calls(c)
	depthwise, ok := first.Op.(Conv).prepare(planner, first)
	pointwise, alsoOK := second.Op.(Conv).prepare(planner, second)
	if !ok || !alsoOK {
		return
	}
	planner.MulAdds = p.Work(c)
	planner.Algorithm = "depthwise, then pointwise"
	planner.Choose(func(budget tile.Budget) []tile.Method {
		return separable(depthwise.job(planner, budget), pointwise.job(planner, budget))
	})
}

// ExtraCycles estimates how much longer a call takes on the commonest core than its
// two convolutions do apart, if the tensor between those never misses the cache.
func (p Separable) ExtraCycles(c op.Call) float64 {
	first, second := p.calls(c)
	depthwise, pointwise := p.First.estimator(first), p.Second.estimator(second)
	joined := tile.Cheapest(separable(depthwise, pointwise)...).Cycles
	depthwise.out.Strides = tensor.DenseStrides(depthwise.out.Shape...)
	pointwise.image = depthwise.out
	apart := tile.Cheapest(depthwise.convolutions()...).Cycles + tile.Cheapest(pointwise.convolutions()...).Cycles
	return joined - apart
}

// separable returns the ways to follow a depthwise job by a pointwise one. A long activation is a stage between them.
func separable(first, second job) []tile.Method {
	activation := first
	apart := first.epilogue.IsLong() && first.out.Type == first.Type && !first.IsGo()
	if apart {
		first.epilogue = tile.Epilogue{}
	}
	second.y.Out = 1 // for its tiles and its estimates
	panels, _ := second.ChoosePanels(second.groupOut(), 0, second.directCycles)
	if panels == nil {
		return nil
	}
	next := secondStage{
		poolY:   1,
		poolX:   1,
		out:     tile.NewSpace(second.out, second.epilogue.Operands...),
		weights: float64((second.terms() + 1) * second.outChannels() / second.Line(second.products.Factor)),
	}
	next.cycles = func(pixels int) (cycles float64) {
		strip := second
		strip.x.Out = pixels
		for _, r := range panels {
			cycles += float64(r.Count) * strip.directCycles(strip.LMUL(r.Size)) / float64(strip.batch())
		}
		if apart {
			cycles += activation.finishCycles(pixels)
		}
		return cycles
	}
	next.build = func(buffer tensor.Tensor) ([]tensor.Tensor, stripWriter) {
		buffer.Strides = first.out.Strides
		activation.out, second.image = buffer, buffer
		tensors, multiply := second.pointwiseStrips(panels, first.y.Out)
		return tensors, func(s tile.Stage, n, y vector.Scalar, x tile.Tile) {
			if apart {
				activation.finishStrip(s, buffer, n, x.Size)
			}
			multiply(s, n, y, x)
		}
	}

	// The stages may differ in how many registers their epilogues need.
	budgets := []tile.Budget{tile.FullBudget}
	if first.epilogue.Expr != nil && first.Budget < tile.FullBudget {
		budgets = append(budgets, first.Budget)
	}
	var methods []tile.Method
	for _, first.Budget = range budgets {
		g := first.stage(next)
		cycles := g.cycles + first.weightCycles() + second.weightCycles()
		methods = append(methods, tile.Method{Cycles: cycles, Build: g.build})
	}
	return methods
}

// pointwiseStrips packs the panels of a job whose estimates are for one row, and
// returns them with the writer of its code for an image of that many rows.
func (j job) pointwiseStrips(panels tile.Axis, rows int) ([]tensor.Tensor, stripWriter) {
	var packed []tensor.Tensor
	var widths []int
	for _, r := range panels {
		_, columns := j.directTile(j.LMUL(r.Size))
		packed, widths = append(packed, j.packPanels(r)[0]), append(widths, columns)
		j.DescribeTile(columns, r.Size)
	}
	j.y.Out = rows
	return slices.Concat(packed, j.bias), func(s tile.Stage, n, y vector.Scalar, x tile.Tile) {
		j.offsets = j.findRows(s, y, x.Scalar)
		j.offsets.image[0] = s.Int(0)
		for i, r := range panels {
			s.Over(tile.Axis{r}, s.Int(0), func(panel tile.Tile) {
				weights := s.At(packed[i]).From(panel.Plus(-r.Start).Times(j.terms()))
				s.Over(tile.CutEvenly(x.Size, widths[i]), s.Int(0), func(pixels tile.Tile) {
					j.multiplyPixels(s, weights, n, s.Int(0), panel, tile.Tile{Scalar: y, Size: 1}, pixels)
				})
			})
		}
	}
}
