package graph_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// integers are the elements of an int8 or a uint8 tensor, with their scales and zero points.
type integers struct {
	signed        bool
	shape         []int
	values, zeros []int
	scales        []float32
}

func (x integers) limits() (least, greatest int) {
	if x.signed {
		return math.MinInt8, math.MaxInt8
	}
	return 0, math.MaxUint8
}

// randomIntegers returns many extreme values, and that many grids.
// The scales are powers of two, so that ties are common and floats exact.
func randomIntegers(r *rand.Rand, grids, exponent int, shape ...int) integers {
	x := integers{signed: r.IntN(2) == 0, shape: shape}
	least, greatest := x.limits()
	draw := func() int { return []int{least, greatest, least + r.IntN(256), least + r.IntN(256), 0}[r.IntN(5)] }
	for range graph.Count(shape) {
		x.values = append(x.values, draw())
	}
	for range grids {
		x.zeros = append(x.zeros, draw())
		x.scales = append(x.scales, float32(math.Ldexp(1, exponent+r.IntN(2))))
	}
	return x
}

func (x integers) tensor(shape []int, values []int) *graph.Tensor {
	t := &graph.Tensor{Type: graph.Uint8, Shape: shape}
	if x.signed {
		t.Type = graph.Int8
	}
	for _, v := range values {
		t.Data = append(t.Data, byte(v))
	}
	return t
}

// grid adds the scales and the zero points to a net.
func (x integers) grid(n *net) (scale, zero string) {
	shape := []int{len(x.scales)}
	return n.Floats(shape, x.scales...), n.Constant(x.tensor(shape, x.zeros))
}

func (x integers) round(real float64) int {
	least, greatest := x.limits()
	return min(max(int(math.RoundToEven(real/float64(x.scales[0])))+x.zeros[0], least), greatest)
}

// A quantizedLayer is a square convolution of one image. One tap over one pixel stands for a matrix product too.
type quantizedLayer struct {
	image, weights, out       integers
	bias                      []int32
	groups, size, stride, pad int
	relu                      bool
}

func randomLayer(r *rand.Rand) quantizedLayer {
	l := quantizedLayer{groups: 1, size: 1 + 2*r.IntN(2), stride: 1 + r.IntN(2), relu: r.IntN(2) == 0}
	l.pad = r.IntN(2) * (l.size / 2)
	in, out, side := 1+r.IntN(20), 1+r.IntN(40), 3+r.IntN(6)
	if r.IntN(3) == 0 {
		l.groups, out = in, in
	}
	l.image = randomIntegers(r, 1, -4, 1, in, side, side)
	l.weights = randomIntegers(r, []int{1, out}[r.IntN(2)], -7, out, in/l.groups, l.size, l.size)
	side = (side+2*l.pad-l.size)/l.stride + 1
	l.out = randomIntegers(r, 1, -1, 1, out, side, side)
	for range out {
		l.bias = append(l.bias, r.Int32N(20000)-10000)
	}
	return l
}

// sum is plain integer loops.
func (l quantizedLayer) sum(channel, y, x int) (sum int) {
	depth, side := l.weights.shape[1], l.image.shape[2]
	first := channel / (l.out.shape[1] / l.groups) * depth
	for k := range tensor.Indices(depth, l.size, l.size) {
		row, column := y*l.stride-l.pad+k[1], x*l.stride-l.pad+k[2]
		if row >= 0 && row < side && column >= 0 && column < side {
			pixel := l.image.values[((first+k[0])*side+row)*side+column]
			weight := l.weights.values[((channel*depth+k[0])*l.size+k[1])*l.size+k[2]]
			sum += (pixel - l.image.zeros[0]) * (weight - l.weights.zeros[channel%len(l.weights.zeros)])
		}
	}
	return sum
}

func (l quantizedLayer) sumScale(channel int) float32 {
	return l.image.scales[0] * l.weights.scales[channel%len(l.weights.scales)]
}

// expected returns the exact sums, and the bytes of the output with and without its activation.
func (l quantizedLayer) expected() (sums []int32, plain, activated []byte) {
	for i := range tensor.Indices(l.out.shape[1:]...) {
		sum := l.sum(i[0], i[1], i[2])
		real := float64(sum+int(l.bias[i[0]])) * float64(l.sumScale(i[0]))
		sums, plain = append(sums, int32(sum)), append(plain, byte(l.out.round(real)))
		if l.relu {
			real = max(real, 0)
		}
		activated = append(activated, byte(l.out.round(real)))
	}
	return sums, plain, activated
}

