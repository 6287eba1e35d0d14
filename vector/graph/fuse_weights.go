package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

// The inputs of a convolution or a matrix product.
const (
	imageInput = iota
	weightsInput
	biasInput
)

// channelAxis returns the axis of the weights that runs along the output's channels,
// if t is a float32 convolution with constant weights or a float32 matrix product.
func (t *task) channelAxis() (axis int, ok bool) {
	switch t.op.(type) {
	case conv.Conv:
		ok = t.in[weightsInput].isConstant()
	case gemm.MatMul:
		axis, ok = t.in[weightsInput].rank()-1, true
	}
	ok = ok && t.in[weightsInput].elem == vector.Float32
	return axis, ok && (len(t.in) == biasInput || t.in[biasInput].isConstant())
}

// foldIntoWeights drops an epilogue that only scales or shifts each output channel by a constant,
// by changing the weights and the bias. It does not where one of those would leave the range of float32.
func (c *compiler) foldIntoWeights(t *task) {
	t.foldIntoIntegerBias()
	axis, ok := t.channelAxis()
	if !ok {
		return
	}
	constant, ok := t.channelConstant()
	channels := t.out[0].shape[t.out[0].rank()-1]
	if !ok || !c.afford(channels) {
		return
	}
	by := constant.broadcast([]int{channels}).floats()
	in := slices.Clone(t.in)
	hasBias := len(in) > biasInput
	if t.expr.Kind == expr.KindMul {
		ok = c.scaleAlong(&in[weightsInput], axis, by) && (!hasBias || c.scaleAlong(&in[biasInput], 0, by))
	} else {
		if !hasBias {
			in = append(in, zeros(vector.Float32, []int{channels}))
		}
		ok = addTo(&in[biasInput], by, t.expr.Kind == expr.KindSub)
	}
	if ok {
		t.in, t.expr, t.operands = in, nil, nil
	}
}

// channelConstant returns k if t's epilogue is result+k, result-k or result*k,
// for a constant that varies along the last axis at most.
func (t *task) channelConstant() (k view, ok bool) {
	e := t.expr
	if e == nil || e.Kind != expr.KindAdd && e.Kind != expr.KindSub && e.Kind != expr.KindMul {
		return k, false
	}
	result, other := e.Args[0], e.Args[1]
	if other.Kind == expr.KindResult && e.Kind != expr.KindSub {
		result, other = other, result
	}
	switch {
	case result.Kind != expr.KindResult:
		return k, false
	case other.Kind == expr.KindConst:
		return scalar(other.Value.Float), true
	case other.Kind != expr.KindOperand:
		return k, false
	}
	k = t.operands[other.Index].stored().closed()
	if !k.isConstant() || k.count() != k.shape[k.rank()-1] {
		return k, false
	}
	return k.split(k.count()), true
}

// minNormal is the least float32 that has all of its precision.
const minNormal = 0x1p-126

func isFinite(x float32) bool { return math.Abs(float64(x)) <= math.MaxFloat32 }

// addTo adds amounts to a constant vector, or subtracts them, unless that overflows.
func addTo(bias *view, amounts []float32, subtract bool) bool {
	values := bias.floats()
	for i, amount := range amounts {
		if subtract {
			amount = -amount
		}
		values[i] += amount
		if !isFinite(values[i]) {
			return false
		}
	}
	*bias = floatVector(values)
	return true
}

// scaleAlong multiplies a constant by a factor for each index of an axis, unless a product overflows or underflows.
func (c *compiler) scaleAlong(v *view, axis int, factors []float32) bool {
	if !v.isConstant() || !c.afford(v.count()) {
		return false
	}
	scaled := v.dense()
	run := Count(v.shape[axis+1:])
	for rest := scaled.data; len(rest) > 0; {
		for _, factor := range factors {
			for i := range run {
				x := floatAt(rest, i)
				product := x * factor
				if !isFinite(product) || underflows(x, factor) {
					return false
				}
				setFloat(rest, i, product)
			}
			rest = rest[4*run:]
		}
	}
	*v = scaled
	return true
}

// underflows reports whether the product of x and factor is so small that it has lost digits of x.
func underflows(x, factor float32) bool {
	size := math.Abs(float64(x))
	product := size * math.Abs(float64(factor))
	return product < minNormal && 0 < product && product < size
}
