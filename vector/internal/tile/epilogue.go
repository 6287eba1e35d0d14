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

// Results are vectors of one tile that go through an epilogue together.
type Results struct {
	Count int

	// Value returns result i, with its bias, and Store takes what the epilogue makes of it.
	Value func(i int) vector.Value
	Store func(i int, x vector.Value)

	// Load returns the lanes of an operand for result i, and IsShared whether those are the same for all.
	Load     func(operand tensor.Tensor, i int) vector.Value
	IsShared func(operand tensor.Tensor) bool
}

// HasPhases reports whether the epilogue narrows, as one that requantizes does. Each width needs its
// own vtype, and nothing is scheduled across a change of that. So it is best given several results at once.
func (e Epilogue) HasPhases() bool { return len(e.Expr.Phases()) > 1 }

// ApplyToAll computes the epilogue for some results and stores them. All go through one phase before the next starts.
func (e Epilogue) ApplyToAll(v vector.Strip, r Results) {
	phases := e.Expr.Phases()
	values := make([]vector.Value, r.Count)
	for n, phase := range phases {
		loaded := map[int]vector.Value{}
		for i := range values {
			if n == 0 {
				values[i] = r.Value(i)
			}
			values[i] = phase.Build(v, values[i], func(k int) vector.Value {
				// Without phases, the registers are better spent on the tile.
				if loaded[k] == nil || len(phases) == 1 || !r.IsShared(e.Operands[k]) {
					loaded[k] = r.Load(e.Operands[k], i)
				}
				return loaded[k]
			})
			if n == len(phases)-1 {
				r.Store(i, values[i])
			}
		}
	}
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
