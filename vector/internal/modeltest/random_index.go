package modeltest

import (
	"cmp"
	"slices"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// indices returns a tensor of indices, each within the length that its place gives, and half of them
// written from the end. They are a constant, or come as an input of floats that is cast.
func (g *generator) indices(shape []int, length func(i []int) int) (name string, at func(i ...int) int) {
	plain := tabulate("", shape, func(i []int) float64 { return float64(g.rand.IntN(length(i))) })
	written := tabulate("", shape, func(i []int) float64 { return plain.at(i...) - float64(g.rand.IntN(2)*length(i)) })
	if g.oneIn(4) {
		name = g.Floats(shape, written.floats()...)
	} else {
		name = g.Input(g.name("x"), shape...)
		g.inputs = append(g.inputs, written.floats())
	}
	name = g.Op("Cast", With{"to": graph.Int(pick(g, graph.Int32, graph.Int64))}, name)
	return name, func(i ...int) int { return int(plain.at(i...)) }
}

// shortShape returns a shape of up to two short axes.
func (g *generator) shortShape() []int {
	return []int{g.between(1, 4), g.between(1, 3)}[:g.between(0, 2)]
}

// maxRank is the most axes that the other rules take.
const maxRank = 5

func (g *generator) gatherSlices(x value) value {
	axis, own := g.axis(x), g.shortShape()
	shape := slices.Concat(x.shape[:axis], own, x.shape[axis+1:])
	if len(shape) == 0 || len(shape) > maxRank {
		return value{}
	}
	indices, at := g.indices(own, func([]int) int { return x.shape[axis] })
	name := g.Op("Gather", With{"axis": graph.Int(axis - x.rank())}, x.name, indices)
	return tabulate(name, shape, func(i []int) float64 {
		return x.at(slices.Concat(i[:axis], []int{at(i[axis : axis+len(own)]...)}, i[axis+len(own):])...)
	})
}

// byElements adds a GatherElements or a ScatterElements.
func (g *generator) byElements(x value) value {
	axis, shape := g.axis(x), slices.Clone(x.shape)
	for i := range shape {
		shape[i] = pick(g, shape[i], g.between(1, shape[i]))
	}
	shape[axis] = g.between(1, 6)
	indices, at := g.indices(shape, func([]int) int { return x.shape[axis] })
	return g.gatherOrScatter("Elements", With{"axis": graph.Int(axis)}, x, indices, shape, func(i []int) []int {
		return with(i, axis, at(i...))
	})
}

// byTuples adds a GatherND or a ScatterND.
func (g *generator) byTuples(x value) value {
	batch := pick(g, 0, g.axis(x))
	depth, outer := g.between(1, x.rank()-batch), slices.Concat(x.shape[:batch], g.shortShape())
	shape := slices.Concat(outer, x.shape[batch+depth:])
	if len(shape) == 0 || len(shape) > maxRank {
		return value{}
	}
	indices, at := g.indices(append(slices.Clip(outer), depth), func(i []int) int {
		return x.shape[batch+i[len(outer)]]
	})
	attributes := With{}
	if batch > 0 {
		attributes["batch_dims"] = graph.Int(batch)
	}
	return g.gatherOrScatter("ND", attributes, x, indices, shape, func(i []int) []int {
		source := slices.Clone(i[:batch])
		for k := range depth {
			source = append(source, at(append(slices.Clone(i[:len(outer)]), k)...))
		}
		return append(source, i[len(outer):]...)
	})
}

// gatherOrScatter reads or updates the element of x that source gives for each index of a shape.
func (g *generator) gatherOrScatter(
	form string, attributes With, x value, indices string, shape []int, source func([]int) []int,
) value {
	if attributes["batch_dims"] != nil || g.oneIn(2) {
		name := g.Op("Gather"+form, attributes, x.name, indices)
		return tabulate(name, shape, func(i []int) float64 { return x.at(source(i)...) })
	}
	updates, reduction := g.operand(shape...), pick(g, "none", "add", "mul", "max", "min")
	attributes["reduction"] = graph.String(reduction)
	y := value{g.Op("Scatter"+form, attributes, x.name, indices, updates.name), x.shape, slices.Clone(x.data)}
	for i := range tensor.Indices(shape...) {
		target, u := &y.data[y.address(source(i))], updates.at(i...)
		*target = map[string]float64{
			"none": u, "add": *target + u, "mul": *target * u, "max": max(*target, u), "min": min(*target, u),
		}[reduction]
	}
	return y
}

// topValues adds a TopK, of which it takes the values.
func (g *generator) topValues(x value) value {
	axis, largest := g.axis(x), flag(g.oneIn(2))
	if x.shape[axis] > maxRow {
		return value{}
	}
	k := g.between(1, x.shape[axis])
	name := g.Ops("TopK", With{"axis": graph.Int(axis), "largest": largest}, 2, x.name, g.Ints(k))[0]
	return tabulate(name, with(x.shape, axis, k), func(i []int) float64 {
		return slices.SortedFunc(slices.Values(along(x, i, axis)), func(a, b float64) int {
			return cmp.Compare(a, b) * int(1-2*largest)
		})[i[axis]]
	})
}

// extremeByIndex adds an ArgMax or an ArgMin, and looks its element up. Rounding may decide the index, but not that.
func (g *generator) extremeByIndex(x value) value {
	op, axis := pick(g, "ArgMax", "ArgMin"), g.axis(x)
	indices := g.Op(op, With{"axis": graph.Int(axis), "select_last_index": flag(g.oneIn(2))}, x.name)
	name := g.Op("GatherElements", With{"axis": graph.Int(axis)}, x.name, indices)
	return tabulate(name, with(x.shape, axis, 1), func(i []int) float64 {
		if op == "ArgMax" {
			return slices.Max(along(x, i, axis))
		}
		return slices.Min(along(x, i, axis))
	})
}
