package kernel_test

import (
	"testing"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/kernel"
	"github.com/stretchr/testify/assert"
)

func TestMalformedExpressionsAndRows(t *testing.T) {
	shape, unit, x := []int{8}, kernel.Strides{1}, kernel.Operand(0)
	of := func(e *kernel.Expr) kernel.Op {
		return kernel.Map{Shape: shape, Out: unit, Epilogue: kernel.Epilogue{Expr: e, Operands: []kernel.Strides{unit}}}
	}
	cyclic, long := kernel.Neg(x), x
	cyclic.Args[0] = cyclic
	for range kernel.MaxNodes {
		long = kernel.Add(long, long)
	}
	nothing := func(vector.Strip, ...vector.Value) vector.Value { return nil }
	integers := func(s vector.Strip, x ...vector.Value) vector.Value { return s.Convert(vector.Int32, x[0]) }
	for _, c := range []struct {
		op   kernel.Op
		want string
	}{
		{of(nil), "without Result"},
		{of(kernel.Add(x, kernel.Result())), "without Result"},
		{of(kernel.Add(x, nil)), "nil argument"},
		{of(cyclic), "a cycle"},
		{of(long), "more than 1024 nodes"},
		{of(kernel.Operand(1)), "reads operand 1"},
		{of(kernel.Operand(-1)), "reads operand -1"},
		{of(&kernel.Expr{Kind: kernel.ExprDiv, Args: []*kernel.Expr{x}}), "has 1 arguments and needs 2"},
		{of(&kernel.Expr{Kind: 200}), "unknown kind 200"},
		{of(kernel.Custom(nil, x)), "has no code"},
		{of(kernel.Custom(nothing, x)), "never given a value"},
		{of(kernel.Custom(integers, x)), "int32 where float32 is needed"},
		{kernel.Map{Shape: []int{0}, Out: unit, Epilogue: kernel.Epilogue{Expr: kernel.Const(1)}}, "must be positive"},
		{kernel.Reduce{Kind: 9}, "unknown kind of reduction"},
		{kernel.Reduce{Shape: shape, Over: shape, In: unit, Out: unit}, "needs 2 strides"},
		{kernel.Softmax{}, "needs an axis"},
		{kernel.CumSum{Shape: shape, In: unit}, "needs 1 strides"},
		{kernel.LayerNorm{Shape: shape, In: unit, Out: unit, Epilogue: kernel.Epilogue{Expr: x}}, "reads operand 0"},
		{kernel.Resample{Shape: shape, In: unit, Out: unit, Length: 4, Taps: 3}, "1, 2 or 4 taps"},
		{kernel.Resample{Shape: shape, In: unit, Out: unit, Taps: 1}, "length 0"},
	} {
		for _, target := range []vector.Target{{}, {VLEN: 256}} {
			pkg := vector.NewPackage("p")
			_, err := kernel.Build(pkg, "k", c.op, target)
			assert.ErrorContains(t, err, c.want)
			assert.Empty(t, pkg.Funcs())
		}
	}
}
