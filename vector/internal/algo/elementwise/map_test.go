package elementwise_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/optest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

const float = vector.Float32

func number(x float64) *expr.Expr { return expr.Const(float, tensor.Float(x)) }

// randomMap returns a case with operands of the given types, each in a layout of its own.
func randomMap(r optest.Sampler, e *expr.Expr, shape []int, types ...tensor.Type) optest.Case {
	c := optest.Case{Op: elementwise.Map{}, Relative: 1e-6, Absolute: 2e-7}
	c.Expr, c.Out = e, []tensor.Array{r.Fill(r.Layout(e.Type, shape...))}
	for _, t := range types {
		c.Operands = append(c.Operands, r.Fill(r.Broadcast(t, shape...)))
	}
	return c
}

func randomShape(r optest.Sampler) []int {
	if r.IntN(4) == 0 { // with short rows
		return append(r.RaggedShape(r.IntN(2), 3), 200+r.IntN(500), 2+r.IntN(6))
	}
	return r.RaggedShape(r.IntN(5), 6000)
}

func TestMap(t *testing.T) {
	x, y, z := expr.Operand(0, float), expr.Operand(1, float), expr.Operand(2, float)
	sum, positive := expr.Add(x, y), func(x *expr.Expr) *expr.Expr { return expr.Lt(number(0), x) }
	expressions := []*expr.Expr{
		x, x, x, number(3), sum, expr.Relu(x), expr.Relu(expr.Sub(x, y)), expr.PRelu(x, z), expr.PRelu(x, number(0.1)),
		expr.Add(expr.Mul(x, y), z), expr.Mul(sum, expr.Sigmoid(sum)),
		expr.Div(expr.Neg(x), z), expr.Div(x, number(255)),
		expr.Min(expr.Max(x, y), number(0.5)), expr.Min(y, expr.Max(number(-0.5), x)),
		expr.MinNumber(sum, y), // the sum makes a NaN quiet; under QEMU 5.2 a signalling one gets through
		expr.Sqrt(expr.Abs(x)), expr.Exp(x), expr.Log(x), expr.Tanh(y), expr.Erf(x),
		expr.Select(positive(y), x, z), expr.Select(positive(z), number(-9), x),
		expr.Select(positive(number(1)), x, number(0)),
	}
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for i := range 2 * len(expressions) {
			c := randomMap(r, expressions[i%len(expressions)], randomShape(r), float, float, float)
			r.Spoil(c.Operands[0])
			cases = append(cases, c)
		}
		return cases
	})
}

func TestMapOfEachType(t *testing.T) {
	types := []tensor.Type{vector.Int8, vector.Uint8, vector.Int16, vector.Int32, vector.Int64, vector.Float16, float}
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for _, from := range types {
			x, y, flag := expr.Operand(0, from), expr.Operand(1, from), expr.Operand(2, vector.Bool)
			to := types[r.IntN(len(types))]
			for _, e := range []*expr.Expr{
				expr.Convert(to, expr.Max(x, y)),
				expr.Select(flag, expr.Sub(x, y), expr.Convert(from, expr.Eq(x, y))),
				expr.Xor(expr.Le(x, y), expr.Select(expr.Not(flag), expr.Convert(vector.Bool, x), flag)),
				expr.Saturate(types[r.IntN(4)], expr.Mul(x, expr.Like(x, 64))),
			} {
				cases = append(cases, randomMap(r, e, randomShape(r), from, from, vector.Bool))
			}
		}
		return cases
	})
}

func TestOpenMap(t *testing.T) {
	e := expr.Relu(expr.Add(expr.Operand(0, float), expr.Operand(1, float)))
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for range 12 {
			shape := r.RaggedShape(r.UpTo(3), 3000)
			c := randomMap(r, e, shape, float, float)
			c.Variables = map[tensor.Variable]int{}
			for range 2 {
				axis := r.IntN(len(shape))
				length := tensor.FirstVariable + tensor.Variable(axis)
				c.Out[0].Tensor = c.Out[0].WithLength(axis, length)
				c.Variables[length] = r.OneOf(shape[axis], r.IntN(shape[axis]+1), r.UpTo(shape[axis]))
			}
			cases = append(cases, c)
		}
		return cases
	})
}

func TestShortAxesAreNotVectorised(t *testing.T) {
	for tile, from := range map[string]tensor.Tensor{
		"16 rows of 2": {Type: float, Shape: []int{4420, 2}, Strides: tensor.Strides{4, 1}},
		"32 lanes":     {Type: float, Shape: []int{224, 224, 3}, Strides: tensor.Strides{224, 1, 224 * 224}},
	} {
		c := op.Call{Op: elementwise.Map{}, Expr: expr.Operand(0, float), Operands: []tensor.Tensor{from}}
		c.Out = []tensor.Tensor{tensor.Dense(float, from.Shape...)}
		plan, err := op.Build(vector.NewPackage("p"), "k", c, vector.Target{VLEN: 256})
		require.NoError(t, err)
		assert.Equal(t, tile, plan.Tile)
	}
}

func TestMalformedMapsAreRefused(t *testing.T) {
	x, row := expr.Operand(0, float), []tensor.Tensor{tensor.Dense(float, 8)}
	cyclic, long := expr.Neg(x), x
	cyclic.Args[0] = cyclic
	for range expr.MaxNodes {
		long = expr.Add(long, long)
	}
	nothing := func(vector.Strip, ...vector.Value) vector.Value { return nil }
	integers := func(s vector.Strip, x ...vector.Value) vector.Value { return s.Convert(vector.Int32, x[0]) }
	for message, e := range map[string]*expr.Expr{
		"needs an expression":           nil,
		"without Result":                expr.Add(x, expr.Result(float)),
		"nil argument":                  expr.Add(x, nil),
		"a cycle":                       cyclic,
		"more than 1024 nodes":          long,
		"reads operand 1":               expr.Operand(1, float),
		"reads operand -1":              expr.Operand(-1, float),
		"reads operand 0 as int8":       expr.Operand(0, vector.Int8),
		"has 1 arguments and needs 2":   expr.New(expr.KindDiv, x),
		"unknown kind 200":              {Kind: 200},
		"has no code":                   expr.Custom(nil, x),
		"never given a value":           expr.Custom(nothing, x),
		"int32 where float32 is needed": expr.Custom(integers, x),
		"mix float32 and int8":          expr.Add(x, expr.Convert(vector.Int8, x)),
		"Exp of int8 is not supported":  expr.Exp(expr.Convert(vector.Int8, x)),
		"must be bool":                  expr.Select(x, x, x),
		"and the results are bool":      expr.Eq(x, x),
	} {
		optest.Refused(t, op.Call{Op: elementwise.Map{}, Out: row, Expr: e, Operands: row}, message)
	}
	empty := []tensor.Tensor{tensor.Dense(float, 0)}
	optest.Refused(t, op.Call{Op: elementwise.Map{}, Out: empty, Expr: number(1)}, "must be positive")
}
