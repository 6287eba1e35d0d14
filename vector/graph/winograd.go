package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

// Winograd's algorithm turns an exact zero into noise of either sign. That is harmless until it
// reaches an operation that is singular or jumps there, as Sqrt and a comparison do. This file finds
// the tensors that are fragile in that way, and has the convolutions that write them work directly.

// A sensitivity says how a task answers to noise in what it reads.
type sensitivity uint8

const (
	byFormula sensitivity = iota // its kernel passes noise on, and its expression shows the rest
	smooth                       // it is part of an operator that as a whole only passes noise on
	singular                     // its kernel magnifies noise around zero
)

// smoothly lowers an operator that is smooth as a whole, although its parts divide or take roots.
func (c *compiler) smoothly(lower func() view) view {
	first := len(c.tasks)
	out := lower()
	for _, t := range c.tasks[first:] {
		t.sensitivity = smooth
	}
	return out
}

const (
	// tolerableNoise is the error in a result of about 1 that the documented accuracy allows.
	tolerableNoise = 1e-3

	// A rounding to at most this many steps is a threshold, and one to more is a quantisation.
	maxThresholdSteps = 2

	// Larger weights could overflow in Winograd's transform.
	maxWinogradWeight = 0x1p100
)

// ruleOutWinograd makes each convolution direct whose output is fragile, or whose weights may not be finite.
func (c *compiler) ruleOutWinograd() {
	if !slices.ContainsFunc(c.tasks, (*task).mayUseWinograd) {
		return
	}
	a := analyzeBounds(c.tasks)
	for _, t := range slices.Backward(c.tasks) {
		fragile := a.markInputs(t)
		if t.mayUseWinograd() && (fragile || a.boundsOf(t.in[weightsInput]).most() > maxWinogradWeight) {
			direct := t.op.(conv.Conv)
			direct.Direct = true
			t.op = direct
		}
	}
}

func (t *task) mayUseWinograd() bool {
	c, ok := t.op.(conv.Conv)
	return ok && !c.Direct && c.Y.Size*c.X.Size > 1 && t.in[imageInput].elem.IsFloat() // integers are exact
}

type noiseAnalysis struct {
	buffers map[*buffer]bounds
	nodes   map[*task]map[*expr.Expr]bounds
	fragile map[*buffer]bool
}

// analyzeBounds finds the bounds of what the tasks write. Nothing is fragile yet.
func analyzeBounds(tasks []*task) *noiseAnalysis {
	a := &noiseAnalysis{
		buffers: map[*buffer]bounds{},
		nodes:   map[*task]map[*expr.Expr]bounds{},
		fragile: map[*buffer]bool{},
	}
	for _, t := range tasks {
		a.bound(t)
	}
	return a
}

func (a *noiseAnalysis) boundsOf(v view) bounds {
	b, known := a.buffers[v.buffer]
	switch {
	case known:
		return b
	case !v.isConstant():
		return unbounded()
	}
	a.buffers[v.buffer] = v.constantBounds()
	return a.buffers[v.buffer]
}

// bound finds the bounds of each node of t's expression, and of its first output.
func (a *noiseAnalysis) bound(t *task) {
	result := unbounded()
	if t.bounds != nil {
		result = t.bounds(a.boundsOf(t.in[0])).valid()
	}
	nodes := map[*expr.Expr]bounds{}
	stored := result
	for _, e := range t.expr.Nodes() {
		switch e.Kind {
		case expr.KindResult:
			stored = result
		case expr.KindOperand:
			stored = a.boundsOf(t.operands[e.Index])
		case expr.KindConst:
			stored = exactly(e.Value.Real(e.Type))
		default:
			stored = operationBounds(e, each(e.Args, func(arg *expr.Expr) bounds { return nodes[arg] })).valid()
		}
		nodes[e] = stored
	}
	a.nodes[t] = nodes
	if t.sensitivity == smooth {
		stored.noise = winogradNoise
	}
	if earlier, ok := a.buffers[t.out[0].buffer]; ok {
		stored = stored.union(earlier)
	}
	a.buffers[t.out[0].buffer] = stored
}

// markInputs marks what t reads as fragile where it is, and reports whether the results of t's kernel are.
// Integers are never fragile: where one is made from a float, that conversion decides.
func (a *noiseAnalysis) markInputs(t *task) bool {
	isFragile := func(v view) bool { return a.fragile[v.buffer] }
	mark := func(v view) { a.fragile[v.buffer] = v.elem.IsFloat() }

	root := t.stored()
	fragile := map[*expr.Expr]bool{root: isFragile(t.out[0])}
	results := t.sensitivity == singular || slices.ContainsFunc(t.out[1:], isFragile)
	for _, e := range slices.Backward(root.Nodes()) {
		if e.Kind == expr.KindOperand && fragile[e] {
			mark(t.operands[e.Index])
		}
		if e.Kind == expr.KindResult && fragile[e] {
			results = true
		}
		passesOn := fragile[e] && e.Type.IsFloat() && e.Kind != expr.KindRound
		for i, arg := range e.Args {
			if passesOn || t.sensitivity != smooth && magnifies(e, i, a.nodes[t]) {
				fragile[arg] = true
			}
		}
	}
	if results {
		for _, v := range t.in {
			mark(v)
		}
	}
	return results
}

// magnifies reports whether noise in argument i can change the value of e by much.
func magnifies(e *expr.Expr, i int, nodes map[*expr.Expr]bounds) bool {
	x := nodes[e.Args[i]]
	switch e.Kind {
	case expr.KindDiv, expr.KindLog, expr.KindPow:
		outOfReach := x.least() > 0 && x.noise <= tolerableNoise*x.least()
		return e.IsSingularIn(i) && !outOfReach
	case expr.KindSqrt:
		return x.low < 0 || nodes[e].noise > tolerableNoise
	case expr.KindEq:
		// Noise does not change a test for a NaN or an infinity.
		return !sameValue(e.Args[0], e.Args[1]) && !math.IsInf(nodes[e.Args[1-i]].least(), 0)
	case expr.KindRound:
		return x.high-x.low <= maxThresholdSteps
	case expr.KindMin, expr.KindMinNumber, expr.KindSigmoid, expr.KindTanh, expr.KindErf:
		// A function that levels off is a jump, if its argument has been scaled up enough.
		return x.noise > tolerableNoise*max(nodes[e].high, 1)
	}
	return e.IsSingularIn(i)
}
