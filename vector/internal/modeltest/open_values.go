package modeltest

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/graph"
)

// The rules in this file compute with the elements of tensors with open axes.

func (g *openGenerator) arithmetic(x series) series {
	axes := x.axes()[pick(g.generator, 0, g.axis(x)):]
	for axis := range axes {
		axes[axis] = pick(g.generator, axes[axis], axes[axis], constantLength(1))
	}
	y, op := g.operand(x.elem, axes), pick(g.generator, "Add", "Sub", "Mul", "Max")
	if x.elem == graph.Bool {
		op = "Xor"
	}
	x.rounded = x.rounded || y.rounded
	return x.each(g.Op(op, nil, x.name, y.name), func(run int, i []int, p float64) float64 {
		q := y.runs[run].at(i...)
		results := [...]float64{p + q, p - q, p * q, max(p, q), math.Abs(p - q)}
		return results[slices.Index([]string{"Add", "Sub", "Mul", "Max", "Xor"}, op)]
	})
}

func (g *openGenerator) castTo(elem graph.Type, name string) string {
	return g.Op("Cast", With{"to": graph.Int(elem)}, name)
}

func (g *openGenerator) cast(x series) series {
	if x.rounded {
		return series{}
	}
	x.elem = pick(g.generator, graph.Float32, graph.Float32, graph.Int64, graph.Int32, graph.Int8, graph.Bool)
	return x.each(g.castTo(x.elem, x.name), func(_ int, _ []int, v float64) float64 {
		switch x.elem {
		case graph.Float32:
			return v
		case graph.Bool:
			return float64(flag(v != 0))
		}
		return math.Trunc(v)
	})
}

func (g *openGenerator) where(x series) series {
	mask, y := g.operand(graph.Bool, x.axes()[g.axis(x):]), g.operand(x.elem, x.axes())
	x.rounded = x.rounded || y.rounded
	return x.each(g.Op("Where", nil, mask.name, x.name, y.name), func(run int, i []int, v float64) float64 {
		if mask.runs[run].at(i...) == 0 {
			return y.runs[run].at(i...)
		}
		return v
	})
}

// positions adds those along the last axis, which start at 0 or, as after a cache, at the length of another.
func (g *openGenerator) positions(x series) series {
	if x.elem == graph.Bool {
		return series{}
	}
	last, other := x.rank()-1, pick(g.generator, g.tensors...)
	from := g.axis(other)
	start, offsets := g.length(other, from), other.axes()[from]
	if g.oneIn(2) {
		start, offsets = g.Ints(0), lengths{}
	}
	end := g.Op("Add", nil, start, g.length(x, last))
	scalar := func(name string) string { return g.Op("Squeeze", nil, name, g.Ints(0)) }
	positions := g.Op("Range", nil, scalar(start), scalar(end), scalar(g.Ints(1)))
	if g.oneIn(2) {
		positions = g.Op("Slice", nil, g.Ints(stepping(0, maxTensor, 1)...), start, end)
	}
	return x.each(g.Op("Add", nil, x.name, g.castTo(x.elem, positions)), func(run int, i []int, v float64) float64 {
		return v + float64(offsets[run]+i[last])
	})
}

func (g *openGenerator) triangle(x series) series {
	last := x.rank() - 1
	if last < 1 {
		return series{}
	}
	diagonal := g.Op("Sub", nil, g.length(x, last), g.length(x, last-1))
	name := g.Op("Trilu", With{"upper": graph.Int(0)}, x.name, diagonal)
	return x.each(name, func(run int, i []int, v float64) float64 {
		shape := x.runs[run].shape
		return v * float64(flag(i[last]-i[last-1] <= shape[last]-shape[last-1]))
	})
}

// isSummable reports whether x holds numbers whose sums its type holds too.
func (x series) isSummable() bool { return x.elem != graph.Bool && x.elem != graph.Int8 }

func (g *openGenerator) reduce(x series) series {
	axes := g.rand.Perm(x.rank())[:g.between(1, min(x.rank(), 2))]
	op := pick(g.generator, "ReduceSum", "ReduceMean", "ReduceMax")
	mayBeEmpty := func(axis int) bool { return x.axes()[axis].least() == 0 }
	if !x.isSummable() || op != "ReduceSum" && slices.ContainsFunc(axes, mayBeEmpty) {
		return series{}
	}
	x.rounded = x.rounded || op == "ReduceMean" && x.elem == graph.Float32
	return x.derive(g.Op(op, nil, x.name, g.Ints(axes...)), func(_ int, t value) value {
		shape := t.shape
		for _, axis := range axes {
			shape = with(shape, axis, 1)
		}
		return tabulate("", shape, func(i []int) float64 {
			terms := along(t, i, axes...)
			switch {
			case op == "ReduceSum":
				return total(terms)
			case op == "ReduceMax":
				return slices.Max(terms)
			case x.elem == graph.Float32:
				return mean(terms)
			}
			return math.Trunc(mean(terms))
		})
	})
}

