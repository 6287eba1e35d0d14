package kernel

import "github.com/rvasm/rvasm/vector"

// loadLanes returns the elements of x that lie stride apart. With stride zero that is a scalar, which takes no vector register.
func loadLanes(s vector.Strip, x vector.Slice, stride int) vector.Value {
	if stride == 0 {
		return s.Func().Load(x)
	}
	return s.LoadStrided(x, vector.Const(stride))
}

// apply computes the epilogue for lanes that run along the given axis of the
// output, from the element with the given index. Its operands are in buffers.
func (e Epilogue) apply(s vector.Strip, result vector.Value, buffers []vector.Slice, along int, index ...vector.Scalar) vector.Value {
	return e.Expr.build(s, result, func(i int) vector.Value {
		return loadLanes(s, e.Operands[i].at(buffers[i], index...), e.Operands[i][along])
	})
}

// build computes e, each shared node and each operand once.
func (e *Expr) build(s vector.Strip, result vector.Value, operand func(int) vector.Value) vector.Value {
	if e == nil {
		return result
	}
	nodes, operands := map[*Expr]vector.Value{}, map[int]vector.Value{}
	var value func(e *Expr) vector.Value
	value = func(e *Expr) vector.Value {
		switch {
		case e.Kind == ExprResult:
			return result
		case e.Kind == ExprConst:
			return s.Func().Typed(vector.Float32, vector.Const(e.Value))
		case e.Kind == ExprOperand:
			if operands[e.Index] == nil {
				operands[e.Index] = operand(e.Index)
			}
			return operands[e.Index]
		case nodes[e] == nil:
			args := make([]vector.Value, len(e.Args))
			for i, arg := range e.Args {
				args[i] = value(arg)
			}
			nodes[e] = e.operation(s, args[0], args[len(args)-1])
		}
		return nodes[e]
	}
	return value(e)
}

func (e *Expr) operation(s vector.Strip, x, y vector.Value) vector.Value {
	switch e.Kind {
	case ExprAdd:
		return s.Add(x, y)
	case ExprSub:
		return s.Sub(x, y)
	case ExprMul:
		return s.Mul(x, y)
	case ExprDiv:
		return s.Div(x, y)
	case ExprMin:
		return s.Min(x, y)
	case ExprMax:
		if e.Args[1].Kind == ExprConst && e.Args[1].Value == 0 {
			return s.Relu(x)
		}
		return s.Max(x, y)
	case ExprNeg:
		return s.Neg(x)
	case ExprAbs:
		return s.Abs(x)
	case ExprSqrt:
		return s.Sqrt(x)
	}
	return nil
}

// requireEpilogue checks e for an output of the given rank.
func (p *planner) requireEpilogue(e Epilogue, rank int) bool {
	for i, s := range e.Operands {
		p.require(len(s) == rank, "operand %d of the epilogue needs %d strides", i, rank)
	}
	return p.err == nil
}

// cycles estimates what the epilogue takes for one vector register of results.
func (e Epilogue) cycles() float64 {
	if e.Expr == nil {
		return 0
	}
	return 1 + 2*float64(len(e.Operands))
}
