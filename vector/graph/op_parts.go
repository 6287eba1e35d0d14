package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/rows"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/symbolic"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// The operators in this file take parts of tensors and put parts together.

// sliceRange returns the first index and the length of a slice of an axis, clamped as ONNX says.
func sliceRange(size, start, end symbolic.Int, step int) (first, count symbolic.Int) {
	zero := symbolic.Const(0)
	clamp := func(i, low, high symbolic.Int) symbolic.Int {
		i = i.Add(size.Mul(symbolic.Less(i, zero)))
		return symbolic.Min(symbolic.Max(i, low), high)
	}
	if step > 0 {
		first = clamp(start, zero, size)
		return first, symbolic.Max(clamp(end, zero, size).Sub(first), zero).CeilDiv(step)
	}
	last := size.Plus(-1)
	first = clamp(start, zero, last)
	return first, symbolic.Max(first.Sub(clamp(end, symbolic.Const(-1), last)), zero).CeilDiv(-step)
}

// shifted is like [view.window] with a start that may come at run time. Then only a pinned copy may use the result.
func (v view) shifted(axis int, start symbolic.Int, count dim, step int) view {
	low, high := start.Bounds()
	size := v.shape[axis]
	first := min(max(narrow(low), 0), size)
	room := tensor.CeilDiv(size-first, tensor.Abs(step))
	if step < 0 {
		first = max(min(narrow(high), size-1), -1)
		room = tensor.CeilDiv(first+1, -step)
	}
	count = count.atMost(room)
	if count.most > room {
		refuse("axis %d of shape %v does not have %v elements from index %v on", axis, v.dims(), count, start)
	}
	w := v.window(axis, first, count, step)
	if low != high && w.count() > 0 && v.strides[axis] != 0 {
		w.shift = &shift{start.Plus(-first), v.strides[axis]}
	}
	return w
}

// shiftedCopy is a copyTask whose views may have a shift.
func shiftedCopy(to, from view) *task {
	t := copyTask(to, from)
	t.pinned = to.shift != nil || from.shift != nil
	return t
}

// part returns count elements of x along an axis, step apart. They must be there in each run.
func (n *call) part(x view, axis int, start symbolic.Int, count dim, step int) view {
	w := x.shifted(axis, start, count, step)
	switch {
	case w.shift == nil:
		return w
	case x.isConstant(): // of which the program keeps only what its views show
		offsets := n.scale(n.iota(w.dim(axis)), float64(step))
		return n.lookUp(sliceLookup(x, n.combine(expr.Add, offsets, lengthScalar(start)), axis))
	}
	out := newShaped(x.elem, w.dims(), x)
	n.emit(shiftedCopy(out, w))
	return out
}

// reversed returns x with the elements along an axis in the opposite order.
func (n *call) reversed(x view, axis int) view {
	return n.part(x, axis, x.dim(axis).length.Plus(-1), x.dim(axis), -1)
}

func (n *call) slice() view {
	x, starts, ends, axes := n.input(0), n.formulaList("starts", 1), n.formulaList("ends", 2), n.list("axes", 3)
	if axes == nil {
		axes = upTo(len(starts))
	}
	steps := ones(len(starts))
	if n.has(4) {
		steps = n.integers(4)
	}
	agree := len(ends) == len(starts) && len(axes) == len(starts) && len(steps) == len(starts)
	if starts == nil || !agree || slices.Contains(steps, 0) {
		refuse("it needs as many starts as ends, axes and steps, and no step of 0")
	}
	for i, axis := range axesOf(axes, x.rank()) {
		first, count := sliceRange(x.dim(axis).length, starts[i], ends[i], steps[i])
		x = n.part(x, axis, first, dimOf(count), steps[i])
	}
	return x
}

