package expr

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/vmath"
)

// Build adds the builder code of e, which is well formed, for the lanes of s. It computes each
// shared node and asks for each operand once. The value is a vector, or a scalar that stands in every lane.
func (e *Expr) Build(s vector.Strip, result vector.Value, operand func(int) vector.Value) vector.Value {
	if e == nil {
		return result
	}
	values := map[*Expr]vector.Value{}
	operands := map[int]vector.Value{}
	for _, node := range e.Nodes() {
		switch node.Kind {
		case KindResult:
			values[node] = result
		case KindConst:
			values[node] = Scalar(s.Func(), node.Type, node.Value)
		case KindOperand:
			if operands[node.Index] == nil {
				operands[node.Index] = operand(node.Index)
			}
			values[node] = operands[node.Index]
		default:
			values[node] = node.operation(s, values)
		}
	}
	return values[e]
}

// Scalar returns the builder's constant for a number of type t.
func Scalar(f *vector.Func, t tensor.Type, n tensor.Number) vector.Scalar {
	switch {
	case t == vector.Bool && n.Int != 0:
		return f.True()
	case t == vector.Bool:
		return f.False()
	case t.IsFloat():
		return f.Typed(t, vector.Const(n.Float))
	case t.IsUnsigned():
		return f.Typed(t, vector.Const(uint64(n.Int)))
	}
	return f.Typed(t, vector.Const(n.Int))
}

func (e *Expr) operation(s vector.Strip, values map[*Expr]vector.Value) vector.Value {
	args := make([]vector.Value, len(e.Args))
	for i, arg := range e.Args {
		args[i] = values[arg]
	}
	info := &kinds[e.Kind]
	switch {
	case info.unary != nil:
		return info.unary(s, args[0])
	case info.binary != nil:
		return info.binary(s, args[0], args[1])
	}
	return info.build(s, e, args)
}

func buildDiv(s vector.Strip, e *Expr, args []vector.Value) vector.Value {
	if factor, ok := e.Args[1].reciprocal(); ok {
		return s.Mul(args[0], vector.Const(factor))
	}
	return s.Div(args[0], args[1])
}

// buildQuotient corrects a product with the inverse by its remainder, which a fused multiply-add gives exactly.
func buildQuotient(s vector.Strip, e *Expr, args []vector.Value) vector.Value {
	const bound = 1 << 20 // keeps an infinity from making a NaN
	x, y, inverse := args[0], args[1], args[2]
	_, normal := e.Args[1].reciprocal()
	if s.Func().Target().IsGo() || e.Args[1].Kind == KindConst && !normal {
		return s.Div(x, y)
	}
	estimate := s.Min(s.Max(s.Mul(x, inverse), vector.Const(-bound)), vector.Const(bound))
	return s.MulAdd(s.MulSub(estimate, y, x), inverse, estimate)
}

// reciprocal returns 1/e, if e is a float32 constant and that has all of its precision.
func (e *Expr) reciprocal() (float32, bool) {
	size := math.Abs(e.Value.Float)
	normal := 0x1p-126 <= size && size <= 0x1p126
	return 1 / float32(e.Value.Float), e.Kind == KindConst && e.Type == vector.Float32 && normal
}

// bound returns the other argument of a Min or Max and the constant, if it has one that is not a NaN.
func (e *Expr) bound(args []vector.Value) (x vector.Value, limit float64, ok bool) {
	for i, arg := range e.Args {
		if arg.Kind == KindConst && !math.IsNaN(arg.Value.Float) {
			return args[1-i], arg.Value.Float, true
		}
	}
	return nil, 0, false
}

func buildMin(s vector.Strip, e *Expr, args []vector.Value) vector.Value {
	if !e.Type.IsFloat() {
		return s.Min(args[0], args[1])
	}
	if x, ceiling, ok := e.bound(args); ok {
		_, isVector := x.(vector.Vec)
		if isVector && ceiling > 0 && slices.ContainsFunc(e.Args, (*Expr).IsRectifier) && !s.Func().Target().IsGo() {
			return capRectified(s, e.Type, x, ceiling)
		}
		return s.Select(s.Gt(x, vector.Const(ceiling)), vector.Const(ceiling), x)
	}
	return s.Minimum(args[0], args[1])
}

