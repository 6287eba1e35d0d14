package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// fuseSeparables joins each depthwise convolution with a pointwise one that alone
// reads its output, where the misses that this saves outweigh what it costs.
func (c *compiler) fuseSeparables() {
	uses := countUses(c.tasks)
	for i, second := range c.tasks[min(1, len(c.tasks)):] {
		first := c.tasks[i]
		between := first.out[0]
		private := between.inArena() && uses[between.buffer] == 2
		follows := len(second.in) > 0 && between.equal(second.in[imageInput])
		if !private || !follows || first.pinned || second.pinned || c.mayOverwriteInput(second) {
			continue
		}
		separable, ok := conv.NewSeparable(first.call(), second.call())
		if !ok {
			continue
		}
		joined := *second
		joined.op = separable
		joined.in = slices.Concat(first.in, second.in[weightsInput:])
		joined.nodes = addNodes(first.nodes, second.nodes)
		if separable.ExtraCycles(joined.call()) < c.passingCycles(first, second) {
			*second, first.dead = joined, true
		}
	}
	c.tasks = slices.DeleteFunc(c.tasks, func(t *task) bool { return t.dead })
}

// passingCycles returns what the first cache adds to handing a tensor from one task to the next:
// it is written, and then read.
func (c *compiler) passingCycles(first, second *task) float64 {
	missed := 0.0
	for _, t := range []*task{first, second} {
		constants, tensors := t.touchedBytes()
		missed += tile.Evicted(float64(constants+tensors), float64(c.caches.L1Bytes))
	}
	return missed * float64(first.out[0].bytes()/c.caches.LineBytes*c.caches.L1MissCycles)
}

// countUses returns how many views of each buffer the tasks read and write.
func countUses(tasks []*task) map[*buffer]int {
	uses := map[*buffer]int{}
	for _, t := range tasks {
		for _, v := range append(t.reads(), t.out...) {
			uses[v.buffer]++
		}
	}
	return uses
}