func (n *call) split() view {
	x, lengths, parts := n.input(0), n.formulaList("split", 1), len(n.results)
	axis := axisOf(n.int("axis", 0), x.rank())
	total := x.dim(axis).length
	if len(lengths) == 0 {
		lengths = slices.Repeat([]symbolic.Int{total.CeilDiv(parts)}, parts)
		if n.hasAttribute("num_outputs") {
			lengths[parts-1] = total.Sub(lengths[0].Times(parts - 1))
		}
	}
	sizes := each(lengths, n.dimOf)
	starts := partialSums(sizes)
	counted := len(sizes) == parts && n.int("num_outputs", parts) == parts
	if !counted || slices.Min(largest(sizes)) < 0 || !n.equate(starts[parts], total) {
		refuse("axis %d of shape %v does not split into %d outputs of sizes %v", axis, x.dims(), parts, sizes)
	}
	for i, size := range sizes {
		n.results[i].view = n.part(x, axis, starts[i], size, 1)
	}
	return n.results[0].view
}

// partialSums returns where each of some parts starts when they lie side by side, and then where the last ends.
func partialSums(sizes []dim) []symbolic.Int {
	starts := make([]symbolic.Int, len(sizes)+1)
	for i, size := range sizes {
		starts[i+1] = starts[i].Add(size.length)
	}
	return starts
}

func (n *call) concat() view {
	n.require("axis")
	parts := n.inputs()
	return n.join(axisOf(n.int("axis", 0), parts[0].rank()), parts)
}

// join copies parts side by side. Fusion later has their producers write there at once.
func (c *compiler) join(axis int, parts []view) view {
	dims, most := with(parts[0].dims(), axis, fixed(0)), 0
	for _, p := range parts {
		ok := p.rank() == len(dims)
		if ok {
			dims, ok = c.agreeAll(dims, with(p.dims(), axis, fixed(0)))
		}
		if !ok {
			refuse("shapes %v and %v differ in more than axis %d", parts[0].dims(), p.dims(), axis)
		}
		most += p.shape[axis]
	}
	if len(parts) == 1 {
		return parts[0]
	}
	starts := partialSums(each(parts, func(p view) dim { return p.dim(axis) }))
	dims[axis] = dimOf(starts[len(parts)]).atMost(most)
	out := newShaped(parts[0].elem, dims, parts...)
	var copies []*task
	for i, p := range parts {
		to := out.shifted(axis, starts[i], p.dim(axis), 1)
		copies = append(copies, shiftedCopy(to, p.withDims(to.dims())))
	}
	c.emit(copies...)
	return out
}

// gatherKnown lowers a Gather whose indices are constant.
func (n *call) gatherKnown() view {
	x, indices := n.input(0), n.integers(1)
	axis := axisOf(n.int("axis", 0), x.rank())
	dims := slices.Concat(x.dims()[:axis], n.input(1).dims(), x.dims()[axis+1:])
	size := x.dim(axis)
	if size.isOpen() {
		// Only as many elements count as the indices reach, from the start or from the end.
		low, high := slices.Min(append(indices, math.MaxInt)), slices.Max(append(indices, -1))
		if low < 0 && high >= 0 {
			return gathering(bySlices)(n)
		}
		reach, start := max(high+1, -low), symbolic.Const(0)
		if !n.bound(symbolic.Const(reach), size.length) {
			return gathering(bySlices)(n)
		}
		if low < 0 {
			start = size.length.Plus(low)
		}
		x = n.part(x, axis, start, fixed(reach), 1)
	}
	for i, index := range indices {
		indices[i] = x.index(axis, index)
	}
	return n.take(x, axis, indices).splitTo(dims)
}

// index returns the index along axis that i may count from the end.
func (v view) index(axis, i int) int {
	size := v.shape[axis]
	if i < -size || i >= size {
		refuse("index %d is out of range for axis %d of shape %v", i, axis, v.shape)
	}
	return (i + size) % size
}

