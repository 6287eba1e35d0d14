package modeltest

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/graph"
)

// A recurrentNode is an RNN, a GRU or an LSTM. Its tensors have time first, whatever the node's layout.
type recurrentNode struct {
	op                    string
	hidden                int
	x, w, r, bias, peep   value
	lengths               []int
	clip                  float64
	coupled, resetAfter   bool
	functions             [][]func(float64) float64 // for each direction
	y, hiddens, cellState value                     // the states start as the initial ones
}

func zero(shape ...int) value { return tabulate("", shape, func([]int) float64 { return 0 }) }

// orZero returns an optional input, or zeros without a name.
func (g *generator) orZero(shape ...int) value {
	if g.oneIn(2) {
		return zero(shape...)
	}
	return g.operand(shape...)
}

func (g *generator) recurrent(x value) value {
	if x.rank() != 3 || x.shape[2] > maxRow || x.shape[0]*x.shape[1] > maxRow {
		return value{}
	}
	n := recurrentNode{op: pick(g, "RNN", "GRU", "LSTM"), hidden: g.between(1, 6), clip: math.Inf(1)}
	gates := map[string]int{"RNN": 1, "GRU": 3, "LSTM": 4}[n.op]
	direction, layout := pick(g, "forward", "reverse", "bidirectional"), []int{0, 1, 2}
	attributes := With{"hidden_size": graph.Int(n.hidden), "direction": graph.String(direction)}
	if g.oneIn(3) {
		attributes["layout"], layout = graph.Int(1), []int{1, 0, 2}
	}
	backward := map[string][]bool{"forward": {false}, "reverse": {true}, "bidirectional": {false, true}}[direction]
	n.x = x.permuted(layout...)
	times, batch, directions := n.x.shape[0], n.x.shape[1], len(backward)
	state := func() value {
		return g.orZero(zero(directions, batch, n.hidden).permuted(layout...).shape...).permuted(layout...)
	}
	n.w = g.constant(-0.3, 0.3, directions, gates*n.hidden, x.shape[2])
	n.r = g.operand(directions, gates*n.hidden, n.hidden)
	n.bias, n.hiddens = g.orZero(directions, 2*gates*n.hidden), state()
	inputs := []string{x.name, n.w.name, n.r.name, n.bias.name, g.sequenceLengths(&n, times, batch), n.hiddens.name}
	switch n.op {
	case "GRU":
		n.resetAfter = g.oneIn(2)
		attributes["linear_before_reset"] = flag(n.resetAfter)
	case "LSTM":
		n.cellState, n.peep, n.coupled = state(), g.orZero(directions, 3*n.hidden), g.oneIn(4)
		inputs, attributes["input_forget"] = append(inputs, n.cellState.name, n.peep.name), flag(n.coupled)
	}
	if g.oneIn(4) {
		n.clip, attributes["clip"] = 0.5, graph.Float(0.5)
	}
	g.activations(&n, directions, attributes)

	n.y = zero(times, directions, batch, n.hidden)
	for d := range directions {
		for b := range batch {
			n.run(d, b, backward[d])
		}
	}
	results := []value{n.y, n.hiddens.permuted(layout...)}
	if layout[0] == 1 {
		results[0] = n.y.permuted(2, 0, 1, 3)
	}
	if n.op == "LSTM" {
		results = append(results, n.cellState.permuted(layout...))
	}
	return g.oneOfOutputs(n.op, attributes, inputs, results)
}

// oneOfOutputs adds a node with several outputs and returns one. The others are left for later nodes.
func (g *generator) oneOfOutputs(op string, attributes With, inputs []string, results []value) value {
	for i, name := range g.Ops(op, attributes, len(results), inputs...) {
		results[i].name = name
	}
	chosen := g.rand.IntN(len(results))
	for i, t := range results {
		if i != chosen && t.isModest() {
			g.tensors = append(g.tensors, t)
		}
	}
	return results[chosen]
}

// sequenceLengths returns the name of that input, if the node is to have it.
func (g *generator) sequenceLengths(n *recurrentNode, times, batch int) string {
	n.lengths = slices.Repeat([]int{times}, batch)
	if !g.oneIn(3) {
		return ""
	}
	var given []int32
	for b := range batch {
		n.lengths[b] = g.between(1, times)
		given = append(given, int32(n.lengths[b]))
	}
	return g.Constant(Tensor([]int{batch}, given...))
}

