package kernel_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/kerneltest"
	"github.com/rvasm/rvasm/vector/internal/reference"
	"github.com/rvasm/rvasm/vector/kernel"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A sampler makes random products and windows.
type sampler struct{ *rand.Rand }

// rounds runs a property test once, or with many seeds in a long run.
func rounds(t *testing.T, cases func(sampler) []kerneltest.Case) {
	t.Parallel()
	seeds := 1
	if asmtest.Long() {
		seeds = 25
	}
	for seed := range seeds {
		kerneltest.Check(t, cases(sampler{rand.New(rand.NewPCG(uint64(seed), 7))}))
	}
}

func (r sampler) upTo(n int) int { return 1 + r.IntN(n) }

func (r sampler) oneOf(choices ...int) int { return choices[r.IntN(len(choices))] }

func (r sampler) window(maxIn int) kernel.Window {
	for {
		w := kernel.Window{In: r.upTo(maxIn), Size: r.oneOf(1, 1, 2, 3, 3, 3, 4, 5, 9), Stride: r.oneOf(1, 1, 1, 2, 3), Dilation: r.oneOf(1, 1, 1, 2, 3)}
		reach := (w.Size-1)*w.Dilation + 1
		w.Pad = r.oneOf(0, reach/2, reach/2, r.IntN(reach+2)-1)
		if room := w.In + w.Pad + r.oneOf(0, reach/2, r.IntN(reach+1)) - reach; room >= 0 {
			w.Out = room/w.Stride + 1
			return w
		}
	}
}

// same returns the window of a convolution that keeps the size.
func same(n, size int) kernel.Window {
	return kernel.Window{In: n, Out: n, Size: size, Stride: 1, Dilation: 1, Pad: size / 2}
}

// epilogue returns an epilogue for an output of that shape, and its operands.
func (r sampler) epilogue(shape []int) (kernel.Epilogue, []reference.Buffer) {
	x, y := kernel.Result(), kernel.Operand(0)
	plain := []*kernel.Expr{nil, kernel.Relu(x), kernel.Relu(x), kernel.Sigmoid(x), kernel.Abs(x)}
	if r.IntN(3) > 0 {
		return kernel.Epilogue{Expr: plain[r.IntN(len(plain))]}, nil
	}
	strides := kerneltest.Layout(r.Rand, shape...)
	for axis := range strides {
		strides[axis] *= r.oneOf(0, 1, 1)
	}
	expr := []*kernel.Expr{kernel.Relu(kernel.Add(x, y)), kernel.PRelu(x, y)}[r.IntN(2)]
	return kernel.Epilogue{Expr: expr, Operands: []kernel.Strides{strides}}, []reference.Buffer{kerneltest.Tensor(r.Rand, shape, strides)}
}

// conv completes c with random strides, where it has none, and a random bias, epilogue and data.
func (r sampler) conv(c kernel.Conv) kerneltest.Case {
	c.Batch, c.Groups = max(c.Batch, 1), max(c.Groups, 1)
	in, filter := []int{c.Batch, c.Y.In, c.X.In, c.InChannels}, []int{c.OutChannels, c.InChannels / c.Groups, c.Y.Size, c.X.Size}
	out := []int{c.Batch, c.Y.Out / max(c.PoolY, 1), c.X.Out / max(c.PoolX, 1), c.OutChannels}
	if c.In == nil {
		c.In = kerneltest.Layout(r.Rand, in...)
	}
	if c.Out == nil {
		c.Out = kerneltest.Layout(r.Rand, out...)
	}
	c.Weights, c.Bias = kerneltest.Layout(r.Rand, filter...), r.IntN(4) > 0
	data := []reference.Buffer{kerneltest.Tensor(r.Rand, in, c.In), kerneltest.Tensor(r.Rand, filter, c.Weights)}
	if c.Bias {
		data = append(data, kerneltest.Tensor(r.Rand, filter[:1], kernel.Strides{1}))
	}
	epilogue, operands := r.epilogue([]int{c.Batch, c.Y.Out, c.X.Out, c.OutChannels})
	c.Epilogue = epilogue
	return kerneltest.Case{Op: c, In: append(data, operands...), Out: kerneltest.Tensor(r.Rand, out, c.Out), Overall: 1e-5, Absolute: 5e-5}
}

func (r sampler) withPool(c kernel.Conv) kernel.Conv {
	if r.IntN(3) == 0 {
		c.PoolY, c.PoolX = min(r.oneOf(2, 2, 1, 3, 4), c.Y.Out), min(r.oneOf(2, 2, 3, 4), c.X.Out)
	}
	return c
}

