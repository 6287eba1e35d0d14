package kernel

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/vmath"
)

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
			nodes[e] = e.operation(s, args)
		}
		return nodes[e]
	}
	return value(e)
}

func (e *Expr) operation(s vector.Strip, args []vector.Value) vector.Value {
	if e.Kind == ExprCustom {
		return s.Splat(vector.Float32, e.Code(s, args...))
	}
	x, y := args[0], args[len(args)-1]
	switch e.Kind {
	case ExprAdd:
		return s.Add(x, y)
	case ExprSub:
		return s.Sub(x, y)
	case ExprMul:
		return s.Mul(x, y)
	case ExprDiv:
		if factor, ok := e.Args[1].reciprocal(); ok {
			return s.Mul(x, vector.Const(factor))
		}
		return s.Div(x, y)
	case ExprMin:
		return s.Min(x, y)
	case ExprMax:
		return s.Max(x, y)
	case ExprPRelu:
		if slope := e.Args[1]; slope.positive() && slope.Value <= 1 {
			return s.Max(x, s.Mul(x, y))
		}
		negative := s.Min(x, vector.Const(0))
		return s.MulAdd(negative, y, s.Relu(x))
	case ExprRelu:
		if e.Args[0].Kind == ExprOperand && coreOf(s.Func().Target()).Chains {
			// Telling a loaded NaN from a negative number takes a second instruction, which doubles the time there.
			return s.Reinterpret(vector.Float32, s.Max(s.Reinterpret(vector.Int32, x), vector.Const(0)))
		}
		return s.Relu(x)
	case ExprNeg:
		return s.Neg(x)
	case ExprAbs:
		return s.Abs(x)
	case ExprSqrt:
		return s.Sqrt(x)
	case ExprExp:
		return vmath.Exp(s, x)
	case ExprLog:
		return vmath.Log(s, x)
	case ExprSigmoid:
		return vmath.Sigmoid(s, x)
	case ExprSelect:
		return s.Select(s.Gt(x, vector.Const(0)), args[1], y)
	case ExprTanh:
		return vmath.Tanh(s, x)
	}
	return vmath.Erf(s, x)
}

// reciprocal returns 1/e, if e is a constant and that has all of its precision.
func (e *Expr) reciprocal() (float32, bool) {
	size := math.Abs(float64(e.Value))
	return 1 / e.Value, e.Kind == ExprConst && 0x1p-126 <= size && size <= 0x1p126
}

// kinds has, for each kind of node, its number of arguments and about how many cycles it takes for one register.
var kinds = [...]struct{ args, cycles int }{
	ExprAdd: {2, 1}, ExprSub: {2, 1}, ExprMul: {2, 1}, ExprDiv: {2, 40}, ExprMin: {2, 1}, ExprMax: {2, 1},
	ExprPRelu: {2, 3}, ExprRelu: {1, 1}, ExprNeg: {1, 2}, ExprAbs: {1, 2}, ExprSqrt: {1, 40},
	ExprExp: {1, 20}, ExprLog: {1, 45}, ExprSigmoid: {1, 25}, ExprTanh: {1, 30}, ExprErf: {1, 38},
	ExprSelect: {3, 4}, ExprCustom: {cycles: 10},
}

// MaxNodes is the most nodes that an [Expr] may have.
const MaxNodes = 1024

// Nodes lists each node of e once, after its arguments. It gives nothing for an
// e that has a nil argument, a cycle or more than MaxNodes.
func (e *Expr) Nodes() []*Expr {
	var list []*Expr
	finished := map[*Expr]bool{}
	var visit func(e *Expr) bool
	visit = func(e *Expr) bool {
		if done, seen := finished[e]; seen || e == nil || len(finished) == MaxNodes {
			return done
		}
		finished[e] = false
		for _, arg := range e.Args {
			if !visit(arg) {
				return false
			}
		}
		finished[e], list = true, append(list, e)
		return true
	}
	if !visit(e) {
		return nil
	}
	return list
}

// Substitute returns e with each leaf replaced. Shared nodes stay shared.
func (e *Expr) Substitute(replace func(leaf *Expr) *Expr) *Expr {
	done := map[*Expr]*Expr{}
	for _, node := range e.Nodes() {
		if len(node.Args) == 0 {
			done[node] = replace(node)
			continue
		}
		changed := *node
		changed.Args = nil
		for _, arg := range node.Args {
			changed.Args = append(changed.Args, done[arg])
		}
		done[node] = &changed
	}
	return done[e]
}

func (e *Expr) has(kind ExprKind) bool {
	return slices.ContainsFunc(e.Nodes(), func(node *Expr) bool { return node.Kind == kind })
}

// requireEpilogue checks e for an output of the given rank.
func (p *planner) requireEpilogue(e Epilogue, rank int) bool {
	for i, s := range e.Operands {
		p.require(len(s) == rank, "operand %d of the epilogue needs %d strides", i, rank)
	}
	nodes := e.Expr.Nodes()
	p.require(e.Expr == nil || nodes != nil, "the expression has a nil argument, a cycle or more than %d nodes", MaxNodes)
	for _, node := range nodes {
		switch {
		case node.Kind > ExprCustom:
			p.require(false, "the expression has a node of the unknown kind %d", node.Kind)
		case node.Kind == ExprCustom:
			p.require(node.Code != nil, "a Custom node of the expression has no code")
		case len(node.Args) != kinds[node.Kind].args:
			p.require(false, "a node of kind %d has %d arguments and needs %d", node.Kind, len(node.Args), kinds[node.Kind].args)
		case node.Kind == ExprOperand:
			p.require(0 <= node.Index && node.Index < len(e.Operands), "the expression reads operand %d, and there are strides for %d", node.Index, len(e.Operands))
		}
	}
	return p.err == nil
}

// cycles estimates what the epilogue takes for one vector register of results.
func (e Epilogue) cycles() float64 { return e.Expr.cycles() + 2*float64(len(e.Operands)) }

// cycles estimates the arithmetic of e for one vector register.
func (e *Expr) cycles() float64 {
	total := 0
	for _, node := range e.Nodes() {
		kind := node.Kind
		if kind == ExprDiv {
			if _, ok := node.Args[1].reciprocal(); ok {
				kind = ExprMul
			}
		}
		total += kinds[kind].cycles
	}
	return float64(total)
}
