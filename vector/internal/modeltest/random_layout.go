package modeltest

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/graph"
)

// taken returns the elements of x at the given indices along axis.
func taken(name string, x value, axis int, indices []int) value {
	shape := with(x.shape, axis, len(indices))
	return tabulate(name, shape, func(i []int) float64 { return x.at(with(i, axis, indices[i[axis]])...) })
}

func stepping(start, end, step int) (indices []int) {
	for i := start; (end-i)*step > 0; i += step {
		indices = append(indices, i)
	}
	return indices
}

func (g *generator) transpose(x value) value {
	perm := g.rand.Perm(x.rank())
	y := x.permuted(perm...)
	y.name = g.Op("Transpose", With{"perm": List(perm...)}, x.name)
	return y
}

// permuted returns the tensor whose axis i is axis perm[i] of t.
func (t value) permuted(perm ...int) value {
	shape := make([]int, len(perm))
	for axis, from := range perm {
		shape[axis] = t.shape[from]
	}
	return tabulate(t.name, shape, func(i []int) float64 {
		source := make([]int, len(i))
		for axis, from := range perm {
			source[from] = i[axis]
		}
		return t.at(source...)
	})
}

func (g *generator) reshape(x value) value {
	axis := g.axis(x)
	switch {
	case x.rank() > 1 && x.shape[axis] == 1:
		shape := slices.Delete(slices.Clone(x.shape), axis, axis+1)
		return value{g.Op("Squeeze", nil, x.name, g.Ints(axis)), shape, x.data}
	case x.rank() < 4 && g.oneIn(2):
		shape := slices.Insert(slices.Clone(x.shape), axis, 1)
		return value{g.Op("Unsqueeze", nil, x.name, g.Ints(axis)), shape, x.data}
	}
	shape := slices.Clone(x.shape[:min(axis, 2)])
	for rank := pick(g, 2, 3, 4, 4, 4, 5); len(shape) < rank-1; {
		shape = append(shape, g.divisor(len(x.data)/graph.Count(shape)))
	}
	name := g.Op("Reshape", nil, x.name, g.Ints(append(shape, -1)...))
	return value{name, append(shape, len(x.data)/graph.Count(shape)), x.data}
}

func (g *generator) slice(x value) value {
	axis, step := g.axis(x), pick(g, 1, 1, 2, -1, -2)
	size := x.shape[axis]
	start, end, given := g.rand.IntN(size/2+1), size, math.MaxInt32
	if step < 0 {
		start, end, given = size-1-start, -1, math.MinInt32
	}
	name := g.Op("Slice", nil, x.name, g.Ints(start), g.Ints(given), g.Ints(axis), g.Ints(step))
	return taken(name, x, axis, stepping(start, end, step))
}

func (g *generator) split(x value) value {
	axis := g.axis(x)
	size := x.shape[axis]
	if size < 2 {
		return value{}
	}
	cut := g.between(1, size-1)
	names := g.Ops("Split", With{"axis": graph.Int(axis)}, 2, x.name, g.Ints(cut, size-cut))
	g.tensors = append(g.tensors, taken(names[0], x, axis, stepping(0, cut, 1)))
	return taken(names[1], x, axis, stepping(cut, size, 1))
}

func (g *generator) concat(x value) value {
	axis := g.axis(x)
	a, b := x, g.operand(with(x.shape, axis, pick(g, x.shape[axis], g.between(1, 4)))...)
	if g.oneIn(2) {
		b = g.activation(b)
	}
	if g.oneIn(2) {
		a, b = b, a
	}
	return joined(g.Op("Concat", With{"axis": graph.Int(axis)}, a.name, b.name), axis, a, b)
}

func joined(name string, axis int, a, b value) value {
	first := a.shape[axis]
	return tabulate(name, with(a.shape, axis, first+b.shape[axis]), func(i []int) float64 {
		if i[axis] < first {
			return a.at(i...)
		}
		return b.at(with(i, axis, i[axis]-first)...)
	})
}

func (g *generator) pad(x value) value {
	shape, pads, fill := slices.Clone(x.shape), make([]int, 2*x.rank()), pick[float32](g, 0, 0, 0.5)
	for axis := pick(g, 0, 2, 2); axis < x.rank(); axis++ {
		pads[axis], pads[x.rank()+axis] = g.between(-min(shape[axis]-1, 1), 2), g.between(0, 1)
		shape[axis] += pads[axis] + pads[x.rank()+axis]
	}
	return tabulate(g.Op("Pad", nil, x.name, g.Ints(pads...), g.Floats(nil, fill)), shape, func(i []int) float64 {
		for axis := range i {
			i[axis] -= pads[axis]
			if i[axis] < 0 || i[axis] >= x.shape[axis] {
				return float64(fill)
			}
		}
		return x.at(i...)
	})
}

func (g *generator) gather(x value) value {
	axis, indices := g.axis(x), make([]int, g.between(1, 12))
	for i := range indices {
		indices[i] = g.rand.IntN(x.shape[axis])
	}
	given := with(indices, 0, indices[0]-x.shape[axis])
	return taken(g.Op("Gather", With{"axis": graph.Int(axis)}, x.name, g.Ints(given...)), x, axis, indices)
}

func (g *generator) depthToSpace(x value) value {
	if x.rank() != 4 || x.shape[1]%4 != 0 {
		return value{}
	}
	mode, channels := pick(g, "DCR", "CRD"), x.shape[1]/4
	name := g.Op("DepthToSpace", With{"blocksize": graph.Int(2), "mode": graph.String(mode)}, x.name)
	return tabulate(name, []int{x.shape[0], channels, 2 * x.shape[2], 2 * x.shape[3]}, func(i []int) float64 {
		corner := i[2]%2*2 + i[3]%2
		if mode == "DCR" {
			return x.at(i[0], corner*channels+i[1], i[2]/2, i[3]/2)
		}
		return x.at(i[0], 4*i[1]+corner, i[2]/2, i[3]/2)
	})
}

func (g *generator) resize(x value) value {
	if x.rank() != 4 {
		return value{}
	}
	size := func(in int) int { return pick(g, 2*in, g.between(1, 2*in)) }
	shape, linear := []int{x.shape[0], x.shape[1], size(x.shape[2]), size(x.shape[3])}, g.oneIn(2)
	attributes := With{
		"coordinate_transformation_mode": graph.String("asymmetric"),
		"nearest_mode":                   graph.String("floor"),
	}
	if linear {
		attributes = With{"mode": graph.String("linear")}
	}
	source := func(i []int, axis int) (int, float64) {
		at := max((float64(i[axis])+0.5)*float64(x.shape[axis])/float64(shape[axis])-0.5, 0)
		return int(at), at - math.Floor(at)
	}
	return tabulate(g.Op("Resize", attributes, x.name, "", "", g.Ints(shape...)), shape, func(i []int) float64 {
		if !linear {
			return x.at(i[0], i[1], i[2]*x.shape[2]/shape[2], i[3]*x.shape[3]/shape[3])
		}
		row, down := source(i, 2)
		column, right := source(i, 3)
		across := func(row int) float64 {
			return (1-right)*x.at(i[0], i[1], row, column) + right*x.at(i[0], i[1], row, column+1)
		}
		return (1-down)*across(row) + down*across(row+1)
	})
}
