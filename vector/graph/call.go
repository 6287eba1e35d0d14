package graph

import (
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/symbolic"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A call is one node's view of its inputs and attributes. Each accessor refuses
// what does not fit, and lowering refuses the attributes that none asked for.
type call struct {
	*compiler
	unread  map[string]Attribute
	results []value // an operator returns its first result, and stores any others here
}

// since reports whether the graph's operators are at least of the given version.
func (n *call) since(opset int) bool { return n.graph.Opset >= opset }

func (n *call) has(i int) bool { return i < len(n.node.Inputs) && n.node.Inputs[i] != "" }

func (n *call) wants(output int) bool {
	return output < len(n.node.Outputs) && n.node.Outputs[output] != ""
}

func (n *call) value(i int) value {
	if !n.has(i) {
		refuse("input %d is missing", i+1)
	}
	v := n.find(n.node.Inputs[i])
	if v.refused {
		refuse("%w", errRefusedInput)
	}
	if v.isOpen() && !slices.Contains(strings.Fields(takeRanges), n.node.Op) {
		needFixed(v.view, "of an operator that takes no ranges", upTo(v.rank())...)
	}
	return v
}

// input returns an input of any type.
func (n *call) input(i int) view { return n.value(i).view }

// inputs returns all inputs, which are of one type.
func (n *call) inputs() []view {
	views := []view{n.input(0)}
	for i := 1; i < len(n.node.Inputs); i++ {
		views = append(views, n.input(i))
		needSameType(views[0], views[i])
	}
	return views
}

// floating returns an input of any floating-point type.
func (n *call) floating(i int) view {
	v := n.input(i)
	if !v.elem.IsFloat() {
		refuse("input %q is %v, and must hold floating-point numbers", n.node.Inputs[i], v.elem)
	}
	return v
}

// floatOrEmpty returns a float32 input.
func (n *call) floatOrEmpty(i int) view {
	v := n.input(i)
	if v.elem != vector.Float32 {
		refuse("input %q is %v; only float32 and float16 are supported", n.node.Inputs[i], v.elem)
	}
	return v
}

// float returns a float32 input that has elements.
func (n *call) float(i int) view {
	v := n.floatOrEmpty(i)
	if v.count() == 0 {
		refuse("input %q of shape %v is empty", n.node.Inputs[i], v.dims())
	}
	return v
}

// constant returns an input that must be known now.
func (n *call) constant(i int) view {
	v := n.input(i)
	if v.isOpen() || v.symbols != nil {
		refuse("input %q must be a constant, but depends on an axis with a range of lengths", n.node.Inputs[i])
	}
	if !v.isConstant() {
		refuse("input %q must be a constant; if an input of the model decides it, fix that with -set",
			n.node.Inputs[i])
	}
	return v
}

// element returns a constant input with one element.
func (n *call) element(i int) tensor.Number {
	v := n.constant(i)
	if v.count() != 1 {
		refuse("input %q has shape %v, and must have one element", n.node.Inputs[i], v.shape)
	}
	return v.first()
}

// number is like element, for a value that a float64 holds well enough.
func (n *call) number(i int) float64 { return n.element(i).Real(n.input(i).elem) }

// floats returns the elements of a constant float32 input.
func (n *call) floats(i int) []float32 {
	n.spend(n.constant(i).count())
	return n.float(i).floats()
}

// integers returns the elements of a constant input.
func (n *call) integers(i int) []int {
	v := n.constant(i)
	if v.elem.IsFloat() {
		refuse("input %q is %v, and must hold integers", n.node.Inputs[i], v.elem)
	}
	n.spend(v.count())
	return each(v.numbers(), func(x tensor.Number) int { return narrow(x.Int) })
}

// formulas is like integers, for an input that may also follow from open lengths.
func (n *call) formulas(i int) []symbolic.Int {
	v := n.input(i)
	if v.isConstant() || !v.hasSymbols() || v.elem.IsFloat() {
		return each(n.integers(i), symbolic.Const)
	}
	n.spend(v.count())
	return each(v.allSymbols(), func(s symbol) symbolic.Int {
		if s.isNumber() {
			return symbolic.Const(narrow(s.number.Int))
		}
		return s.formula
	})
}

// formulaList is like list, for integers that may also follow from open lengths.
func (n *call) formulaList(name string, i int) []symbolic.Int {
	switch {
	case n.has(i):
		return n.formulas(i)
	case n.hasAttribute(name):
		return each(n.ints(name, nil), symbolic.Const)
	}
	return nil
}

// dimOf returns the dim for a length that the model computes. Unless it is constant, it must not be negative.
func (n *call) dimOf(length symbolic.Int) dim {
	_, known := length.Known()
	if !known && !n.bound(symbolic.Const(0), length) {
		refuse("the length %v may be negative", length)
	}
	return dimOf(length)
}

// narrow clamps an integer to a range that is wider than any tensor and whose sums do not overflow.
func narrow(v int64) int { return int(min(max(v, -2*MaxElements), 2*MaxElements)) }

// attribute returns the named attribute, or def if the node has none.
func attribute[T Attribute](n *call, name string, def T) T {
	a, ok := n.node.Attributes[name]
	if !ok {
		return def
	}
	delete(n.unread, name)
	v, ok := a.(T)
	if !ok {
		refuse("attribute %q has the wrong type", name)
	}
	return v
}

func (n *call) hasAttribute(name string) bool {
	_, ok := n.node.Attributes[name]
	return ok
}

func (n *call) require(name string) {
	if !n.hasAttribute(name) {
		refuse("attribute %q is missing", name)
	}
}

// allow accepts attributes that have no bearing on the results that are supported.
func (n *call) allow(names ...string) {
	for _, name := range names {
		delete(n.unread, name)
	}
}

func (n *call) int(name string, def int) int { return narrow(int64(attribute(n, name, Int(def)))) }

func (n *call) flag(name string) bool { return n.int(name, 0) != 0 }

func (n *call) real(name string, def float32) float64 { return float64(attribute(n, name, Float(def))) }

// ints returns an attribute, which must be as long as def unless that is nil.
func (n *call) ints(name string, def []int) []int {
	if !n.hasAttribute(name) {
		return def
	}
	values := each(attribute(n, name, Ints(nil)), narrow)
	if def != nil && len(values) != len(def) {
		refuse("attribute %q has %d values, and needs %d", name, len(values), len(def))
	}
	return values
}

// choice returns an attribute that is one of the given strings, by default the first.
func (n *call) choice(name string, supported ...string) string {
	s := string(attribute(n, name, String(supported[0])))
	if !slices.Contains(supported, s) {
		refuse("%s %q is not supported, only %q", name, s, supported)
	}
	return s
}

// list returns integers that older opsets give as an attribute and newer ones as input i, or nil.
func (n *call) list(name string, i int) []int {
	if n.has(i) {
		return n.integers(i)
	}
	return n.ints(name, nil)
}

// axisOf returns the axis that a may count from the end.
func axisOf(a, rank int) int {
	if a < -rank || a >= rank {
		refuse("axis %d is out of range for %d axes", a, rank)
	}
	return (a + rank) % rank
}

func axesOf(list []int, rank int) []int {
	var axes []int
	for _, a := range list {
		if slices.Contains(axes, axisOf(a, rank)) {
			refuse("axis %d is named twice", a)
		}
		axes = append(axes, axisOf(a, rank))
	}
	return axes
}

// axesOrAll is like axesOf, but a nil list means all axes.
func axesOrAll(list []int, rank int) []int {
	if list == nil {
		return upTo(rank)
	}
	return axesOf(list, rank)
}

func needRank(v view, low, high int) {
	if v.rank() < low || v.rank() > high {
		refuse("an input has shape %v, and needs from %d to %d axes", v.dims(), low, high)
	}
}
