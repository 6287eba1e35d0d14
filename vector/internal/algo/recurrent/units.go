package recurrent

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// units is the code for one vector of hidden units, of one sequence at one time.
type units struct {
	job
	s tile.Stage
	v vector.Strip

	sequence, first, time vector.Scalar
}

// unlessEnded calls body at the time that the loop has reached, or clears the output if the sequence is over.
func (u units) unlessEnded(body func(units)) {
	turn := u.s.Variable(tensor.Counter)
	length := u.s.Length(u.fromInput, timeAxis)
	proceed := func() {
		u.time = turn
		if u.Reverse {
			u.time = length.Plus(-1).Sub(turn)
		}
		body(u)
	}
	if !u.Ragged {
		proceed()
		return
	}
	lengths, fault := u.call.In[len(u.call.In)-1], u.call.Out[len(u.call.Out)-1]
	given := u.s.Load(u.s.At(lengths, u.sequence)).Convert(vector.Int)
	length = given.Max(vector.Const(0)).Min(length)
	u.s.If(length.Ne(given), func() { u.s.Store(u.s.At(fault), vector.Const(1)) })
	u.s.IfElse(turn.Lt(length), proceed, func() { u.output(turn, u.v.Splat(vector.Float32, vector.Const(0))) })
}

func (u units) output(time vector.Scalar, value vector.Value) {
	u.s.StoreLanes(u.v, u.call.Out[portY], 2, value, time, u.sequence, u.first)
}

func (u units) load(state tensor.Tensor) vector.Value {
	return u.v.Load(u.s.At(state, u.sequence, u.first))
}

func (u units) store(state tensor.Tensor, value vector.Value) {
	u.v.Store(u.s.At(state, u.sequence, u.first), value)
}

func (u units) column(gate int) vector.Scalar { return u.first.Plus(gate * u.hidden) }

func (u units) inputShare(gate int) vector.Value {
	return u.v.Load(u.s.At(u.fromInput, u.time, u.sequence, u.column(gate)))
}

func (u units) stateShare(gate int) vector.Value {
	return u.v.Load(u.s.At(u.fromState, u.sequence, u.column(gate)))
}

func (u units) sum(gate int) vector.Value { return u.v.Add(u.inputShare(gate), u.stateShare(gate)) }

func (u units) activate(f *expr.Expr, x vector.Value) vector.Value { return f.Build(u.v, x, nil) }

// advance updates the states, and stores the hidden one as the output.
func (u units) advance() {
	var h vector.Value
	switch u.Cell {
	case RNN:
		h = u.activate(u.Gate, u.sum(0))
	case GRU:
		h = u.gru()
	case LSTM:
		h = u.lstm()
	}
	u.store(u.states[hiddenState], h)
	u.output(u.time, h)
}

// reset stores as much of a GRU's state as its reset gate lets through.
func (u units) reset(kept tensor.Tensor) {
	u.store(kept, u.v.Mul(u.activate(u.Gate, u.sum(resetGate)), u.load(u.states[hiddenState])))
}

func (u units) gru() vector.Value {
	var sum vector.Value
	if u.ResetAfter {
		sum = u.v.MulAdd(u.activate(u.Gate, u.sum(resetGate)), u.stateShare(newGate), u.inputShare(newGate))
	} else {
		sum = u.sum(newGate)
	}
	candidate := u.activate(u.Candidate, sum)
	update := u.activate(u.Gate, u.sum(updateGate))
	taken := u.v.MulSub(update, candidate, candidate)
	return u.v.MulAdd(update, u.load(u.states[hiddenState]), taken)
}

func (u units) lstm() vector.Value {
	cell := u.load(u.states[cellState])
	gate := func(gate int) vector.Value {
		sum := u.sum(gate)
		if u.Peepholes {
			sum = u.v.MulAdd(u.s.LoadLanes(u.v, u.call.In[u.peepholesPort()], 0, u.column(gate)), cell, sum)
		}
		return u.activate(u.Gate, sum)
	}
	take := gate(inputGate)
	taken := u.v.Mul(take, u.activate(u.Candidate, u.sum(cellGate)))
	if u.Coupled {
		cell = u.v.MulAdd(u.v.Sub(vector.Const(1), take), cell, taken)
	} else {
		cell = u.v.MulAdd(gate(forgetGate), cell, taken)
	}
	u.store(u.states[cellState], cell)
	return u.v.Mul(gate(outputGate), u.activate(u.Output, cell))
}
