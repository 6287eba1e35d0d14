package recurrent_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/recurrent"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/optest"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// The variables of an open case.
const (
	openTime = tensor.FirstVariable + iota
	openBatch
)

func layer(cell recurrent.Cell) recurrent.Layer {
	x := expr.Result(vector.Float32)
	return recurrent.Layer{Cell: cell, Gate: expr.Sigmoid(x), Candidate: expr.Tanh(x), Output: expr.Tanh(x)}
}

// sample returns a case with random sizes, layouts and data.
func sample(r optest.Sampler, l recurrent.Layer, open bool) optest.Case {
	times, batch, inputs, hidden := r.UpTo(9), r.UpTo(4), r.UpTo(20), r.OneOf(r.UpTo(8), 30+r.UpTo(12))
	sums := l.Cell.Gates() * hidden
	c := optest.Case{Op: l, Overall: 1e-4}
	var timeLength, batchLength tensor.Variable
	if open {
		timeLength, batchLength = openTime, openBatch
		c.Variables = map[tensor.Variable]int{openTime: r.UpTo(times), openBatch: r.UpTo(batch)}
	}
	floats := func(shape ...int) tensor.Tensor { return r.Layout(vector.Float32, shape...) }
	sequences := func(width int) tensor.Array {
		return r.Fill(floats(times, batch, width).WithLength(0, timeLength).WithLength(1, batchLength))
	}
	state := func() tensor.Array { return r.Fill(floats(batch, hidden).WithLength(0, batchLength)) }

	c.In, c.Out = []tensor.Array{sequences(inputs)}, []tensor.Array{sequences(hidden)}
	constant := r.IntN(3) > 0
	for _, t := range []tensor.Tensor{floats(inputs, sums), floats(hidden, sums), floats(sums), floats(sums)} {
		t.Constant = constant
		c.In = append(c.In, optest.Generate(t, func() tensor.Number { return tensor.Float(r.Float64()/2 - 0.25) }))
	}
	for range l.Cell.States() {
		c.In, c.Out = append(c.In, state()), append(c.Out, state())
	}
	if l.Peepholes {
		c.In = append(c.In, r.Fill(floats(recurrent.PeepholeGates*hidden)))
	}
	if l.Ragged {
		lengths := tensor.Dense(vector.Int32, batch).WithLength(0, batchLength)
		nearlyInRange := func() tensor.Number { return tensor.Int(int64(r.IntN(times+3) - 1)) }
		c.In = append(c.In, optest.Generate(lengths, nearlyInRange))
		c.Out = append(c.Out, tensor.NewArray(tensor.Dense(vector.Int64)))
	}
	return c
}

func TestLayers(t *testing.T) {
	optest.Rounds(t, func(r optest.Sampler) (cases []optest.Case) {
		for i := range 18 {
			l := layer(recurrent.Cell(i % 3))
			l.Reverse, l.Ragged = r.IntN(2) == 0, r.IntN(2) == 0
			l.ResetAfter, l.Coupled = i%2 == 0, i%4 == 0
			l.Peepholes = l.Cell == recurrent.LSTM && i%2 == 0
			cases = append(cases, sample(r, l, i >= 9))
		}
		return cases
	})
}

func TestLayersShareCodeByTheirActivations(t *testing.T) {
	key := func(l recurrent.Layer) string { return optest.Case{Op: l}.Call().Key() }
	other := layer(recurrent.LSTM)
	assert.Equal(t, key(layer(recurrent.LSTM)), key(other))
	other.Output = other.Gate
	assert.NotEqual(t, key(layer(recurrent.LSTM)), key(other))
}

func TestBadLayersAreRefused(t *testing.T) {
	floats := func(shape ...int) tensor.Array { return tensor.Array{Tensor: tensor.Dense(vector.Float32, shape...)} }
	c := optest.Case{Op: layer(recurrent.GRU)}
	c.In = []tensor.Array{floats(5, 1, 2), floats(2, 12), floats(4, 16), floats(12), floats(12), floats(1, 4)}
	c.Out = []tensor.Array{floats(5, 1, 4), floats(1, 4)}
	optest.Refused(t, c.Call(), "recurrence has the shape [4 16], and needs [4 12]")
}
