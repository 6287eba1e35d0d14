package main

import (
	"math/rand/v2"
	"slices"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
)

// int8 builds the layer as a quantizer writes it, in the QDQ form: it takes
// and gives int8 with a zero point, and its weights have a scale for each output channel.
func (l layer) int8(n *modeltest.Net) string {
	const inputScale, inputZero, outputScale, outputZero = 0.02, -7, 0.05, 5
	grid := func(op, x string, scale float32, zero int8) string {
		return n.Op(op, nil, x, n.Floats(nil, scale), n.Constant(modeltest.Tensor(nil, zero)))
	}
	x := n.InputLike(&graph.Tensor{Type: graph.Int8, Shape: l.input})
	y := l.apply(n, grid("DequantizeLinear", x, inputScale, inputZero))

	product := slices.IndexFunc(n.Nodes, func(node graph.Node) bool { return node.Op == "Conv" || node.Op == "Gemm" })
	inputs := n.Nodes[product].Inputs
	shape := n.Constants[inputs[1]].Shape
	scales := n.Uniform(shape[0], 0.001, 0.002)
	inputs[1] = dequantized[int8](n, shape, scales)
	for i := range scales {
		scales[i] *= inputScale
	}
	inputs[2] = dequantized[int32](n, shape[:1], scales)
	return grid("QuantizeLinear", y, outputScale, outputZero)
}

// dequantized adds random integers with a scale for each index of their first axis.
func dequantized[T int8 | int32](n *modeltest.Net, shape []int, scales []float32) string {
	r := rand.New(rand.NewPCG(1, 1))
	values := make([]T, graph.Count(shape))
	for i := range values {
		values[i] = T(r.IntN(255) - 127)
	}
	integers := n.Constant(modeltest.Tensor(shape, values...))
	return n.Op("DequantizeLinear", modeltest.With{"axis": graph.Int(0)}, integers, n.Floats(shape[:1], scales...))
}
