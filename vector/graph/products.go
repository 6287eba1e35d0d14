package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/kernel"
)

// The passes in this file know about convolutions and matrix products.

// foldIntoWeights drops an epilogue that only scales or shifts each output
// channel by a constant, by changing the weights and the bias.
func (c *compiler) foldIntoWeights(t *task) {
	channelAxis := 0 // of the weights
	switch t.op.(type) {
	case kernel.Conv:
	case kernel.MatMul:
		channelAxis = t.out.rank() - 1
	default:
		return
	}
	by, ok := t.channelConstant()
	if !ok || t.repacks() {
		return
	}
	channels, scales := t.out.shape[t.out.rank()-1], t.expr.Kind == kernel.ExprMul
	if scales && (t.in[1].constant == nil || !c.afford(t.in[1].count())) || !c.afford(channels) {
		return
	}
	by = by.broadcast([]int{channels})
	in, operand := slices.Clone(t.in), by.contents().Floats
	if scales && slices.ContainsFunc(operand, func(x float32) bool { return !isFinite(x) }) {
		return
	}
	bias := newTensor(Float32, by.shape)
	if len(in) > 2 {
		bias = in[2].contents()
	}
	for i, x := range operand {
		switch t.expr.Kind {
		case kernel.ExprAdd:
			bias.Floats[i] += x
		case kernel.ExprSub:
			bias.Floats[i] -= x
		default:
			bias.Floats[i] *= x
		}
	}
	if scales {
		in[1] = scaleAlong(in[1], channelAxis, operand)
	}
	if len(in) > 2 || !scales {
		in = append(in[:2], constantView(bias))
	}
	t.in, t.expr, t.operands = in, nil, nil
}

func isFinite(x float32) bool { return math.Abs(float64(x)) <= math.MaxFloat32 }

// channelConstant returns k if t's epilogue is result+k, result-k or result*k,
// for a constant that varies along the last axis at most.
func (t *task) channelConstant() (k view, ok bool) {
	e := t.expr
	if e == nil || e.Kind != kernel.ExprAdd && e.Kind != kernel.ExprSub && e.Kind != kernel.ExprMul {
		return k, false
	}
	result, other := e.Args[0], e.Args[1]
	if other.Kind == kernel.ExprResult && e.Kind != kernel.ExprSub {
		result, other = other, result
	}
	switch {
	case result.Kind != kernel.ExprResult:
		return k, false
	case other.Kind == kernel.ExprConst:
		return scalar(float64(other.Value)), true
	case other.Kind != kernel.ExprOperand:
		return k, false
	}
	k = t.operands[other.Index].stored()
	if k.constant == nil || k.count() != k.shape[k.rank()-1] {
		return k, false
	}
	return k.split(k.count()), true
}

func scaleAlong(weights view, axis int, factors []float32) view {
	t := weights.contents()
	run := Count(t.Shape[axis+1:])
	for rest := t.Floats; len(rest) > 0; {
		for _, factor := range factors {
			for i := range rest[:run] {
				rest[i] *= factor
			}
			rest = rest[run:]
		}
	}
	return constantView(t)
}

// maxSplitGroups bounds the kernels into which a grouped convolution is split.
const maxSplitGroups = 8

// absorbByGroup is absorb for a channel shuffle, which has a stride only within each group of the convolution before it.
func (c *compiler) absorbByGroup(writers []*task, m *task, i int) bool {
	w := writers[0]
	conv, ok := w.op.(kernel.Conv)
	if !ok || len(writers) > 1 || !m.isCopy() || conv.Groups < 2 || conv.Groups > maxSplitGroups || w.in[1].shape[1] == 1 {
		return false
	}
	var parts []*task
	for group := range conv.Groups {
		share := func(v view, axis int) view {
			n := v.shape[axis] / conv.Groups
			return v.slice(axis, group*n, n, 1)
		}
		part, single := *w, conv
		single.Groups = 1
		part.op, part.out, part.in, part.operands = single, share(w.out, 3), []view{share(w.in[0], 3)}, nil
		for _, v := range w.in[1:] {
			part.in = append(part.in, share(v, 0))
		}
		for _, v := range w.operands {
			part.operands = append(part.operands, share(v, 3))
		}
		parts = append(parts, &part)
	}
	if !c.absorb(parts, m, i) {
		return false
	}
	w.dead, c.tasks = true, append(c.tasks, parts...)
	return true
}

// fusePools moves each max-pool whose windows tile its input into the convolution that writes that input.
func (c *compiler) fusePools() {
	tiles := func(w kernel.Window) bool {
		return (w.Size == w.Stride || w.Out == 1) && w.Dilation == 1 && w.Pad == 0 && w.Out == w.In/w.Size
	}
	for _, t := range c.tasks {
		pool, ok := t.op.(kernel.Pool)
		if !ok || pool.Kind != kernel.MaxPool || !tiles(pool.Y) || !tiles(pool.X) || !kernel.CanFusePool(pool.Y.Size, pool.X.Size) {
			continue
		}
		image := t.in[0]
		if image.place.Space != ArenaSpace || !t.expr.Monotone() || !image.readOnlyBy(t) || len(image.liveWriters()) != 1 {
			continue
		}
		w := image.writers[0]
		conv, ok := w.op.(kernel.Conv)
		if !ok || conv.PoolY != 0 || !w.out.equal(image) || operations(w.expr)+operations(t.expr) > maxOperations {
			continue
		}
		conv.PoolY, conv.PoolX = pool.Y.Size, pool.X.Size
		result := w.result()
		expr := t.result().Substitute(func(leaf *kernel.Expr) *kernel.Expr {
			if leaf.Kind == kernel.ExprResult {
				return result
			}
			return leaf
		})
		// The fused kernel takes the pool's turn, so its output lives no longer than before.
		t.op, t.in, t.expr, t.operands, t.nodes = conv, w.in, expr, w.operands, addNodes(w.nodes, t.nodes)
		t.tidy()
		t.link()
		w.dead = true
	}
}

// mergeBatches turns the batch axes of a product into more rows, where all share one B.
func (c *compiler) mergeBatches() {
	for _, t := range c.tasks {
		if _, ok := t.op.(kernel.MatMul); ok {
			for t.mergeBatch() {
			}
		}
	}
}

// mergeBatch merges the innermost batch axis of a product into its rows.
func (t *task) mergeBatch() bool {
	axis := t.out.rank() - 3
	if axis < 0 || t.in[1].varies(axis) {
		return false
	}
	views := slices.Concat([]view{t.in[1].slice(axis, 0, 1, 1), t.in[0], t.out}, t.operands)
	for i, v := range views {
		var ok bool
		if views[i], ok = v.reshape(slices.Concat(v.shape[:axis], []int{v.shape[axis] * v.shape[axis+1], v.shape[axis+2]})); !ok {
			return false
		}
	}
	t.in, t.out, t.operands = slices.Concat([]view{views[1], views[0]}, t.in[2:]), views[2], views[3:]
	return true
}
