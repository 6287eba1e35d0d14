// Package expr is the typed, element-wise expressions that kernels apply to their results.
// One table has each kind of node with its types, its builder code, its meaning and its cost.
package expr

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// An Expr is a node of an element-wise expression. Nodes may be shared, and a
// shared node is computed once. Do not change one after it is made.
type Expr struct {
	Kind  Kind
	Type  tensor.Type // of its value
	Args  []*Expr
	Index int           // of an operand
	Value tensor.Number // of a constant
	Code  CustomCode    // of a custom node
}

// CustomCode is builder code that computes float32 lanes from the matching lanes of
// its arguments, each of which is a vector or a scalar. It is called for each vector
// of the generated code. Which elements share a vector depends on the kernel, so it
// must treat each lane alike and apart.
type CustomCode func(s vector.Strip, args ...vector.Value) vector.Value

// New returns a node whose type follows from its kind and its arguments.
func New(kind Kind, args ...*Expr) *Expr {
	e := &Expr{Kind: kind, Args: args, Type: vector.Bool}
	last := args[len(args)-1]
	if last != nil && !kinds[kind].compares {
		e.Type = last.Type
	}
	return e
}

// Result is the value that the kernel itself computed, which has the type t.
func Result(t tensor.Type) *Expr { return &Expr{Kind: KindResult, Type: t} }

// Operand is the matching element of operand i, which has the type t.
func Operand(i int, t tensor.Type) *Expr { return &Expr{Kind: KindOperand, Type: t, Index: i} }

// Const is n, as far as the type t holds it, everywhere.
func Const(t tensor.Type, n tensor.Number) *Expr {
	return &Expr{Kind: KindConst, Type: t, Value: n.Fit(t)}
}

// Like is the constant x in the type of e.
func Like(e *Expr, x float64) *Expr {
	return Const(e.Type, tensor.Float(x).Convert(vector.Float64, e.Type))
}

// Add is x + y. Integers wrap around.
func Add(x, y *Expr) *Expr { return New(KindAdd, x, y) }

// AddSaturated is x + y, or the nearest integer that their type holds.
func AddSaturated(x, y *Expr) *Expr { return New(KindAddSaturated, x, y) }

// Sub is x - y.
func Sub(x, y *Expr) *Expr { return New(KindSub, x, y) }

// Mul is x * y.
func Mul(x, y *Expr) *Expr { return New(KindMul, x, y) }

// Div is x / y. For floats, division by a constant may be a product with its reciprocal, which is
// within 1.5 ULP. Integers are cut toward zero, and one that is divided by zero has all bits set.
func Div(x, y *Expr) *Expr { return New(KindDiv, x, y) }

// Quotient is x / y, given inverse = 1 / y, in an eighth of the time of a division and as exact at ties.
// It is for quantizing: a result beyond a million may be any other beyond that, of the same sign.
func Quotient(x, y, inverse *Expr) *Expr { return New(KindQuotient, x, y, inverse) }

// Min is the smaller of x and y, or a NaN if either is one.
func Min(x, y *Expr) *Expr { return New(KindMin, x, y) }

// Max is the larger of x and y, or a NaN if either is one.
func Max(x, y *Expr) *Expr { return New(KindMax, x, y) }

// MinNumber is a faster [Min] that passes over a NaN.
func MinNumber(x, y *Expr) *Expr { return New(KindMinNumber, x, y) }

// MaxNumber is a faster [Max] that passes over a NaN.
func MaxNumber(x, y *Expr) *Expr { return New(KindMaxNumber, x, y) }

// Relu is 0 where x is negative, and x elsewhere.
func Relu(x *Expr) *Expr { return New(KindRelu, x) }

// PRelu is x * slope where x is negative, and x elsewhere. The slope must be finite.
func PRelu(x, slope *Expr) *Expr { return New(KindPRelu, x, slope) }

// Neg is -x.
func Neg(x *Expr) *Expr { return New(KindNeg, x) }

