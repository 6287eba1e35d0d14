package conv

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// The axes of an image.
const (
	axisN = iota
	axisY
	axisX
	axisC
	imageRank
)

// A slide is a window that slides over an image: a convolution, or a pool, whose weights and bias are empty.
type slide struct {
	y, x         Window
	groups       int
	poolY, poolX int // of a max-pool after the epilogue; 1 for none
	bands        Bands
	offsets      *rowOffsets // of the row that code is being written for; nil to find rows by their index

	image, out tensor.Tensor
	weights    tile.Space // and perhaps their zero points
	bias       tile.Space // packed
	epilogue   tile.Epilogue

	arithmetic tile.Arithmetic
	padding    tensor.Number // what a pixel holds that changes no window

	// Of a convolution:
	products  tile.Products // the arithmetic
	exact     bool          // Winograd's algorithm is ruled out
	sparse    bool          // see [Conv.SparseImage]
	maxGrowth int           // see [Conv.MaxGrowth]
	resumes   bool          // the output holds the sums of earlier passes

	// Of an average:
	averages bool
	counted  [2][2]int // the padding that it counts, along y and x
}

// A job is a slide with the registers that it may use.
type job struct {
	slide
	tile.Vectors
}

func (s slide) job(p *tile.Planner, budget tile.Budget) job {
	return job{s, p.Vectors(s.arithmetic.Type(), budget)}
}

func (s slide) choose(p *tile.Planner, methods func(job) []tile.Method) {
	p.Choose(func(budget tile.Budget) []tile.Method { return methods(s.job(p, budget)) })
}

// slidingWindows returns the candidates that serve any arithmetic.
func (j job) slidingWindows() []tile.Method {
	methods := []tile.Method{j.depthwise(), j.alongPixels()}
	if j.y.Out > j.x.Out && !j.isBanded() { // a tile is long along x, so it can lie along a narrow map
		methods = append(methods, job{j.transposed(), j.Vectors}.depthwise())
	}
	return methods
}

// transposed returns the same window with the roles of y and x exchanged.
func (s slide) transposed() slide {
	const filterY, filterX = 2, 3
	swap := func(t tensor.Tensor) tensor.Tensor { return t.Swap(axisY, axisX) }
	s.y, s.x, s.poolY, s.poolX = s.x, s.y, s.poolX, s.poolY
	s.counted[0], s.counted[1] = s.counted[1], s.counted[0]
	s.image, s.out, s.epilogue = swap(s.image), swap(s.out), s.epilogue.Restate(swap)
	s.weights = s.weights.Restate(func(w tensor.Tensor) tensor.Tensor { return w.Swap(filterY, filterX) })
	return s
}

func (s slide) batch() int       { return s.image.Shape[axisN] }
func (s slide) inChannels() int  { return s.image.Shape[axisC] }
func (s slide) outChannels() int { return s.out.Shape[axisC] }
func (s slide) groupIn() int     { return s.inChannels() / s.groups }
func (s slide) groupOut() int    { return s.outChannels() / s.groups }
func (s slide) taps() int        { return s.y.Size * s.x.Size }
func (s slide) terms() int       { return s.groupIn() * s.taps() }
func (s slide) poolPixels() int  { return s.poolY * s.poolX }
func (s slide) pools() bool      { return s.poolPixels() > 1 }

// resultShape is that of the output before pooling.
func (s slide) resultShape() []int { return []int{s.batch(), s.y.Out, s.x.Out, s.outChannels()} }

func (s slide) window(axis int) Window { return [...]Window{axisY: s.y, axisX: s.x}[axis] }

// meanTerms returns the terms of a sum that do not fall on padding, on average.
func (s slide) meanTerms() float64 { return float64(s.groupIn()) * s.y.meanTaps() * s.x.meanTaps() }

// require checks what convolutions and pools have in common.
func (s slide) require(p *tile.Planner) bool {
	areImages := s.image.Rank() == imageRank && s.out.Rank() == imageRank
	if !p.Require(areImages, "the image and the output need %d axes", imageRank) {
		return false
	}
	isOpen := func(t tensor.Tensor) bool { return t.WithLength(axisN, tensor.Fixed).IsOpen() }
	divides := s.groups > 0 && s.inChannels()%s.groups == 0 && s.outChannels()%s.groups == 0
	const uneven = "%d groups do not divide %d input and %d output channels"
	return p.Require(divides, uneven, s.groups, s.inChannels(), s.outChannels()) &&
		s.y.require(p, "y") && s.x.require(p, "x") &&
		p.Require(!isOpen(s.image) && !isOpen(s.out), "only the batch of a sliding window may be open") &&
		p.RequireShape("the image", s.image, s.batch(), s.y.In, s.x.In, s.inChannels()) &&
		p.RequireShape("the output", s.out, s.batch(), s.y.Out/s.poolY, s.x.Out/s.poolX, s.outChannels()) &&
		p.RequireEpilogue(s.epilogue, s.arithmetic.Type(), s.resultShape(), s.out) &&
		p.Require(!s.isBanded() || s.takesBands(), "this window cannot be done in bands")
}

// dropUnpooled leaves out the last pixels, which no pool takes.
func (s *slide) dropUnpooled() {
	s.y.Out -= s.y.Out % s.poolY
	s.x.Out -= s.x.Out % s.poolX
	s.epilogue = s.epilogue.Restate(func(t tensor.Tensor) tensor.Tensor {
		return t.Slice(axisY, 0, s.y.Out, 1).Slice(axisX, 0, s.x.Out, 1)
	})
}

// images returns the axis of the batch.
func (s slide) images() tile.Axis { return tile.CutAlong(s.out, axisN, 1) }

// tensors lists what a step reaches that takes others in to compute the output.
func (s slide) tensors(others ...tensor.Tensor) []tensor.Tensor {
	return slices.Concat([]tensor.Tensor{s.out}, others, s.epilogue.Operands, s.bias)
}

// packWeights packs the weights, if there are any, in row-major order of the axes that arrange gives them.
func (j job) packWeights(arrange func(weights tensor.Tensor) tensor.Tensor) tile.Space {
	if len(j.weights) == 0 {
		return nil
	}
	from := j.weights.Restate(arrange)
	packed := j.Reserve(tensor.Packed, j.products.Factor, from.Shape()...)
	elementwise.Compute(j.Planner, "Copy", packed, j.products.Weights(from))
	return tile.Space{packed}
}

// weightCycles returns what it takes to read the packed weights once.
func (j job) weightCycles() float64 {
	if len(j.weights) == 0 {
		return 0
	}
	return j.StreamCycles(j.products.Factor, j.terms()*j.outChannels())
}

// widestGroup returns the largest LMUL at which the lanes of each type still fit in a group.
func (j job) widestGroup() int {
	return j.WidestGroup(j.epilogue.Expr.Widest(tile.Space{j.image, j.out}.Widest()))
}

// outputCycles returns what the epilogue and the store of one group of results take beyond a plain store.
func (j job) outputCycles(lmul, stride int) float64 {
	return j.OutputCycles(j.epilogue, j.out.Type, lmul, stride) / float64(j.poolPixels())
}

// copyImage makes the image a row-major copy, which holds the value of from.
func (j *job) copyImage(from tile.Epilogue) {
	if j.isBanded() {
		j.copyBand(from)
		return
	}
	j.image = j.Reserve(tensor.Scratch, from.Expr.Type, j.image.Shape...).WithLength(axisN, j.out.Length(axisN))
	elementwise.Compute(j.Planner, "Copy", j.image, from)
}
