package expr

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// Eval computes e for one element: floats in float64, and integers exactly. It knows nothing of custom nodes.
func (e *Expr) Eval(result tensor.Number, operand func(int) tensor.Number) tensor.Number {
	if e == nil {
		return result
	}
	arg := func(i int) tensor.Number { return e.Args[i].Eval(result, operand) }
	switch e.Kind {
	case KindResult:
		return result
	case KindOperand:
		return operand(e.Index)
	case KindConst:
		return e.Value
	case KindSelect:
		return arg(2 - int(arg(0).Int))
	}
	x := arg(0)
	var y tensor.Number
	switch {
	case len(e.Args) < 2:
	case e.Args[1] == e.Args[0]: // or a chain of squares would take exponential time
		y = x
	default:
		y = arg(1)
	}
	return e.apply(x, y)
}

func (e *Expr) apply(x, y tensor.Number) tensor.Number {
	info, from := &kinds[e.Kind], e.Args[0].Type
	switch {
	case info.convert != nil:
		return info.convert(x, from, e.Type)
	case from.IsFloat() && info.compares:
		return tensor.Int(int64(info.float(x.Float, y.Float)))
	case from.IsFloat():
		return tensor.Float(info.float(x.Float, y.Float))
	case e.Kind == KindAddSaturated:
		return tensor.Int(info.integer(x.Int, y.Int)).Saturate(vector.Int64, e.Type)
	case e.Type == vector.Bool:
		return tensor.Int(info.integer(x.Int, y.Int) & 1)
	}
	return tensor.Int(info.integer(x.Int, y.Int)).Fit(e.Type)
}
