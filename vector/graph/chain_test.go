package graph_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/exectest"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

// A stack is a random network of the layers that chains are made of.
type stack struct {
	*net
	*rand.Rand
	top            string
	channels, rows int
	outputs        []string
}

func (s *stack) oneOf(options ...int) int { return options[s.IntN(len(options))] }

// same returns a convolution of the top that keeps the size of the map.
func (s *stack) same(out int) string {
	size, dilation := s.oneOf(1, 1, 3, 3, 2), s.oneOf(1, 1, 2)
	reach := (size - 1) * dilation
	before := s.IntN(reach + 1)
	pads := list(before, reach/2, reach-before, reach-reach/2)
	weights := s.Weights(s.channels*size*size, out, s.channels, size, size)
	return s.Op("Conv", with{"pads": pads, "dilations": list(dilation, dilation)}, s.top, weights, s.Weights(1, out))
}

func (s *stack) addLayer() {
	stride := 1
	if s.rows > 12 {
		stride = s.oneOf(1, 1, 2, 3)
	}
	switch s.IntN(9) {
	case 0, 1:
		s.top = s.Conv(s.top, s.channels, s.channels, s.oneOf(3, 3, 5), stride, s.channels)
		s.top = s.Op([]string{"Relu", "Tanh"}[s.IntN(2)], nil, s.top)
		s.rows /= stride
		if s.IntN(2) == 0 {
			s.top = s.Op("Add", nil, s.Conv(s.top, s.channels, s.channels, 1, 1, 1), s.Weights(1, s.channels, 1, 1))
		}
	case 2, 3:
		out := s.oneOf(2, 5, 8, 20)
		s.top = s.Op("Relu", nil, s.Conv(s.top, s.channels, out, s.oneOf(1, 1, 3), stride, 1))
		s.channels, s.rows = out, s.rows/stride
	case 4:
		shortcut := s.top
		s.top = s.same(s.channels)
		s.top = s.Op("Add", nil, shortcut, s.same(s.channels))
	case 5:
		s.top, s.channels = concat(s.net, s.same(3), s.same(4)), 7
	case 6:
		window := with{"kernel_shape": list(3, 2), "strides": list(stride, 1), "pads": list(1, 1, 1, 0)}
		s.top, s.rows = s.Op([]string{"MaxPool", "AveragePool"}[s.IntN(2)], window, s.top), s.rows/stride
	case 7:
		if s.rows > 12 {
			window := with{"kernel_shape": list(2, 1), "strides": list(2, 1)}
			s.top, s.rows = s.Op("MaxPool", window, s.Op("Add", nil, s.top, s.same(s.channels))), s.rows/2
		}
	case 8:
		s.outputs = append(s.outputs, s.same(2))
	}
}

// randomStack returns a program in chains, the same without them, and an input.
func randomStack(t *testing.T, seed uint64, options graph.Options) (chained, plain *graph.Program, input [][]byte) {
	s := &stack{net: modeltest.NewNet(17, seed), Rand: rand.New(rand.NewPCG(seed, 0))}
	s.channels, s.rows = s.oneOf(1, 3, 8), 30+s.IntN(30)
	shape := []int{1, s.channels, s.rows, 2 + s.IntN(10)}
	s.top = s.Input("x", shape...)
	for range 3 + s.IntN(4) {
		s.addLayer()
	}
	g := s.Done(append(s.outputs, s.same(3))...)
	chained, err := graph.CompileForCache(s.oneOf(4, 8, 16)<<10, g, options)
	require.NoError(t, err, "seed %d", seed)
	plain, err = graph.CompileForCache(1<<30, g, options)
	require.NoError(t, err, "seed %d", seed)
	require.False(t, hasChain(plain))
	return chained, plain, [][]byte{modeltest.Bytes(s.Uniform(graph.Count(shape), -1, 1))}
}

func hasChain(p *graph.Program) bool {
	return slices.ContainsFunc(p.Kernels, func(k model.Kernel) bool { return k.Chain.Turns > 0 })
}

