package conv

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A winograd does a convolution in three steps: it transforms each tile of the
// image, multiplies by the transformed filter at each place of the tile, and
// transforms back. It takes a band of rows of tiles at a time, which stays in the cache.
//
// With integers it is exact. With floats, a guard does again, directly, the tiles that it would spoil.
type winograd struct {
	job
	fy, fx       toomCook
	down, across int // the tiles of an image
	band         int // the rows of tiles in a band
	cycles       float64
}

// maxBands bounds the steps of one kernel.
const maxBands = 64

func (j job) winograds() (methods []tile.Method) {
	if j.out.Length(axisN) != tensor.Fixed {
		return j.imageByImage(job.winograds)
	}
	for _, w := range j.winogradWays() {
		methods = append(methods, tile.Method{Cycles: w.cycles, Build: w.build})
	}
	return methods
}

// winogradWays returns the forms of the algorithm that apply.
func (j job) winogradWays() (ways []winograd) {
	if j.exact || j.groups > 1 {
		return nil
	}
	for _, fy := range toomCooks(j.y, j.Type.IsInteger()) {
		for _, fx := range toomCooks(j.x, j.Type.IsInteger()) {
			w := winograd{job: j, fy: fy, fx: fx}
			w.down, w.across = tensor.CeilDiv(j.y.Out, fy.m), tensor.CeilDiv(j.x.Out, fx.m)
			if w.applies() && (j.maxGrowth == 0 || w.growth() <= j.maxGrowth) {
				w.chooseBand()
				ways = append(ways, w)
			}
		}
	}
	return ways
}

// growth returns the bytes by which what is packed exceeds the plain weights. With floats, the guard keeps those too.
func (w winograd) growth() int {
	elements := w.filters()
	if w.Type.IsInteger() {
		elements -= w.terms() * w.outChannels()
	}
	return elements * tensor.Size(w.products.Factor)
}

// imageByImage returns methods for a fixed batch as loops over an open one.
func (j job) imageByImage(candidates func(job) []tile.Method) []tile.Method {
	if slices.ContainsFunc(j.tensors(j.image), func(t tensor.Tensor) bool { return t.Place.Shift.By != tensor.Fixed }) {
		return nil
	}
	current := func(t tensor.Tensor) tensor.Tensor {
		t.Place.Shift = tensor.Shift{By: tensor.Counter, Stride: t.Strides[axisN]}
		return t.Slice(axisN, 0, 1, 1)
	}
	one := j
	one.image, one.out, one.epilogue = current(j.image), current(j.out), j.epilogue.Restate(current)
	methods := candidates(one)
	for i, m := range methods {
		methods[i].Cycles *= float64(j.batch())
		methods[i].Build = func() { j.Loop(j.batch(), j.out.Length(axisN), m.Build) }
	}
	return methods
}

func (w winograd) places() int   { return w.fy.size() * w.fx.size() }
func (w winograd) tileRows() int { return w.batch() * w.down }
func (w winograd) filters() int  { return w.places() * w.inChannels() * w.outChannels() }
func (w winograd) scale() int    { return w.fy.scale() * w.fx.scale() }

func (w winograd) applies() bool {
	holdsPool := w.fy.m%w.poolY == 0 && w.fx.m%w.poolX == 0
	small := w.places()*w.inChannels() <= tensor.MaxElements/w.outChannels()
	return w.places() > 1 && holdsPool && small && (w.Type.IsFloat() || w.integersFit())
}

// integersFit reports whether integers come out exact. Sums may wrap around on the way, since all
// that counts is the result modulo 2**32. But the factors must fit in their type, and so must the
// result times the even part of the scale, which only a shift can remove. Transformed pixels always fit.
func (w winograd) integersFit() bool {
	largest := func(t tensor.Type, zero int64) float64 {
		least, greatest := ir.Limits(t)
		return float64(max(greatest-zero, zero-least))
	}
	weight := largest(w.weights[0].Type, 0)
	if len(w.weights) > 1 { // with zero points, which may be any
		weight = math.MaxUint8
	}
	result := float64(w.terms()) * weight * largest(w.image.Type, int64(w.products.Zero))
	return weight*w.fy.filterGain()*w.fx.filterGain() <= math.MaxInt16 &&
		math.Ldexp(result, bits.TrailingZeros(uint(w.scale()))) <= math.MaxInt32
}