// inAllForms returns a graph with the layer as ConvInteger, as QLinearConv, and between Dequantize and Quantize.
func (l quantizedLayer) inAllForms() *graph.Graph {
	n := modeltest.NewNet(21, 1)
	x := n.InputLike(l.image.tensor(l.image.shape, l.image.values))
	w := n.Constant(l.weights.tensor(l.weights.shape, l.weights.values))
	xScale, xZero := l.image.grid(n)
	wScale, wZero := l.weights.grid(n)
	yScale, yZero := l.out.grid(n)
	channels := []int{len(l.bias)}
	bias := n.Constant(modeltest.Tensor(channels, l.bias...))
	var biasScales []float32
	for channel := range l.bias {
		biasScales = append(biasScales, l.sumScale(channel))
	}
	window := with{
		"group":   graph.Int(l.groups),
		"strides": list(l.stride, l.stride),
		"pads":    list(l.pad, l.pad, l.pad, l.pad),
	}
	first := with{"axis": graph.Int(0)}
	floatImage := n.Op("DequantizeLinear", nil, x, xScale, xZero)
	floatWeights := n.Op("DequantizeLinear", first, w, wScale, wZero)
	floatBias := n.Op("DequantizeLinear", first, bias, n.Floats(channels, biasScales...))
	y := n.Op("Conv", window, floatImage, floatWeights, floatBias)
	if l.relu {
		y = n.Op("Relu", nil, y)
	}
	return n.Done(n.Op("ConvInteger", window, x, w, xZero, wZero),
		n.Op("QLinearConv", window, x, xScale, xZero, w, wScale, wZero, yScale, yZero, bias),
		n.Op("QuantizeLinear", nil, y, yScale, yZero))
}

func TestQuantizedLayersMatchIntegerLoops(t *testing.T) {
	const layers, onEachBackend = 150, 2
	r := rand.New(rand.NewPCG(5, 8))
	for i := range layers {
		l := randomLayer(r)
		p := compile(t, l.inAllForms())
		for _, k := range p.Kernels {
			require.Equal(t, 8, k.Call.Reads()[0].Type.Bits(), "layer %d", i)
		}
		input := [][]byte{l.image.tensor(l.image.shape, l.image.values).Data}
		got := modeltest.InterpretBytes(p, input)
		if i < onEachBackend {
			got = runOnEachBackend(t, p, input)
		}
		sums, plain, activated := l.expected()
		require.Equal(t, [][]byte{modeltest.Bytes(sums), plain, activated}, got, "layer %d", i)
	}
}

func TestDynamicQuantization(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 3))
	n := modeltest.NewNet(21, 1)
	w := randomIntegers(r, 5, 0, 6, 5)
	_, zeros := w.grid(n)
	dynamic := n.Ops("DynamicQuantizeLinear", nil, 3, n.Input("x", 1, 6))
	product := n.Op("MatMulInteger", nil, dynamic[0], n.Constant(w.tensor(w.shape, w.values)), dynamic[2], zeros)
	p := compile(t, n.Done(append(dynamic, product)...))

	// The scale is 5/255, so -2.5 and 0.5 are ties.
	got := runOnEachBackend(t, p, [][]byte{modeltest.Bytes([]float32{0, 2, -3, -2.5, 1.34, 0.5})})
	quantized := []byte{153, 255, 0, 26, 221, 179}
	sums := make([]int32, 5)
	for i, weight := range w.values {
		sums[i%5] += int32((int(quantized[i/5]) - 153) * (weight - w.zeros[i%5]))
	}
	assert.Equal(t, [][]byte{quantized, modeltest.Bytes([]float32{5.0 / 255}), {153}, modeltest.Bytes(sums)}, got)

	got = modeltest.InterpretBytes(p, [][]byte{make([]byte, 4*6)})
	assert.Equal(t, modeltest.Bytes([]float32{1}), got[1], "the scale of zeros")
}

