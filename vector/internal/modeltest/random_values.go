package modeltest

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// Each rule adds a node that reads x and returns its output, or the zero tensor if it does not apply.

func (g *generator) each(op string, attributes With, x value, f func(float64) float64, more ...string) value {
	name := g.Op(op, attributes, append([]string{x.name}, more...)...)
	return tabulate(name, x.shape, func(i []int) float64 { return f(x.at(i...)) })
}

func sigmoid(v float64) float64 { return 1 / (1 + math.Exp(-v)) }

func (g *generator) activation(x value) value {
	unit := func(v float64) float64 { return min(max(v, 0), 1) }
	switch g.between(0, 13) {
	case 0:
		return g.each("Neg", nil, x, func(v float64) float64 { return -v })
	case 1:
		return g.each("Sqrt", nil, g.each("Sigmoid", nil, x, sigmoid), math.Sqrt)
	case 2:
		return g.each("LeakyRelu", With{"alpha": graph.Float(0.25)}, x, func(v float64) float64 { return max(v, v/4) })
	case 3:
		return g.each("Clip", nil, x, unit, g.Floats(nil, 0), g.Floats(nil, 1))
	case 4:
		return g.each("Exp", nil, g.each("Tanh", nil, x, math.Tanh), math.Exp)
	case 5:
		return g.each("HardSigmoid", nil, x, func(v float64) float64 { return unit(0.2*v + 0.5) })
	case 6:
		return g.each("HardSwish", nil, x, func(v float64) float64 { return v * unit(v/6+0.5) })
	case 7:
		return g.each("Gelu", nil, x, func(v float64) float64 { return v / 2 * (1 + math.Erf(v/math.Sqrt2)) })
	case 8:
		return g.each("Erf", nil, x, math.Erf)
	case 9:
		return g.each(pick(g, "Identity", "Dropout"), nil, x, func(v float64) float64 { return v })
	case 10:
		return g.each("Pow", nil, x, func(v float64) float64 { return v * v }, g.Floats(nil, 2))
	}
	return g.each("Relu", nil, x, func(v float64) float64 { return max(v, 0) })
}

func (g *generator) arithmetic(x value) value {
	shape := slices.Clone(x.shape)
	if g.oneIn(2) {
		for axis := range shape {
			shape[axis] = pick(g, shape[axis], 1, 1)
		}
		shape = shape[pick(g, 0, g.axis(x)):]
	}
	a, b, op := x, g.operand(shape...), pick(g, "Add", "Add", "Sub", "Mul", "Mul", "Div", "Min", "Max", "PRelu")
	if op == "Div" {
		b = pick(g, g.constant(0.5, 2, shape...), g.each("Exp", nil, g.each("Erf", nil, b, math.Erf), math.Exp))
	} else if op != "PRelu" && g.oneIn(3) {
		a, b = b, a
	}
	return tabulate(g.Op(op, nil, a.name, b.name), x.shape, func(i []int) float64 {
		p, q := a.at(i...), b.at(i...)
		results := [...]float64{p + q, p - q, p * q, p / q, min(p, q), max(p, q), max(p, 0) + q*min(p, 0)}
		return results[slices.Index([]string{"Add", "Sub", "Mul", "Div", "Min", "Max", "PRelu"}, op)]
	})
}

func (g *generator) batchNorm(x value) value {
	if x.rank() < 2 {
		return value{}
	}
	c := x.shape[1]
	gain, bias, mean, variance := g.constant(-1, 1, c), g.operand(c), g.constant(-1, 1, c), g.constant(0.5, 2, c)
	name := g.Op("BatchNormalization", nil, x.name, gain.name, bias.name, mean.name, variance.name)
	return tabulate(name, x.shape, func(i []int) float64 {
		return (x.at(i...)-mean.at(i[1]))/math.Sqrt(variance.at(i[1])+1e-5)*gain.at(i[1]) + bias.at(i[1])
	})
}

// along returns the elements of x whose index differs from i only on the given axes.
func along(x value, i []int, axes ...int) (values []float64) {
	var sizes []int
	for _, axis := range axes {
		sizes = append(sizes, x.shape[axis])
	}
	i = slices.Clone(i)
	for j := range tensor.Indices(sizes...) {
		for k, axis := range axes {
			i[axis] = j[k]
		}
		values = append(values, x.at(i...))
	}
	return values
}

func sum(values []float64, f func(float64) float64) (total float64) {
	for _, v := range values {
		total += f(v)
	}
	return total
}

func total(values []float64) float64 { return sum(values, func(v float64) float64 { return v }) }
func mean(values []float64) float64  { return total(values) / float64(len(values)) }

