// Package reference computes what a kernel descriptor means, with naive loops
// in float64. Tests compare generated kernels with it, and the graph compiler
// folds constants with it.
package reference

import (
	"fmt"
	"iter"
	"math"

	"github.com/rvasm/rvasm/vector/kernel"
)

// A Buffer is a tensor's memory. Offset is where the element whose indices are
// all zero lies, which matters when a stride is negative.
type Buffer struct {
	Data   []float32
	Offset int
}

func (b Buffer) place(s kernel.Strides, index []int) *float32 {
	if len(s) != len(index) {
		panic(fmt.Sprintf("reference: %d strides for %d axes", len(s), len(index)))
	}
	at := b.Offset
	for i, n := range index {
		at += n * s[i]
	}
	return &b.Data[at]
}

func (b Buffer) at(s kernel.Strides, index ...int) float64 { return float64(*b.place(s, index)) }

func (b Buffer) set(s kernel.Strides, index []int, v float64) { *b.place(s, index) = float32(v) }

// Run computes op from its inputs, in the order that its documentation gives,
// and writes only the elements of out that op defines.
func Run(op kernel.Op, out Buffer, in ...Buffer) {
	switch op := op.(type) {
	case kernel.Conv:
		conv(op, out, in)
	case kernel.MatMul:
		matMul(op, out, in)
	case kernel.Pool:
		pool(op, out, in)
	case kernel.Map:
		for i := range Indices(op.Shape...) {
			out.set(op.Out, i, finish(op.Epilogue, math.NaN(), in, i))
		}
	case kernel.Reduce:
		reduce(op, out, in)
	case kernel.Softmax:
		softmax(op, out, in[0])
	case kernel.LayerNorm:
		layerNorm(op, out, in)
	case kernel.CumSum:
		cumSum(op, out, in[0])
	case kernel.Resample:
		resample(op, out, in)
	default:
		panic(fmt.Sprintf("reference: unknown kernel %T", op))
	}
}

// Indices yields each index of shape in row-major order, in one reused slice.
func Indices(shape ...int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for _, n := range shape {
			if n == 0 {
				return
			}
		}
		index := make([]int, len(shape))
		for yield(index) {
			axis := len(shape) - 1
			for ; axis >= 0 && index[axis] == shape[axis]-1; axis-- {
				index[axis] = 0
			}
			if axis < 0 {
				return
			}
			index[axis]++
		}
	}
}

// finish applies an epilogue to the result at index.
func finish(e kernel.Epilogue, result float64, operands []Buffer, index []int) float64 {
	return Eval(e.Expr, result, func(i int) float64 { return operands[i].at(e.Operands[i], index...) })
}

// Eval computes an expression for one element. Like RVV's, its minimum and
// maximum return the other argument when one is NaN.
func Eval(e *kernel.Expr, result float64, operand func(int) float64) float64 {
	if e == nil {
		return result
	}
	var v [3]float64
	for i, arg := range e.Args {
		v[i] = Eval(arg, result, operand)
	}
	x, y := v[0], v[1]
	switch e.Kind {
	case kernel.ExprResult:
		return result
	case kernel.ExprOperand:
		return operand(e.Index)
	case kernel.ExprConst:
		return float64(e.Value)
	case kernel.ExprAdd:
		return x + y
	case kernel.ExprSub:
		return x - y
	case kernel.ExprMul:
		return x * y
	case kernel.ExprDiv:
		return x / y
	case kernel.ExprMin:
		return -larger(-x, -y)
	case kernel.ExprMax:
		return larger(x, y)
	case kernel.ExprPRelu:
		if x < 0 {
			return x * y
		}
		return x
	case kernel.ExprSelect:
		if x > 0 {
			return y
		}
		return v[2]
	case kernel.ExprRelu:
		return max(x, 0)
	case kernel.ExprNeg:
		return -x
	case kernel.ExprAbs:
		return math.Abs(x)
	case kernel.ExprSqrt:
		return math.Sqrt(x)
	case kernel.ExprExp:
		return math.Exp(x)
	case kernel.ExprLog:
		return math.Log(x)
	case kernel.ExprSigmoid:
		return 1 / (1 + math.Exp(-x))
	case kernel.ExprTanh:
		return math.Tanh(x)
	case kernel.ExprErf:
		return math.Erf(x)
	}
	panic(fmt.Sprintf("reference: unknown expression kind %d", e.Kind))
}

func larger(x, y float64) float64 {
	if y > x || math.IsNaN(x) {
		return y
	}
	return x
}
