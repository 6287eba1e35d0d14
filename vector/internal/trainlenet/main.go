// Trainlenet trains a small LeNet on digits that it draws itself, and writes it as ONNX.
package main

//go:generate go run . ../../../testdata/lenet.onnx

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

const (
	trainingDigits = 30_000
	testDigits     = 1000
	firstRate      = 0.01
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: trainlenet FILE.onnx")
	}
	random := rand.New(rand.NewPCG(1, 1))
	net := network{
		newLayer(random, side, 1, 8, 5, 2),
		newLayer(random, 12, 8, 16, 5, 2),
		newLayer(random, 4, 16, 32, 4, 1),
		newLayer(random, 1, 32, 10, 1, 1),
	}
	net[len(net)-1].linear = true
	for i := range trainingDigits {
		digit := random.IntN(10)
		net.learn(draw(random, digit), digit, firstRate*(1-float32(i)/trainingDigits))
	}
	right := 0
	for i := range testDigits {
		digit := i % 10
		scores := net.forward(draw(random, digit))
		if scores[digit] == slices.Max(scores) {
			right++
		}
	}
	fmt.Printf("%d of %d fresh digits right\n", right, testDigits)
	if err := os.WriteFile(os.Args[1], modeltest.Encode(export(net)), 0o666); err != nil {
		log.Fatal(err)
	}
}

// export writes the layers that cover their whole input as matrix products.
func export(net network) *graph.Graph {
	n := modeltest.NewNet(17, 0)
	x := n.Input("image", 1, 1, side, side)
	for _, l := range net {
		bias := n.Floats([]int{l.out}, l.bias...)
		if l.size < l.side {
			x = n.Op("Conv", nil, x, n.Floats([]int{l.out, l.in, l.size, l.size}, l.weights...), bias)
		} else {
			weights := n.Floats([]int{l.out, len(l.taps)}, l.weights...)
			x = n.Op("Gemm", modeltest.With{"transB": graph.Int(1)}, n.Op("Flatten", nil, x), weights, bias)
		}
		if !l.linear {
			x = n.Op("Relu", nil, x)
		}
		if l.pool > 1 {
			window := modeltest.List(l.pool, l.pool)
			x = n.Op("MaxPool", modeltest.With{"kernel_shape": window, "strides": window}, x)
		}
	}
	n.Nodes = append(n.Nodes, graph.Node{Op: "Softmax", Inputs: []string{x}, Outputs: []string{"probabilities"}})
	return n.Done("probabilities")
}
