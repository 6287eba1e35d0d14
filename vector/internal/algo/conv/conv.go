// Package conv has the kernels whose windows slide over images, convolution and pooling, and their methods.
package conv

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// Conv is a 2-D convolution. The image, the output and the epilogue's operands are over (n, y, x, c),
// of which only n may be open. The weights are over (output channel, input channel of the group, y, x).
// A bias and the zero points of integer weights have an element for each output channel.
//
// Any strides are right. Dense convolution is as fast from NCHW as from NHWC;
// depthwise convolution wants channel stride 1 in, and all kinds want it out.
type Conv struct {
	Groups     int
	Y, X       Window
	Arithmetic tile.Products // the result has the type of its sums

	// PoolY and PoolX, if not zero, fuse a max-pool after the epilogue, whose window equals
	// its stride, without padding and rounding down. The output is then the pooled map.
	PoolY, PoolX int

	// Direct rules out Winograd's algorithm, as does an epilogue that would magnify its rounding errors.
	Direct bool

	// SparseImage says that many pixels may be zero, or the zero point, and that the weights are finite.
	SparseImage bool

	// MaxGrowth, if not zero, bounds the bytes that Winograd's algorithm may add to the packed weights.
	MaxGrowth int

	Bands Bands
}

// The inputs of a Conv. A Pool has only the first.
const (
	portImage = iota
	portWeights
	portBias
	portZeros
)

// maxFusedPool is the number of pixels whose accumulators fit in registers together.
const maxFusedPool = 16

// CanFusePool reports whether a [Conv] can take a max-pool of y by x pixels.
func CanFusePool(y, x int) bool {
	return y >= 1 && x >= 1 && max(y, x) <= maxFusedPool && y*x <= maxFusedPool
}

// Traits implements [op.Op].
func (Conv) Traits() op.Traits {
	return op.Traits{
		Name: "conv",
		Inputs: []op.Port{
			portImage:   {Name: "image"},
			portWeights: {Name: "weights", Packed: true},
			portBias:    {Name: "bias", Packed: true, Optional: true},
			portZeros:   {Name: "zeros", Packed: true, Optional: true},
		},
		Outputs:  []op.Port{{Name: "out"}},
		Epilogue: true,
	}
}

func (c Conv) pool() (y, x int) { return max(c.PoolY, 1), max(c.PoolX, 1) }

// Work implements [op.Op].
func (c Conv) Work(call op.Call) int64 {
	poolY, poolX := c.pool()
	terms := tensor.Product(call.In[portWeights].Shape[1:]...)
	return int64(call.Out[0].Count()) * int64(poolY*poolX) * int64(terms)
}

// Evaluate implements [op.Op].
func (c Conv) Evaluate(a op.Arrays) {
	out := a.Out[0]
	poolY, poolX := c.pool()
	for i := range tensor.Indices(out.Shape...) {
		if !c.Bands.Holds(i[axisY], a.Turn) {
			continue
		}
		var greatest tensor.Number
		for k := range poolY * poolX {
			pixel := []int{i[axisN], i[axisY]*poolY + k/poolX, i[axisX]*poolX + k%poolX, i[axisC]}
			result := c.Bands.finish(a, c.evaluateSum(a, pixel), pixel)
			if k == 0 {
				greatest = result
			}
			greatest = larger(greatest, result)
		}
		out.Set(inRing(c.Bands.Out, a, i), greatest)
	}
}

func (c Conv) evaluateSum(a op.Arrays, pixel []int) tensor.Number {
	image, weights, channel := a.In[portImage], a.In[portWeights], pixel[axisC]
	arithmetic := c.Arithmetic.For(image.Type)
	depth := weights.Shape[1]
	first := channel / (weights.Shape[0] / c.Groups) * depth
	sum, zero := gemm.StartOf(arithmetic, a.In[portBias:], channel)
	for ky, y := range c.Y.inputs(pixel[axisY], [2]int{}) {
		for kx, x := range c.X.inputs(pixel[axisX], [2]int{}) {
			data := image.Line(axisC, pixel[axisN], c.Bands.Image.Place(y, a.Turn), x, first)
			sum = gemm.Dot(arithmetic, sum, data, weights.Line(1, channel, 0, ky, kx), zero, depth)
		}
	}
	return sum
}

// larger returns the greater of two numbers of one type, or a NaN if there is one.
func larger(x, y tensor.Number) tensor.Number {
	return tensor.Number{Float: max(x.Float, y.Float), Int: max(x.Int, y.Int)}
}

// slide returns the call as a window, with its weights as they are given and no bias yet.
func (c Conv) slide(call op.Call) slide {
	image, weights := call.In[portImage], call.In[portWeights]
	products := c.Arithmetic.For(image.Type)
	s := slide{
		y: c.Y, x: c.X, groups: c.Groups, image: image, out: call.Out[0], epilogue: call.Epilogue(),
		arithmetic: products, products: products, padding: tensor.Int(int64(products.Zero)),
		exact: c.Direct || call.Expr.MagnifiesResult() && products.Sum.IsFloat(),
	}
	s.poolY, s.poolX = c.pool()
	s.weights, s.bands, s.maxGrowth = tile.Space{weights}, c.Bands, c.MaxGrowth
	s.sparse = c.SparseImage
	if len(call.In) > portZeros && call.In[portZeros].Rank() == 1 {
		zeros := call.In[portZeros].Pick(0, tensor.NewAxis, tensor.NewAxis, tensor.NewAxis)
		s.weights = append(s.weights, zeros.Broadcast(weights))
	}
	return s
}

