package graph

import (
	"math"

	"github.com/rvasm/rvasm/vector"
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
	return intVector(shape[start : start+count])
}

func (n *call) size() view { return intVector([]int{n.input(0).count()}).split() }

// sequence lowers Range.
func (n *call) sequence() view {
	elem := n.inputs()[0].elem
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
func (c *compiler) iota(count int) view {
	c.spend(count)
	return tabulate(vector.Int64, count, func(i int) tensor.Number { return tensor.Int(int64(i)) })
}
