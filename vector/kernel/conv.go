package kernel

import "github.com/rvasm/rvasm/vector"

// Conv is a 2-D convolution. Its inputs are the image, the weights, the bias if
// Bias is set, and then the epilogue's operands. Only packing reads the weights
// and the bias.
//
// Any strides are right. Dense convolution is as fast from NCHW as from NHWC;
// depthwise convolution wants channel stride 1 in, and all kinds want it out.
type Conv struct {
	Batch, InChannels, OutChannels, Groups int

	Y, X     Window
	In, Out  Strides  // over (n, y, x, c)
	Weights  Strides  // over (output channel, input channel of the group, y, x)
	Bias     bool     // OutChannels adjacent values
	Epilogue Epilogue // over (n, y, x, c), before pooling

	// PoolY and PoolX, if not zero, fuse a max-pool whose window equals its
	// stride, without padding and rounding down. Out then indexes the pooled map.
	PoolY, PoolX int

	Direct bool // never use Winograd's algorithm
}

// maxFusedPool is the number of pixels whose accumulators fit in registers together.
const maxFusedPool = 16

// CanFusePool reports whether a [Conv] can take a max-pool of y by x pixels.
func CanFusePool(y, x int) bool { return y >= 1 && x >= 1 && y*x <= maxFusedPool }

func (c Conv) plan(p *planner) {
	c.PoolY, c.PoolX = max(c.PoolY, 1), max(c.PoolX, 1)
	ok := p.require(c.Groups > 0 && c.InChannels%c.Groups == 0 && c.OutChannels%c.Groups == 0,
		"%d groups do not divide %d input and %d output channels", c.Groups, c.InChannels, c.OutChannels) &&
		p.require(c.PoolY <= maxFusedPool && CanFusePool(c.PoolY, c.PoolX), "a fused pool has at most %d pixels, not %dx%d", maxFusedPool, c.PoolY, c.PoolX) &&
		c.requireImages(p) && p.requireShape("the filter", []int{c.OutChannels, c.InChannels / c.Groups, c.Y.Size, c.X.Size}, c.Weights)
	if !ok {
		return
	}
	c.Y.Out, c.X.Out = c.Y.Out/c.PoolY*c.PoolY, c.X.Out/c.PoolX*c.PoolX
	in := inputs(0, 3+len(c.Epilogue.Operands))
	v := conv{Conv: c, out: output, image: in[0], weights: in[1], operands: in[2 : len(in)-1]}
	if c.Bias {
		v.bias, v.operands = p.packVector(in[2], c.OutChannels), in[3:]
	}
	p.MulAdds = int64(c.Batch*c.Y.Out*c.X.Out*c.OutChannels) * int64(v.terms())
	p.buildBest(v.methods(p)...)
}

func (c Conv) imageShape() []int { return []int{c.Batch, c.Y.In, c.X.In, c.InChannels} }

func (c Conv) requireImages(p *planner) bool {
	return p.requireWindow("y", c.Y) && p.requireWindow("x", c.X) &&
		p.requireShape("the image", c.imageShape(), c.In) &&
		p.requireShape("the output", []int{c.Batch, c.Y.Out, c.X.Out, c.OutChannels}, c.Out) &&
		p.require(c.Y.Out >= c.PoolY && c.X.Out >= c.PoolX, "a pool of %dx%d leaves nothing of %dx%d pixels", c.PoolY, c.PoolX, c.Y.Out, c.X.Out) &&
		p.requireEpilogue(c.Epilogue, len(c.Out))
}

// The axes of an image.
const (
	axisN = iota
	axisY
	axisX
	axisC
)

// A conv is a Conv with its buffers. A Pool is one too: depthwise, and without weights.
type conv struct {
	Conv
	image, weights, bias Buffer
	out                  Buffer
	operands             []Buffer
	pool                 *Pool
}

func (c conv) groupIn() int  { return c.InChannels / c.Groups }
func (c conv) groupOut() int { return c.OutChannels / c.Groups }
func (c conv) terms() int    { return c.groupIn() * c.Y.Size * c.X.Size }
func (c conv) pools() bool   { return c.PoolY*c.PoolX > 1 }

// meanTerms returns the terms of a sum that do not fall on padding, on average.
func (c conv) meanTerms() float64 { return float64(c.groupIn()) * c.Y.meanTaps() * c.X.meanTaps() }

func (c conv) methods(p *planner) []method {
	if c.hasWideBorder() {
		return c.padded(p).methods(p)
	}
	methods := []method{c.depthwise(p), c.alongPixels(p)}
	if c.pool != nil {
		return methods
	}
	if c.pools() {
		methods = append(methods, c.poolApart(p))
	} else if c.Y.Size*c.X.Size == 1 && c.Y.isInner() && c.X.isInner() {
		return append(methods, c.asGemm().methods(p)...)
	}
	return append(append(methods, c.winograds(p)...), c.direct(p))
}

