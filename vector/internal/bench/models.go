package main

import (
	"math"
	"path/filepath"

	"github.com/rvasm/rvasm/vector/cost"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/rvasm/rvasm/vector/onnx"
)

// modelSuites returns the whole models. Each public one is NAME.onnx in a folder.
func modelSuites(folder string) []suite {
	public := func(name string) workload {
		path := filepath.Join(folder, name+".onnx")
		return workload{name: name, graph: func() (*graph.Graph, error) { return onnx.ReadFile(path) }}
	}
	resnet := public("mlperf-resnet8")
	resnet.options.Shapes = map[string][]int{"input_1": {1, 32, 32, 3}}
	small := []workload{random("lenet", lenet), resnet, public("mlperf-kws"), public("mlperf-vww")}
	large := []workload{
		public("ultraface-rfb320"),
		public("yolox-nano"),
		random("bert-encoder", encoder),
		random("lstm-25x128x128", lstm),
	}
	var halves []workload
	for _, w := range small {
		halves = append(halves, w.inHalf())
	}
	x60 := cost.CPUs()[:1]
	return []suite{
		{name: "models", workloads: append(small, large...), cpus: x60, charged: true},
		{name: "float16 models", workloads: halves, cpus: x60, charged: true},
	}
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

func lstm(n *modeltest.Net) string {
	const steps, width, gates = 25, 128, 4
	weights := func() string { return n.Weights(width, 1, gates*width, width) }
	x, bias := n.Input("x", steps, 1, width), n.Weights(width, 1, 2*gates*width)
	return n.Op("LSTM", modeltest.With{"hidden_size": graph.Int(width)}, x, weights(), weights(), bias)
}

// encoder is two layers of BERT.
func encoder(n *modeltest.Net) string {
	const tokens, width, heads, inner = 64, 128, 4, 512
	addAndNormalize := func(x, y string) string {
		return n.Op("LayerNormalization", nil, n.Op("Add", nil, x, y), n.Weights(1, width), n.Weights(1, width))
	}
	x := n.Input("x", 1, tokens, width)
	for range 2 {
		project := func(order ...int) string {
			byHead := n.Op("Reshape", nil, dense(n, x, width, width), n.Ints(1, tokens, heads, width/heads))
			return transpose(n, byHead, order...)
		}
		queries, keys, values := project(0, 2, 1, 3), project(0, 2, 3, 1), project(0, 2, 1, 3)
		scale := n.Floats(nil, float32(1/math.Sqrt(width/heads)))
		scores := n.Op("Mul", nil, n.Op("MatMul", nil, queries, keys), scale)
		attended := n.Op("MatMul", nil, n.Op("Softmax", nil, scores), values)
		attended = n.Op("Reshape", nil, transpose(n, attended, 0, 2, 1, 3), n.Ints(1, tokens, width))
		x = addAndNormalize(x, dense(n, attended, width, width))
		x = addAndNormalize(x, dense(n, gelu(n, dense(n, x, width, inner)), inner, width))
	}
	return x
}

// gelu is spelled as PyTorch exports it.
func gelu(n *modeltest.Net, x string) string {
	erf := n.Op("Erf", nil, n.Op("Div", nil, x, n.Floats(nil, math.Sqrt2)))
	twice := n.Op("Mul", nil, x, n.Op("Add", nil, erf, n.Floats(nil, 1)))
	return n.Op("Mul", nil, twice, n.Floats(nil, 0.5))
}

func dense(n *modeltest.Net, x string, in, out int) string {
	return n.Op("Add", nil, n.Op("MatMul", nil, x, n.Weights(in, in, out)), n.Weights(in, out))
}
