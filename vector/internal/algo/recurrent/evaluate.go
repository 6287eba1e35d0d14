package recurrent

import (
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// Evaluate implements [op.Op].
func (l Layer) Evaluate(c op.Arrays) {
	y := c.Out[portY]
	for b := range y.Shape[1] {
		length := y.Shape[0]
		if l.Ragged {
			given := int(c.In[len(c.In)-1].At(b).Int)
			length = min(max(given, 0), length)
			if length != given {
				c.Out[len(c.Out)-1].Set(nil, tensor.Int(1))
			}
		}
		l.evaluateSequence(c, b, length)
	}
}

func (l Layer) evaluateSequence(c op.Arrays, b, length int) {
	y := c.Out[portY]
	states := make([][]float64, l.Cell.States())
	for i := range states {
		states[i] = row(c.In[portInitial+i], b)
	}
	for turn := range length {
		time := turn
		if l.Reverse {
			time = length - 1 - turn
		}
		l.evaluateCell(c, row(c.In[portX], time, b), states)
		setRow(y, states[hiddenState], time, b)
	}
	for time := length; time < y.Shape[0]; time++ {
		setRow(y, make([]float64, y.Shape[2]), time, b)
	}
	for i, state := range states {
		setRow(c.Out[portFinal+i], state, b)
	}
}

// evaluateCell updates the states for one input.
func (l Layer) evaluateCell(c op.Arrays, x []float64, states [][]float64) {
	h := states[hiddenState]
	size := len(h)
	fromInput := affine(x, c.In[portWeights], c.In[portInputBias])
	fromState := affine(h, c.In[portRecurrence], c.In[portHiddenBias])
	sum := func(gate, j int) float64 { return fromInput[gate*size+j] + fromState[gate*size+j] }
	switch l.Cell {
	case RNN:
		for j := range h {
			h[j] = activate(l.Gate, sum(0, j))
		}
	case GRU:
		kept := make([]float64, size)
		for j := range h {
			reset := activate(l.Gate, sum(resetGate, j))
			kept[j] = reset * h[j]
			fromState[newGate*size+j] *= reset
		}
		if !l.ResetAfter {
			copy(fromState[newGate*size:], affine(kept, c.In[portRecurrence], c.In[portHiddenBias])[newGate*size:])
		}
		for j := range h {
			update := activate(l.Gate, sum(updateGate, j))
			h[j] = (1-update)*activate(l.Candidate, sum(newGate, j)) + update*h[j]
		}
	case LSTM:
		cell := states[cellState]
		gate := func(gate, j int) float64 {
			if l.Peepholes {
				return activate(l.Gate, sum(gate, j)+c.In[l.peepholesPort()].Real(gate*size+j)*cell[j])
			}
			return activate(l.Gate, sum(gate, j))
		}
		for j := range h {
			take, keep := gate(inputGate, j), gate(forgetGate, j)
			if l.Coupled {
				keep = 1 - take
			}
			cell[j] = keep*cell[j] + take*activate(l.Candidate, sum(cellGate, j))
			h[j] = gate(outputGate, j) * activate(l.Output, cell[j])
		}
	}
}

func activate(f *expr.Expr, x float64) float64 { return f.Eval(tensor.Float(x), nil).Float }

// affine returns x times the weights, plus the bias.
func affine(x []float64, weights, bias tensor.Array) []float64 {
	sums := row(bias)
	for k, factor := range x {
		line := weights.Line(1, k, 0)
		for j := range sums {
			sums[j] += factor * line.At(j).Float
		}
	}
	return sums
}

// row returns the elements of a along its last axis.
func row(a tensor.Array, leading ...int) []float64 {
	line := a.Line(len(leading), leading...)
	values := make([]float64, a.Shape[len(leading)])
	for j := range values {
		values[j] = line.At(j).Float
	}
	return values
}

func setRow(a tensor.Array, values []float64, leading ...int) {
	for j, value := range values {
		a.Set(append(leading, j), tensor.Float(value))
	}
}
