package graph

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/vector/kernel"
)

// alignment is the number of elements in a cache line. Each buffer starts at a multiple of it.
const alignment = 16

// Align rounds n up to whole cache lines, at which each buffer starts.
func Align(n int) int { return ceilDiv(n, alignment) * alignment }

// packed reports whether only packing reads input i of t.
func (t *task) packed(i int) bool {
	switch t.op.(type) {
	case kernel.Conv:
		return i > 0 && !t.repacks()
	case kernel.MatMul:
		return i > 0 && t.in[1].constant != nil
	}
	return false
}

// A weightTable lays out the parts of constants that kernels read.
type weightTable struct {
	size, limit int
	placed      map[weightKey]view
	copies      [][2]view // to and from
}

type weightKey struct {
	*buffer
	layout string
}

// place points v at a dense copy of its elements, with its axes in the given order.
func (w *weightTable) place(v *view, order []int) {
	from := v.stored()
	key := weightKey{v.buffer, fmt.Sprint(from.offset, from.shape, from.strides, order)}
	to, ok := w.placed[key]
	if !ok {
		to = newView(from.shape, order)
		to.constant, to.place = v.constant, Ref{Space: WeightSpace, Offset: w.size}
		w.placed[key], w.copies = to, append(w.copies, [2]view{to, from})
		if w.size += Align(to.size); w.size > w.limit {
			refuse("the weights exceed the limit of %d elements", w.limit)
		}
	}
	*v = to.broadcast(v.shape)
}

// placeWeights gathers the constants: first those that each run reads, in the
// order in which their kernels walk them, and then those that packing reads.
func (c *compiler) placeWeights() {
	w := weightTable{limit: min(MaxElements, c.allowance()), placed: map[weightKey]view{}}
	placeInputs := func(packed bool) {
		for _, t := range c.tasks {
			for i, v := range t.in {
				if v.constant != nil && t.packed(i) == packed {
					w.place(&t.in[i], upTo(v.rank()))
				}
			}
		}
	}
	for _, t := range c.tasks {
		t.in, t.operands = slices.Clone(t.in), slices.Clone(t.operands)
		for i, v := range t.operands {
			if v.constant != nil {
				w.place(&t.operands[i], t.out.order())
			}
		}
	}
	placeInputs(false)
	c.program.Resident = w.size
	placeInputs(true)

	c.program.Weights = make([]float32, w.size)
	for _, pair := range w.copies {
		to, from := pair[0], pair[1]
		to.constant = &Tensor{Type: Float32, Floats: c.program.Weights[to.place.Offset:]}
		copyConstant(to, from)
	}
}

// A lifetime runs from the first task that writes a buffer to the last that uses it.
type lifetime struct {
	*buffer
	first, last int
}

// placeArena gives each buffer, largest first, the lowest place that is free throughout its life.
func (c *compiler) placeArena() {
	if len(c.tasks) > MaxKernels {
		refuse("%d kernels exceed the limit of %d", len(c.tasks), MaxKernels)
	}
	lives := c.lifetimes()
	slices.SortStableFunc(lives, func(a, b *lifetime) int { return cmp.Compare(b.size, a.size) })
	var placed []*lifetime // by rising offset
	for _, l := range lives {
		offset := 0
		for _, other := range placed {
			if other.place.Offset >= offset+l.size {
				break
			}
			if other.first <= l.last && l.first <= other.last {
				offset = max(offset, other.place.Offset+Align(other.size))
			}
		}
		l.place.Offset = offset
		at, _ := slices.BinarySearchFunc(placed, offset+1, func(l *lifetime, offset int) int { return cmp.Compare(l.place.Offset, offset) })
		placed = slices.Insert(placed, at, l)
		if c.program.Arena = max(c.program.Arena, offset+Align(l.size)); c.program.Arena > MaxElements {
			refuse("the tensors that live at one time exceed the limit of %d elements", MaxElements)
		}
	}
}

func (c *compiler) lifetimes() []*lifetime {
	var lives []*lifetime
	of := map[*buffer]*lifetime{}
	for i, t := range c.tasks {
		for _, v := range append(t.reads(), t.out) {
			if v.place.Space != ArenaSpace {
				continue
			}
			if of[v.buffer] == nil {
				of[v.buffer] = &lifetime{buffer: v.buffer, first: i}
				lives = append(lives, of[v.buffer])
			}
			of[v.buffer].last = i
		}
	}
	return lives
}
