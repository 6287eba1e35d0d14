package graph

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// cacheLine is the number of bytes at a multiple of which each buffer starts.
const cacheLine = 64

// footprint returns b's bytes in whole cache lines.
func (b *buffer) footprint() int {
	return tensor.RoundUp(cmp.Or(b.ring.elements, b.size)*tensor.Size(b.elem), cacheLine)
}

// A weightTable lays out the parts of constants that kernels read.
type weightTable struct {
	size, limit int // in bytes
	placed      map[weightKey]view
	copies      []weightCopy
}

type weightKey struct {
	*buffer
	layout string
}

type weightCopy struct{ to, from view }

// place returns a dense copy of v's elements in the table, with its axes in the given order.
func (w *weightTable) place(v view, order []int) view {
	from := v.stored()
	key := weightKey{v.buffer, fmt.Sprint(from.offset, from.shape, from.strides, order)}
	to, ok := w.placed[key]
	if !ok {
		to = newView(v.elem, from.shape, order)
		if to.footprint() > w.limit-w.size {
			refuse("the weights exceed the limit of %d bytes", w.limit)
		}
		to.place = model.Ref{Space: model.WeightSpace, Offset: w.size}
		w.size += to.footprint()
		w.placed[key] = to
		w.copies = append(w.copies, weightCopy{to, from})
	}
	return to.broadcast(v.shape).withDims(v.dims())
}

// placeInputs places the constant inputs of t that only packing reads, or else the others.
func (w *weightTable) placeInputs(t *task, packed bool) {
	call := t.call()
	t.in = slices.Clone(t.in)
	for i, v := range t.in {
		switch {
		case !v.isConstant() || call.Packs(i) != packed:
		case packed:
			t.in[i] = w.place(v, upTo(v.rank()))
		default: // the kernel reads it as it lies, such as an embedding by its rows
			t.in[i] = w.place(v, v.order())
		}
	}
}

// placeWeights gathers the constants: first those that each run reads, in the
// order in which their kernels walk them, and then those that packing reads.
func (c *compiler) placeWeights(tasks []*task) {
	const bytesPerElement = maxBytes / MaxElements
	w := weightTable{limit: bytesPerElement * min(MaxElements, c.allowance()), placed: map[weightKey]view{}}
	for _, t := range tasks {
		t.operands = slices.Clone(t.operands)
		for i, v := range t.operands {
			if v.isConstant() {
				t.operands[i] = w.place(v, t.out[0].order())
			}
		}
	}
	for _, t := range tasks {
		w.placeInputs(t, false)
	}
	c.program.Resident = w.size
	for _, t := range tasks {
		w.placeInputs(t, true)
	}

	c.program.Weights = make([]byte, w.size)
	for _, pair := range w.copies {
		pair.to.data = c.program.Weights[pair.to.place.Offset:]
		copyConstant(pair.to, pair.from)
	}
}

// A lifetime runs from the first task that writes a buffer to the last that uses it.
type lifetime struct {
	*buffer
	first, last int
	heirs       []*buffer // that maps compute in its place, one after the other
}

func (l *lifetime) overlaps(other *lifetime) bool {
	return other.first <= l.last && l.first <= other.last
}

// placeArena gives each buffer, largest first, the lowest place that is free throughout its life.
// It returns for each task where the buffers end that live during it.
func (c *compiler) placeArena() (inUse []int) {
	if len(c.tasks) > MaxKernels {
		refuse("%d kernels exceed the limit of %d", len(c.tasks), MaxKernels)
	}
	lives := c.lifetimes()
	slices.SortStableFunc(lives, func(a, b *lifetime) int { return cmp.Compare(b.footprint(), a.footprint()) })
	var placed []*lifetime // by rising offset
	for _, l := range lives {
		offset := l.lowestGap(placed)
		if l.footprint() > maxBytes-offset {
			refuse("the tensors that live at one time exceed the limit of %d bytes", maxBytes)
		}
		l.place.Offset = offset
		for _, heir := range l.heirs {
			heir.place.Offset = offset
		}
		c.program.Arena = max(c.program.Arena, offset+l.footprint())
		at, _ := slices.BinarySearchFunc(placed, offset+1, func(l *lifetime, offset int) int {
			return cmp.Compare(l.place.Offset, offset)
		})
		placed = slices.Insert(placed, at, l)
	}
	inUse = make([]int, len(c.tasks))
	for _, l := range lives {
		for i := l.first; i <= l.last; i++ {
			inUse[i] = max(inUse[i], l.place.Offset+l.footprint())
		}
	}
	return inUse
}

// lowestGap returns the lowest offset at which l meets none of the placed buffers while it lives.
func (l *lifetime) lowestGap(placed []*lifetime) int {
	offset, size := 0, l.footprint()
	for _, other := range placed {
		if other.place.Offset-offset >= size {
			break
		}
		if l.overlaps(other) {
			offset = max(offset, other.place.Offset+other.footprint())
		}
	}
	return offset
}

func (c *compiler) lifetimes() []*lifetime {
	var lives []*lifetime
	of := map[*buffer]*lifetime{}
	for i, t := range c.tasks {
		for _, v := range append(t.reads(), t.out...) {
			if !v.inArena() {
				continue
			}
			first, last := i, i
			if t.chain != nil && !v.ring.forOneTurn { // it must outlast the turns of all links
				first -= t.chain.indexOf(t)
				last = first + len(t.chain.links) - 1
			}
			if of[v.buffer] == nil {
				of[v.buffer] = &lifetime{buffer: v.buffer, first: first}
				lives = append(lives, of[v.buffer])
			}
			of[v.buffer].last = last
		}
	}
	for i, t := range c.tasks {
		t.computeInPlace(i, of)
	}
	return slices.DeleteFunc(lives, func(l *lifetime) bool { return of[l.buffer] != l })
}

// computeInPlace gives the output of t, if that is a map and task number i, the memory of an operand that dies with it.
// The map then stores to lines that it has just loaded.
func (t *task) computeInPlace(i int, of map[*buffer]*lifetime) {
	out := t.out[0]
	if !t.isMap() || t.pinned || !out.inArena() || of[out.buffer].first != i || !out.covers() || out.shift != nil {
		return
	}
	for _, v := range t.operands {
		life := of[v.buffer]
		if life == nil || life.last != i || v.bytes() != out.bytes() || v.size != out.size {
			continue
		}
		liesElsewhere := func(w view) bool {
			inSameMemory := of[w.buffer] == life
			w.buffer = out.buffer
			return inSameMemory && (w.shift != nil || !w.equal(out))
		}
		if !slices.ContainsFunc(t.operands, liesElsewhere) {
			life.last, life.heirs = of[out.buffer].last, append(life.heirs, out.buffer)
			of[out.buffer] = life
			return
		}
	}
}