// IsRectifier reports whether e is a Relu, also one that is spelled as a Max.
func (e *Expr) IsRectifier() bool {
	isZero := func(arg *Expr) bool { return arg.Kind == KindConst && arg.Value == tensor.Number{} }
	return e.Kind == KindRelu || e.Kind == KindMax && slices.ContainsFunc(e.Args, isZero)
}

// capRectified is Min for an x that is not negative, as in ReLU6, and needs no mask. As integers, the
// bits of -2x lose to those of any result, unless x is a NaN: then RISC-V's product is a positive NaN, which wins.
func capRectified(s vector.Strip, t tensor.Type, x vector.Value, ceiling float64) vector.Value {
	bits := func(v vector.Value) vector.Value { return s.Reinterpret(ir.Signed(t), v) }
	return s.Reinterpret(t, s.Max(bits(s.Min(x, vector.Const(ceiling))), bits(s.Mul(x, vector.Const(-2)))))
}

func buildMax(s vector.Strip, e *Expr, args []vector.Value) vector.Value {
	if !e.Type.IsFloat() {
		return s.Max(args[0], args[1])
	}
	if x, floor, ok := e.bound(args); ok {
		return s.AtLeast(x, floor)
	}
	return s.Maximum(args[0], args[1])
}

func buildRelu(s vector.Strip, e *Expr, args []vector.Value) vector.Value {
	if e.Type.IsFloat() {
		return s.Relu(args[0])
	}
	return s.Max(args[0], vector.Const(0))
}

func buildPRelu(s vector.Strip, e *Expr, args []vector.Value) vector.Value {
	x, slope := args[0], args[1]
	if e.Args[1].isPositive() && e.Args[1].Value.Float <= 1 {
		return s.Max(x, s.Mul(x, slope)) // a NaN is in both
	}
	negative := s.Min(x, vector.Const(0))
	return s.MulAdd(negative, slope, s.Relu(x))
}

func buildRem(s vector.Strip, e *Expr, args []vector.Value) vector.Value {
	if e.Type.IsFloat() {
		return vmath.Mod(s, args[0], args[1])
	}
	return s.Rem(args[0], args[1])
}

// Past lastExponent, only the powers of 0, 1 and -1 fit in an integer, and those go by the exponent's parity.
const lastExponent = 63

func buildPow(s vector.Strip, e *Expr, args []vector.Value) vector.Value {
	if e.Type.IsFloat() {
		return vmath.Pow(s, args[0], args[1])
	}
	zero, one := vector.Const(0), vector.Const(1)
	base, y := s.Splat(e.Type, args[0]), s.Splat(e.Type, args[1])
	negative := s.Lt(y, zero)
	vanishes := s.And(negative, s.Ne(s.Abs(base), one))
	beyond := s.Or(negative, s.Gt(y, vector.Const(lastExponent)))
	y = s.Select(beyond, s.Add(s.And(y, one), vector.Const(lastExponent-1)), y)
	power := s.Select(vanishes, s.Splat(e.Type, zero), one)
	for bit := 1; bit <= lastExponent; bit *= 2 {
		power = s.Select(s.Ne(s.And(y, vector.Const(bit)), zero), s.Mul(power, base), power)
		base = s.Mul(base, base)
	}
	return power
}

func buildSelect(s vector.Strip, e *Expr, args []vector.Value) vector.Value {
	if e.Type == vector.Bool {
		return s.Or(s.And(args[0], args[1]), s.And(s.Not(args[0]), args[2]))
	}
	return s.Select(args[0], args[1], args[2])
}

func buildConvert(s vector.Strip, e *Expr, args []vector.Value) vector.Value {
	// A scalar stays one, and so takes no vector register.
	if x, ok := args[0].(vector.Scalar); ok && e.Type != vector.Bool && x.Elem() != vector.Bool {
		return x.Convert(e.Type)
	}
	if e.Type == vector.Float32 && e.Args[0].Type == vector.Float16 && !s.Func().Target().IsGo() {
		return s.MulWide(args[0], vector.Const(1)) // it is exact too, and takes the X60 half as long
	}
	return s.Convert(e.Type, args[0])
}

func buildSaturate(s vector.Strip, e *Expr, args []vector.Value) vector.Value {
	return s.ConvertSaturated(e.Type, args[0])
}

func buildCustom(s vector.Strip, e *Expr, args []vector.Value) vector.Value {
	return s.Splat(e.Type, e.Code(s, args...))
}