func (g *openGenerator) normalize(x series) series {
	axis := g.axis(x)
	axes := stepping(axis, x.rank(), 1)
	if x.elem != graph.Float32 || graph.Count(x.runs[1].shape[axis:]) > maxRow {
		return series{}
	}
	x.rounded = true
	if g.oneIn(2) {
		name := g.Op("Softmax", With{"axis": graph.Int(axis)}, x.name)
		return x.each(name, func(run int, i []int, v float64) float64 {
			return math.Exp(v) / sum(along(x.runs[run], i, axis), math.Exp)
		})
	}
	attributes := With{"axis": graph.Int(axis), "epsilon": graph.Float(0.125)}
	name := g.Op("LayerNormalization", attributes, x.name, g.Floats(nil, 1))
	return x.each(name, func(run int, i []int, v float64) float64 {
		row := along(x.runs[run], i, axes...)
		m := mean(row)
		variance := sum(row, func(v float64) float64 { return (v - m) * (v - m) }) / float64(len(row))
		return (v - m) / math.Sqrt(variance+0.125)
	})
}

func (g *openGenerator) cumSum(x series) series {
	axis, reverse := g.axis(x), g.oneIn(2)
	if !x.isSummable() || x.axes()[axis].most() > maxRow {
		return series{}
	}
	name := g.Op("CumSum", With{"reverse": flag(reverse)}, x.name, g.Ints(axis))
	return x.each(name, func(run int, i []int, _ float64) float64 {
		row := along(x.runs[run], i, axis)
		if reverse {
			return total(row[i[axis]:])
		}
		return total(row[:i[axis]+1])
	})
}

func (g *openGenerator) argMax(x series) series {
	axis := g.axis(x)
	if x.rounded || x.elem == graph.Bool || x.axes()[axis].least() == 0 {
		return series{}
	}
	x.elem = graph.Int64
	return x.derive(g.Op("ArgMax", With{"axis": graph.Int(axis)}, x.name), func(_ int, t value) value {
		return tabulate("", with(t.shape, axis, 1), func(i []int) float64 {
			row := along(t, i, axis)
			return float64(slices.Index(row, slices.Max(row)))
		})
	})
}

// times returns the products of the matrices of x and b.
func (x series) times(name string, b series) series {
	x.rounded = x.rounded || b.rounded
	return x.derive(name, func(run int, t value) value { return multiplied("", t, b.runs[run]) })
}

func (g *openGenerator) matMul(x series) series {
	last, axes := x.rank()-1, x.axes()
	if x.elem != graph.Float32 || last < 1 {
		return series{}
	}
	b := g.operand(x.elem, slices.Concat(axes[g.between(0, last-1):last-1], []lengths{axes[last], g.anyAxis()}))
	return x.times(g.Op("MatMul", nil, x.name, b.name), b)
}

// flatGemm is a linear layer as GPT-2 has it, between two reshapes.
func (g *openGenerator) flatGemm(x series) series {
	last, columns := x.rank()-1, constantLength(g.between(1, 9))
	depth := x.axes()[last]
	if x.elem != graph.Float32 || last < 1 || depth.varies() {
		return series{}
	}
	b, bias := g.constant(x.elem, depth, columns), g.constant(x.elem, columns)
	flat := g.Op("Gemm", nil, g.reshapeNode(x.name, g.Ints(-1, depth[0])), b.name, bias.name)
	name := g.reshapeNode(flat, append(g.lengthsOf(x)[:last], g.Ints(columns[0]))...)
	return x.times("", b).each(name, func(_ int, i []int, v float64) float64 { return v + bias.runs[0].at(i...) })
}

// conv slides a padded window of 3 along the last axis.
func (g *openGenerator) conv(x series) series {
	axes := x.axes()
	if x.elem != graph.Float32 || x.rank() != 3 || axes[1].varies() || axes[2].varies() {
		return series{}
	}
	filters := g.between(1, 6)
	w := g.constant(x.elem, constantLength(filters), axes[1], constantLength(3))
	x.rounded = true // by Winograd's algorithm
	return x.derive(g.Op("Conv", With{"pads": List(1, 1)}, x.name, w.name), func(_ int, t value) value {
		return tabulate("", with(t.shape, 1, filters), func(i []int) (dot float64) {
			for channel := range t.shape[1] {
				for at := max(i[2]-1, 0); at < min(i[2]+2, t.shape[2]); at++ {
					dot += t.at(i[0], channel, at) * w.runs[0].at(i[1], channel, at+1-i[2])
				}
			}
			return dot
		})
	})
}