func TestQuantizeRoundsToEvenAndSaturates(t *testing.T) {
	n := modeltest.NewNet(21, 1)
	x := n.Input("x", 8)
	odd := n.Op("QuantizeLinear", nil, x, n.Floats(nil, 3), n.Constant(modeltest.Tensor[int8](nil, 1)))
	wide := n.Op("QuantizeLinear", nil, x, n.Floats(nil, 0.25), n.Constant(modeltest.Tensor[int16](nil, -7)))
	input := modeltest.Bytes([]float32{1.5, 4.5, 7.5, -4.5, 1e9, -1e38, inf, -inf})
	got := runOnEachBackend(t, compile(t, n.Done(odd, wide)), [][]byte{input})
	assert.Equal(t, []int8{1, 3, 3, -1, 127, -128, 127, -128}, modeltest.Elements[int8](got[0]))
	assert.Equal(t, []int16{-1, 11, 23, -25, 32767, -32768, 32767, -32768}, modeltest.Elements[int16](got[1]))
}

// A residual block with pools, as ONNX Runtime's quantizer writes it, leaves no float32 tensor and no float32 weight.
func TestQuantizedModelsRunNarrow(t *testing.T) {
	const channels = 64
	r := rand.New(rand.NewPCG(4, 4))
	n := modeltest.NewNet(21, 1)
	pair := func(x string, g integers) string {
		scale, zero := g.grid(n)
		return n.Op("DequantizeLinear", nil, n.Op("QuantizeLinear", nil, x, scale, zero), scale, zero)
	}
	newGrid := func() integers { return randomIntegers(r, 1, -3) }
	conv := func(x string) string {
		w := randomIntegers(r, channels, -12, channels, channels, 3, 3)
		scale, zero := w.grid(n)
		stored := n.Constant(w.tensor(w.shape, w.values))
		weights := n.Op("DequantizeLinear", with{"axis": graph.Int(0)}, stored, scale, zero)
		return n.Op("Conv", with{"pads": list(1, 1, 1, 1)}, x, weights)
	}
	shared := newGrid()
	x := pair(n.Input("x", 1, channels, 8, 8), newGrid())
	x = pair(maxPool(n, pair(n.Op("Relu", nil, conv(x)), shared)), shared)
	x = pair(n.Op("Relu", nil, n.Op("Add", nil, x, pair(conv(x), newGrid()))), newGrid())
	p := compile(t, n.Done(pair(n.Op("GlobalAveragePool", nil, x), newGrid())))

	assert.Equal(t, "Map Conv Conv Reduce", kinds(p))
	for _, k := range p.Kernels[:len(p.Kernels)-1] {
		assert.Equal(t, 8, k.Call.Out[0].Type.Bits())
	}
	assert.Less(t, len(p.Weights), 2*channels*channels*9*21/20)
	assert.Equal(t, vector.Float32, p.Outputs[0].Type)
}

// Each of ONNX Runtime's operators is its float32 namesake between two grids.
func TestQLinearOperators(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	window := with{"kernel_shape": list(2, 2)}
	for _, c := range []struct {
		name       string
		attributes with
		inputs     int
	}{
		{"Add", nil, 2}, {"Mul", nil, 2}, {"Sigmoid", nil, 1}, {"LeakyRelu", with{"alpha": graph.Float(0.25)}, 1},
		{"Softmax", with{"axis": graph.Int(1)}, 1}, {"AveragePool", window, 1}, {"GlobalAveragePool", nil, 1},
	} {
		n := modeltest.NewNet(21, 1)
		var fused, floats []string
		var data [][]byte
		for range c.inputs {
			x := randomIntegers(r, 1, -5, 1, 3, 4, 4)
			scale, zero := x.grid(n)
			input := n.InputLike(x.tensor(x.shape, x.values))
			fused = append(fused, input, scale, zero)
			floats = append(floats, n.Op("DequantizeLinear", nil, input, scale, zero))
			data = append(data, x.tensor(x.shape, x.values).Data)
		}
		out := randomIntegers(r, 1, -5)
		scale, zero := out.grid(n)
		quantized := n.Op("com.microsoft.QLinear"+c.name, c.attributes, append(fused, scale, zero)...)
		g := n.Done(quantized, n.Op(c.name, c.attributes, floats...))
		got := modeltest.InterpretBytes(compile(t, g), data)
		for i, real := range modeltest.Elements[float32](got[1]) {
			require.Equal(t, byte(out.round(float64(real))), got[0][i], "%s, element %d", c.name, i)
		}
	}
}
