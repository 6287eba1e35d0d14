package recurrent

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/elementwise"
	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// The axes of x and y.
const (
	timeAxis = iota
	batchAxis
)

// A job is a call of a layer, with its scratch memory.
type job struct {
	Layer
	*tile.Planner
	call   op.Call
	hidden int // the elements of a state

	fromInput tensor.Tensor   // the inputs' share of each gate, over (time, batch, gates*hidden)
	fromState tensor.Tensor   // the state's share at the present time, over (batch, gates*hidden)
	states    []tensor.Tensor // over (batch, hidden)
}

// Plan implements [op.Op].
func (l Layer) Plan(p *tile.Planner, c op.Call) {
	if !l.check(p, c) {
		return
	}
	x := c.In[portX]
	j := job{Layer: l, Planner: p, call: c, hidden: c.Out[portY].Shape[2]}
	j.fromInput = j.multiplyInputs()
	j.fromState = j.reserveRows(l.Cell.Gates() * j.hidden)
	for i := range l.Cell.States() {
		j.states = append(j.states, j.reserveRows(j.hidden))
		elementwise.Copy(p, j.states[i], c.In[portInitial+i])
	}
	p.Loop(x.Shape[timeAxis], x.Length(timeAxis), j.turn)
	for i, state := range j.states {
		elementwise.Copy(p, c.Out[portFinal+i], state)
	}
	p.Algorithm, p.MulAdds = "a product, then a loop over time", l.Work(c)
}

// reserveRows returns scratch memory with a row for each sequence.
func (j job) reserveRows(width int) tensor.Tensor {
	x := j.call.In[portX]
	return j.Reserve(tensor.Scratch, vector.Float32, x.Shape[batchAxis], width).WithLength(0, x.Length(batchAxis))
}

// multiplyInputs adds the product for the inputs of all times, and returns where it lies.
func (j job) multiplyInputs() tensor.Tensor {
	x, weights := j.call.In[portX], j.call.In[portWeights]

	// Rows share each load of the weights, so if time and batch do not make one axis, the longer gives the rows.
	oneAxis := !x.IsOpen() && x.Strides[timeAxis] == x.Shape[batchAxis]*x.Strides[batchAxis]
	axes := tensor.Axes(0, x.Rank())
	if !oneAxis && x.Shape[timeAxis] > x.Shape[batchAxis] {
		slices.Reverse(axes[:2])
	}
	x = x.Pick(axes...)
	sums := j.Reserve(tensor.Scratch, vector.Float32, x.Shape[0], x.Shape[1], weights.Shape[1])
	sums.Open = x.Open
	j.multiply(sums, x, weights.Insert(0, x.Shape[0], 0), j.call.In[portInputBias])
	return sums.Pick(axes...)
}

// multiplyState adds the product of a state and the weights of the gates from first to just before end.
func (j job) multiplyState(state tensor.Tensor, first, end int) {
	gates := func(t tensor.Tensor) tensor.Tensor {
		return t.Slice(t.Rank()-1, first*j.hidden, (end-first)*j.hidden, 1)
	}
	j.multiply(gates(j.fromState), state, gates(j.call.In[portRecurrence]), gates(j.call.In[portHiddenBias]))
}

func (j job) multiply(out, x, weights, bias tensor.Tensor) {
	// Even weights that come at run time hold still during the loop. [op.Build] packs those before it.
	weights.Constant, bias.Constant = true, true
	product := gemm.MatMul{}
	product.Plan(j.Planner, op.Call{Op: product, In: []tensor.Tensor{x, weights, bias}, Out: []tensor.Tensor{out}})
}

// turn adds the steps for one time.
func (j job) turn() {
	h := j.states[hiddenState]
	if j.Cell == GRU && !j.ResetAfter {
		kept := j.reserveRows(j.hidden)
		j.multiplyState(h, 0, newGate)
		j.pass("Reset", func(u units) { u.reset(kept) }, kept)
		j.multiplyState(kept, newGate, j.Cell.Gates())
	} else {
		j.multiplyState(h, 0, j.Cell.Gates())
	}
	j.pass("Gates", units.advance)
}

// pass adds a step that calls body for all the units of each sequence that has not ended.
func (j job) pass(name string, body func(units), more ...tensor.Tensor) {
	const (
		widestGroup = 4  // an activation takes four groups, and the values around it three
		gateCycles  = 12 // for a register, to load and combine a gate's sums
	)
	y, h := j.call.Out[portY], j.states[hiddenState]
	tensors := slices.Concat(j.states, more, []tensor.Tensor{y, j.fromInput, j.fromState})
	tensors = append(tensors, j.call.In[j.peepholesPort():]...)
	tensors = append(tensors, j.call.Out[portFinal+len(j.states):]...)
	work := float64(j.Cell.Gates())*(j.Gate.Cycles()+gateCycles) + j.Output.Cycles()
	j.Choose(func(budget tile.Budget) []tile.Method {
		v := j.Vectors(vector.Float32, budget)
		nest := tile.Nest{
			Name:      name,
			Tensors:   tensors,
			Variables: []tensor.Variable{tensor.Counter},
			Axes:      []tile.Axis{tile.CutAlong(h, 0, 1), tile.Cut(j.hidden, v.Lanes(budget.Group(widestGroup)))},
			Cycles:    work * float64(h.Shape[0]*tensor.CeilDiv(j.hidden, v.Lanes(1))),
			Body: func(s tile.Stage, at []tile.Tile) {
				u := units{job: j, s: s, v: s.Lanes(at[1].Size), sequence: at[0].Scalar, first: at[1].Scalar}
				u.unlessEnded(body)
			},
		}
		return []tile.Method{{Cycles: nest.Cycles, Build: func() { j.Emit(nest) }}}
	})
}
