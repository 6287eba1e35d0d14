package conv

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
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
}

// maxBands bounds the steps of one kernel.
const maxBands = 64

func (j job) winograds() (methods []tile.Method) {
	if j.out.Length(axisN) != tensor.Fixed {
		return j.imageByImage(job.winograds)
	}
	for _, w := range j.winogradWays() {
		methods = append(methods, tile.Method{Cycles: w.cycles(), Build: w.build})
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
			w := winograd{job: j, fy: fy, fx: fx, down: tensor.CeilDiv(j.y.Out, fy.m), across: tensor.CeilDiv(j.x.Out, fx.m)}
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

// chooseBand keeps a band in the cache, unless reading the filters again for each would cost more than that saves.
func (w *winograd) chooseBand() {
	const largeBand = 16 // times the cache
	factor, sum := tensor.Size(w.products.Factor), tensor.Size(w.Type)
	row := w.places() * w.across * (w.inChannels()*factor + w.outChannels()*sum) // in bytes
	cache := w.Level2(vector.Uint8)
	rows := max(cache/row, 1)
	if w.filters()*factor > 2*rows*row {
		rows = max(largeBand*cache/row, 1)
	}
	bands := min(tensor.CeilDiv(w.tileRows(), rows), maxBands)
	w.band = tensor.CeilDiv(w.tileRows(), bands)
}

// planes returns the matrices of a band, over (place, tile, channel), with no memory yet.
func (w winograd) planes(t tensor.Type, channels int) tensor.Tensor {
	planes := tensor.Dense(t, w.places(), w.band*w.across, channels)
	planes.Strides[0] = w.OddLines(t, planes.Strides[0])
	return planes
}

// A winogradMemory is the operands of the products.
type winogradMemory struct{ tiles, filters, results tensor.Tensor }

func (w winograd) memory() winogradMemory {
	return winogradMemory{
		tiles:   w.planes(w.products.Factor, w.inChannels()),
		filters: tensor.Dense(w.products.Factor, w.places(), w.inChannels(), w.outChannels()),
		results: w.planes(w.Type, w.outChannels()),
	}
}

// product returns the multiplications for that many rows of tiles.
func (w winograd) product(m winogradMemory, rows int) gemm.Product {
	return gemm.Product{
		Arithmetic: tile.Products{Factor: w.products.Factor, Sum: w.Type}.For(w.products.Factor),
		A:          m.tiles.Slice(1, 0, rows*w.across, 1),
		B:          tile.Space{m.filters},
		Out:        m.results.Slice(1, 0, rows*w.across, 1),
	}
}

func (w winograd) cycles() float64 {
	const margin = 1.1 // a near tie goes to the more accurate algorithm
	_, band := w.product(w.memory(), w.band).ChoosePanels(w.Planner, tile.FullBudget)
	bands := float64(w.tileRows()) / float64(w.band)
	filters := w.StreamCycles(w.products.Factor, w.filters())
	if w.filters() > w.Level2(w.products.Factor)/2 {
		filters *= bands
	}
	cycles := w.inputTransformCycles() + bands*band + w.outputTransformCycles() + filters
	if w.image.Strides[axisC] != 1 {
		const lmul = 4 // at which the copy is made
		vectors := float64(w.image.Count()) / float64(w.Lanes(lmul))
		cycles += vectors * (w.TransferCycles(w.image.Type, lmul, w.image.Strides[axisC]) + w.AccessCycles(lmul, 1))
	}
	return margin * cycles
}

func (w winograd) build() {
	w.Algorithm = fmt.Sprintf("Winograd F(%dx%d,%dx%d)", w.fy.m, w.fx.m, w.fy.r, w.fx.r)
	if w.image.Strides[axisC] != 1 { // the transform needs the channels adjacent
		w.copyImage(tile.Epilogue{Expr: expr.Operand(0, w.image.Type), Operands: []tensor.Tensor{w.image}})
	}
	m := w.memory()
	m.filters.Place = w.Reserve(tensor.Packed, m.filters.Type, m.filters.Shape...).Place
	m.tiles.Place = w.Reserve(tensor.Scratch, m.tiles.Type, w.places(), m.tiles.Strides[0]).Place
	m.results.Place = w.Reserve(tensor.Scratch, m.results.Type, w.places(), m.results.Strides[0]).Place

	// The products have no epilogue, so all registers are theirs.
	panels, _ := w.product(m, w.band).ChoosePanels(w.Planner, tile.FullBudget)
	for _, r := range panels {
		w.transformFilters(m.filters, r)
	}
	before, after := w.inputStep(m.tiles), w.outputStep(m.results)
	guard := w.newGuard()
	products := map[int][]tile.Step{} // for each height of a band
	for first := 0; first < w.tileRows(); first += w.band {
		rows := min(w.band, w.tileRows()-first)
		if products[rows] == nil {
			products[rows] = w.product(m, rows).PanelSteps(w.Planner, tile.FullBudget, panels)
		}
		w.Run = append(w.Run, before.Part(first, rows, w.tileRows()))
		w.Run = append(w.Run, products[rows]...)
		w.Run = append(w.Run, after.Part(first, rows, w.tileRows()))
		w.Run = append(w.Run, guard(first, rows)...)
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