// activations chooses the default ones, or others that keep the state small.
func (g *generator) activations(n *recurrentNode, directions int, attributes With) {
	functions := map[string]func(float64) float64{
		"Sigmoid":     sigmoid,
		"Tanh":        math.Tanh,
		"Softsign":    func(v float64) float64 { return v / (1 + math.Abs(v)) },
		"HardSigmoid": func(v float64) float64 { return min(max(0.25*v+0.375, 0), 1) },
		"ScaledTanh":  func(v float64) float64 { return 0.5 * math.Tanh(1.5*v) },
	}
	parameters := map[string][]float32{"HardSigmoid": {0.25, 0.375}, "ScaledTanh": {0.5, 1.5}}
	defaults := map[string][]string{"RNN": {"Tanh"}, "GRU": {"Sigmoid", "Tanh"}, "LSTM": {"Sigmoid", "Tanh", "Tanh"}}
	custom := g.oneIn(3)
	var names graph.Strings
	var alphas, betas graph.Floats
	n.functions = make([][]func(float64) float64, directions)
	for d := range directions {
		for _, name := range defaults[n.op] {
			if custom {
				name = pick(g, "Sigmoid", "HardSigmoid", "ScaledTanh", name)
			}
			if custom && name == "Tanh" {
				name = "Softsign"
			}
			if p, ok := parameters[name]; ok {
				alphas, betas = append(alphas, p[0]), append(betas, p[1])
			}
			names, n.functions[d] = append(names, name), append(n.functions[d], functions[name])
		}
	}
	if custom {
		attributes["activations"], attributes["activation_alpha"], attributes["activation_beta"] = names, alphas, betas
	}
}

// run computes one direction of one sequence.
func (n *recurrentNode) run(d, b int, backward bool) {
	times := stepping(0, n.lengths[b], 1)
	if backward {
		slices.Reverse(times)
	}
	for _, t := range times {
		next := n.step(t, d, b)
		copy(n.hiddens.data[n.hiddens.address([]int{d, b, 0}):], next)
		copy(n.y.data[n.y.address([]int{t, d, b, 0}):], next)
	}
}

// step returns the next hidden state, and updates that of the cell.
func (n *recurrentNode) step(t, d, b int) (next []float64) {
	weighted := func(weights value, biases int, v []float64, gate, j int) float64 {
		row := gate*n.hidden + j
		dot := n.bias.at(d, biases+row)
		for k := range v {
			dot += v[k] * weights.at(d, row, k)
		}
		return dot
	}
	x, h := along(n.x, []int{t, b, 0}, 2), along(n.hiddens, []int{d, b, 0}, 2)
	ofInput := func(gate, j int) float64 { return weighted(n.w, 0, x, gate, j) }
	ofState := func(h []float64, gate, j int) float64 { return weighted(n.r, n.r.shape[1], h, gate, j) }
	apply := func(which int, v float64) float64 { return n.functions[d][which](min(max(v, -n.clip), n.clip)) }
	gate := func(gate, j int, extra float64) float64 { return apply(0, ofInput(gate, j)+ofState(h, gate, j)+extra) }
	for j := range h {
		switch n.op {
		case "RNN":
			next = append(next, gate(0, j, 0))
		case "GRU":
			recalled := gate(1, j, 0) * ofState(h, 2, j)
			if !n.resetAfter {
				reset := tabulate("", []int{n.hidden}, func(k []int) float64 { return gate(1, k[0], 0) * h[k[0]] })
				recalled = ofState(reset.data, 2, j)
			}
			z := gate(0, j, 0)
			next = append(next, (1-z)*apply(1, ofInput(2, j)+recalled)+z*h[j])
		case "LSTM":
			c := &n.cellState.data[n.cellState.address([]int{d, b, j})]
			peeping := func(which int) float64 { return gate(which, j, *c*n.peep.at(d, which*n.hidden+j)) }
			input, forget := peeping(0), peeping(2)
			if n.coupled {
				forget = 1 - input
			}
			*c = forget**c + input*apply(1, ofInput(3, j)+ofState(h, 3, j))
			next = append(next, peeping(1)*n.functions[d][2](*c))
		}
	}
	return next
}
