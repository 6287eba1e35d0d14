package main

import (
	"fmt"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

// A workload is a small model with random weights.
type workload struct {
	name  string
	build func(n *modeltest.Net) (output string)
}

func workloads() []workload {
	return []workload{
		{"lenet", lenet},
		convolution("conv3x3", 28, 64, 64, 3, 1, 1),
		convolution("depthwise3x3", 28, 128, 128, 3, 1, 128),
		convolution("conv3x3-stem", 112, 3, 32, 3, 2, 1),
		convolution("conv1x1", 14, 128, 128, 1, 1, 1),
		gemm(128, 128, 128),
		gemm(256, 256, 256),
		gemm(67, 131, 45),
		gemm(1, 1024, 1000),
		activation("sigmoid", "Sigmoid", 4096),
		activation("softmax", "Softmax", 1, 1000),
		activation("relu", "Relu", 25088),
	}
}

func (w workload) compile() (*graph.Program, error) {
	n := modeltest.NewNet(17, 1)
	return graph.Compile(n.Done(w.build(n)), graph.Options{})
}

// convolution is a layer with bias and relu on a square, channels-last image.
func convolution(name string, side, in, out, size, stride, groups int) workload {
	return workload{name, func(n *modeltest.Net) string {
		x := transpose(n, n.Input("x", 1, side, side, in), 0, 3, 1, 2)
		return transpose(n, convRelu(n, x, in, out, size, stride, groups), 0, 2, 3, 1)
	}}
}

func gemm(m, k, columns int) workload {
	return workload{fmt.Sprintf("gemm-%dx%dx%d", m, k, columns), func(n *modeltest.Net) string {
		return dense(n, n.Input("x", m, k), k, columns)
	}}
}

func activation(name, op string, shape ...int) workload {
	return workload{name, func(n *modeltest.Net) string { return n.Op(op, nil, n.Input("x", shape...)) }}
}

func lenet(n *modeltest.Net) string {
	pool := modeltest.With{"kernel_shape": modeltest.List(2, 2), "strides": modeltest.List(2, 2)}
	x := n.Op("Reshape", nil, n.Input("x", 1, 784), n.Ints(1, 1, 28, 28))
	x = n.Op("MaxPool", pool, convRelu(n, x, 1, 32, 5, 1, 1))
	x = n.Op("MaxPool", pool, convRelu(n, x, 32, 64, 5, 1, 1))
	x = n.Op("Reshape", nil, transpose(n, x, 0, 2, 3, 1), n.Ints(1, 3136))
	x = n.Op("Sigmoid", nil, dense(n, x, 3136, 100))
	return n.Op("Softmax", nil, dense(n, x, 100, 10))
}

func convRelu(n *modeltest.Net, x string, in, out, size, stride, groups int) string {
	x = n.Conv(x, in, out, size, stride, groups)
	conv := &n.Nodes[len(n.Nodes)-1]
	conv.Inputs = append(conv.Inputs, n.Weights(in, out))
	return n.Op("Relu", nil, x)
}

func dense(n *modeltest.Net, x string, in, out int) string {
	return n.Op("Add", nil, n.Op("MatMul", nil, x, n.Weights(in, in, out)), n.Weights(in, out))
}

func transpose(n *modeltest.Net, x string, order ...int) string {
	return n.Op("Transpose", modeltest.With{"perm": modeltest.List(order...)}, x)
}
