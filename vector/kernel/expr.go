package kernel

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// An Epilogue is element-wise work that a kernel does, in float32, on each result before it stores it.
type Epilogue struct {
	Expr     *Expr     // nil stores the result as it is
	Operands []Strides // of each [Operand], over the kernel's output axes
}

// An Expr is a node of an element-wise expression. Nodes may be shared, and a
// shared node is computed once. Do not change one after it is made.
type Expr = expr.Expr

// Result is the value that the kernel itself computed, with its bias.
func Result() *Expr { return expr.Result(vector.Float32) }

// Operand is the matching element of the epilogue's operand i.
func Operand(i int) *Expr { return expr.Operand(i, vector.Float32) }

// Const is v everywhere.
func Const(v float32) *Expr { return expr.Const(vector.Float32, tensor.Float(float64(v))) }

// Add is x + y.
func Add(x, y *Expr) *Expr { return expr.Add(x, y) }

// Sub is x - y.
func Sub(x, y *Expr) *Expr { return expr.Sub(x, y) }

// Mul is x * y.
func Mul(x, y *Expr) *Expr { return expr.Mul(x, y) }

// Div is x / y. Division by a [Const] may be a product with its reciprocal, which is within 1.5 ULP.
func Div(x, y *Expr) *Expr { return expr.Div(x, y) }

// Min is the smaller of x and y, or a NaN if either is one.
func Min(x, y *Expr) *Expr { return expr.Min(x, y) }

// Max is the larger of x and y, or a NaN if either is one.
func Max(x, y *Expr) *Expr { return expr.Max(x, y) }

// Relu is 0 where x is negative, and x elsewhere.
func Relu(x *Expr) *Expr { return expr.Relu(x) }

// PRelu is x * slope where x is negative, and x elsewhere. The slope must be finite.
func PRelu(x, slope *Expr) *Expr { return expr.PRelu(x, slope) }

// Neg is -x.
func Neg(x *Expr) *Expr { return expr.Neg(x) }

// Abs is the magnitude of x.
func Abs(x *Expr) *Expr { return expr.Abs(x) }

// Sqrt is the square root of x.
func Sqrt(x *Expr) *Expr { return expr.Sqrt(x) }

// Exp is e to the power x.
func Exp(x *Expr) *Expr { return expr.Exp(x) }

// Log is the natural logarithm of x.
func Log(x *Expr) *Expr { return expr.Log(x) }

// Sigmoid is 1 / (1 + Exp(-x)).
func Sigmoid(x *Expr) *Expr { return expr.Sigmoid(x) }

// Tanh is the hyperbolic tangent of x.
func Tanh(x *Expr) *Expr { return expr.Tanh(x) }

// Erf is the error function of x.
func Erf(x *Expr) *Expr { return expr.Erf(x) }

// CustomCode is builder code that computes float32 lanes from the matching lanes of
// its arguments, each of which is a vector or a scalar. It is called for each vector
// of the generated code. Which elements share a vector depends on the kernel, so it
// must treat each lane alike and apart.
type CustomCode = expr.CustomCode

// Custom is what code computes from args. As nothing is known of that, it rules out Winograd's algorithm for floats.
func Custom(code CustomCode, args ...*Expr) *Expr { return expr.Custom(code, args...) }
