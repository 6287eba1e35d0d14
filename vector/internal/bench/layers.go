package main

import (
	"fmt"

	"github.com/rvasm/rvasm/vector/cost"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

// layerSuites returns those that need no file: one for each type.
func layerSuites() []suite {
	floats, bytes, halves := []workload{random("lenet", lenet)}, []workload{}, []workload{}
	for _, l := range layers() {
		floats = append(floats, random(l.name, l.float32))
		bytes = append(bytes, random("int8-"+l.name, l.int8))
		halves = append(halves, random(l.name, l.float32).inHalf())
	}
	ragged := gemm(67, 131, 45)
	floats = append(floats,
		random(ragged.name, ragged.float32),
		activation("sigmoid", "Sigmoid", 4096),
		activation("softmax", "Softmax", 1, 1000),
		activation("relu", "Relu", 25088),
	)
	return []suite{
		{name: "float32", workloads: floats, cpus: cost.CPUs()},
		{name: "int8", workloads: bytes, cpus: cost.CPUs()},
		{name: "float16", workloads: halves, cpus: cost.CPUs()},
	}
}

// random returns a workload with random weights.
func random(name string, build func(n *modeltest.Net) (output string)) workload {
	return workload{name: name, graph: func() (*graph.Graph, error) {
		n := modeltest.NewNet(17, 1)
		return n.Done(build(n)), nil
	}}
}

// A layer is a convolution or a matrix product, which is measured in each type.
type layer struct {
	name  string
	input []int
	apply func(n *modeltest.Net, x string) string
}

func layers() []layer {
	return []layer{
		convolution("conv3x3", 28, 64, 64, 3, 1, 1),
		convolution("depthwise3x3", 28, 128, 128, 3, 1, 128),
		convolution("conv3x3-stem", 112, 3, 32, 3, 2, 1),
		convolution("conv1x1", 14, 128, 128, 1, 1, 1),
		gemm(128, 128, 128),
		gemm(256, 256, 256),
		gemm(1, 1024, 1000),
	}
}

func (l layer) float32(n *modeltest.Net) string { return l.apply(n, n.Input("x", l.input...)) }

// convolution is a layer with bias and relu on a square, channels-last image.
func convolution(name string, side, in, out, size, stride, groups int) layer {
	return layer{name, []int{1, side, side, in}, func(n *modeltest.Net, x string) string {
		x = transpose(n, x, 0, 3, 1, 2)
		return transpose(n, convRelu(n, x, in, out, size, stride, groups), 0, 2, 3, 1)
	}}
}

func gemm(m, k, columns int) layer {
	return layer{fmt.Sprintf("gemm-%dx%dx%d", m, k, columns), []int{m, k}, func(n *modeltest.Net, x string) string {
		transposed := modeltest.With{"transB": graph.Int(1)}
		return n.Op("Gemm", transposed, x, n.Weights(k, columns, k), n.Weights(k, columns))
	}}
}

func activation(name, op string, shape ...int) workload {
	return random(name, func(n *modeltest.Net) string { return n.Op(op, nil, n.Input("x", shape...)) })
}

func convRelu(n *modeltest.Net, x string, in, out, size, stride, groups int) string {
	x = n.Conv(x, in, out, size, stride, groups)
	conv := &n.Nodes[len(n.Nodes)-1]
	conv.Inputs = append(conv.Inputs, n.Weights(in, out))
	return n.Op("Relu", nil, x)
}

func transpose(n *modeltest.Net, x string, order ...int) string {
	return n.Op("Transpose", modeltest.With{"perm": modeltest.List(order...)}, x)
}
