package tile

import (
	"cmp"
	"fmt"
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// An Arithmetic is how a tile combines terms. A tile is written once, and gets its types from this.
type Arithmetic interface {
	// Type returns that of the result. The lanes of a tile follow it.
	Type() tensor.Type
	// Vectors returns how many vectors a [Partial] has.
	Vectors() int
	// Identity returns the result for no terms.
	Identity() tensor.Number
	// LongestChain returns the most terms that one accumulator takes and stays accurate.
	LongestChain() int

	// Input prepares loaded data, a vector or a scalar, for any number of calls of Add.
	Input(v vector.Strip, x vector.Value) vector.Value
	// Start returns the partial result that has the value x, which is no NaN.
	Start(v vector.Strip, x vector.Value) Partial
	// Add takes one more term, with its weight if the arithmetic has weights.
	Add(v vector.Strip, sofar Partial, x vector.Value, weight ...vector.Value) Partial
	// Finish returns the result.
	Finish(v vector.Strip, sofar Partial) vector.Value
}

// A Partial is the state of one accumulator. It is nil before the first term.
type Partial []vector.Value

// Products is the arithmetic of a weighted sum.
type Products struct {
	// Factor is the type in which data and weights are multiplied, and Sum that in which the products are
	// added. Where they are not set, floats keep their type, and 8-bit integers take int16 and int32, which is exact.
	Factor, Sum tensor.Type

	// Zero is taken from each element of integer data. It is also what padding holds.
	Zero int

	data tensor.Type
}

// For returns a with the types filled in for data of type t.
func (a Products) For(t tensor.Type) Products {
	a.data = t
	if t.IsInteger() {
		a.Factor, a.Sum = cmp.Or(a.Factor, vector.Int16), cmp.Or(a.Sum, vector.Int32)
	}
	a.Factor = cmp.Or(a.Factor, t)
	a.Sum = cmp.Or(a.Sum, a.Factor)
	return a
}

// Check returns an error unless a can multiply its data by weights of the given type.
func (a Products) Check(weights tensor.Type) error {
	isByte := func(t tensor.Type) bool { return t == vector.Int8 || t == vector.Uint8 }
	least, greatest := ir.Limits(a.data)
	floats := a.data.IsFloat() && weights.IsFloat() && a.Factor.IsFloat() && a.Sum.IsFloat()
	switch {
	case isByte(a.data) && (int64(a.Zero) < least || int64(a.Zero) > greatest), !isByte(a.data) && a.Zero != 0:
		return fmt.Errorf("%d is no zero point for %v", a.Zero, a.data)
	case isByte(a.data) && isByte(weights) && a.Factor == vector.Int16 && a.Sum == vector.Int32:
		return nil
	case floats && a.Factor.Bits() <= a.Sum.Bits() && a.Sum != vector.Float64:
		return nil
	}
	const message = "products of %v and %v, as %v with sums in %v, are not supported"
	return fmt.Errorf(message, a.data, weights, a.Factor, a.Sum)
}

// Type implements [Arithmetic].
func (a Products) Type() tensor.Type { return a.Sum }

// Vectors implements [Arithmetic].
func (Products) Vectors() int { return 1 }

// Identity implements [Arithmetic].
func (Products) Identity() tensor.Number { return tensor.Number{} }

// LongestChain implements [Arithmetic].
func (a Products) LongestChain() int {
	switch a.Sum {
	case vector.Float32:
		return 8192 // even if each addition rounds the same way, that is an error of 2.5e-4
	case vector.Float16:
		return 512 // the last term still has two bits
	}
	return math.MaxInt
}

// TakesScalars reports whether data cost nothing to prepare as scalars. Otherwise a tile that
// loads them so is faster on a copy of the values of [Products.Factors].
func (a Products) TakesScalars() bool {
	return a.Zero == 0 && (a.data == a.Factor || a.data.IsInteger())
}

// Factors returns the expression that prepares data as [Products.Input] does, and the arithmetic for its values.
func (a Products) Factors(data tensor.Tensor) (Epilogue, Products) {
	factor := expr.Convert(a.Factor, expr.Operand(0, data.Type))
	if a.Zero != 0 {
		// It cannot saturate, and this form is the faster one.
		factor = expr.AddSaturated(factor, expr.Like(factor, -float64(a.Zero)))
	}
	a.Zero = 0
	return Epilogue{factor, []tensor.Tensor{data}}, a.For(a.Factor)
}

// Weights returns the expression that makes factors of weights: a tensor, and perhaps another with its zero points.
func (a Products) Weights(weights Space) Epilogue {
	factor := expr.Convert(a.Factor, expr.Operand(0, weights[0].Type))
	if len(weights) > 1 {
		factor = expr.Sub(factor, expr.Convert(a.Factor, expr.Operand(1, weights[1].Type)))
	}
	return Epilogue{factor, weights}
}

// Input implements [Arithmetic].
func (a Products) Input(v vector.Strip, x vector.Value) vector.Value {
	scalar, isScalar := x.(vector.Scalar)
	switch {
	case a.Zero != 0:
		return v.Reinterpret(a.Factor, v.SubWide(x, vector.Const(a.Zero)))
	case a.data == a.Factor:
		return x
	case isScalar:
		return scalar.Convert(a.Factor)
	}
	return v.Convert(a.Factor, x)
}

// Start implements [Arithmetic].
func (a Products) Start(v vector.Strip, x vector.Value) Partial { return Partial{v.Splat(a.Sum, x)} }

// Add implements [Arithmetic].
func (a Products) Add(v vector.Strip, sofar Partial, x vector.Value, weight ...vector.Value) Partial {
	widens := a.Sum != a.Factor
	switch {
	case sofar == nil && widens:
		return Partial{v.MulWide(x, weight[0])}
	case sofar == nil:
		return Partial{v.Mul(x, weight[0])}
	case widens:
		return Partial{v.MulAddWide(x, weight[0], sofar[0])}
	}
	return Partial{v.MulAdd(x, weight[0], sofar[0])}
}

// Finish implements [Arithmetic].
func (Products) Finish(_ vector.Strip, sofar Partial) vector.Value { return sofar[0] }

// Total is the arithmetic of a plain sum, in float32.
type Total struct{ Products }

// NewTotal returns the Total for data of type t with a zero point.
func NewTotal(t tensor.Type, zero int) Total {
	return Total{Products{Factor: vector.Float32, Sum: vector.Float32, Zero: zero}.For(t)}
}

// Input implements [Arithmetic].
func (a Total) Input(v vector.Strip, x vector.Value) vector.Value {
	if a.data != a.Sum {
		x = v.Convert(a.Sum, x)
	}
	if a.Zero != 0 {
		x = v.Sub(x, vector.Const(a.Zero))
	}
	return x
}

// Add implements [Arithmetic].
func (Total) Add(v vector.Strip, sofar Partial, x vector.Value, _ ...vector.Value) Partial {
	if sofar == nil {
		return Partial{x}
	}
	return Partial{v.Add(sofar[0], x)}
}

// Greatest is the arithmetic of a maximum that keeps a NaN. The machine's own passes over one, so
// floats have a sum of squares beside it as a witness: that is a NaN exactly if some term is.
type Greatest struct{ Of tensor.Type }

// Type implements [Arithmetic].
func (a Greatest) Type() tensor.Type { return a.Of }

// Vectors implements [Arithmetic].
func (a Greatest) Vectors() int {
	if a.Of.IsFloat() {
		return 2
	}
	return 1
}

// Identity implements [Arithmetic].
func (a Greatest) Identity() tensor.Number {
	if a.Of.IsFloat() {
		return tensor.Float(math.Inf(-1))
	}
	least, _ := ir.Limits(a.Of)
	return tensor.Int(least)
}

// LongestChain implements [Arithmetic].
func (Greatest) LongestChain() int { return math.MaxInt }

// Input implements [Arithmetic].
func (Greatest) Input(_ vector.Strip, x vector.Value) vector.Value { return x }

// Start implements [Arithmetic].
func (a Greatest) Start(v vector.Strip, x vector.Value) Partial {
	start := Partial{v.Splat(a.Of, x)}
	if a.Of.IsFloat() {
		start = append(start, v.Splat(a.Of, vector.Const(0)))
	}
	return start
}

// Add implements [Arithmetic].
func (a Greatest) Add(v vector.Strip, sofar Partial, x vector.Value, _ ...vector.Value) Partial {
	switch {
	case sofar == nil && a.Of.IsFloat():
		return Partial{x, v.Mul(x, x)}
	case sofar == nil:
		return Partial{x}
	case a.Of.IsFloat():
		return Partial{v.Max(sofar[0], x), v.MulAdd(x, x, sofar[1])}
	}
	return Partial{v.Max(sofar[0], x)}
}

// Finish implements [Arithmetic].
func (a Greatest) Finish(v vector.Strip, sofar Partial) vector.Value {
	if !a.Of.IsFloat() {
		return sofar[0]
	}
	witness := sofar[1]
	return v.Select(v.Eq(witness, witness), sofar[0], witness)
}
