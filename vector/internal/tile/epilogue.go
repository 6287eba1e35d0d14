package tile

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// An Epilogue is element-wise work that a kernel does on each result before it stores it.
type Epilogue struct {
	Expr     *expr.Expr      // nil stores the result as it is
	Operands []tensor.Tensor // over the axes of the results
}

// Apply computes the epilogue for lanes that run along an axis of the results, from the one with the given index.
func (e Epilogue) Apply(s Stage, v vector.Strip, result vector.Value, along int, index ...vector.Scalar) vector.Value {
	return e.Expr.Build(v, result, func(i int) vector.Value {
		return s.LoadLanes(v, e.Operands[i], along, index...)
	})
}

// Restate returns e with each operand changed alike.
func (e Epilogue) Restate(change func(tensor.Tensor) tensor.Tensor) Epilogue {
	e.Operands = slices.Clone(e.Operands)
	for i, t := range e.Operands {
		e.Operands[i] = change(t)
	}
	return e
}

// WithOperand returns e with one more operand, and the node that reads it.
func (e Epilogue) WithOperand(t tensor.Tensor) (Epilogue, *expr.Expr) {
	node := expr.Operand(len(e.Operands), t.Type)
	e.Operands = append(slices.Clip(e.Operands), t)
	return e, node
}

// Cycles estimates what the epilogue takes for one vector register of results.
func (e Epilogue) Cycles() float64 {
	const operandCycles = 2
	return e.Expr.Cycles() + operandCycles*float64(len(e.Operands))
}

func (e Epilogue) resultLeaves() []*expr.Expr {
	return slices.DeleteFunc(e.Expr.Nodes(), func(node *expr.Expr) bool { return node.Kind != expr.KindResult })
}
