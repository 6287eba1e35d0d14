package conv_test

import (
	"math"
	"testing"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/optest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

type layout func(t tensor.Type, shape ...int) tensor.Tensor

// planar lays an image out as NCHW.
func planar(t tensor.Type, shape ...int) tensor.Tensor {
	return tensor.Dense(t, shape[0], shape[3], shape[1], shape[2]).Pick(0, 2, 3, 1)
}

// A layer is the shape of a case.
type layer struct {
	conv.Conv
	batch, in, out int
	numbers        optest.Numbers
	layout         layout // of the image and the output; nil for random ones
}

func randomWindow(r optest.Sampler, maxIn int) conv.Window {
	for {
		w := conv.Window{
			In:       r.UpTo(maxIn),
			Size:     r.OneOf(1, 1, 2, 3, 3, 3, 4, 5, 9),
			Stride:   r.OneOf(1, 1, 1, 2, 3),
			Dilation: r.OneOf(1, 1, 1, 2, 3),
		}
		reach := (w.Size-1)*w.Dilation + 1
		w.Pad = r.OneOf(0, reach/2, reach/2, r.IntN(reach+2)-1)
		room := w.In + w.Pad + r.OneOf(0, reach/2, r.IntN(reach+1)) - reach
		if room >= 0 {
			w.Out = room/w.Stride + 1
			return w
		}
	}
}

// same returns the window of a convolution that keeps the size.
func same(n, size int) conv.Window {
	return conv.Window{In: n, Out: n, Size: size, Stride: 1, Dilation: 1, Pad: size / 2}
}

// channelsLast returns a layer of that size and those channels, in NHWC.
func channelsLast(y, x conv.Window, in, out int) layer {
	return layer{Conv: conv.Conv{Y: y, X: x}, in: in, out: out, layout: tensor.Dense}
}

func (l layer) pooled(y, x int) layer {
	l.PoolY, l.PoolX = min(y, l.Y.Out), min(x, l.X.Out)
	return l
}

func (l layer) perhapsPooled(r optest.Sampler) layer {
	if r.IntN(3) > 0 {
		return l
	}
	return l.pooled(r.OneOf(2, 2, 1, 3, 4), r.OneOf(2, 2, 3, 4))
}

func (l layer) inLayout(f layout) layer {
	l.layout = f
	return l
}

// sample completes l with a random bias, epilogue and data.
func (l layer) sample(r optest.Sampler) optest.Case {
	if l.layout == nil {
		l.layout = r.Layout
	}
	numbers := l.numbers.OrFloat32()
	l.batch, l.Groups, l.Arithmetic = max(l.batch, 1), max(l.Groups, 1), numbers.Arithmetic
	image := l.layout(numbers.Data, l.batch, l.Y.In, l.X.In, l.in)
	weights := r.Layout(numbers.Weights, l.out, l.in/l.Groups, l.Y.Size, l.X.Size)
	c := r.Product(numbers, image, weights, l.out, []int{l.batch, l.Y.Out, l.X.Out, l.out}, r.IntN(5) > 0)
	c.Op = l.Conv
	out := l.layout(c.OutputType(numbers), l.batch, l.Y.Out/max(l.PoolY, 1), l.X.Out/max(l.PoolX, 1), l.out)
	c.Out = []tensor.Array{r.Fill(out)}
	return c
}

func randomDense(r optest.Sampler) layer {
	groups := r.OneOf(1, 1, 1, 2, 3)
	l := layer{Conv: conv.Conv{Groups: groups, Y: randomWindow(r, 7), X: randomWindow(r, 22)}, batch: r.OneOf(1, 1, 2)}
	l.in, l.out = groups*r.OneOf(1, 3, r.UpTo(20)), groups*r.OneOf(r.UpTo(8), r.UpTo(80/groups))
	return l.perhapsPooled(r)
}

func randomDepthwise(r optest.Sampler) layer {
	groups := r.OneOf(r.UpTo(8), r.UpTo(70))
	l := layer{Conv: conv.Conv{Groups: groups, Y: randomWindow(r, 8), X: randomWindow(r, 40)}, batch: r.OneOf(1, 2)}
	l.in, l.out = groups, groups*r.OneOf(1, 1, 1, 2)
	return l.perhapsPooled(r)
}

func TestConv(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for range 20 {
			cases = append(cases, randomDense(r).sample(r))
		}
		pointwise := channelsLast(same(5, 1), same(7, 1), r.UpTo(40), 24+r.IntN(40))
		pointwise.batch = 2
		wideBorder := channelsLast(same(12, 9), same(13, 11), 2, 9).inLayout(nil)
		cases = append(cases, wideBorder.sample(r), pointwise.sample(r).By(t, "matmul"))
		longRows := channelsLast(same(5, 3), same(50+r.IntN(40), 3), 3, 2).inLayout(planar)
		pooled := channelsLast(same(12, 3), same(13, 3), 32, 32).pooled(3, 3)
		return append(cases,
			longRows.sample(r).By(t, "direct along pixels"),
			pooled.sample(r).By(t, "Winograd F(4x4,3x3), then pooling"),
		)
	})
}