func (w winograd) build() {
	w.Algorithm = fmt.Sprintf("Winograd F(%dx%d,%dx%d)", w.fy.m, w.fx.m, w.fy.r, w.fx.r)
	if w.image.Strides[axisC] != 1 { // the transform needs the channels adjacent
		w.copyImage(tile.Epilogue{Expr: expr.Operand(0, w.image.Type), Operands: []tensor.Tensor{w.image}})
	}
	m, panels, _ := w.layOut()
	m.filters.Place = w.Reserve(tensor.Packed, m.filters.Type, m.filters.Shape...).Place
	m.results.Place = w.Reserve(tensor.Scratch, m.results.Type, w.places(), m.results.Strides[0]).Place
	if m.shared {
		m.tiles.Place = m.results.Skip(w.outChannels() - w.inChannels()).Place
	} else {
		m.tiles.Place = w.Reserve(tensor.Scratch, m.tiles.Type, w.places(), m.tiles.Strides[0]).Place
	}
	for _, r := range panels {
		w.transformFilters(m.filters, r)
	}
	guard := w.newGuard()
	before, after := w.inputStep(m.tiles), w.outputStep(m.results)
	products := map[int][]tile.Step{} // for each height of a band
	for first := 0; first < w.tileRows(); first += w.band {
		rows := min(w.band, w.tileRows()-first)
		if products[rows] == nil {
			products[rows] = w.product(m, rows).PanelSteps(w.Planner, tile.FullBudget, panels)
		}
		measure, repair := guard(first, rows)
		w.Run = append(w.Run, measure...) // first, so that the transform finds the image in the cache
		w.Run = append(w.Run, before.Part(first, rows, w.tileRows()))
		w.Run = append(w.Run, products[rows]...)
		w.Run = append(w.Run, after.Part(first, rows, w.tileRows()))
		w.Run = append(w.Run, repair...)
	}
}

// transformFilters packs a run of panels of the filter as (place, panel, input channel, lane).
func (w winograd) transformFilters(filters tensor.Tensor, panels tile.Run) {
	exact := w.products // float16 is rounded only at the end
	if exact.Factor.IsFloat() {
		exact.Factor = vector.Float32
	}
	weights := exact.Weights(w.weights)
	width := w.Planner.Vectors(vector.Float32, w.Budget).Lanes(2)
	body := func(s tile.Stage, at []tile.Tile) {
		panel, input := at[0], at[1].Scalar
		s.Over(tile.Cut(panels.Size, width), s.Int(0), func(lanes tile.Tile) {
			v := s.Lanes(lanes.Size)
			to := s.At(filters).From(panel.Times(w.inChannels()).Add(input.Times(panels.Size)).Add(lanes))
			for i := range w.fy.size() {
				row := make([]vector.Value, w.fx.r)
				for kx := range row {
					column := make([]vector.Value, w.fy.r)
					for ky := range column {
						column[ky] = weights.Apply(s, v, nil, 0, panel.Add(lanes), input, s.Int(ky), s.Int(kx))
					}
					row[kx] = combine(v, w.fy.filterRow(i), column)
				}
				for k := range w.fx.size() {
					factor := v.Convert(filters.Type, combine(v, w.fx.filterRow(k), row))
					v.Store(to.Skip((i*w.fx.size()+k)*filters.Strides[0]), factor)
				}
			}
		})
	}
	loads := panels.Count * w.inChannels() * w.fy.size() * w.taps()
	w.Emit(tile.Nest{
		Name:    "Filter",
		Tensors: append([]tensor.Tensor{filters}, w.weights...),
		Axes:    []tile.Axis{{panels}, tile.Each(w.inChannels())},
		Cycles:  float64(loads) * w.AccessCycles(w.LMUL(panels.Size), w.weights[0].Strides[0]),
		Body:    body,
	})
}
