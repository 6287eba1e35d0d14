package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// withArithmetic makes t, a convolution or a matrix product, multiply and add as a says.
func (t *task) withArithmetic(a tile.Products) {
	switch kernel := t.op.(type) {
	case conv.Conv:
		kernel.Arithmetic = a
		t.op = kernel
	case gemm.MatMul:
		kernel.Arithmetic = a
		t.op = kernel
	}
}

// outputAxis returns the axis of a convolution's or a matrix product's weights that runs along the output's channels.
func (t *task) outputAxis() int {
	if _, ok := t.op.(conv.Conv); ok {
		return 0
	}
	return t.in[weightsInput].rank() - 1
}

// along returns v as a vector along an axis, if it varies along no other.
func (v view) along(axis int) (view, bool) {
	one := v.stored()
	if one.count() != one.shape[axis] {
		return v, false
	}
	return one.split(one.count()).broadcast(v.shape[axis : axis+1]), true
}

// forEachResult returns a scale or a zero point of the data of a product with the axes
// of its output, if it is the same for all terms of a sum.
func (t *task) forEachResult(v view) (view, bool) {
	one := v.stored()
	if one.count() == 1 {
		return one.split(), true
	}
	_, multiplies := t.op.(gemm.MatMul)
	return one, multiplies && one.shape[one.rank()-1] == 1
}

// integerProduct does a convolution or a matrix product of bytes, with exact sums.
func (c *compiler) integerProduct(t *task) (q quantized, ok bool) {
	data, knowsData := t.in[imageInput].origin()
	weights, knowsWeights := t.in[weightsInput].origin()
	if !knowsData || !knowsWeights || !data.isBytes() || !weights.isBytes() || weights.isClamped() || t.expr != nil {
		return q, false
	}
	dataScale, ok1 := t.forEachResult(data.scale)
	dataZero, ok2 := t.forEachResult(data.zero)
	weightScale, ok3 := weights.scale.along(t.outputAxis())
	weightZero, ok4 := weights.zero.along(t.outputAxis())
	if !ok1 || !ok2 || !ok3 || !ok4 || data.isClamped() {
		return q, false
	}
	sums := c.exactSums(t, data.integers, dataZero, weights.integers, weightZero)
	q = onSumsGrid(sums, c.combine(expr.Mul, dataScale, weightScale.stored()))
	if len(t.in) == biasInput {
		return q, true
	}
	bias := t.in[biasInput]
	if biased, ok := c.addToSums(q, bias); ok {
		return biased, true
	}
	// A bias that is not on the grid is added as floats.
	sum := expr.Add(expr.Operand(0, vector.Float32), expr.Operand(1, vector.Float32))
	*t = *mapTask(t.out[0], sum, c.dequantize(sums, q.grid), bias.broadcastLike(sums))
	return q, false
}

// exactSums returns the sums of t for data and weights less their zero points.
func (c *compiler) exactSums(t *task, data, dataZero, weights, weightZero view) view {
	product := func(data view, zero int) view {
		in := []view{data, weights}
		if !weightZero.isZero() {
			in = append(in, zeros(vector.Int32, weightZero.shape), weightZero)
		}
		integers := t.onIntegers(vector.Int32, in...)
		integers.withArithmetic(tile.Products{Zero: zero})
		integers.nodes = t.nodes
		c.emit(integers)
		return integers.out[0]
	}
	// The data's zero point times the sum of the weights can be taken from the result, which as a rule costs nothing.
	zero, known := dataZero.uniform()
	weightSums, constant := c.weightSums(t, weights, weightZero)
	switch {
	case known && (zero == 0 || !constant || t.keepsZeroToSkip(data, int(zero))):
		return product(data, int(zero))
	case !constant:
		weightSums = product(scalarOf(data.elem, 1).broadcastLike(data), 0)
	}
	excess := c.combine(expr.Mul, c.convert(vector.Int32, dataZero), weightSums)
	return c.combine(expr.Sub, product(data, 0), excess)
}

