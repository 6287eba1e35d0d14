package graph

import (
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/recurrent"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// The inputs of a recurrent node, after the sequences.
const (
	recurrentWeights = 1 + iota
	recurrentRecurrence
	recurrentBias
	recurrentLengths
	recurrentInitial   // one for each state
	recurrentPeepholes = recurrentInitial + 2
)

// recurrentLayer lowers RNN, GRU and LSTM to one kernel for each direction.
func recurrentLayer(cell recurrent.Cell) func(*call) view {
	return func(n *call) view {
		layers, batchFirst := n.directions(cell), n.flag("layout")
		x, recurrence := n.float(0), n.float(recurrentRecurrence)
		needRank(x, 3, 3)
		needRank(recurrence, 3, 3)
		if batchFirst {
			x = x.transpose(1, 0, 2)
		}
		needFixed(x, "of features", 2)
		times, batch, hidden := x.dim(0), x.dim(1), n.int("hidden_size", recurrence.shape[2])
		if hidden != recurrence.shape[2] {
			refuse("hidden_size %d does not fit recurrence weights of shape %v", hidden, recurrence.shape)
		}
		checkedCount([]int{times.most, batch.most, cell.Gates(), hidden})

		// The directions lie side by side, since that is how the next layer takes them.
		floats := func(dims ...dim) view { return rowMajor(x.elem, largest(dims)).opened(dims) }
		y := floats(times, batch, fixed(len(layers)), fixed(hidden))
		in := n.directedInputs(layers[0], fixed(len(layers)), x, hidden)
		out := []view{y.transpose(2, 0, 1, 3)}
		for range cell.States() {
			out = append(out, floats(fixed(len(layers)), batch, fixed(hidden)))
		}
		n.emitDirections(layers, x, in, out)

		for i := 1; i < min(len(out), len(n.results)); i++ {
			n.results[i].view = out[i]
			if batchFirst {
				n.results[i].view = out[i].transpose(1, 0, 2)
			}
		}
		if batchFirst {
			return y.transpose(1, 0, 2, 3)
		}
		return y.transpose(0, 2, 1, 3)
	}
}

// emitDirections emits a kernel for each layer. The first axis of each tensor but x tells the directions apart.
func (n *call) emitDirections(layers []recurrent.Layer, x view, in, out []view) {
	var tasks []*task
	for d, layer := range layers {
		own := func(v view) view { return v.slice(0, d, 1, 1).dropAxis(0) }
		tasks = append(tasks, &task{op: layer, in: append([]view{x}, each(in, own)...), out: each(out, own)})
	}
	if layers[0].Ragged {
		n.emitWithFault("a sequence length is out of range", tasks...)
	} else {
		n.emit(tasks...)
	}
}

// directedInputs returns what [recurrent.Layer] takes after x, each with an axis for the directions in front.
func (n *call) directedInputs(layer recurrent.Layer, directions dim, x view, hidden int) []view {
	batch, sums := x.dim(1), layer.Cell.Gates()*hidden
	bias := n.shapedOrZero(recurrentBias, directions, fixed(2*sums))
	in := []view{
		n.shaped(recurrentWeights, vector.Float32, directions, fixed(sums), x.dim(2)).swapped(),
		n.shaped(recurrentRecurrence, vector.Float32, directions, fixed(sums), fixed(hidden)).swapped(),
		bias.slice(1, 0, sums, 1),
		bias.slice(1, sums, sums, 1),
	}
	for i := range layer.Cell.States() {
		if n.flag("layout") {
			in = append(in, n.shapedOrZero(recurrentInitial+i, batch, directions, fixed(hidden)).transpose(1, 0, 2))
		} else {
			in = append(in, n.shapedOrZero(recurrentInitial+i, directions, batch, fixed(hidden)))
		}
	}
	if layer.Peepholes {
		in = append(in, n.shaped(recurrentPeepholes, vector.Float32, directions, fixed(recurrent.PeepholeGates*hidden)))
	}
	if layer.Ragged {
		in = append(in, n.shaped(recurrentLengths, vector.Int32, batch).stretch(0, directions))
	}
	return in
}

// shaped returns an input that must have the given type and shape.
func (n *call) shaped(i int, elem tensor.Type, dims ...dim) view {
	v := n.input(i)
	if _, ok := n.agreeAll(v.dims(), dims); !ok || v.elem != elem {
		refuse("input %q is %v of shape %v, and must be %v of shape %v", n.node.Inputs[i], v.elem, v.dims(), elem, dims)
	}
	return v.broadcastTo(dims)
}

// shapedOrZero is like shaped for a float32 input that may be left out.
func (n *call) shapedOrZero(i int, dims ...dim) view {
	if !n.has(i) {
		return scalar(0).broadcastTo(dims)
	}
	return n.shaped(i, vector.Float32, dims...)
}

// directions returns the kernel for each direction that the node's attributes ask for.
func (n *call) directions(cell recurrent.Cell) []recurrent.Layer {
	n.allow("output_sequence") // before opset 7, it said whether the first output is there
	layer := recurrent.Layer{Cell: cell, Ragged: n.has(recurrentLengths), Peepholes: n.has(recurrentPeepholes)}
	defaults := Strings{"Tanh"}
	switch cell {
	case recurrent.GRU:
		defaults, layer.ResetAfter = Strings{"Sigmoid", "Tanh"}, n.flag("linear_before_reset")
	case recurrent.LSTM:
		defaults, layer.Coupled = Strings{"Sigmoid", "Tanh", "Tanh"}, n.flag("input_forget")
	}
	layers := []recurrent.Layer{layer}
	direction := n.choice("direction", "forward", "reverse", "bidirectional")
	if direction == "bidirectional" {
		layers = append(layers, layer)
	}
	layers[len(layers)-1].Reverse = direction != "forward"

	// An RNN may list two for one direction, as its default does.
	names := attribute(n, "activations", slices.Repeat(defaults, len(layers)))
	if len(names) != len(defaults)*len(layers) && (cell != recurrent.RNN || len(names) != 2) {
		refuse("attribute \"activations\" has %d names, and needs %d", len(names), len(defaults)*len(layers))
	}
	list := activationList{
		names:  names,
		alphas: attribute(n, "activation_alpha", Floats(nil)),
		betas:  attribute(n, "activation_beta", Floats(nil)),
	}
	result := expr.Result(vector.Float32)
	sum := n.clipped(result)
	for d := range layers {
		layers[d].Gate = list.next(sum)
		if cell != recurrent.RNN {
			layers[d].Candidate = list.next(sum)
		}
		if cell == recurrent.LSTM {
			layers[d].Output = list.next(result)
		}
	}
	return layers
}

// clipped bounds a gate's sum as the attribute clip says.
func (n *call) clipped(sum *expr.Expr) *expr.Expr {
	if !n.hasAttribute("clip") {
		return sum
	}
	limit := n.real("clip", 0)
	if !(limit > 0) {
		refuse("clip is %v, and must be positive", limit)
	}
	return clamp(sum, -limit, limit)
}

// An activationList is what is left of a recurrent node's activations. Only those that have a parameter take one.
type activationList struct {
	names         Strings
	alphas, betas Floats
}

// next applies the first activation to x, and takes it off the list.
func (l *activationList) next(x *expr.Expr) *expr.Expr {
	name := l.names[0]
	l.names = l.names[1:]
	take := func(values *Floats, def float64) float64 {
		if len(*values) == 0 {
			return def
		}
		first := (*values)[0]
		*values = (*values)[1:]
		return float64(first)
	}
	switch strings.ToLower(name) {
	case "sigmoid":
		return expr.Sigmoid(x)
	case "tanh":
		return expr.Tanh(x)
	case "relu":
		return expr.Relu(x)
	case "affine":
		return plus(times(x, take(&l.alphas, 1)), take(&l.betas, 0))
	case "leakyrelu":
		return expr.PRelu(x, expr.Like(x, take(&l.alphas, 0.01)))
	case "thresholdedrelu":
		return expr.Select(expr.Lt(x, expr.Like(x, take(&l.alphas, 1))), expr.Like(x, 0), x)
	case "scaledtanh":
		return times(expr.Tanh(times(x, take(&l.betas, 1))), take(&l.alphas, 1))
	case "hardsigmoid":
		return unitRamp(x, take(&l.alphas, 0.2), take(&l.betas, 0.5))
	case "elu":
		return exponentialLinear(x, take(&l.alphas, 1), 1)
	case "softsign":
		return softsign(x)
	case "softplus":
		return softplus(x)
	}
	refuse("activation %q is not supported", name)
	return nil
}