func TestDepthwise(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for range 12 {
			cases = append(cases, randomDepthwise(r).sample(r))
		}
		channels := 20 + r.IntN(40)
		l := channelsLast(same(9, 3), same(37, 3), channels, channels)
		l.Groups = channels
		return append(cases, l.sample(r).By(t, "depthwise"))
	})
}

// silu gives a case a long epilogue, and float32 results.
func silu(r optest.Sampler, c optest.Case) optest.Case {
	sum := expr.Result(vector.Float32)
	c.Expr, c.Operands = expr.Mul(sum, expr.Sigmoid(sum)), nil
	c.Out = []tensor.Array{r.Fill(tensor.Dense(vector.Float32, c.Out[0].Shape...))}
	return c
}

func TestMethodsThatSpareTheCacheAndTheRegisters(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) []optest.Case {
		halving := func(n int) conv.Window {
			return conv.Window{In: 2 * n, Out: n, Size: 3, Stride: 2, Dilation: 1, Pad: 1}
		}
		deep := channelsLast(halving(6), halving(12), 96, 32+r.IntN(9))
		channels := 32 + 16*r.IntN(2)
		depthwise := channelsLast(same(7, 3), same(25+r.IntN(30), 3), channels, channels)
		depthwise.Groups, depthwise.batch = channels, r.OneOf(1, 2)
		pooled := depthwise.pooled(2, 2).sample(r)
		pooled = silu(r, pooled)
		filter := conv.Window{In: 700, Out: 150, Size: 250 + r.IntN(10), Stride: 3, Dilation: 1}
		return []optest.Case{
			silu(r, deep.sample(r)).By(t, "direct in passes"),
			silu(r, depthwise.sample(r)).By(t, "depthwise, then epilogue"),
			pooled.By(t, "depthwise, then epilogue"),
			depthwise.pooled(2, 3).sample(r),
			channelsLast(same(9, 7), same(11, 3), 30+r.IntN(20), 1).sample(r).By(t, "dot products"),
			channelsLast(same(1, 1), filter, 1, 1).sample(r).By(t, "dot products"),
			channelsLast(randomWindow(r, 7), randomWindow(r, 22), 70, r.UpTo(3)).sample(r),
			silu(r, channelsLast(same(5, 1), same(9, 1), 20, 45).sample(r)).By(t, "matmul"),
		}
	})
}

