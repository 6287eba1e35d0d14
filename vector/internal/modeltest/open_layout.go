package modeltest

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/graph"
)

// The rules in this file move the elements of tensors with open axes.

func (g *openGenerator) rules() []func(series) series {
	return []func(series) series{
		g.transpose, g.transpose, g.merge, g.mergeAndPart, g.splitAxis, g.expand, g.tile, g.pad,
		g.slice, g.slice, g.half, g.concat, g.concat, g.gather,
		g.arithmetic, g.arithmetic, g.cast, g.cast, g.where, g.positions, g.triangle,
		g.reduce, g.normalize, g.cumSum, g.argMax, g.matMul, g.matMul, g.flatGemm, g.conv,
	}
}

func (g *openGenerator) axis(x series) int { return g.rand.IntN(x.rank()) }

// pick returns the elements of x at the indices that f gives for each length of an axis.
func (x series) pick(name string, axis int, f func(size int) []int) series {
	return x.derive(name, func(_ int, t value) value { return taken("", t, axis, f(t.shape[axis])) })
}

// reshaped returns x with the shape that f makes of each of its own.
func (x series) reshaped(name string, f func(shape []int) []int) series {
	return x.derive(name, func(_ int, t value) value { return value{"", f(slices.Clone(t.shape)), t.data} })
}

func (g *openGenerator) reshapeNode(x string, lengths ...string) string {
	return g.Op("Reshape", With{"allowzero": graph.Int(1)}, x, g.shape(lengths...))
}

func (g *openGenerator) transpose(x series) series {
	perm := g.rand.Perm(x.rank())
	return x.derive(g.Op("Transpose", With{"perm": List(perm...)}, x.name), func(_ int, t value) value {
		return t.permuted(perm...)
	})
}

// merge makes one axis of two.
func (g *openGenerator) merge(x series) series {
	axis := g.axis(x)
	if axis == x.rank()-1 {
		return series{}
	}
	names := g.lengthsOf(x)
	both := g.Op("ReduceProd", nil, g.shape(names[axis:axis+2]...))
	mayBeEmpty := func(l lengths) bool { return l.least() == 0 }
	if g.oneIn(2) && !slices.ContainsFunc(x.axes(), mayBeEmpty) {
		both = g.Ints(-1)
	}
	name := g.reshapeNode(x.name, slices.Replace(names, axis, axis+2, both)...)
	return x.reshaped(name, func(s []int) []int { return slices.Replace(s, axis, axis+2, s[axis]*s[axis+1]) })
}

// mergeAndPart flattens x, works on it, and gives it its axes again in another order.
func (g *openGenerator) mergeAndPart(x series) series {
	flat := x.reshaped(g.reshapeNode(x.name, g.Ints(-1)), func(s []int) []int { return []int{graph.Count(s)} })
	if g.oneIn(2) {
		flat = g.arithmetic(flat)
	}
	if flat.name == "" {
		return flat
	}
	perm := g.rand.Perm(x.rank())
	name := g.reshapeNode(flat.name, g.Op("Gather", nil, g.Op("Shape", nil, x.name), g.Ints(perm...)))
	return flat.derive(name, func(run int, t value) value {
		return value{"", x.runs[run].permuted(perm...).shape, t.data}
	})
}

// splitAxis makes two axes of one, if it is a multiple of the second in each run.
func (g *openGenerator) splitAxis(x series) series {
	axis, by := g.axis(x), g.between(1, 3)
	l := x.axes()[axis]
	if slices.ContainsFunc(l[:], func(n int) bool { return n%by != 0 }) {
		return series{}
	}
	names := g.lengthsOf(x)
	names = slices.Replace(names, axis, axis+1, g.Op("Div", nil, names[axis], g.Ints(by)), g.Ints(by))
	return x.reshaped(g.reshapeNode(x.name, names...), func(s []int) []int {
		return slices.Replace(s, axis, axis+1, s[axis]/by, by)
	})
}

// expand adds an axis as long as one of an earlier tensor, as PyTorch writes that.
func (g *openGenerator) expand(x series) series {
	axis, other := g.between(0, x.rank()), pick(g.generator, g.tensors...)
	from := g.axis(other)
	shape := g.shape(slices.Insert(slices.Repeat([]string{g.Ints(-1)}, x.rank()), axis, g.length(other, from))...)
	shape = g.Op("Where", nil, g.Op("Equal", nil, shape, g.Ints(-1)), g.Ints(1), shape)
	name := g.Op("Expand", nil, g.Op("Unsqueeze", nil, x.name, g.Ints(axis)), shape)
	return x.derive(name, func(run int, t value) value {
		shape := slices.Insert(slices.Clone(t.shape), axis, other.runs[run].shape[from])
		return tabulate("", shape, func(i []int) float64 { return t.at(slices.Delete(i, axis, axis+1)...) })
	})
}

