// Package recurrent has the kernel for one direction of a recurrent layer: an LSTM, a GRU or a plain RNN.
//
// One product takes the inputs of all times. A loop then multiplies the hidden state by its weights, and
// does all the gates in one pass. The code does not depend on the length of the sequence.
package recurrent

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A Cell is a way to make the next state. The formulas, and the order of the gates, are ONNX's.
type Cell uint8

// The kinds of cell.
const (
	RNN Cell = iota
	GRU
	LSTM
)

// The gates of a GRU.
const (
	updateGate = iota
	resetGate
	newGate
)

// The gates of an LSTM. The first three have peepholes.
const (
	inputGate = iota
	outputGate
	forgetGate
	cellGate

	// PeepholeGates is the number of gates that see the state of the cell.
	PeepholeGates = cellGate
)

func (c Cell) String() string { return [...]string{RNN: "rnn", GRU: "gru", LSTM: "lstm"}[c] }

// Gates returns how many weighted sums the cell takes for each element of its state.
func (c Cell) Gates() int { return [...]int{RNN: 1, GRU: 3, LSTM: 4}[c] }

// States returns how many tensors go from one time to the next: the hidden state, and in an LSTM that of the cell.
func (c Cell) States() int { return [...]int{RNN: 1, GRU: 1, LSTM: 2}[c] }

// Layer runs a cell over sequences of float32. Its inputs are, in order:
//
//	x                          (time, batch, input)
//	weights                    (input, gates*hidden)
//	recurrence                 (hidden, gates*hidden)
//	two biases, one for each   (gates*hidden)
//	each initial state         (batch, hidden)
//	peepholes, if it has them  (3*hidden)
//	lengths, if it is ragged   (batch) of int32
//
// Its outputs are the hidden state at each time, over (time, batch, hidden), each final state, and if it is
// ragged an int64 scalar that it sets for a length out of range. Time and batch may be open.
type Layer struct {
	Cell    Cell
	Reverse bool // it starts at the end of each sequence

	// Each activation is an expression of a float32 result. Gate is for the gates, or is the only one of an RNN.
	// Candidate is for what a GRU or an LSTM may take into its state, and Output for what an LSTM shows of it.
	Gate, Candidate, Output *expr.Expr

	Ragged     bool // each sequence has a length of its own, after which the output is zero
	Peepholes  bool // the gates of an LSTM see the state of its cell
	Coupled    bool // an LSTM forgets as much as it takes in
	ResetAfter bool // a GRU applies its reset gate after the product, as PyTorch does
}

// The inputs that each layer has, and its first outputs.
const (
	portX = iota
	portWeights
	portRecurrence
	portInputBias
	portHiddenBias
	portInitial

	portY     = 0
	portFinal = 1
)

// The states of a cell.
const (
	hiddenState = iota
	cellState
)

func (l Layer) peepholesPort() int { return portInitial + l.Cell.States() }

// Traits implements [op.Op].
func (l Layer) Traits() op.Traits {
	t := op.Traits{
		Name: l.Cell.String(),
		Inputs: []op.Port{
			portX:          {Name: "x", Early: true},
			portWeights:    {Name: "weights", Packed: true},
			portRecurrence: {Name: "recurrence", Packed: true},
			portInputBias:  {Name: "input bias", Packed: true},
			portHiddenBias: {Name: "hidden bias", Packed: true},
		},
		Outputs: []op.Port{portY: {Name: "y"}},
	}
	for _, state := range []string{"hidden state", "cell state"}[:l.Cell.States()] {
		t.Inputs = append(t.Inputs, op.Port{Name: "initial " + state, Early: true})
		t.Outputs = append(t.Outputs, op.Port{Name: "final " + state})
	}
	if l.Peepholes {
		t.Inputs = append(t.Inputs, op.Port{Name: "peepholes"})
	}
	if l.Ragged {
		t.Inputs = append(t.Inputs, op.Port{Name: "lengths"})
		t.Outputs = append(t.Outputs, op.Port{Name: "fault"})
	}
	return t
}

// Work implements [op.Op].
func (Layer) Work(c op.Call) int64 {
	x := c.In[portX]
	return int64(x.Count()/x.Shape[x.Rank()-1]) * int64(c.In[portWeights].Count()+c.In[portRecurrence].Count())
}

// check reports whether the tensors of a call fit each other.
func (l Layer) check(p *tile.Planner, c op.Call) bool {
	x, y := c.In[portX], c.Out[portY]
	if !p.Require(x.Rank() == 3 && y.Rank() == 3, "x and y need 3 axes") {
		return false
	}
	traits := l.Traits()
	times, batch, hidden := x.Shape[0], x.Shape[1], y.Shape[2]
	sums := l.Cell.Gates() * hidden
	float := func(shape ...int) tensor.Tensor { return tensor.Dense(vector.Float32, shape...) }
	states := slices.Repeat([]tensor.Tensor{float(batch, hidden)}, l.Cell.States())
	in := []tensor.Tensor{float(x.Shape...), float(x.Shape[2], sums), float(hidden, sums), float(sums), float(sums)}
	in = append(in, states...)
	out := append([]tensor.Tensor{float(times, batch, hidden)}, states...)
	if l.Peepholes {
		in = append(in, float(PeepholeGates*hidden))
	}
	if l.Ragged {
		in = append(in, tensor.Dense(vector.Int32, batch))
		out = append(out, tensor.Dense(vector.Int64))
	}
	ports, given := slices.Concat(traits.Inputs, traits.Outputs), slices.Concat(c.In, c.Out)
	for i, want := range slices.Concat(in, out) {
		p.RequireShape(ports[i].Name, given[i], want.Shape...)
		p.Require(given[i].Type == want.Type, "%s is %v, and must be %v", ports[i].Name, given[i].Type, want.Type)
	}
	return p.Require(!l.Peepholes || l.Cell == LSTM, "only an LSTM has peepholes")
}