// poolApart pools in a step of its own. That pays where a pool's window would crowd the registers or rule out Winograd's algorithm.
func (c conv) poolApart(p *planner) method {
	shape := []int{c.Batch, c.Y.Out, c.X.Out, c.OutChannels}
	window := func(n, size int) Window { return Window{In: n, Out: n / size, Size: size, Stride: size, Dilation: 1} }
	pool := Pool{Batch: c.Batch, Channels: c.OutChannels, Y: window(c.Y.Out, c.PoolY), X: window(c.X.Out, c.PoolX), In: dense(shape...), Out: c.Out}.asConv()
	pool.out, c.PoolY, c.PoolX, c.Out = c.out, 1, 1, pool.In
	cycles := cheapest(c.methods(p)).cycles + cheapest(pool.methods(p)).cycles
	if product(shape...) > level2 {
		cycles += streamCycles(product(shape...))
	}
	const margin = 1.1 // a near tie goes to the way that needs no memory
	return method{margin * cycles, func() {
		c.out = p.reserve(Scratch, product(shape...))
		pool.image = c.out
		p.buildBest(c.methods(p)...)
		algorithm, tile := p.Algorithm, p.Tile
		p.buildBest(pool.methods(p)...)
		p.Algorithm, p.Tile = algorithm+", then pooling", tile
	}}
}

// asGemm returns a convolution of one tap as a batch of products, over groups, images and rows.
func (c conv) asGemm() gemm {
	over := func(s Strides, channels int) Strides { return append(Strides{channels * s[axisC]}, s...) }
	a := over(c.In, c.groupIn())
	a[1+axisY] *= c.Y.Stride
	a[1+axisX] *= c.X.Stride
	g := gemm{
		MatMul: MatMul{
			Batch: []int{c.Groups, c.Batch, c.Y.Out}, M: c.X.Out, K: c.groupIn(), N: c.groupOut(),
			A: a, B: Strides{c.groupOut() * c.Weights[0], 0, 0, c.Weights[1], c.Weights[0]}, Out: over(c.Out, c.groupOut()),
			ConstB: true, Bias: c.Bias, Epilogue: Epilogue{Expr: c.Epilogue.Expr},
		},
		a: c.image.plus(-c.Y.Pad*c.In[axisY] - c.X.Pad*c.In[axisX]), b: c.weights, bias: c.bias, out: c.out,
		operands: c.operands, biasStrides: Strides{c.groupOut(), 0, 0, 0, 1},
	}
	for _, s := range c.Epilogue.Operands {
		g.Epilogue.Operands = append(g.Epilogue.Operands, over(s, c.groupOut()))
	}
	return g
}

// hasWideBorder reports whether to copy the image into a frame. Otherwise padding
// costs nothing, because tiles at a border have code of their own that leaves those
// taps out. With many kinds of border pixel that is too much code for what it saves.
func (c conv) hasWideBorder() bool {
	const manyKinds, tooManyKinds, littleSaved = 25, 49, 0.85
	along := func(w Window) int { return len(classify(each(w.Out), w.sameTaps)) }
	kinds := along(c.Y) * along(c.X)
	return kinds > tooManyKinds || kinds > manyKinds && c.groupIn() > 1 && c.meanTerms() > littleSaved*float64(c.terms())
}

// padded copies the image into a frame that changes no window, and returns the convolution of that.
func (c conv) padded(p *planner) conv {
	frame := func(w Window) (framed Window, before int) {
		framed, before = w, max(w.Pad, 0)
		framed.Pad -= before
		framed.In = max(before+w.In, framed.input(w.Out-1, w.Size-1)+1)
		return framed, before
	}
	y, top := frame(c.Y)
	x, left := frame(c.X)
	shape := []int{c.Batch, y.In, x.In, c.InChannels}
	if !p.requireShape("the padded image", shape) {
		c.Y, c.X = y, x
		return c
	}
	strides, image := dense(shape...), p.reserve(Scratch, product(shape...))
	p.Run = append(p.Run,
		p.mapStep("Frame", Map{Shape: shape, Out: strides, Epilogue: Epilogue{Expr: Const(c.identity())}}, image),
		p.copyStep(c.imageShape(), image.plus(top*strides[axisY]+left*strides[axisX]), strides, c.image, c.In))
	if c.pool != nil && c.pool.Kind == AveragePool {
		c = c.withShares(p)
	}
	c.Y, c.X, c.In, c.image = y, x, strides, image
	return c
}

// buffers returns the inputs of a step: source, the operands, and the packed weights and the bias if it has them.
func (c conv) buffers(source Buffer, weights ...Buffer) []Buffer {
	in := append(append([]Buffer{source}, c.operands...), weights...)
	if c.Bias {
		in = append(in, c.bias)
	}
	return in
}

func (c conv) weightsOf(s stage) vector.Slice { return s.in[1+len(c.operands)] }
func (c conv) biasOf(s stage) vector.Slice    { return s.in[len(s.in)-1] }

// corner returns the image from where the first tap of the output (y, x) would lie, which may be in the padding.
func (c conv) corner(image vector.Slice, n, y, x, channel vector.Scalar) vector.Slice {
	return c.In.at(image, n, y.Times(c.Y.Stride).Plus(-c.Y.Pad), x.Times(c.X.Stride).Plus(-c.X.Pad), channel)
}

// outputCycles returns what the epilogue and the store of one group of results take beyond a plain store.
func (c conv) outputCycles(lmul, stride int) float64 {
	return (float64(lmul)*c.Epilogue.cycles() + accessCycles(lmul, stride) - accessCycles(lmul, 1)) / float64(c.PoolY*c.PoolX)
}
