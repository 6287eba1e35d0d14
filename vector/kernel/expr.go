package kernel

import (
	"math"

	"github.com/rvasm/rvasm/vector"
)

// An Epilogue is element-wise work that a kernel does on each result before it
// stores it.
type Epilogue struct {
	Expr     *Expr     // nil stores the result as it is
	Operands []Strides // of each [Operand], over the kernel's output axes
}

// An ExprKind is the operation at one node of an [Expr].
type ExprKind uint8

// The kinds of node, each named after the function that makes it.
const (
	ExprResult ExprKind = iota
	ExprOperand
	ExprConst
	ExprAdd
	ExprSub
	ExprMul
	ExprDiv
	ExprMin
	ExprMax
	ExprPRelu
	ExprRelu
	ExprNeg
	ExprAbs
	ExprSqrt
	ExprExp
	ExprLog
	ExprSigmoid
	ExprTanh
	ExprErf
	ExprSelect
	ExprCustom
)

// An Expr is a node of an element-wise expression. Nodes may be shared, and a
// shared node is computed once. Do not change one after it is made.
type Expr struct {
	Kind  ExprKind
	Args  []*Expr
	Index int        // of an ExprOperand
	Value float32    // of an ExprConst
	Code  CustomCode // of an ExprCustom
}

func apply(kind ExprKind, args ...*Expr) *Expr { return &Expr{Kind: kind, Args: args} }

// Result is the value that the kernel itself computed.
func Result() *Expr { return apply(ExprResult) }

// Operand is the matching element of the epilogue's operand i.
func Operand(i int) *Expr { return &Expr{Kind: ExprOperand, Index: i} }

// Const is v everywhere.
func Const(v float32) *Expr { return &Expr{Kind: ExprConst, Value: v} }

// Add is x + y.
func Add(x, y *Expr) *Expr { return apply(ExprAdd, x, y) }

// Sub is x - y.
func Sub(x, y *Expr) *Expr { return apply(ExprSub, x, y) }

// Mul is x * y.
func Mul(x, y *Expr) *Expr { return apply(ExprMul, x, y) }

// Div is x / y. Division by a [Const] may be a product with its reciprocal, which is within 1.5 ULP.
func Div(x, y *Expr) *Expr { return apply(ExprDiv, x, y) }

// Min is the smaller of x and y. If one is a NaN it is the other.
func Min(x, y *Expr) *Expr { return apply(ExprMin, x, y) }

// Max is the larger of x and y. If one is a NaN it is the other.
func Max(x, y *Expr) *Expr { return apply(ExprMax, x, y) }

// Relu is 0 where x is negative, and x elsewhere. Unlike [Max], it keeps a NaN. But from VLEN 512
// on, an [Operand] with its sign bit set gives 0 even if it is a NaN; RISC-V itself makes no such NaN.
func Relu(x *Expr) *Expr { return apply(ExprRelu, x) }

// PRelu is x * slope where x is negative, and x elsewhere. The slope must be finite.
func PRelu(x, slope *Expr) *Expr { return apply(ExprPRelu, x, slope) }

// Neg is -x.
func Neg(x *Expr) *Expr { return apply(ExprNeg, x) }

// Abs is the magnitude of x.
func Abs(x *Expr) *Expr { return apply(ExprAbs, x) }

// Sqrt is the square root of x.
func Sqrt(x *Expr) *Expr { return apply(ExprSqrt, x) }

// Exp is e to the power x.
func Exp(x *Expr) *Expr { return apply(ExprExp, x) }

// Log is the natural logarithm of x.
func Log(x *Expr) *Expr { return apply(ExprLog, x) }

// Sigmoid is 1 / (1 + Exp(-x)).
func Sigmoid(x *Expr) *Expr { return apply(ExprSigmoid, x) }

// Tanh is the hyperbolic tangent of x.
func Tanh(x *Expr) *Expr { return apply(ExprTanh, x) }

// Erf is the error function of x.
func Erf(x *Expr) *Expr { return apply(ExprErf, x) }

// Select is x where c is positive, and y elsewhere.
func Select(c, x, y *Expr) *Expr { return apply(ExprSelect, c, x, y) }

// CustomCode is builder code that computes float32 lanes from the matching lanes of
// its arguments, each of which is a vector or a scalar. It is called for each vector
// of the generated code. Which elements share a vector depends on the kernel, so it
// must treat each lane alike and apart.
type CustomCode func(s vector.Strip, args ...vector.Value) vector.Value

// Custom is what code computes from args.
func Custom(code CustomCode, args ...*Expr) *Expr {
	return &Expr{Kind: ExprCustom, Args: args, Code: code}
}

// Monotone reports whether e, which is well formed, is known to read no operand and never to fall as
// [Result] rises, so that it commutes with a max-pool. A nil Expr does.
func (e *Expr) Monotone() bool {
	if e == nil {
		return true
	}
	switch e.Kind {
	case ExprResult, ExprConst:
		return true
	case ExprAdd, ExprMin, ExprMax:
		return e.Args[0].Monotone() && e.Args[1].Monotone()
	case ExprSub:
		return e.Args[1].Kind == ExprConst && e.Args[0].Monotone()
	case ExprMul:
		return e.Args[1].positive() && e.Args[0].Monotone() || e.Args[0].positive() && e.Args[1].Monotone()
	case ExprDiv, ExprPRelu:
		return e.Args[1].positive() && e.Args[0].Monotone()
	case ExprRelu, ExprExp, ExprSigmoid, ExprTanh, ExprErf:
		return e.Args[0].Monotone()
	}
	return false
}

func (e *Expr) positive() bool {
	return e.Kind == ExprConst && e.Value > 0 && e.Value <= math.MaxFloat32
}
