package graph

import (
	"cmp"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

// dropUnused removes the tasks on which no output depends, and tells each buffer who uses it.
func (c *compiler) dropUnused() {
	read := map[*buffer]bool{}
	needed := func(v view) bool { return !v.inArena() || read[v.buffer] }
	for _, t := range slices.Backward(c.tasks) {
		t.dead = !slices.ContainsFunc(t.out, needed)
		if t.dead {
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
	for _, v := range t.out {
		v.writers = append(v.writers, t)
	}
	for _, v := range t.reads() {
		v.readers = append(v.readers, t)
	}
}

func (b *buffer) liveWriters() []*task {
	b.writers = prune(b.writers, func(t *task) bool { return holds(t.out, b) })
	return slices.Clone(b.writers)
}

func (b *buffer) liveReaders() []*task {
	b.readers = prune(b.readers, func(t *task) bool { return t.readsFrom(b) })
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
		if r != t && !r.dead && r.readsFrom(b) {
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

func byPosition(a, b *task) int { return cmp.Compare(a.position, b.position) }

// fuseMaps moves each map into the kernels that write one of its operands.
// That covers activations, residual sums, batch norm, changes of layout, and
// the copies of Concat and to the outputs.
func (c *compiler) fuseMaps() {
	for _, t := range c.tasks {
		c.fuseMap(t)
	}
	slices.SortStableFunc(c.tasks, byPosition)
}

func (c *compiler) fuseMap(m *task) {
	if m.dead || !m.isMap() || m.pinned {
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
		if !v.inArena() || !v.covers() || len(v.writers) > maxListedWriters {
			continue
		}
		writers := v.liveWriters()
		if len(writers) <= maxWriters {
			written[i] = slices.MaxFunc(writers, byPosition).position
		}
	}
	order := orderBy(len(written), func(i int) int { return written[i] })
	return slices.DeleteFunc(order, func(i int) bool { return written[i] < 0 })
}

// relocate makes a copy needless: all who use its source use its destination instead.
func relocate(m *task) bool {
	source := m.operands[0]
	move := newRemap(source, m.out[0])
	if !move.keepsNeighbours() {
		return false
	}
	users := slices.Concat(source.liveWriters(), source.liveReaders())
	users = slices.DeleteFunc(users, func(t *task) bool { return t == m })
	ok := true
	moved := func(v view) view {
		if ok && v.buffer == source.buffer {
			v, ok = move.apply(v)
		}
		return v
	}
	changed := make([]task, len(users))
	for i, t := range users {
		changed[i] = *t
		changed[i].in = each(t.in, moved)
		changed[i].out = each(t.out, moved)
		changed[i].operands = each(t.operands, moved)
		ok = ok && !t.pinned
	}
	if ok {
		replace(users, changed)
	}
	return ok
}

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
	moves := []remap{newRemap(source, m.out[0])}
	for j, v := range m.operands {
		if j != i && v.buffer == source.buffer {
			return false
		}
		moves = append(moves, newRemap(source, v))
	}
	changed := make([]task, len(writers))
	for j, w := range writers {
		changed[j] = *w
		if !w.canAbsorb(m, source.buffer) || !c.extend(&changed[j], m, i, moves) {
			return false
		}
	}
	replace(writers, changed)
	return true
}

// canAbsorb reports whether w, which writes to source, is a kernel that can do the map m on the way.
func (w *task) canAbsorb(m *task, source *buffer) bool {
	if w.pinned || holds(w.out[1:], source) {
		return false
	}
	// A kernel with other outputs keeps its turn, since their readers may come before m.
	notReady := func(v view) bool { return v.buffer != source && len(v.writers) > 0 }
	if w.hasOtherResults() && slices.ContainsFunc(m.operands, notReady) {
		return false
	}
	return w.isMap() || m.isCopy() || w.op.Traits().Epilogue
}

// hasOtherResults reports whether w writes more tensors than one. A fault is none, since no kernel reads it.
func (w *task) hasOtherResults() bool {
	return slices.ContainsFunc(w.out[1:], func(v view) bool { return v.place.Space != model.VariableSpace })
}

// extend appends m to w, which writes some of its operand i. The moves send that
// operand's elements to those of m's output and then of each of its operands.
func (c *compiler) extend(w, m *task, i int, moves []remap) bool {
	if w.isMap() {
		for _, move := range moves {
			w.splitAxes(move.refine(w.out[0]))
		}
	}
	views := make([]view, len(moves))
	for j, move := range moves {
		moved, ok := move.apply(w.out[0])
		if !ok {
			return false
		}
		views[j] = moved
	}
	stored := w.stored()
	firstOperand := len(w.operands)
	w.out = slices.Concat(views[:1], w.out[1:])
	w.operands = slices.Concat(w.operands, views[1:])
	w.expr = m.expr.Substitute(func(leaf *expr.Expr) *expr.Expr {
		switch {
		case leaf.Kind != expr.KindOperand:
			return leaf
		case leaf.Index == i:
			return stored
		}
		return expr.Operand(firstOperand+leaf.Index, leaf.Type)
	})
	w.tidy()
	c.foldIntoWeights(w)
	if !w.hasOtherResults() {
		w.position = m.position // the other operands of m may not be ready before its turn
	}
	w.nodes = addNodes(w.nodes, m.nodes)
	return m.isCopy() || w.epilogueFits()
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