func TestChainsChangeNoResult(t *testing.T) {
	const stacks = 60
	chains := 0
	for seed := range uint64(stacks) {
		chained, plain, input := randomStack(t, seed, graph.Options{})
		if hasChain(chained) {
			chains++
			want := modeltest.InterpretBytes(plain, input)
			require.Equal(t, want, modeltest.InterpretBytes(chained, input), "seed %d", seed)
		}
	}
	assert.Greater(t, chains, stacks/2)
}

// quantizedStack is like randomStack for layers of uint8 with zero points, some of which copy their input band by band.
func quantizedStack(t *testing.T) (chained, plain *graph.Program, input [][]byte) {
	n, r := modeltest.NewNet(17, 1), rand.New(rand.NewPCG(1, 2))
	data := randomIntegers(r, 1, 0, 1, 3, 40, 9)
	scale, zero := n.Floats(nil, 1), n.Constant(modeltest.Tensor[uint8](nil, 100))
	x := n.Op("QuantizeLinear", nil, n.Input("x", data.shape...), scale, zero)
	for _, layer := range [][4]int{{16, 3, 3, 1}, {16, 1, 3, 16}, {16, 16, 1, 1}, {16, 1, 3, 16}, {5, 16, 3, 1}} {
		w := randomIntegers(r, 1, -9, layer[0], layer[1], layer[2], layer[2])
		weightScale, weightZero := w.grid(n)
		pad := layer[2] / 2
		attributes := with{"pads": list(pad, pad, pad, pad), "group": graph.Int(layer[3])}
		weights := n.Constant(w.tensor(w.shape, w.values))
		x = n.Op("QLinearConv", attributes, x, scale, zero, weights, weightScale, weightZero, scale, zero)
	}
	g := n.Done(x)
	chained, err := graph.CompileForCache(8<<10, g, graph.Options{})
	require.NoError(t, err)
	require.True(t, hasChain(chained))
	return chained, compile(t, g), [][]byte{modeltest.Bytes(n.Uniform(graph.Count(data.shape), -100, 100))}
}

func TestChainsOnEachBackend(t *testing.T) {
	var jobs []exectest.Job
	var wanted [][][]byte
	for seed := uint64(1000); len(jobs) < 6; seed++ {
		chained, plain, input := randomStack(t, seed, graph.Options{})
		if len(jobs) == 0 {
			chained, plain, input = quantizedStack(t)
		}
		if !hasChain(chained) {
			continue
		}
		job := exectest.Job{Model: chained, Label: fmt.Sprint("seed ", seed), Inputs: input}
		for _, port := range chained.Outputs {
			job.Outputs = append(job.Outputs, make([]byte, modeltest.PortBytes(port)))
		}
		jobs, wanted = append(jobs, job), append(wanted, modeltest.InterpretBytes(plain, input))
	}
	exectest.Run(t, jobs, func(t *testing.T, _ exec.Target, results []exectest.Result) {
		for i, result := range results {
			require.Empty(t, result.Error, jobs[i].Label)
			for k, port := range jobs[i].Model.Outputs {
				assert.NoError(t, modeltest.CompareBytes(port.Type, result.Outputs[k], wanted[i][k]), jobs[i].Label)
			}
		}
	})
}

func TestStackedPixelBlocksAreFoldedIntoTheConvolution(t *testing.T) {
	build := func(keepStack bool) *graph.Program {
		n := modeltest.NewNet(17, 1)
		x := n.Input("x", 1, 3, 12, 10)
		var phases []string
		for _, start := range [][]int{{0, 0}, {1, 0}, {0, 1}, {1, 1}} {
			phases = append(phases, n.Op("Slice", nil, x, n.Ints(start...), n.Ints(99, 99), n.Ints(2, 3), n.Ints(2, 2)))
		}
		stacked := concat(n, phases...)
		outputs := []string{n.Conv(stacked, 12, 8, 3, 1, 1)}
		if keepStack {
			outputs = append(outputs, stacked)
		}
		return compile(t, n.Done(outputs...))
	}
	folded, plain := build(false), build(true)
	assert.Equal(t, "Conv", kinds(folded))
	input := [][]float32{modeltest.NewNet(17, 2).Uniform(3*12*10, -1, 1)}
	assert.NoError(t, modeltest.Compare(modeltest.Interpret(folded, input)[0], modeltest.Interpret(plain, input)[0]))
}