func (g *openGenerator) tile(x series) series {
	axis := g.axis(x)
	name := g.Op("Tile", nil, x.name, g.Ints(with(slices.Repeat([]int{1}, x.rank()), axis, 2)...))
	return x.pick(name, axis, func(size int) []int { return slices.Repeat(stepping(0, size, 1), 2) })
}

func (g *openGenerator) pad(x series) series {
	axis, mode := g.axis(x), pick(g.generator, "constant", "edge", "reflect")
	before, after := g.between(0, 2), g.between(0, 2)
	if x.axes()[axis].least() <= map[string]int{"reflect": max(before, after)}[mode] {
		return series{}
	}
	name := g.Op("Pad", With{"mode": graph.String(mode)}, x.name, g.Ints(before, after), "", g.Ints(axis))
	return x.derive(name, func(_ int, t value) value {
		last := t.shape[axis] - 1
		return tabulate("", with(t.shape, axis, before+last+1+after), func(i []int) float64 {
			at := i[axis] - before
			inside := min(max(at, 0), last)
			switch {
			case mode == "constant" && at != inside:
				return 0
			case mode == "reflect":
				inside += inside - at
			}
			return t.at(with(i, axis, inside)...)
		})
	})
}

func (g *openGenerator) slice(x series) series {
	axis, step := g.axis(x), pick(g.generator, 1, 1, 1, 2, -1, -2)
	start, end := pick(g.generator, 0, 0, 1, -1, -3), pick(g.generator, math.MaxInt, math.MaxInt, -1, 4)
	if step < 0 {
		start, end = pick(g.generator, -1, -2, math.MaxInt, 3), pick(g.generator, math.MinInt, 0)
	}
	name := g.Op("Slice", nil, x.name, g.Ints(start), g.Ints(end), g.Ints(axis), g.Ints(step))
	y := x.pick(name, axis, func(size int) []int {
		clamp := func(i, low, high int) int {
			if i < 0 {
				i += size
			}
			return min(max(i, low), high)
		}
		if step > 0 {
			return stepping(clamp(start, 0, size), clamp(end, 0, size), step)
		}
		return stepping(clamp(start, 0, size-1), clamp(end, -1, size-1), step)
	})
	return y.ifStillOpen(x, axis)
}

// ifStillOpen returns x, unless by chance it has one length in all runs along an axis that is open in its source.
// The rules take such an axis for a fixed one. A length of 1 is no chance: it is the first or the last element.
func (x series) ifStillOpen(source series, axis int) series {
	l, from := x.axes()[axis], source.axes()[axis]
	if l.most() == 0 || from.varies() && !l.varies() && (l.most() > 1 || from.most() < 4) {
		return series{}
	}
	return x
}

// half cuts an axis in the middle.
func (g *openGenerator) half(x series) series {
	axis, second := g.axis(x), g.oneIn(2)
	size := g.length(x, axis)
	middle := g.Op("Div", nil, size, g.Ints(2))
	if g.oneIn(2) {
		scaled := g.Op("Mul", nil, g.castTo(graph.Float32, size), g.Floats(nil, 0.5))
		middle = g.castTo(graph.Int64, g.Op("Floor", nil, scaled))
	}
	names := g.Ops("Split", With{"axis": graph.Int(axis)}, 2, x.name, g.shape(middle, g.Op("Sub", nil, size, middle)))
	if g.oneIn(2) {
		names = []string{
			g.Op("Slice", nil, x.name, g.Ints(0), middle, g.Ints(axis)),
			g.Op("Slice", nil, x.name, middle, size, g.Ints(axis)),
		}
	}
	if second {
		return x.pick(names[1], axis, func(n int) []int { return stepping(n/2, n, 1) }).ifStillOpen(x, axis)
	}
	return x.pick(names[0], axis, func(n int) []int { return stepping(0, n/2, 1) }).ifStillOpen(x, axis)
}

func (g *openGenerator) concat(x series) series {
	axis, axes := g.axis(x), x.axes()
	if g.oneIn(2) {
		axes[axis] = g.anyAxis()
	}
	a, b := x, g.operand(x.elem, axes)
	if g.oneIn(2) {
		a, b = b, a
	}
	a.rounded = a.rounded || b.rounded
	return a.derive(g.Op("Concat", With{"axis": graph.Int(axis)}, a.name, b.name), func(run int, t value) value {
		return joined("", axis, t, b.runs[run])
	})
}

func (g *openGenerator) gather(x series) series {
	axis, indices := g.axis(x), make([]int, g.between(1, 5))
	least := x.axes()[axis].least()
	if least == 0 {
		return series{}
	}
	for i := range indices {
		indices[i] = g.between(-least, least-1)
	}
	name := g.Op("Gather", With{"axis": graph.Int(axis)}, x.name, g.Ints(indices...))
	return x.pick(name, axis, func(size int) (within []int) {
		for _, i := range indices {
			within = append(within, (i+size)%size)
		}
		return within
	})
}
