package graph

import (
	"math"

	"github.com/rvasm/rvasm/vector/internal/reference"
)

func (n *call) constantNode() view {
	t := &Tensor{Type: Int64}
	switch {
	case n.hasAttribute("value_int"):
		t.Ints = []int64{int64(attribute(n, "value_int", Int(0)))}
	case n.hasAttribute("value_ints"):
		t.Ints = attribute(n, "value_ints", Ints(nil))
		t.Shape = []int{len(t.Ints)}
	case n.hasAttribute("value_float"):
		return scalar(n.real("value_float", 0))
	case n.hasAttribute("value_floats"):
		t.Type, t.Floats = Float32, attribute(n, "value_floats", Floats(nil))
		t.Shape = []int{len(t.Floats)}
	default:
		n.require("value")
		t = attribute(n, "value", t)
	}
	n.weights += t.len()
	return checkedConstant(n.node.Outputs[0], t)
}

func (n *call) constantOfShape() view {
	fill := checkedConstant("value", attribute(n, "value", scalar(0).constant))
	return n.reshape(fill, nil).broadcast(n.dimensions(0))
}

// dimensions returns a constant input that is a shape.
func (n *call) dimensions(i int) []int {
	shape := n.integers(i)
	if len(shape) > MaxRank {
		refuse("a shape has %d axes, more than the limit of %d", len(shape), MaxRank)
	}
	return shape
}

func (n *call) shape() view {
	shape := n.input(0).shape
	start, count := sliceRange(len(shape), n.int("start", 0), n.int("end", len(shape)), 1)
	t := newTensor(Int64, []int{count})
	for i := range t.Ints {
		t.Ints[i] = int64(shape[start+i])
	}
	return constantView(t)
}

func (n *call) size() view {
	return constantView(&Tensor{Type: Int64, Ints: []int64{int64(n.input(0).count())}})
}

// tabulate applies f to each element of constants that broadcast together.
func (c *compiler) tabulate(elem Type, f func([]float64) float64, in ...view) view {
	in = broadcastTogether(in)
	c.spend(checkedCount(in[0].shape))
	t, args, next := newTensor(elem, in[0].shape), make([]float64, len(in)), 0
	for index := range reference.Indices(t.Shape...) {
		for i, v := range in {
			args[i] = v.at(index)
		}
		t.set(next, f(args))
		next++
	}
	return constantView(t)
}

func (n *call) cast() view {
	n.require("to")
	return n.castTo(Type(n.int("to", 0)))
}

func (n *call) castLike() view { return n.castTo(n.input(1).elem()) }

func (n *call) castTo(to Type) view {
	n.allow("saturate", "round_mode") // for 8-bit floats
	x := n.input(0)
	switch {
	case to == x.elem():
		return n.identity()
	case x.constant == nil:
		refuse("a cast to %v is supported only for constants", to)
	case to.Size() == 0 || to.IsFloat() && to != Float32:
		refuse("a cast to %v is not supported", to)
	}
	return n.tabulate(to, func(v []float64) float64 { return v[0] }, x)
}

func (n *call) dequantize() view {
	x, scale, zero := n.constant(0), n.constant(1), scalar(0)
	if n.has(2) {
		zero = n.constant(2)
	}
	if to := Type(n.int("output_dtype", 0)); scale.elem() != Float32 || to != 0 && to != Float32 {
		refuse("only a float32 scale and result are supported")
	}
	if n.int("block_size", 0) != 0 {
		refuse("blocked quantization is not supported")
	}
	axis := n.int("axis", 1)
	along := func(v view) view {
		if v.count() == 1 {
			return v.split()
		}
		needRank(v, 1, 1)
		return alignAt(v, axisOf(axis, x.rank()), x.rank()).broadcast(x.shape)
	}
	return n.tabulate(Float32, func(v []float64) float64 { return (v[0] - v[2]) * v[1] }, x, along(scale), along(zero))
}

// sequence lowers Range.
func (n *call) sequence() view {
	start, limit, step := n.number(0), n.number(1), n.number(2)
	count := max(math.Ceil((limit-start)/step), 0)
	if !(count <= MaxElements) {
		refuse("the range from %v to %v by %v exceeds the limit of %d elements", start, limit, step, MaxElements)
	}
	return n.progression(n.input(0).elem(), start, step, int(count))
}

func (c *compiler) progression(elem Type, start, step float64, count int) view {
	c.spend(count)
	t := newTensor(elem, []int{count})
	for i := range t.len() {
		t.set(i, start+float64(i)*step)
	}
	return constantView(t)
}

// ofConstant lowers a function that only constants may take.
func ofConstant(f func(float64) float64) func(*call) view {
	return func(n *call) view {
		return n.tabulate(n.input(0).elem(), func(v []float64) float64 { return f(v[0]) }, n.constant(0))
	}
}

// predicate lowers a comparison or a logical operator on two constants.
func predicate(holds func(x, y float64) bool) func(*call) view {
	return func(n *call) view {
		return n.tabulate(Bool, func(v []float64) float64 { return truth(holds(v[0], v[1])) }, n.constant(0), n.constant(1))
	}
}

func (n *call) mod() view {
	x, truncates := n.constant(0), n.flag("fmod")
	return n.tabulate(x.elem(), func(v []float64) float64 {
		if v[1] == 0 && !x.elem().IsFloat() {
			refuse("integer division by zero")
		}
		rest := math.Mod(v[0], v[1])
		if !truncates && rest*v[1] < 0 {
			rest += v[1]
		}
		return rest
	}, x, n.constant(1))
}

// productOf multiplies out a constant vector, as exporters do with parts of a shape.
func productOf(c *compiler, x view, axes []int) view {
	if x.constant == nil || x.rank() != 1 || len(axes) != 1 {
		refuse("only the product of a constant vector is supported")
	}
	c.spend(x.count())
	product, t := 1.0, newTensor(x.elem(), []int{1})
	for i := range x.count() {
		product *= x.at([]int{i})
	}
	t.set(0, product)
	return constantView(t)
}