// Plan implements [op.Op].
func (c Conv) Plan(p *tile.Planner, call op.Call) {
	s, ok := c.prepare(p, call)
	if ok {
		p.MulAdds = c.Work(call)
		s.frameWideBorder(p)
		s.choose(p, job.convolutions)
	}
}

// prepare checks a call, and returns it as a window with its bias packed.
func (c Conv) prepare(p *tile.Planner, call op.Call) (_ slide, ok bool) {
	s := c.slide(call)
	weights, products := call.In[portWeights], s.products
	const largePool = "a fused pool has at most %d pixels, not %dx%d"
	ok = p.Require(CanFusePool(s.poolY, s.poolX), largePool, maxFusedPool, s.poolY, s.poolX) &&
		s.require(p) &&
		p.RequireShape("the filter", weights, s.outChannels(), s.groupIn(), c.Y.Size, c.X.Size) &&
		gemm.RequireColumns(p, products, weights.Type, s.outChannels(), call.In[portBias:])
	if !ok {
		return slide{}, false
	}
	if len(call.In) > portBias {
		s.bias = tile.Space{gemm.PackBias(p, products, call.In[portBias])}
	}
	s.dropUnpooled()
	return s, true
}

// convolutions returns the candidates for a weighted sum.
func (j job) convolutions() []tile.Method {
	methods := append(j.slidingWindows(), j.depthwiseOnFactors(), j.epilogueApart())
	if j.isBanded() {
		return append(methods, j.directSums()...)
	}
	if j.pools() {
		methods = append(methods, j.poolApart())
	} else if j.y.Size*j.x.Size == 1 && j.y.isInner() && j.x.isInner() {
		for _, m := range j.asProduct().Methods(j.Planner, j.Budget) {
			m.Cycles += j.weightCycles()
			methods = append(methods, m)
		}
		return methods
	}
	return slices.Concat(methods, j.winograds(), j.directSums())
}

// directSums returns the candidates that add each product of a dense convolution as it stands.
func (j job) directSums() []tile.Method {
	return []tile.Method{j.direct(), j.directInPasses(), j.byDots()}
}

// poolApart pools in a step of its own. That pays where a
// pool's window would crowd the registers or rule out Winograd's algorithm.
func (j job) poolApart() tile.Method {
	const margin = 1.1 // a near tie goes to the way that needs no memory
	window := func(n, size int) Window { return Window{In: n, Out: n / size, Size: size, Stride: size, Dilation: 1} }
	results := tensor.Dense(j.out.Type, j.resultShape()...).WithLength(axisN, j.out.Length(axisN))
	pool := Pool{Y: window(j.y.Out, j.poolY), X: window(j.x.Out, j.poolX)}.slide(results, j.out, tile.Epilogue{})
	j.poolY, j.poolX, j.out = 1, 1, results
	cycles := tile.Cheapest(j.convolutions()...).Cycles
	cycles += tile.Cheapest(pool.job(j.Planner, j.Budget).slidingWindows()...).Cycles
	lines := j.Lines(results, results.Shape...)
	cycles += j.StreamCycles(results.Type, results.Count())
	cycles += j.RevisitCycles(lines, lines+j.Lines(j.image, j.image.Shape...))
	return tile.Method{Cycles: margin * cycles, Build: func() {
		j.out.Place = j.Reserve(tensor.Scratch, results.Type, results.Shape...).Place
		pool.image = j.out
		j.choose(j.Planner, job.convolutions)
		j.Aside(func() { pool.choose(j.Planner, job.slidingWindows) })
		j.Algorithm += ", then pooling"
	}}
}

// asProduct returns a convolution of one tap as a batch of matrix products, over groups, images and rows.
func (s slide) asProduct() gemm.Product {
	byGroup := func(t tensor.Tensor) tensor.Tensor {
		return t.Split(axisC, s.groups, t.Shape[axisC]/s.groups).Pick(axisC, axisN, axisY, axisX, axisC+1)
	}
	pixels := s.image.Slice(axisY, -s.y.Pad, s.y.Out, s.y.Stride).Slice(axisX, -s.x.Pad, s.x.Out, s.x.Stride)
	return gemm.Product{
		Arithmetic: s.products,
		A:          byGroup(pixels),
		Out:        byGroup(s.out),
		B: s.weights.Restate(func(w tensor.Tensor) tensor.Tensor {
			// From (group, output channel, input channel) to (group, n, y, input channel, output channel).
			return w.Split(0, s.groups, s.groupOut()).Pick(0, 2, 1).Insert(1, s.y.Out, 0).Insert(1, s.batch(), 0)
		}),
		Bias:      s.bias.Restate(func(b tensor.Tensor) tensor.Tensor { return byGroup(b.Broadcast(s.out)) }),
		Epilogue:  s.epilogue.Restate(byGroup),
		PackAhead: true,
		SparseA:   s.sparse,
	}
}