// weightSums returns, for each output channel, the sum of the weights less their zero
// point, if that is constant and all results of the channel take all of them.
func (c *compiler) weightSums(t *task, weights, zero view) (view, bool) {
	axis := t.outputAxis()
	if kernel, ok := t.op.(conv.Conv); ok {
		if overhang(kernel.Y) > 0 || overhang(kernel.X) > 0 {
			return view{}, false
		}
	} else {
		for weights.rank() > 2 && !weights.varies(0) {
			weights = weights.window(0, 0, fixed(1), 1).dropAxis(0)
			axis--
		}
		if weights.rank() > 2 {
			return view{}, false
		}
	}
	if !weights.isConstant() || !zero.isConstant() || weights.tensor().IsOpen() || !c.afford(weights.count()) {
		return view{}, false
	}
	terms := weights.count() / weights.shape[axis]
	byChannel := weights.transpose(slices.Insert(slices.Delete(upTo(weights.rank()), axis, axis+1), 0, axis)...).dense()
	zeroPoints := zero.numbers()
	return tabulate(vector.Int32, weights.shape[axis], func(channel int) tensor.Number {
		sum := -int64(terms) * zeroPoints[channel].Int
		for k := range terms {
			sum += tensor.Decode(weights.elem, byChannel.data[channel*terms+k:]).Int
		}
		return tensor.Int(sum)
	}), true
}

// addToSums adds a float32 tensor to sums.
// A constant on their grid, as the bias of a quantized layer is, is added as integers.
func (c *compiler) addToSums(sums quantized, addend view) (quantized, bool) {
	const (
		rounding  = 0x1p-21 // what a bias and a scale that were rounded to float32 may be off by, together
		mostSteps = 1 << 30 // leaves room for the products
	)
	if sums.integers.elem != vector.Int32 || sums.isClamped() || !addend.isConstant() || !sums.scale.isConstant() {
		return sums, false
	}
	steps := c.combine(expr.Div, addend.stored(), sums.scale.stored())
	if !steps.isConstant() {
		return sums, false
	}
	for _, n := range steps.numbers() {
		onGrid := math.Abs(n.Float-math.Round(n.Float)) <= rounding*math.Abs(n.Float)
		if !onGrid || math.Abs(n.Float) > mostSteps {
			return sums, false
		}
	}
	whole := c.apply(func(x *expr.Expr) *expr.Expr { return expr.Saturate(vector.Int32, x) }, steps)
	sums.integers = c.combine(expr.Add, sums.integers, whole)
	return sums, true
}

// foldIntoIntegerBias drops an epilogue that only adds or subtracts a constant for each channel of integer sums.
func (t *task) foldIntoIntegerBias() {
	e := t.expr
	if !t.isProduct() || e == nil || e.Type != vector.Int32 || e.Kind != expr.KindAdd && e.Kind != expr.KindSub {
		return
	}
	if e.Args[0].Kind != expr.KindResult || len(t.in) > biasInput && !t.in[biasInput].isConstant() {
		return
	}
	out := t.out[0]
	channels := out.shape[out.rank()-1]
	var amounts []tensor.Number
	switch other := e.Args[1]; {
	case other.Kind == expr.KindConst:
		amounts = slices.Repeat([]tensor.Number{other.Value}, channels)
	case other.Kind == expr.KindOperand && t.operands[other.Index].isConstant():
		vector, ok := t.operands[other.Index].along(out.rank() - 1)
		if !ok {
			return
		}
		amounts = vector.numbers()
	default:
		return
	}
	in := slices.Clone(t.in)
	if len(in) == biasInput {
		in = append(in, zeros(vector.Int32, []int{channels}))
	}
	bias := in[biasInput].numbers()
	in[biasInput] = tabulate(vector.Int32, channels, func(i int) tensor.Number {
		return e.Eval(bias[i], func(int) tensor.Number { return amounts[i] })
	})
	t.in, t.expr, t.operands = in, nil, nil
}

// isProduct reports whether t is a convolution or a matrix product.
func (t *task) isProduct() bool {
	switch t.op.(type) {
	case conv.Conv, gemm.MatMul:
		return true
	}
	return false
}
