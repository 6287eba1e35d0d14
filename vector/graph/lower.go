package graph

import (
	"errors"
	"maps"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A value is a named tensor, with what its consumer may want to know of its origin.
type value struct {
	view
	padding  *padding // if it is another tensor with zeros around it
	unmerged *view    // if it is a reshape that took a copy: the tensor before
	refused  bool     // it has no view, since it depends on a node or an input that was refused
}

func (c *compiler) define(name string, v value) {
	_, defined := c.values[name]
	if defined || c.graph.Constants[name] != nil {
		refuse("tensor %q is defined twice", name)
	}
	if v.rank() > MaxRank {
		refuse("tensor %q has %d axes, more than the limit of %d", name, v.rank(), MaxRank)
	}
	checkedCount(v.shape)
	v.view = v.settled()
	c.values[name] = v
}

// find returns a tensor, which may be a refused one.
func (c *compiler) find(name string) value {
	v, ok := c.values[name]
	if !ok {
		t := c.graph.Constants[name]
		if t == nil {
			refuse("tensor %q is not an input, a constant or the output of a node", name)
		}
		v = value{view: checkedConstant(name, t)}
		c.values[name] = v
	}
	if v.buffer == nil && !v.refused {
		refuse("tensor %q is an optional output that is not supported", name)
	}
	return v
}

// lower gives a value to each output of n. If n is refused, the rest of the graph is still
// lowered as far as it does not depend on n, so that one run reports all that it can.
func (c *compiler) lower(n *Node) {
	outer := c.node
	c.node = n
	err := try(c.lowerNode)
	c.node = outer
	if err == nil {
		return
	}
	if !errors.Is(err, errRefusedInput) {
		c.problems.addNode(n, err)
	}
	c.noteUnsupported(n)
	for _, name := range n.Outputs {
		c.values[name] = value{refused: true}
	}
}

func (c *compiler) lowerNode() {
	n := c.node
	operator, ok := c.operators[n.Op]
	if !ok {
		refuse("%w", unsupported(n))
	}
	if len(n.Inputs) > operator.inputs {
		refuse("it has %d inputs, and takes at most %d", len(n.Inputs), operator.inputs)
	}
	call := &call{compiler: c, unread: maps.Clone(n.Attributes), results: make([]value, len(n.Outputs))}
	call.allow("consumed_inputs") // a hint on memory, which old exporters left behind
	first := operator.lower(call)
	if first.buffer != nil {
		call.results[0].view = first
	}
	for _, name := range slices.Sorted(maps.Keys(call.unread)) {
		refuse("attribute %q is not supported", name)
	}
	for i, name := range n.Outputs {
		if name != "" {
			c.define(name, call.results[i])
		}
	}
}

// emit adds the tasks that together write new buffers, or runs them now if it can.
func (c *compiler) emit(tasks ...*task) {
	tasks = slices.DeleteFunc(tasks, func(t *task) bool { return t.out[0].count() == 0 })
	for _, t := range tasks {
		c.useIntegers(t)
	}
	if len(tasks) == 0 || c.fold(tasks) || c.foldSymbols(tasks) {
		return
	}
	for _, t := range tasks {
		c.schedule(t)
	}
}

func (c *compiler) schedule(t *task) {
	c.provide(t)
	if len(c.tasks) == MaxNodes {
		refuse("the kernels before fusion exceed the limit of %d", MaxNodes)
	}
	if t.isMap() && t.out[0].rank() == 0 {
		t.splitAxes(unitDims(1))
	}
	if c.node != nil {
		t.nodes = append(t.nodes, c.node)
	}
	t.tidy()
	t.position = len(c.tasks)
	c.tasks = append(c.tasks, t)
}

// newShaped returns a buffer for a result that is computed from args. It lies in
// memory as the largest of them does, and as one of the arena does in a tie.
// That carries the channels-last order of convolutions through the graph.
func newShaped(elem tensor.Type, dims []dim, args ...view) view {
	weight := func(v view) int {
		switch {
		case v.isConstant():
			return 0
		case v.inArena():
			return 2*v.stored().count() + 1
		}
		return 2 * v.stored().count()
	}
	heaviest := slices.MaxFunc(args, func(a, b view) int { return weight(a) - weight(b) })
	shape := largest(dims)
	switch {
	case Count(shape) == 0:
		return zeros(elem, shape).opened(dims)
	case heaviest.isConstant(), len(shape) <= 3 && heaviest.stored().count() < Count(shape):
		// Its layout says nothing of the new axes.
		return rowMajor(elem, shape).opened(dims)
	}
	return newView(elem, shape, heaviest.order()).opened(dims)
}

// copyInto returns to, which is new, after filling it from v.
func (c *compiler) copyInto(to, v view) view {
	c.emit(copyTask(to, v))
	return to
}