// A Relu lets a pool compare bits, and ReLU6 do without a mask. Both must keep NaNs, and cap infinities.
func TestRectifiersKeepNaNs(t *testing.T) {
	relu := expr.Relu(expr.Result(vector.Float32))
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		l := channelsLast(same(6, 3), same(20, 3), 19, 19)
		l.Groups = l.in
		for _, e := range []*expr.Expr{relu, expr.Min(relu, expr.Like(relu, 6))} {
			for _, l := range []layer{l, l.pooled(2, 2)} {
				c := l.sample(r)
				c.Expr, c.Operands = e, nil
				c.Out = []tensor.Array{r.Fill(tensor.Dense(vector.Float32, c.Out[0].Shape...))}
				outliers := []float64{math.NaN(), math.Copysign(math.NaN(), -1), math.Inf(1), math.Inf(-1), 100}
				for channel, x := range outliers {
					c.In[0].Set([]int{0, r.IntN(6), r.IntN(20), channel}, tensor.Float(x))
				}
				cases = append(cases, c)
			}
		}
		return cases
	})
}

func TestSeparable(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for len(cases) < 6 {
			l := randomDepthwise(r).pooled(1, 1)
			l.out = l.in
			first := l.sample(r)
			first.Expr, first.Operands = expr.Relu(expr.Result(vector.Float32)), nil
			first.Out = []tensor.Array{r.Fill(tensor.Dense(vector.Float32, first.Out[0].Shape...))}
			if len(cases)%2 == 0 {
				first = silu(r, first)
			}
			pointwise := channelsLast(same(l.Y.Out, 1), same(l.X.Out, 1), l.in, r.UpTo(50)).inLayout(nil)
			pointwise.batch = l.batch
			c := pointwise.sample(r)
			separable, ok := conv.NewSeparable(first.Call(), c.Call())
			if ok {
				c.Op, c.In = separable, append(first.In, c.In[1:]...)
				cases = append(cases, c)
			}
		}
		return cases
	})
}

func TestNarrowConv(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for i := range 20 {
			l := []func(optest.Sampler) layer{randomDense, randomDepthwise}[r.IntN(2)](r)
			l.numbers = r.NarrowNumbers(i%3 > 0)
			cases = append(cases, l.sample(r))
		}
		return cases
	})
}

// openBatch makes the batch of a case open, with fewer images than it can have.
func openBatch(r optest.Sampler, c optest.Case) optest.Case {
	c.In[0].Tensor = c.In[0].WithLength(0, tensor.FirstVariable)
	c.Out[0].Tensor = c.Out[0].WithLength(0, tensor.FirstVariable)
	c.Variables = map[tensor.Variable]int{tensor.FirstVariable: r.UpTo(c.Out[0].Shape[0] - 1)}
	return c
}

func TestOpenBatch(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for _, l := range []layer{
			randomDense(r), randomDense(r), randomDepthwise(r), channelsLast(same(4, 1), same(5, 1), 9, 20),
			channelsLast(same(8, 3), same(12, 3), 32, 32), channelsLast(same(9, 9), same(9, 9), 2, 3),
		} {
			l.batch = 3
			cases = append(cases, openBatch(r, l.sample(r)))
		}
		cases[4] = cases[4].By(t, "Winograd")
		return cases
	})
}

func TestPool(t *testing.T) {
	types := []tensor.Type{
		vector.Float32, vector.Float32, vector.Float32, vector.Int8, vector.Uint8, vector.Float16, vector.Float32,
	}
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for i := range 2 * len(types) {
			p := conv.Pool{Kind: conv.PoolKind(i % 2), Y: randomWindow(r, 9), X: randomWindow(r, 40)}
			batch, channels, from := r.OneOf(1, 2), r.OneOf(r.UpTo(4), r.UpTo(70)), types[i%len(types)]
			if i < 4 { // so wide a border that it is copied
				channels, p.X = r.UpTo(9), same(90, 71)
			}
			if r.IntN(2) == 0 {
				p.CountY, p.CountX = [2]int{max(p.Y.Pad, 0), r.IntN(3)}, [2]int{max(p.X.Pad, 0), r.IntN(3)}
			}
			result := from
			if p.Kind == conv.AveragePool {
				result = vector.Float32
			}
			if p.Kind == conv.AveragePool && from.IsInteger() {
				p.Zero = r.IntN(100)
			}
			arrange := []layout{r.Layout, r.Layout, r.Layout, planar}[r.IntN(4)]
			c := optest.Case{Op: p}
			c.In = []tensor.Array{r.Fill(arrange(from, batch, p.Y.In, p.X.In, channels))}
			c.Out = []tensor.Array{r.Fill(arrange(vector.Float32, batch, p.Y.Out, p.X.Out, channels))}
			c.Expr, c.Operands = r.Epilogue(c.Out[0].Shape...)
			c.Expr = c.Expr.After(expr.Convert(vector.Float32, expr.Result(result)))
			if from == vector.Float32 && p.Kind == conv.MaxPool {
				r.Spoil(c.In[0])
			}
			cases = append(cases, c)
		}
		return cases
	})
}

