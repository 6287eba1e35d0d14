package graph

import (
	"cmp"
	"slices"

	"github.com/rvasm/rvasm/vector/kernel"
)

// dropUnused removes the tasks on which no output depends, and tells each buffer who uses it.
func (c *compiler) dropUnused() {
	read := map[*buffer]bool{}
	for _, t := range slices.Backward(c.tasks) {
		if t.dead = t.out.place.Space != OutputSpace && !read[t.out.buffer]; t.dead {
			continue
		}
		for _, v := range t.reads() {
			read[v.buffer] = true
		}
	}
	for _, t := range c.tasks {
		if !t.dead {
			t.link()
		}
	}
}

// link adds t to the lists of the buffers that it uses. The lists are pruned
// only when they are read, so that a buffer with many users costs linear time.
func (t *task) link() {
	t.out.writers = append(t.out.writers, t)
	for _, v := range t.reads() {
		v.readers = append(v.readers, t)
	}
}

func (b *buffer) liveWriters() []*task {
	b.writers = prune(b.writers, func(t *task) bool { return t.out.buffer == b })
	return slices.Clone(b.writers)
}

func (b *buffer) liveReaders() []*task {
	b.readers = prune(b.readers, func(t *task) bool {
		return slices.ContainsFunc(t.reads(), func(v view) bool { return v.buffer == b })
	})
	return b.readers
}

func prune(tasks []*task, uses func(*task) bool) []*task {
	seen := map[*task]bool{}
	return slices.DeleteFunc(tasks, func(t *task) bool {
		drop := t.dead || seen[t] || !uses(t)
		seen[t] = true
		return drop
	})
}

// readOnlyBy reports whether no task but t reads b.
func (b *buffer) readOnlyBy(t *task) bool {
	for _, r := range slices.Backward(b.readers) {
		if r != t && !r.dead && slices.ContainsFunc(r.reads(), func(v view) bool { return v.buffer == b }) {
			return false
		}
	}
	return true
}

// maxWriters bounds the kernels into which one map is repeated, which is also what keeps fusion linear.
// A list of writers longer than maxListedWriters is not even worth pruning.
const (
	maxWriters       = 64
	maxListedWriters = 16 * maxWriters
)

// fuseMaps moves each map into the kernels that write one of its operands.
// That covers activations, residual sums, batch norm, changes of layout, and
// the copies of Concat and to the outputs.
func (c *compiler) fuseMaps() {
	for _, t := range c.tasks {
		c.fuseMap(t)
	}
	slices.SortStableFunc(c.tasks, func(a, b *task) int { return cmp.Compare(a.position, b.position) })
}

func (c *compiler) fuseMap(m *task) {
	if m.dead || !m.isMap() {
		return
	}
	for _, i := range m.fusableOperands() {
		writers := m.operands[i].liveWriters()
		if m.isCopy() && relocate(m) || c.absorb(writers, m, i) || c.absorbByGroup(writers, m, i) {
			m.dead = true
			// A map that grew may now be the only reader of its own operand, as in x*sigmoid(x).
			for _, w := range writers {
				c.fuseMap(w)
			}
			return
		}
	}
}

// fusableOperands lists the operands that are whole buffers of the arena, the latest written first.
func (m *task) fusableOperands() []int {
	written := make([]int, len(m.operands))
	for i, v := range m.operands {
		written[i] = -1
		if v.place.Space == ArenaSpace && v.covers() && len(v.writers) <= maxListedWriters {
			if writers := v.liveWriters(); len(writers) <= maxWriters {
				written[i] = slices.MaxFunc(writers, func(a, b *task) int { return cmp.Compare(a.position, b.position) }).position
			}
		}
	}
	order := orderBy(len(written), func(i int) int { return written[i] })
	return slices.DeleteFunc(order, func(i int) bool { return written[i] < 0 })
}

// relocate makes a copy needless: all who use its source use its destination instead.
func relocate(m *task) bool {
	source := m.operands[0]
	move := newRemap(source, m.out)
	if !move.keepsNeighbours() {
		return false
	}
	users := slices.DeleteFunc(slices.Concat(source.liveWriters(), source.liveReaders()), func(t *task) bool { return t == m })
	changed := make([]task, len(users))
	ok := true
	moved := func(views ...view) []view {
		views = slices.Clone(views)
		for i, v := range views {
			if ok && v.buffer == source.buffer {
				views[i], ok = move.apply(v)
			}
		}
		return views
	}
	for i, t := range users {
		changed[i] = *t
		changed[i].in, changed[i].operands, changed[i].out = moved(t.in...), moved(t.operands...), moved(t.out)[0]
		ok = ok && changed[i].hasDenseRows()
	}
	if ok {
		replace(users, changed)
	}
	return ok
}

// hasDenseRows reports whether a bias that t reads still has adjacent elements.
func (t *task) hasDenseRows() bool { return len(t.in) < 3 || t.in[2].kernelStrides()[0] == 1 }

func replace(tasks []*task, changed []task) {
	for i, t := range tasks {
		*t = changed[i]
		t.link()
	}
}

// absorb has the writers of operand i of m compute m instead, if nothing else reads that operand.
func (c *compiler) absorb(writers []*task, m *task, i int) bool {
	source := m.operands[i]
	if !source.readOnlyBy(m) {
		return false
	}
	moves := []remap{newRemap(source, m.out)}
	for j, v := range m.operands {
		if j != i && v.buffer == source.buffer {
			return false
		}
		moves = append(moves, newRemap(source, v))
	}
	changed := make([]task, len(writers))
	for j, w := range writers {
		changed[j] = *w
		if !c.extend(&changed[j], m, i, moves) {
			return false
		}
	}
	replace(writers, changed)
	return true
}

// extend appends m to w, which writes some of its operand i. The moves send that
// operand's elements to those of m's output and then of each of its operands.
func (c *compiler) extend(w, m *task, i int, moves []remap) bool {
	if !w.takesEpilogue() && !m.isCopy() {
		return false
	}
	if w.isMap() {
		for _, move := range moves {
			w.splitAxes(move.refine(w.out))
		}
	}
	views := make([]view, len(moves))
	for j, move := range moves {
		var ok bool
		if views[j], ok = move.apply(w.out); !ok {
			return false
		}
	}
	result, first := w.result(), len(w.operands)
	w.out, w.operands = views[0], slices.Concat(w.operands, views[1:])
	w.expr = m.expr.Substitute(func(leaf *kernel.Expr) *kernel.Expr {
		switch {
		case leaf.Kind != kernel.ExprOperand:
			return leaf
		case leaf.Index == i:
			return result
		}
		return kernel.Operand(first + leaf.Index)
	})
	w.tidy()
	c.foldIntoWeights(w)
	// The other operands of m may not be ready before its turn.
	w.position, w.nodes = m.position, addNodes(w.nodes, m.nodes)
	return len(w.operands) <= maxOperands && operations(w.expr) <= maxOperations
}

// maxListedNodes bounds a kernel's list of nodes, since any number can fold into one.
const maxListedNodes = 64

func addNodes(nodes, more []*Node) []*Node {
	nodes = slices.Clone(nodes)
	for _, n := range more {
		if len(nodes) < maxListedNodes && !slices.Contains(nodes, n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}