// by makes the test fail unless the case takes that algorithm at VLEN 256.
func by(t *testing.T, algorithm string, c kerneltest.Case) kerneltest.Case {
	c.Planned = func(target vector.Target, plan *kernel.Plan) {
		if target.VLEN == 256 {
			assert.True(t, strings.HasPrefix(plan.Algorithm, algorithm), "%s, not %s, for %+v", plan.Algorithm, algorithm, c.Op)
		}
	}
	return c
}

func channelsLast(c kernel.Conv) kernel.Conv {
	c.In = kerneltest.Dense(c.Batch, c.Y.In, c.X.In, c.InChannels)
	c.Out = kerneltest.Dense(c.Batch, c.Y.Out/max(c.PoolY, 1), c.X.Out/max(c.PoolX, 1), c.OutChannels)
	return c
}

func planar(n, height, width, channels int) kernel.Strides {
	s := kerneltest.Dense(n, channels, height, width)
	return kernel.Strides{s[0], s[2], s[3], s[1]}
}

func TestConv(t *testing.T) {
	rounds(t, func(r sampler) (cases []kerneltest.Case) {
		for range 20 {
			groups := r.oneOf(1, 1, 1, 2, 3)
			cases = append(cases, r.conv(r.withPool(kernel.Conv{
				Batch: r.oneOf(1, 1, 2), Groups: groups, Y: r.window(7), X: r.window(22),
				InChannels: groups * r.oneOf(1, 3, r.upTo(20)), OutChannels: groups * r.oneOf(r.upTo(8), r.upTo(80/groups)),
			})))
		}
		y, x := same(5, 3), same(50+r.IntN(40), 3)
		return append(cases,
			by(t, "direct along pixels", r.conv(kernel.Conv{InChannels: 3, OutChannels: 2, Y: y, X: x, In: planar(1, y.In, x.In, 3), Out: planar(1, y.Out, x.Out, 2)})),
			by(t, "matmul", r.conv(channelsLast(kernel.Conv{Batch: 2, InChannels: r.upTo(40), OutChannels: 24 + r.IntN(40), Y: same(5, 1), X: same(7, 1)}))),
			by(t, "Winograd F(4x4,3x3), then pooling", r.conv(channelsLast(kernel.Conv{Batch: 1, InChannels: 32, OutChannels: 32, Y: same(12, 3), X: same(13, 3), PoolY: 3, PoolX: 3}))),
			r.conv(kernel.Conv{InChannels: 2, OutChannels: 9, Y: same(12, 9), X: same(13, 11)}), // so wide a border that it is copied
		)
	})
}

func TestDepthwise(t *testing.T) {
	rounds(t, func(r sampler) (cases []kerneltest.Case) {
		for range 12 {
			groups := r.oneOf(r.upTo(8), r.upTo(70))
			cases = append(cases, r.conv(r.withPool(kernel.Conv{
				Batch: r.oneOf(1, 2), Groups: groups, InChannels: groups, OutChannels: groups * r.oneOf(1, 1, 1, 2), Y: r.window(8), X: r.window(40),
			})))
		}
		n := 20 + r.IntN(40)
		return append(cases, by(t, "depthwise", r.conv(channelsLast(kernel.Conv{Batch: 1, Groups: n, InChannels: n, OutChannels: n, Y: same(9, 3), X: same(37, 3)}))))
	})
}

func TestWinograd(t *testing.T) {
	rounds(t, func(r sampler) (cases []kerneltest.Case) {
		window := func(size int) kernel.Window {
			w := same(11+r.IntN(4), size)
			w.Pad = r.oneOf(w.Pad, w.Pad, 0, -1, size)
			w.In += r.IntN(3) + max(size/2-w.Pad, 0)
			return w
		}
		for _, sizes := range [][2]int{{3, 3}, {3, 3}, {5, 5}, {3, 5}, {1, 3}, {4, 2}} {
			c := kernel.Conv{Batch: r.oneOf(1, 2), InChannels: 32 + r.IntN(10), OutChannels: 29 + r.IntN(14), Y: window(sizes[0]), X: window(sizes[1])}
			if sizes[0] == 5 {
				c.PoolY, c.PoolX = 2, 2
			}
			if c := r.conv(channelsLast(c)); sizes[0]*sizes[1] >= 9 {
				cases = append(cases, by(t, "Winograd", c))
			} else {
				cases = append(cases, c)
			}
		}
		bands := channelsLast(kernel.Conv{Batch: 1, InChannels: 16, OutChannels: 16, Y: same(26, 3), X: same(50, 3)})
		planes := kernel.Conv{InChannels: 40, OutChannels: 32, Y: same(12, 3), X: same(15, 3), In: planar(1, 12, 15, 40), Out: planar(1, 12, 15, 32)}
		return append(cases, by(t, "Winograd", r.conv(bands)), by(t, "Winograd", r.conv(planes)))
	})
}