// scatterKnown lowers a ScatterND that replaces at constant indices, which is
// how PyTorch writes an assignment to a slice, to copies or to a gather from both tensors.
func (n *call) scatterKnown() view {
	x, at, updates := n.input(0), n.input(1), n.input(2)
	needRank(at, 1, MaxRank)
	depth, targets := at.shape[at.rank()-1], at.shape[:at.rank()-1]
	needSameType(x, updates)
	if depth < 1 || depth > x.rank() || !slices.Equal(updates.shape, slices.Concat(targets, x.shape[depth:])) {
		refuse("indices of shape %v and updates of shape %v do not fit shape %v", at.shape, updates.shape, x.shape)
	}
	rows, width := Count(x.shape[:depth]), Count(x.shape[depth:])
	if corner, size, ok := x.box(n.integers(1), depth); ok {
		return n.surround(n.reshape(updates, size), x.dims(), corner, x)
	}
	n.spend(rows)
	sources, update := upTo(rows), rows
	for index := range slices.Chunk(n.integers(1), depth) {
		row := 0
		for axis, i := range index {
			row = row*x.shape[axis] + x.index(axis, i)
		}
		sources[row], update = update, update+1
	}
	both := n.join(0, []view{n.reshape(x, []int{rows, width}), n.reshape(updates, []int{update - rows, width})})
	return n.reshape(n.take(both, 0, sources), x.shape)
}

// box reports whether some tuples of indices into the leading axes of v name a box, in row-major order.
// It returns the box's first corner and its size along all axes.
func (v view) box(tuples []int, depth int) (corner, size []int, ok bool) {
	if len(tuples) == 0 || v.count() == 0 {
		return nil, nil, false
	}
	corner, size = make([]int, v.rank()), slices.Clone(v.shape)
	for axis := range depth {
		corner[axis] = v.index(axis, tuples[axis])
		size[axis] = v.index(axis, tuples[len(tuples)-depth+axis]) - corner[axis] + 1
	}
	if Count(size[:depth])*depth != len(tuples) {
		return nil, nil, false
	}
	for within := range tensor.Indices(size[:depth]...) {
		for axis, i := range within {
			if v.index(axis, tuples[axis]) != corner[axis]+i {
				return nil, nil, false
			}
		}
		tuples = tuples[depth:]
	}
	return corner, size, true
}

// maxRuns is the number of slices up to which copying each beats a table of indices.
const maxRuns = 3

// take returns the elements of x at the given indices along axis.
func (c *compiler) take(x view, axis int, indices []int) view {
	if len(indices) == 0 || x.count() == 0 {
		return x.slice(axis, 0, len(indices), 0)
	}
	var runs []view
	for rest := indices; len(rest) > 0; {
		if len(runs) == maxRuns && (x.symbols == nil || len(indices) > maxSymbols) {
			return c.resample(x, axis, [][]int{indices}, nil)
		}
		count, step := min(len(rest), 2), rest[min(len(rest)-1, 1)]-rest[0]
		for count < len(rest) && rest[count]-rest[count-1] == step {
			count++
		}
		runs, rest = append(runs, x.slice(axis, rest[0], count, step)), rest[count:]
	}
	return c.join(axis, runs)
}

// resample returns x with other elements along axis. Each tap has an index for each
// of them, and each tap but the first has a weight, as [rows.Resample] describes.
func (c *compiler) resample(x view, axis int, taps [][]int, weights [][]float32) view {
	needFixed(x, "that is resampled", axis)
	length := len(taps[0])
	indices := tabulate(vector.Int32, len(taps)*length, func(i int) tensor.Number {
		return tensor.Int(int64(taps[i/length][i%length]))
	})
	in := []view{x.moveLast(axis), indices.split(len(taps), length)}
	if len(weights) > 0 {
		in = append(in, floatVector(slices.Concat(weights...)).split(len(weights), length))
	}
	out := newShaped(x.elem, with(x.dims(), axis, fixed(length)), x)
	c.emit(&task{op: rows.Resample{Taps: len(taps)}, in: in, out: []view{out.moveLast(axis)}})
	return out
}
