package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/symbolic"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// Up to maxWholeFloat, arithmetic on whole floats is exact, and a quotient is never rounded to a whole number.
const maxWholeFloat = 1 << 23

// evaluateSymbols returns the value of e, if a symbol can hold that exactly.
func evaluateSymbols(e *expr.Expr, operand func(int) symbol) (_ symbol, ok bool) {
	values := map[*expr.Expr]symbol{}
	for _, node := range e.Nodes() {
		switch node.Kind {
		case expr.KindOperand:
			values[node] = operand(node.Index)
		case expr.KindConst:
			values[node] = symbol{number: node.Value}
		default:
			values[node], ok = operate(node, each(node.Args, func(arg *expr.Expr) symbol { return values[arg] }))
			if !ok || !values[node].fits(node.Type) {
				return symbol{}, false
			}
		}
	}
	return values[e], true
}

// fits reports whether an element of a type holds each value of s exactly.
func (s symbol) fits(elem tensor.Type) bool {
	low, high := s.formula.Bounds()
	switch {
	case s.isNumber() || elem == vector.Bool:
		return true
	case elem.IsFloat():
		return -maxWholeFloat <= low && high <= maxWholeFloat
	}
	least, greatest := ir.Limits(elem)
	return s.formula.IsModerate() && least <= low && (high <= greatest || elem == vector.Uint64)
}

// operate returns the value of one operation.
func operate(e *expr.Expr, args []symbol) (s symbol, ok bool) {
	first, last := args[0], args[len(args)-1]
	switch {
	case !slices.ContainsFunc(args, func(s symbol) bool { return !s.isNumber() }):
		known := *e
		known.Args = each(upTo(len(args)), func(i int) *expr.Expr { return expr.Operand(i, e.Args[i].Type) })
		return symbol{number: known.Eval(tensor.Number{}, func(i int) tensor.Number { return args[i].number })}, true
	case e.Kind == expr.KindSelect && first.isNumber():
		return args[2-first.number.Int], true
	case first.divisor > 1 && len(args) == 1:
		return first.rounded(e)
	case e.Kind == expr.KindMul && e.Type.IsFloat() && last.isNumber():
		return first.scaled(e.Type, last.number.Float)
	case e.Kind == expr.KindMul && e.Type.IsFloat() && first.isNumber():
		return last.scaled(e.Type, first.number.Float)
	}
	wholes := make([]symbolic.Int, len(args))
	for i, arg := range args {
		wholes[i], ok = arg.whole(e.Args[i].Type)
		if !ok {
			return s, false
		}
	}
	if e.Kind == expr.KindDiv && e.Type.IsFloat() {
		return fraction(e.Type, wholes[0], wholes[1])
	}
	result, ok := operateOnWholes(e, wholes)
	return symbolOf(e.Type, result), ok
}

// fraction returns the float x / y.
func fraction(elem tensor.Type, x, y symbolic.Int) (_ symbol, ok bool) {
	if !symbolic.AtMost(symbolic.Const(1), y) {
		return symbol{}, false
	}
	if quotient, ok := x.Quotient(y); ok {
		return symbolOf(elem, quotient), true
	}
	divisor, known := y.Known()
	return symbol{formula: x, divisor: int(divisor)}, known && !x.IsConst()
}

// scaled returns s times a factor with a few binary places, such as 0.5.
func (s symbol) scaled(elem tensor.Type, factor float64) (_ symbol, ok bool) {
	const finest = 256
	for divisor := 1; divisor <= finest && s.divisor == 1; divisor *= 2 {
		multiple := factor * float64(divisor)
		if multiple == math.Trunc(multiple) && math.Abs(multiple) <= maxWholeFloat {
			return fraction(elem, s.formula.Times(int(multiple)), symbolic.Const(divisor))
		}
	}
	return s, false
}

// rounded returns the whole number that e makes of a fraction.
func (s symbol) rounded(e *expr.Expr) (_ symbol, ok bool) {
	if e.Kind == expr.KindCeil {
		return symbolOf(e.Type, s.formula.CeilDiv(s.divisor)), isNatural(s.formula)
	}
	cuts := e.Kind == expr.KindConvert && e.Type.IsInteger() || e.Kind == expr.KindFloor && isNatural(s.formula)
	return symbolOf(e.Type, s.formula.Div(symbolic.Const(s.divisor))), cuts
}

func isNatural(x symbolic.Int) bool { return symbolic.AtMost(symbolic.Const(0), x) }

// operateOnWholes is operate for whole numbers. A bool is 0 or 1.
func operateOnWholes(e *expr.Expr, args []symbolic.Int) (result symbolic.Int, ok bool) {
	x, y := args[0], args[len(args)-1]
	zero, one := symbolic.Const(0), symbolic.Const(1)
	differs := func(x, y symbolic.Int) symbolic.Int { return symbolic.Less(x, y).Add(symbolic.Less(y, x)) }
	isLogic := e.Type == vector.Bool
	switch e.Kind {
	case expr.KindAdd:
		return x.Add(y), true
	case expr.KindSub:
		return x.Sub(y), true
	case expr.KindMul:
		return x.Mul(y), true
	case expr.KindDiv:
		return x.Div(y), !y.Is(0)
	case expr.KindRem:
		return x.Sub(x.Div(y).Mul(y)), !y.Is(0)
	case expr.KindMin, expr.KindMinNumber:
		return symbolic.Min(x, y), true
	case expr.KindMax, expr.KindMaxNumber:
		return symbolic.Max(x, y), true
	case expr.KindRelu:
		return symbolic.Max(x, zero), true
	case expr.KindNeg:
		return x.Times(-1), true
	case expr.KindAbs:
		return symbolic.Max(x, x.Times(-1)), true
	case expr.KindFloor, expr.KindCeil, expr.KindRound:
		return x, true
	case expr.KindConvert:
		if isLogic {
			return differs(x, zero), true
		}
		return x, true
	case expr.KindEq:
		return one.Sub(differs(x, y)), true
	case expr.KindLt:
		return symbolic.Less(x, y), true
	case expr.KindLe:
		return one.Sub(symbolic.Less(y, x)), true
	case expr.KindNot:
		return one.Sub(x), isLogic
	case expr.KindAnd:
		return symbolic.Min(x, y), isLogic
	case expr.KindOr:
		return symbolic.Max(x, y), isLogic
	case expr.KindXor:
		return differs(x, y), isLogic
	case expr.KindSelect:
		chosen := y.Add(x.Mul(args[1].Sub(y)))
		// The formula alone would hide that the result lies between the two.
		low, high := symbolic.Min(args[1], y), symbolic.Max(args[1], y)
		return symbolic.Min(symbolic.Max(chosen, low), high), true
	}
	return result, false
}