func TestLongSumsStayAccurate(t *testing.T) {
	const taps = 16000
	tenths := func(shape ...int) tensor.Array {
		tenth := func() tensor.Number { return tensor.Float(0.1) }
		return optest.Generate(tensor.Dense(vector.Float32, shape...), tenth)
	}
	var cases []optest.Case
	for _, channels := range []int{1, 20} {
		window := conv.Window{In: taps, Out: 1, Size: taps, Stride: 1, Dilation: 1}
		c := optest.Case{Op: conv.Conv{Groups: 1, Y: same(1, 1), X: window}, Relative: 1e-4}
		c.In = []tensor.Array{tenths(1, 1, taps, channels), tenths(2, channels, 1, taps)}
		c.Out = []tensor.Array{tenths(1, 1, 1, 2)}
		cases = append(cases, c)
	}
	optest.Check(t, cases)
}

func TestBadWindowsAreRefused(t *testing.T) {
	dense := func(shape ...int) tensor.Tensor { return tensor.Dense(vector.Float32, shape...) }
	bad := func(change func(*conv.Conv, *op.Call)) op.Call {
		kernel := conv.Conv{Groups: 1, Y: same(5, 3), X: same(5, 3)}
		c := op.Call{In: []tensor.Tensor{dense(1, 5, 5, 4), dense(6, 4, 3, 3)}, Out: []tensor.Tensor{dense(1, 5, 5, 6)}}
		change(&kernel, &c)
		c.Op = kernel
		return c
	}
	openRows := func(_ *conv.Conv, c *op.Call) { c.In[0] = c.In[0].WithLength(1, tensor.FirstVariable) }
	onePixel := []tensor.Tensor{dense(1, 1, 1, 1)}
	for message, c := range map[string]op.Call{
		"4 groups do not divide":    bad(func(k *conv.Conv, _ *op.Call) { k.Groups = 4 }),
		"0 groups":                  bad(func(k *conv.Conv, _ *op.Call) { k.Groups = 0 }),
		"the window along x":        bad(func(k *conv.Conv, _ *op.Call) { k.X.Stride = 0 }),
		"weights needs 4 strides":   bad(func(_ *conv.Conv, c *op.Call) { c.In[1].Strides = nil }),
		"the filter has the shape":  bad(func(_ *conv.Conv, c *op.Call) { c.In[1] = dense(6, 4, 3) }),
		"at most 16 pixels":         bad(func(k *conv.Conv, _ *op.Call) { k.PoolY, k.PoolX = 5, 5 }),
		"and needs [1 5 0 6]":       bad(func(k *conv.Conv, _ *op.Call) { k.PoolX = 6 }),
		"their product at most":     bad(func(_ *conv.Conv, c *op.Call) { c.In[0] = dense(1<<28, 5, 5, 4) }),
		"only the batch":            bad(openRows),
		"the window along y is {In": {Op: conv.Pool{}, In: onePixel, Out: onePixel},
	} {
		optest.Refused(t, c, message)
	}
}
