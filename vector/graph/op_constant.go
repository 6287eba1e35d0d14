package graph

import (
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/symbolic"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

func (n *call) constantNode() view {
	v := n.constantAttribute()
	n.weights += v.count()
	return v
}

func (n *call) constantAttribute() view {
	switch {
	case n.hasAttribute("value_int"):
		return intVector([]int64{int64(attribute(n, "value_int", Int(0)))}).split()
	case n.hasAttribute("value_ints"):
		return intVector(attribute(n, "value_ints", Ints(nil)))
	case n.hasAttribute("value_float"):
		return scalar(n.real("value_float", 0))
	case n.hasAttribute("value_floats"):
		return floatVector(attribute(n, "value_floats", Floats(nil)))
	}
	n.require("value")
	return checkedConstant(n.node.Outputs[0], attribute(n, "value", new(Tensor)))
}

func (n *call) constantOfShape() view {
	fill := scalar(0)
	if n.hasAttribute("value") {
		fill = checkedConstant("value", attribute(n, "value", new(Tensor)))
	}
	return n.reshape(fill, nil).broadcastTo(n.dimensions(0))
}

// dimensions returns an input that is a shape. It may follow from open lengths, but not from data.
func (n *call) dimensions(i int) []dim {
	lengths := n.formulas(i)
	if len(lengths) > MaxRank {
		refuse("a shape has %d axes, more than the limit of %d", len(lengths), MaxRank)
	}
	return each(lengths, n.dimOf)
}

func (n *call) shape() view {
	lengths := each(n.input(0).dims(), func(d dim) symbolic.Int { return d.length })
	start, end := symbolic.Const(n.int("start", 0)), symbolic.Const(n.int("end", len(lengths)))
	first, count := sliceRange(symbolic.Const(len(lengths)), start, end, 1)
	return n.part(lengthVector(lengths...), 0, first, dimOf(count), 1)
}

func (n *call) size() view { return lengthScalar(elements(n.input(0).dims())) }

// sequence lowers Range.
func (n *call) sequence() view {
	elem := n.inputs()[0].elem
	if n.input(0).symbols != nil || n.input(1).symbols != nil {
		return n.openSequence()
	}
	start, limit, step := n.element(0), n.element(1), n.element(2)
	count := math.Ceil((limit.Float - start.Float) / step.Float)
	if !elem.IsFloat() {
		count = integerSteps(start.Int, limit.Int, step.Int)
	}
	if !(count <= MaxElements) {
		refuse("the range from %v to %v by %v exceeds the limit of %d elements",
			start.Real(elem), limit.Real(elem), step.Real(elem), MaxElements)
	}
	length := int(max(count, 0))
	n.spend(length)
	return tabulate(elem, length, func(i int) tensor.Number {
		return tensor.Number{Float: start.Float + float64(i)*step.Float, Int: start.Int + int64(i)*step.Int}
	})
}

// openSequence lowers a Range whose ends follow from open lengths.
func (n *call) openSequence() view {
	elem := n.input(0).elem
	var ends [2]symbolic.Int
	for i := range ends {
		v, ok := n.reshape(n.input(i), nil), false
		if !v.hasSymbols() {
			n.constant(i)
		}
		ends[i], ok = v.symbolAt(nil).whole(elem)
		if !ok || !ends[i].IsModerate() {
			refuse("input %q must be a whole number, since the range has an open length", n.node.Inputs[i])
		}
	}
	step := n.number(2)
	if step == 0 || step != math.Trunc(step) || math.Abs(step) > MaxElements {
		refuse("the step %v must be a whole number other than 0, since the range has an open length", step)
	}
	distance := ends[1].Sub(ends[0]).Times(int(math.Copysign(1, step)))
	count := dimOf(symbolic.Max(distance, symbolic.Const(0)).CeilDiv(int(math.Abs(step))))
	offsets := n.scale(n.convert(elem, n.iota(count)), step)
	return n.combine(expr.Add, offsets, n.reshape(n.input(0), nil))
}

// integerSteps counts the numbers from start to just before limit, which may be further apart than an int64 holds.
func integerSteps(start, limit, step int64) float64 {
	if step < 0 {
		start, limit, step = limit, start, -step
	}
	switch {
	case step == 0:
		return math.Inf(1)
	case limit <= start:
		return 0
	}
	return float64((uint64(limit-start)-1)/uint64(step) + 1)
}

// iota returns the int64 numbers from 0 to just before count.
func (c *compiler) iota(count dim) view {
	c.spend(count.most)
	numbers := tabulate(vector.Int64, count.most, func(i int) tensor.Number { return tensor.Int(int64(i)) })
	return numbers.opened([]dim{count})
}