func TestDepthwiseWindowsFindTheirPixelsSpread(t *testing.T) {
	build := func(keepInput bool) *graph.Program {
		n := modeltest.NewNet(17, 1)
		x := n.Input("x", 1, 2, 6, 5)
		x = concat(n, n.Conv(x, 2, 40, 1, 1, 1), n.Conv(x, 2, 24, 1, 1, 1))
		outputs := []string{n.Conv(x, 64, 64, 3, 1, 64)}
		if keepInput {
			outputs = append(outputs, n.Op("Neg", nil, x))
		}
		return compile(t, n.Done(outputs...))
	}
	spread, dense := build(false), build(true)
	assert.Equal(t, 80, spread.Kernels[2].Call.In[0].Strides[2])
	assert.Equal(t, 64, dense.Kernels[2].Call.In[0].Strides[2])
	input := [][]float32{modeltest.NewNet(17, 2).Uniform(2*6*5, -1, 1)}
	assert.Equal(t, modeltest.Interpret(dense, input)[0], modeltest.Interpret(spread, input)[0])
}

func TestMapsComputeInPlace(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	x := n.Op("Softmax", nil, n.Input("x", 32, 32))
	centred := n.Op("Sub", nil, x, n.Op("ReduceMean", with{"axes": list(0)}, x))
	p := compile(t, n.Done(n.Op("Softmax", nil, centred)))
	assert.Less(t, p.Arena, 2*32*32*4)
}

// mobileStack returns depthwise and pointwise layers on a map with that many rows.
func mobileStack(batch, rows int) *graph.Graph {
	n := modeltest.NewNet(17, 1)
	x := n.Conv(n.Input("x", batch, 3, rows, 256), 3, 16, 3, 2, 1)
	x = n.Conv(n.Conv(x, 16, 16, 3, 1, 16), 16, 32, 1, 1, 1)
	return n.Done(n.Conv(n.Conv(x, 32, 32, 3, 2, 32), 32, 8, 1, 1, 1))
}

func TestChainsKeepLargeMapsInTheCache(t *testing.T) {
	const secondCache = 512 << 10
	for _, rows := range []int{256, 2048} {
		p := compile(t, mobileStack(1, rows))
		for _, k := range p.Kernels {
			assert.Equal(t, p.Kernels[0].Chain, k.Chain)
		}
		assert.Less(t, p.Arena, secondCache)
	}
	assert.False(t, hasChain(compile(t, mobileStack(1, 8))), "small maps need none")
	assert.False(t, hasChain(compile(t, mobileStack(2, 256))), "a batch has none")
}

func TestWinogradStaysWithinItsBudget(t *testing.T) {
	n := modeltest.NewNet(17, 1)
	x := n.Input("x", 1, 256, 56, 56)
	for range 4 {
		x = maxPool(n, n.Conv(n.Conv(x, 256, 256, 3, 1, 1), 256, 256, 3, 1, 1))
	}
	p := compile(t, n.Done(x))
	growth := 0
	for _, k := range p.Kernels {
		c, ok := k.Call.Op.(conv.Conv)
		if ok && !c.Direct {
			require.NotZero(t, c.MaxGrowth)
			growth += c.MaxGrowth
		}
	}
	assert.LessOrEqual(t, growth, 16<<20)
	assert.False(t, p.Kernels[0].Call.Op.(conv.Conv).Direct, "the largest map gains most")
}
