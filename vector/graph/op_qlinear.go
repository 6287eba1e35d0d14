package graph

import (
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

// Each operator in this file is a float32 one between dequantizing and quantizing,
// and is lowered so. What runs is in integers all the same: see quantized.go.

// inFloat lowers the node as the standard operator of that name would, on the given inputs.
func (n *call) inFloat(name string, inputs ...view) view {
	own := n.node
	restated := *own
	restated.Inputs = nil
	for i, v := range inputs {
		input := fmt.Sprintf("\x00dequantized input %d", i+1) // no file names a tensor so
		restated.Inputs = append(restated.Inputs, input)
		n.values[input] = value{view: v}
	}
	first := len(n.tasks)
	n.node = &restated
	out := n.operators[name].lower(n)
	n.node = own
	for _, t := range n.tasks[first:] {
		t.nodes = []*Node{own}
	}
	return out
}

// quantizeOutput puts x on the grid of input i and the next. Without a zero point it takes the type of input like.
func (n *call) quantizeOutput(x view, i, like int) view {
	return n.quantize(x, n.grid(i, n.input(like).elem, x, 1))
}

// withIntegerBias adds the optional input i, whose int32 values are on the grid of the sums of a product.
func (n *call) withIntegerBias(product view, i int, align func(bias view) view) view {
	if !n.has(i) {
		return product
	}
	bias := n.input(i)
	if bias.elem != vector.Int32 {
		refuse("the bias is %v, and must be int32", bias.elem)
	}
	sums := n.sumsOf(product)
	return n.dequantize(n.combine(expr.Add, sums.integers, align(bias).broadcastLike(product)), sums.grid)
}

// sumsOf returns the integers behind a product of dequantized tensors.
func (c *compiler) sumsOf(product view) quantized {
	sums, ok := product.origin()
	if !ok {
		refuse("it needs int8 or uint8, with at most one scale and zero point for each output channel")
	}
	return sums
}

func (n *call) qLinearConv() view {
	out := n.inFloat("Conv", n.dequantizeInput(0, 1), n.dequantizeInput(3, 0))
	out = n.withIntegerBias(out, 8, func(bias view) view { return alignAt(bias, 1, out.rank()) })
	return n.quantizeOutput(out, 6, 0)
}

func (n *call) qLinearMatMul() view {
	return n.quantizeOutput(n.inFloat("MatMul", n.dequantizeInput(0, -2), n.dequantizeInput(3, -1)), 6, 0)
}

func (n *call) qGemm() view {
	alpha := n.real("alpha", 1)
	a, b := n.dequantizeInput(0, 0), n.dequantizeInput(3, 1-n.int("transB", 0))
	needRank(a, 2, 2)
	needRank(b, 2, 2)
	if n.flag("transA") {
		a = a.transpose(1, 0)
	}
	if n.flag("transB") {
		b = b.transpose(1, 0)
	}
	out := n.withIntegerBias(n.inFloat("MatMul", a, b), 6, func(bias view) view { return bias })
	out = n.scale(out, alpha)
	if !n.has(7) {
		return out
	}
	return n.quantizeOutput(out, 7, 0)
}

// integerProduct lowers ConvInteger or MatMulInteger, whose zero points lie along the given axes.
func integerProduct(name string, axes ...int) func(*call) view {
	return func(n *call) view {
		var factors []view
		for i, axis := range axes {
			x := n.input(i)
			g := unitGrid(x.elem)
			if n.has(2 + i) {
				g.zero = n.spreadOver(n.input(2+i), x, axis)
			}
			factors = append(factors, n.dequantize(x, g.over(x)))
		}
		return n.sumsOf(n.inFloat(name, factors...)).integers
	}
}

// qLinear lowers an operator of that many inputs.
// Each is followed by its scale and zero point, and those of the output come last.
func qLinear(name string, inputs int) func(*call) view {
	return func(n *call) view {
		var floats []view
		for i := range inputs {
			floats = append(floats, n.dequantizeInput(3*i, 1))
		}
		return n.quantizeOutput(n.inFloat(name, floats...), 3*inputs, 0)
	}
}

// qLinearPool is like qLinear for a pool, whose image may have its channels last.
func qLinearPool(name string) func(*call) view {
	return func(n *call) view {
		x := n.dequantizeInput(0, 1)
		needRank(x, 3, MaxRank)
		if !n.flag("channels_last") {
			return n.quantizeOutput(n.inFloat(name, x), 3, 0)
		}
		last := x.rank() - 1
		pooled := n.inFloat(name, x.transpose(slices.Insert(upTo(last), 1, last)...))
		return n.quantizeOutput(pooled.moveLast(1), 3, 0)
	}
}

// qLinearSoftmax has the opset of the Softmax that it stands for as an attribute.
func (n *call) qLinearSoftmax() view {
	own := n.graph
	restated := *own
	restated.Opset = n.int("opset", own.Opset)
	n.graph = &restated
	defer func() { n.graph = own }()
	return qLinear("Softmax", 1)(n)
}

func (n *call) qLinearConcat() view {
	const firstPart = 2
	var parts []view
	for i := firstPart; i == firstPart || i < len(n.node.Inputs); i += 3 {
		// Each part is requantized by itself, which is no work where it is on the output's grid.
		parts = append(parts, n.quantizeOutput(n.dequantizeInput(i, 1), 0, i))
	}
	return n.inFloat("Concat", parts...)
}