// TestWinogradAccuracy holds the documented bound, on inputs where cancellation is worst.
func TestWinogradAccuracy(t *testing.T) {
	const bound = 1e-6 // times the largest input, times the sum of the magnitudes of a filter
	rounds(t, func(r sampler) (cases []kerneltest.Case) {
		for _, size := range []int{3, 5} {
			for _, spread := range []func(x float32) float32{
				func(x float32) float32 { return 1000 + x },
				func(x float32) float32 { return x * float32(int(1)<<r.IntN(20)) },
			} {
				c := channelsLast(kernel.Conv{Batch: 1, Groups: 1, InChannels: 32, OutChannels: 32, Y: same(12, size), X: same(12, size)})
				filter := []int{32, 32, size, size}
				c.Weights = kerneltest.Dense(filter...)
				image, largest := kerneltest.Tensor(r.Rand, []int{1, 12, 12, 32}, c.In), float32(0)
				for i, x := range image.Data {
					image.Data[i] = spread(x)
					largest = max(largest, image.Data[i], -image.Data[i])
				}
				magnitude := float64(32*size*size) / 2 // the weights are uniform from -1 to 1
				cases = append(cases, by(t, "Winograd", kerneltest.Case{
					Op: c, In: []reference.Buffer{image, kerneltest.Tensor(r.Rand, filter, c.Weights)},
					Out: kerneltest.Tensor(r.Rand, []int{1, 12, 12, 32}, c.Out), Absolute: bound * float64(largest) * magnitude,
				}))
			}
		}
		return cases
	})
}

func TestPool(t *testing.T) {
	rounds(t, func(r sampler) (cases []kerneltest.Case) {
		for i := range 14 {
			p := kernel.Pool{Kind: kernel.PoolKind(i % 2), Batch: r.oneOf(1, 2), Channels: r.oneOf(r.upTo(4), r.upTo(70)), Y: r.window(9), X: r.window(40)}
			if i < 3 { // so wide a border that it is copied
				p.Channels, p.X = r.upTo(9), same(90, 71)
			}
			if r.IntN(2) == 0 {
				p.CountY, p.CountX = [2]int{max(p.Y.Pad, 0), r.IntN(3)}, [2]int{max(p.X.Pad, 0), r.IntN(3)}
			}
			in, out := []int{p.Batch, p.Y.In, p.X.In, p.Channels}, []int{p.Batch, p.Y.Out, p.X.Out, p.Channels}
			p.In, p.Out = kerneltest.Layout(r.Rand, in...), kerneltest.Layout(r.Rand, out...)
			if r.IntN(4) == 0 {
				p.In, p.Out = planar(in[0], in[1], in[2], in[3]), planar(out[0], out[1], out[2], out[3])
			}
			epilogue, operands := r.epilogue(out)
			p.Epilogue = epilogue
			cases = append(cases, kerneltest.Case{Op: p, In: append([]reference.Buffer{kerneltest.Tensor(r.Rand, in, p.In)}, operands...), Out: kerneltest.Tensor(r.Rand, out, p.Out)})
		}
		return cases
	})
}

func TestBadProductsAreRefused(t *testing.T) {
	good := channelsLast(kernel.Conv{Batch: 1, Groups: 1, InChannels: 4, OutChannels: 6, Y: same(5, 3), X: same(5, 3), Weights: kerneltest.Dense(6, 4, 3, 3)})
	conv := func(change func(*kernel.Conv)) kernel.Op {
		c := good
		change(&c)
		return c
	}
	for message, op := range map[string]kernel.Op{
		"4 groups do not divide":    conv(func(c *kernel.Conv) { c.Groups = 4 }),
		"0 groups":                  kernel.Conv{},
		"the window along x":        conv(func(c *kernel.Conv) { c.X.Stride = 0 }),
		"the filter needs 4":        conv(func(c *kernel.Conv) { c.Weights = nil }),
		"at most 16 pixels":         conv(func(c *kernel.Conv) { c.PoolY, c.PoolX = 5, 5 }),
		"leaves nothing":            conv(func(c *kernel.Conv) { c.PoolX = 6 }),
		"their product at most":     conv(func(c *kernel.Conv) { c.Batch = 1 << 28 }),
		"A has the shape [0 0]":     kernel.MatMul{},
		"the window along y is {In": kernel.Pool{},
	} {
		pkg := vector.NewPackage("bad")
		_, err := kernel.Build(pkg, "k", op, vector.Target{VLEN: 256})
		require.ErrorContains(t, err, message)
		require.Empty(t, pkg.Funcs())
	}
}
