package modelpkg_test

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

func BenchmarkGenerateResNet50(b *testing.B) {
	g := modeltest.ResNet50()
	b.ReportAllocs()
	for b.Loop() {
		_, err := build(b, "resnet", g).Files()
		require.NoError(b, err)
	}
}

// A layer is a square convolution with a bias, a relu and a max-pool.
type layer struct{ side, in, out, size, pad, pool int }

func (l layer) node(n *modeltest.Net, x string) string {
	x = n.Op("Conv", modeltest.With{"pads": modeltest.List(l.pad, l.pad, l.pad, l.pad)}, x,
		n.Weights(l.in*l.size*l.size, l.out, l.in, l.size, l.size), n.Weights(1, l.out))
	x = n.Op("Relu", nil, x)
	if l.pool > 1 {
		x = n.Op("MaxPool", modeltest.With{"kernel_shape": modeltest.List(l.pool, l.pool),
			"strides": modeltest.List(l.pool, l.pool)}, x)
	}
	return x
}

// naive computes the layer with one dot product over the channels for each tap.
func (l layer) naive(y, x, weights []float32) {
	side := (l.side + 2*l.pad - l.size + 1) / l.pool
	for i := range side * side * l.out {
		best := float32(0)
		for p := range l.pool * l.pool {
			top, left, sum := i/l.out/side*l.pool+p/l.pool-l.pad, i/l.out%side*l.pool+p%l.pool-l.pad, weights[i%l.out]
			for row := max(top, 0); row < min(top+l.size, l.side); row++ {
				for column := max(left, 0); column < min(left+l.size, l.side); column++ {
					filter := weights[((i%l.out*l.size+row-top)*l.size+column-left)*l.in:]
					for c, v := range x[(row*l.side+column)*l.in:][:l.in] {
						sum += v * filter[c]
					}
				}
			}
			best = max(best, sum)
		}
		y[i] = best
	}
}

// BenchmarkGoBackend times naive loops, and reports how much faster the generated Go is on this machine.
// Each side counts with its best run, which other load on the machine affects least.
func BenchmarkGoBackend(b *testing.B) {
	for name, layers := range map[string][]layer{
		"lenet":   {{28, 1, 32, 5, 2, 2}, {14, 32, 64, 5, 2, 2}, {1, 3136, 100, 1, 0, 1}, {1, 100, 10, 1, 0, 1}},
		"conv1x1": {{14, 128, 128, 1, 0, 1}},
	} {
		b.Run(name, func(b *testing.B) {
			n := modeltest.NewNet(17, 1)
			generated := timeGenerated(b, network(n, layers))
			x, y, weights := n.Uniform(1<<15, 0, 1), make([]float32, 1<<15), n.Uniform(1<<19, -1, 1)
			naive := math.Inf(1)
			for b.Loop() {
				start := time.Now()
				for _, l := range layers {
					l.naive(y, x, weights)
				}
				naive = min(naive, float64(time.Since(start)))
			}
			b.ReportMetric(naive, "ns/op")
			b.ReportMetric(generated, "generated-ns/op")
			b.ReportMetric(naive/generated, "speedup")
		})
	}
}

// network takes and gives channels-last images, as the naive loops do.
func network(n *modeltest.Net, layers []layer) *graph.Graph {
	first := layers[0]
	x := n.Op("Transpose", modeltest.With{"perm": modeltest.List(0, 3, 1, 2)},
		n.Input("x", 1, first.side, first.side, first.in))
	for _, l := range layers {
		if l.side > 1 {
			x = l.node(n, x)
		} else {
			x = n.Op("Relu", nil,
				n.Op("Gemm", nil, n.Op("Flatten", nil, x), n.Weights(l.in, l.in, l.out), n.Weights(1, l.out)))
		}
	}
	if layers[len(layers)-1].side > 1 {
		x = n.Op("Transpose", modeltest.With{"perm": modeltest.List(0, 2, 3, 1)}, x)
	}
	return n.Done(x)
}

// timeGenerated returns the nanoseconds of the best run of g's package in plain Go.
func timeGenerated(b *testing.B, g *graph.Graph) float64 {
	dir := newModule(b)
	generate(b, dir, "net", g)
	output := asmtest.Output(b,
		hostGo(b, dir, "test", "-tags=purego", "-run=^$", "-bench=Run", "-benchtime=1x", "-count=200", "./net"))
	var times []float64
	for _, match := range regexp.MustCompile(`([0-9.]+) ns/op`).FindAllStringSubmatch(output, -1) {
		ns, err := strconv.ParseFloat(match[1], 64)
		require.NoError(b, err)
		times = append(times, ns)
	}
	require.NotEmpty(b, times, output)
	return slices.Min(times)
}
