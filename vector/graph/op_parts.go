package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/rows"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// The operators in this file take parts of tensors and put parts together.

// sliceRange returns the first index and the length of a slice of an axis, clamped as ONNX says.
func sliceRange(size, start, end, step int) (first, count int) {
	clamp := func(i, low, high int) int {
		if i < 0 {
			i += size
		}
		return min(max(i, low), high)
	}
	if step > 0 {
		first = clamp(start, 0, size)
		return first, tensor.CeilDiv(max(clamp(end, 0, size)-first, 0), step)
	}
	first = clamp(start, 0, size-1)
	return first, tensor.CeilDiv(max(first-clamp(end, -1, size-1), 0), -step)
}

func (n *call) slice() view {
	x, starts, ends, axes := n.input(0), n.list("starts", 1), n.list("ends", 2), n.list("axes", 3)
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
		first, count := sliceRange(x.shape[axis], starts[i], ends[i], steps[i])
		x = x.slice(axis, first, count, steps[i])
	}
	return x
}

func (n *call) split() view {
	x, sizes, parts := n.input(0), n.list("split", 1), len(n.results)
	axis := axisOf(n.int("axis", 0), x.rank())
	total := x.shape[axis]
	if len(sizes) == 0 {
		sizes = slices.Repeat([]int{tensor.CeilDiv(total, parts)}, parts)
		if n.hasAttribute("num_outputs") {
			sizes[parts-1] = total - sizes[0]*(parts-1)
		}
	}
	sum := 0
	for _, size := range sizes {
		sum += size
	}
	if sum != total || slices.Min(sizes) < 0 || len(sizes) != parts || n.int("num_outputs", parts) != parts {
		refuse("axis %d of shape %v does not split into %d outputs of sizes %v", axis, x.shape, parts, sizes)
	}
	start := 0
	for i, size := range sizes {
		n.results[i].view = x.slice(axis, start, size, 1)
		start += size
	}
	return n.results[0].view
}

func (n *call) concat() view {
	n.require("axis")
	parts := n.inputs()
	return n.join(axisOf(n.int("axis", 0), parts[0].rank()), parts)
}

// join copies parts side by side. Fusion later has their producers write there at once.
func (c *compiler) join(axis int, parts []view) view {
	shape := with(parts[0].shape, axis, 0)
	for _, p := range parts {
		if p.rank() != len(shape) || !slices.Equal(with(p.shape, axis, shape[axis]), shape) {
			refuse("shapes %v and %v differ in more than axis %d", parts[0].shape, p.shape, axis)
		}
		shape[axis] += p.shape[axis]
	}
	if len(parts) == 1 {
		return parts[0]
	}
	out, start := newLike(parts[0].elem, shape, parts...), 0
	var copies []*task
	for _, p := range parts {
		copies = append(copies, copyTask(out.slice(axis, start, p.shape[axis], 1), p))
		start += p.shape[axis]
	}
	c.emit(copies...)
	return out
}

// gatherKnown lowers a Gather whose indices are constant.
func (n *call) gatherKnown() view {
	x, indices := n.input(0), n.integers(1)
	axis := axisOf(n.int("axis", 0), x.rank())
	for i, index := range indices {
		indices[i] = x.index(axis, index)
	}
	return n.take(x, axis, indices).split(slices.Concat(x.shape[:axis], n.input(1).shape, x.shape[axis+1:])...)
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
// how PyTorch writes an assignment to a slice, to a gather from both tensors.
func (n *call) scatterKnown() view {
	x, at, updates := n.input(0), n.input(1), n.input(2)
	needRank(at, 1, MaxRank)
	depth, targets := at.shape[at.rank()-1], at.shape[:at.rank()-1]
	needSameType(x, updates)
	if depth < 1 || depth > x.rank() || !slices.Equal(updates.shape, slices.Concat(targets, x.shape[depth:])) {
		refuse("indices of shape %v and updates of shape %v do not fit shape %v", at.shape, updates.shape, x.shape)
	}
	rows, width := Count(x.shape[:depth]), Count(x.shape[depth:])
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

// maxRuns is the number of slices up to which copying each beats a table of indices.
const maxRuns = 3

// take returns the elements of x at the given indices along axis.
func (c *compiler) take(x view, axis int, indices []int) view {
	if len(indices) == 0 || x.count() == 0 {
		return x.slice(axis, 0, len(indices), 0)
	}
	var runs []view
	for rest := indices; len(rest) > 0; {
		if len(runs) == maxRuns {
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
	length := len(taps[0])
	indices := tabulate(vector.Int32, len(taps)*length, func(i int) tensor.Number {
		return tensor.Int(int64(taps[i/length][i%length]))
	})
	in := []view{x.moveLast(axis), indices.split(len(taps), length)}
	if len(weights) > 0 {
		in = append(in, floatVector(slices.Concat(weights...)).split(len(weights), length))
	}
	out := newLike(x.elem, with(x.shape, axis, length), x)
	c.emit(&task{op: rows.Resample{Taps: len(taps)}, in: in, out: []view{out.moveLast(axis)}})
	return out
}