func (g *generator) reduce(x value) value {
	axes, op := g.rand.Perm(x.rank())[:g.between(1, min(x.rank(), 2))], pick(g, "ReduceSum", "ReduceMean", "ReduceMax")
	var name string
	if x.rank() == 4 && op != "ReduceSum" && g.oneIn(2) {
		pool := map[string]string{"ReduceMean": "GlobalAveragePool", "ReduceMax": "GlobalMaxPool"}[op]
		axes, name = []int{2, 3}, g.Op(pool, nil, x.name)
	} else {
		name = g.Op(op, nil, x.name, g.Ints(axes...))
	}
	shape := x.shape
	for _, axis := range axes {
		shape = with(shape, axis, 1)
	}
	combine := map[string]func([]float64) float64{
		"ReduceSum":  total,
		"ReduceMean": mean,
		"ReduceMax":  slices.Max[[]float64],
	}[op]
	return tabulate(name, shape, func(i []int) float64 { return combine(along(x, i, axes...)) })
}

// maxRow bounds the rules that take quadratic time in the length of a row.
const maxRow = 100

func (g *generator) softmax(x value) value {
	axis, op := g.axis(x), pick(g, "Softmax", "LogSoftmax")
	if x.shape[axis] > maxRow {
		return value{}
	}
	return tabulate(g.Op(op, With{"axis": graph.Int(axis)}, x.name), x.shape, func(i []int) float64 {
		v := math.Exp(x.at(i...)) / sum(along(x, i, axis), math.Exp)
		if op == "LogSoftmax" {
			return math.Log(v)
		}
		return v
	})
}

func (g *generator) layerNorm(x value) value {
	first := g.axis(x)
	if graph.Count(x.shape[first:]) > maxRow {
		return value{}
	}
	gain, bias := g.operand(x.shape[first:]...), g.operand(x.shape[first:]...)
	axes := []int{0, 1, 2, 3, 4}[first:x.rank()]
	attributes := With{"axis": graph.Int(first), "epsilon": graph.Float(0.125)}
	name := g.Op("LayerNormalization", attributes, x.name, gain.name, bias.name)
	return tabulate(name, x.shape, func(i []int) float64 {
		row := along(x, i, axes...)
		m := mean(row)
		variance := sum(row, func(v float64) float64 { return (v - m) * (v - m) }) / float64(len(row))
		return (x.at(i...)-m)/math.Sqrt(variance+0.125)*gain.at(i...) + bias.at(i...)
	})
}

func (g *generator) cumSum(x value) value {
	axis, exclusive, reverse := g.axis(x), flag(g.oneIn(2)), flag(g.oneIn(2))
	if x.shape[axis] > maxRow {
		return value{}
	}
	name := g.Op("CumSum", With{"exclusive": exclusive, "reverse": reverse}, x.name, g.Ints(axis))
	return tabulate(name, x.shape, func(i []int) float64 {
		if reverse == 1 {
			return total(along(x, i, axis)[i[axis]+int(exclusive):])
		}
		return total(along(x, i, axis)[:i[axis]+1-int(exclusive)])
	})
}

func (g *generator) matMul(x value) value {
	last := x.rank() - 1
	if last < 1 {
		return value{}
	}
	k, n := x.shape[last], g.between(1, 20)
	b := g.operand(append(slices.Clone(x.shape[g.between(0, last-1):last-1]), k, n)...)
	return multiplied(g.Op("MatMul", nil, x.name, b.name), x, b)
}

// multiplied returns the products of the matrices of x and b, whose leading axes broadcast to those of x.
func multiplied(name string, x, b value) value {
	last := x.rank() - 1
	return tabulate(name, with(x.shape, last, b.shape[b.rank()-1]), func(i []int) (dot float64) {
		for j := range x.shape[last] {
			dot += x.at(with(i, last, j)...) * b.at(with(i, last-1, j)...)
		}
		return dot
	})
}

func (g *generator) gemm(x value) value {
	axis := g.axis(x)
	m, k, n := graph.Count(x.shape[:axis]), graph.Count(x.shape[axis:]), g.between(1, 12)
	a := value{g.Op("Flatten", With{"axis": graph.Int(axis)}, x.name), []int{m, k}, x.data}
	b, c := g.constant(-0.3, 0.3, n, k), g.operand(pick(g, []int{n}, []int{m, n}, []int{m, 1})...)
	alpha, beta := pick(g, 1, 0.5), pick(g, 1, -2.0)
	attributes := With{"transB": flag(true), "alpha": graph.Float(alpha), "beta": graph.Float(beta)}
	name := g.Op("Gemm", attributes, a.name, b.name, c.name)
	return tabulate(name, []int{m, n}, func(i []int) (dot float64) {
		for j := range k {
			dot += a.at(i[0], j) * b.at(i[1], j)
		}
		return alpha*dot + beta*c.at(i...)
	})
}