// Abs is the magnitude of x.
func Abs(x *Expr) *Expr { return New(KindAbs, x) }

// Sqrt is the square root of x.
func Sqrt(x *Expr) *Expr { return New(KindSqrt, x) }

// Exp is e to the power x.
func Exp(x *Expr) *Expr { return New(KindExp, x) }

// Log is the natural logarithm of x.
func Log(x *Expr) *Expr { return New(KindLog, x) }

// Sigmoid is 1 / (1 + Exp(-x)).
func Sigmoid(x *Expr) *Expr { return New(KindSigmoid, x) }

// Tanh is the hyperbolic tangent of x.
func Tanh(x *Expr) *Expr { return New(KindTanh, x) }

// Erf is the error function of x.
func Erf(x *Expr) *Expr { return New(KindErf, x) }

// Sin is the sine of x.
func Sin(x *Expr) *Expr { return New(KindSin, x) }

// Cos is the cosine of x.
func Cos(x *Expr) *Expr { return New(KindCos, x) }

// Pow is x to the power y. That of integers is cut toward zero, and means nothing if it overflows.
func Pow(x, y *Expr) *Expr { return New(KindPow, x, y) }

// Rem is the remainder of x / y, with the sign of x. For integers it is x where y is zero.
func Rem(x, y *Expr) *Expr { return New(KindRem, x, y) }

// Floor is the greatest whole number that is at most x.
func Floor(x *Expr) *Expr { return New(KindFloor, x) }

// Ceil is the least whole number that is at least x.
func Ceil(x *Expr) *Expr { return New(KindCeil, x) }

// Gate is a faster x * Sigmoid(y), for a y that is a NaN only where x is one.
func Gate(x, y *Expr) *Expr { return New(KindGate, x, y) }

// Silu is x * Sigmoid(x).
func Silu(x *Expr) *Expr { return Gate(x, x) }

// Gelu is x * (1 + Erf(x/√2)) / 2.
func Gelu(x *Expr) *Expr { return New(KindGelu, x) }

// Round is the whole number that is nearest to x, and of two the even one.
func Round(x *Expr) *Expr { return New(KindRound, x) }

// Eq is the Bool x == y.
func Eq(x, y *Expr) *Expr { return New(KindEq, x, y) }

// Lt is the Bool x < y.
func Lt(x, y *Expr) *Expr { return New(KindLt, x, y) }

// Le is the Bool x <= y.
func Le(x, y *Expr) *Expr { return New(KindLe, x, y) }

// And is x && y, or for integers x & y.
func And(x, y *Expr) *Expr { return New(KindAnd, x, y) }

// Or is x || y, or for integers x | y.
func Or(x, y *Expr) *Expr { return New(KindOr, x, y) }

// Xor is x != y, or for integers x ^ y.
func Xor(x, y *Expr) *Expr { return New(KindXor, x, y) }

// Not is !x, or for an integer ^x.
func Not(x *Expr) *Expr { return New(KindNot, x) }

// Select is x where the Bool c holds, and y elsewhere.
func Select(c, x, y *Expr) *Expr { return New(KindSelect, c, x, y) }

// Convert is x as another type, by the rules of [tensor.Number.Convert].
func Convert(to tensor.Type, x *Expr) *Expr { return retype(KindConvert, to, x) }

// Saturate is the value of an integer type that is nearest to x, by the rules of [tensor.Number.Saturate].
func Saturate(to tensor.Type, x *Expr) *Expr { return retype(KindSaturate, to, x) }

func retype(kind Kind, to tensor.Type, x *Expr) *Expr {
	switch {
	case x != nil && x.Type == to:
		return x
	case x != nil && x.Kind == KindConst:
		return Const(to, kinds[kind].convert(x.Value, x.Type, to))
	}
	return &Expr{Kind: kind, Type: to, Args: []*Expr{x}}
}

// Custom is the float32 that code computes from args.
func Custom(code CustomCode, args ...*Expr) *Expr {
	return &Expr{Kind: KindCustom, Type: vector.Float32, Args: args, Code: code}
}
