package graph

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/conv"
)

// maxSplitGroups bounds the kernels into which a grouped convolution is split.
const maxSplitGroups = 8

// absorbByGroup is absorb for a channel shuffle, which has a stride only within each group of the
// convolution before it.
func (c *compiler) absorbByGroup(writers []*task, m *task, i int) bool {
	w := writers[0]
	grouped, ok := w.op.(conv.Conv)
	if !ok || len(writers) > 1 || !m.isCopy() {
		return false
	}
	depthwise := w.in[weightsInput].shape[1] == 1
	if grouped.Groups < 2 || grouped.Groups > maxSplitGroups || depthwise {
		return false
	}
	single := grouped
	single.Groups = 1
	var parts []*task
	for group := range grouped.Groups {
		share := func(v view, axis int) view {
			n := v.shape[axis] / grouped.Groups
			return v.slice(axis, group*n, n, 1)
		}
		channels := func(v view) view { return share(v, 3) }
		filters := func(v view) view { return share(v, 0) }
		part := *w
		part.op = single
		part.in = append([]view{channels(w.in[imageInput])}, each(w.in[weightsInput:], filters)...)
		part.out = each(w.out, channels)
		part.operands = each(w.operands, channels)
		parts = append(parts, &part)
	}
	if !c.absorb(parts, m, i) {
		return false
	}
	w.dead = true
	c.tasks = append(c.tasks, parts...)
	return true
}

// fusePools moves each max-pool whose windows tile its input into the convolution that writes that input.
func (c *compiler) fusePools() {
	for _, t := range c.tasks {
		if pool, ok := t.op.(conv.Pool); ok && canFuse(pool) {
			fusePool(t, pool)
		}
	}
}

func canFuse(pool conv.Pool) bool {
	tiles := func(w conv.Window) bool {
		return (w.Size == w.Stride || w.Out == 1) && w.Dilation == 1 && w.Pad == 0 && w.Out == w.In/w.Size
	}
	return pool.Kind == conv.MaxPool && tiles(pool.Y) && tiles(pool.X) && conv.CanFusePool(pool.Y.Size, pool.X.Size)
}

func fusePool(t *task, pool conv.Pool) {
	image := t.in[imageInput]
	if t.expr != nil && t.out[0].elem != vector.Float32 || !t.expr.Monotone() {
		return
	}
	if !image.inArena() || !image.readOnlyBy(t) || len(image.liveWriters()) != 1 {
		return
	}
	w := image.writers[0]
	fused, ok := w.op.(conv.Conv)
	if !ok || fused.PoolY != 0 || !w.out[0].equal(image) || operations(w.expr)+operations(t.expr) > maxOperations {
		return
	}
	fused.PoolY, fused.PoolX = pool.Y.Size, pool.X.Size

	// The fused kernel takes the pool's turn, so its output lives no longer than before.
	t.op = fused
	t.in = w.in
	t.expr = t.expr.After(w.expr)
	t.operands = w.operands
	t.nodes = addNodes(w.nodes, t.nodes)
	t.tidy()
	t.link()
	w.dead = true
}
