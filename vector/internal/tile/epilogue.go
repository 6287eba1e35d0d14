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

	// Park, if it is set, returns memory in which result i can wait until it is stored.
	Park func(i int) vector.Slice
}

// HasPhases reports whether the epilogue narrows, as one that requantizes does. Each width needs its
// own vtype, and nothing is scheduled across a change of that. So it is best given several results at once.
func (e Epilogue) HasPhases() bool { return len(e.Expr.Phases()) > 1 }

// IsLong reports whether the epilogue is a long chain of operations, as SiLU is. On one vector at a
// time it waits for each of its results, so it needs the registers to work on several at once.
func (e Epilogue) IsLong() bool {
	const leastCycles = 12
	return e.Expr.Cycles() >= leastCycles && !e.HasPhases()
}

// ParksIn reports whether results of a type should wait for the epilogue in out, whose lanes run along an axis.
func (e Epilogue) ParksIn(out tensor.Tensor, results tensor.Type, along int) bool {
	mayOverlap := func(t tensor.Tensor) bool {
		return t.Place.Buffer == out.Place.Buffer && t.Place.Index == out.Place.Index
	}
	return e.IsLong() && out.Type == results && out.Strides[along] == 1 && !slices.ContainsFunc(e.Operands, mayOverlap)
}

// parked stores all but the first few results, and returns r with those taken from memory.
func (r Results) parked(v vector.Strip) Results {
	const kept = 2 // to work on while the others are stored
	if r.Park == nil || r.Count <= kept || v.Func().Target().IsGo() {
		return r
	}
	first := make([]vector.Value, kept)
	for i := range r.Count {
		if i < kept {
			first[i] = r.Value(i)
		} else {
			v.Store(r.Park(i), r.Value(i))
		}
	}
	r.Value = func(i int) vector.Value {
		if i < kept {
			return first[i]
		}
		return v.Load(r.Park(i))
	}
	return r
}

// ApplyToAll computes the epilogue for some results and stores them. All go through one phase before the next starts.
func (e Epilogue) ApplyToAll(v vector.Strip, r Results) {
	r = r.parked(v)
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
