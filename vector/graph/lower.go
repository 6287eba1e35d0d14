package graph

import (
	"maps"
	"slices"
)

// A value is a named tensor, with what its consumer may want to know of its origin.
type value struct {
	view
	padding  *padding // if it is another tensor with zeros around it
	unmerged *view    // if it is a reshape that took a copy: the tensor before
}

func (c *compiler) define(name string, v value) {
	if _, again := c.values[name]; again || c.graph.Constants[name] != nil {
		refuse("tensor %q is defined twice", name)
	}
	if v.rank() > MaxRank {
		refuse("tensor %q has %d axes, more than the limit of %d", name, v.rank(), MaxRank)
	}
	checkedCount(v.shape)
	c.values[name] = v
}

func (c *compiler) lookup(name string) value {
	v, ok := c.values[name]
	if !ok {
		t := c.graph.Constants[name]
		if t == nil {
			refuse("tensor %q is not an input, a constant or the output of an earlier node", name)
		}
		v = value{view: checkedConstant(name, t)}
		c.values[name] = v
	}
	if v.buffer == nil {
		refuse("tensor %q is an optional output that is not supported", name)
	}
	return v
}

func checkedConstant(name string, t *Tensor) view {
	switch {
	case t.Type.Size() == 0:
		refuse("constant %q is %v, which is not supported", name, t.Type)
	case len(t.Shape) > MaxRank:
		refuse("constant %q has %d axes, more than the limit of %d", name, len(t.Shape), MaxRank)
	case t.len() != checkedCount(t.Shape):
		refuse("constant %q has shape %v but %d elements", name, t.Shape, t.len())
	}
	return constantView(t)
}

// lower gives a value to each output of n.
func (c *compiler) lower(n *Node) {
	c.node = n
	op, _ := operatorFor(n.Op)
	if len(n.Inputs) > op.inputs {
		refuse("it has %d inputs, and takes at most %d", len(n.Inputs), op.inputs)
	}
	call := &call{compiler: c, unread: maps.Clone(n.Attributes), results: make([]value, len(n.Outputs))}
	delete(call.unread, "consumed_inputs") // a hint on memory, which old exporters left behind
	if first := op.lower(call); first.buffer != nil {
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
	c.node = nil
}

// emit adds the tasks that together write one new buffer, or runs them now if it can.
func (c *compiler) emit(tasks ...*task) {
	tasks = slices.DeleteFunc(tasks, func(t *task) bool { return t.out.count() == 0 })
	if len(tasks) > 0 && !c.fold(tasks) {
		for _, t := range tasks {
			c.schedule(t)
		}
	}
}

func (c *compiler) schedule(t *task) {
	if len(c.tasks) == MaxNodes {
		refuse("the kernels before fusion exceed the limit of %d", MaxNodes)
	}
	if t.isMap() && t.out.rank() == 0 {
		t.splitAxes([]int{1})
	}
	if c.node != nil {
		t.nodes = append(t.nodes, c.node)
	}
	t.tidy()
	t.position = len(c.tasks)
	c.tasks = append(c.tasks, t)
}

// newLike returns a buffer for a result that is computed from args. It lies in
// memory as the largest of them does, and as one of the arena does in a tie.
// That carries the channels-last order of convolutions through the graph.
func newLike(shape []int, args ...view) view {
	weight := func(v view) int {
		if v.constant != nil {
			return 0
		}
		return 2*v.stored().count() + int(truth(v.place.Space == ArenaSpace))
	}
	model := slices.MaxFunc(args, func(a, b view) int { return weight(a) - weight(b) })
	if Count(shape) == 0 {
		return constantView(newTensor(model.elem(), shape))
	}
	if model.constant != nil {
		return rowMajor(shape)
	}
	return newView(shape, model.order())
}

// copyInto returns to, which is new, after filling it from v.
func (c *compiler) copyInto(to, v view) view {
	c.emit(copyTask(to, v))
	return to
}

// reshape gives v another shape, by a copy if strides cannot.
func (c *compiler) reshape(v view, shape []int) view {
	if checkedCount(shape) != v.count() {
		refuse("shape %v cannot become %v", v.shape, shape)
	}
	if w, ok := v.reshape(shape); ok {
		return w
	}
	to := newView(shape, reshapedOrder(v, shape))
	c.copyInto(to.split(v.shape...), v)
	return to
}

// reshapedOrder returns the order in memory for a reshaped copy of v that is
// most like v's own. Axes that the reshape merges or splits form a group, which
// stays together and goes where its longest axis in v lies.
func reshapedOrder(v view, shape []int) []int {
	keys := make([]int, len(shape))
	for from, to := 0, 0; to < len(shape); {
		first, have, want, longest, key := to, 1, shape[to], 0, MaxElements
		for to++; have != want; {
			if have > want {
				want, to = want*shape[to], to+1
				continue
			}
			if v.varies(from) && v.shape[from] > longest {
				longest, key = v.shape[from], abs(v.strides[from])
			}
			have, from = have*v.shape[from], from+1
		}
		for axis := first; axis < to; axis++ {
			keys[axis] = key
		}
	}
	return orderBy(len(shape), func(axis int) int { return keys[axis] })
}
