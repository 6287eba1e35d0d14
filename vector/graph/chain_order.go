package graph

// hoistParts moves each window that writes a part of a concatenation to just after the last task that it needs.
// Fusion has given it the concatenation's turn, when the inputs of a detector's heads have long left the cache.
func (c *compiler) hoistParts() {
	parts := map[*buffer]int{}
	for _, t := range c.tasks {
		parts[t.out[0].buffer]++
	}
	lastWriter := map[*buffer]int{} // counted from 1
	hasMoved := map[*buffer]bool{}  // a writer of it has
	followers := make([][]*task, len(c.tasks)+1)
	for i, t := range c.tasks {
		after, settled := 0, true
		for _, v := range t.reads() {
			after = max(after, lastWriter[v.buffer])
			settled = settled && !hasMoved[v.buffer] && v.shift == nil
		}
		_, isWindow := newLink(t)
		moves := isWindow && settled && after > 0 && parts[t.out[0].buffer] > 1 && t.out[0].shift == nil
		if moves && !c.mayOverwriteInput(t) && t.in[imageInput].bytes() > c.caches.L1Bytes {
			hasMoved[t.out[0].buffer] = true
		} else {
			after = i + 1
		}
		followers[after] = append(followers[after], t)
		for _, v := range t.out {
			lastWriter[v.buffer] = i + 1
		}
	}
	c.tasks = nil
	for _, tasks := range followers {
		c.tasks = append(c.tasks, tasks...)
	}
}
