package graph

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// An OpenShapeError says that an input needs an entry in [Options.Shapes].
type OpenShapeError struct{ Input Input }

func (e *OpenShapeError) Error() string {
	in := e.Input
	if in.Shape == nil {
		return fmt.Sprintf("input %q has no shape", in.Name)
	}
	text := fmt.Sprintf("input %q has an open dimension: its shape is %s", in.Name, FormatShape(in.Shape))
	var named []string
	for axis, name := range in.Dims {
		if name != "" {
			named = append(named, fmt.Sprintf("axis %d is %q", axis, name))
		}
	}
	if named != nil {
		text += ", where " + strings.Join(named, " and ")
	}
	return text
}

func isOpen(dimension int) bool { return dimension < 1 }

// declareInputs gives each input a value, and notes what is wrong with any.
func (c *compiler) declareInputs() {
	var names []string
	for _, in := range c.graph.Inputs {
		names = append(names, in.Name)
		if err := try(func() { c.declareInput(in) }); err != nil {
			c.problems.add(err)
			c.values[in.Name] = value{refused: true}
		}
	}
	checkNames := func(what string, given []string) {
		for _, name := range given {
			if !slices.Contains(names, name) {
				c.problems.add(fmt.Errorf("%s is given for %q, but the inputs are %q", what, name, names))
			}
		}
	}
	checkNames("a shape", slices.Sorted(maps.Keys(c.options.Shapes)))
	checkNames("a value", slices.Sorted(maps.Keys(c.options.Values)))
}

func (c *compiler) declareInput(in Input) {
	if in.Type.Size() == 0 {
		refuse("input %q is %v, which is not supported", in.Name, in.Type)
	}
	if text, fixed := c.options.Values[in.Name]; fixed {
		c.define(in.Name, value{view: c.fixedInput(in, text)})
		return
	}
	v := rowMajor(in.Type.Elem(), c.inputShape(in))
	v.place = model.Ref{Space: model.InputSpace, Index: len(c.program.Inputs)}
	c.define(in.Name, value{view: v})
	c.program.Inputs = append(c.program.Inputs, v.port(in.Name))
}

func (v view) port(name string) model.Port {
	return model.Port{Name: name, Type: v.elem, Shape: v.shape}
}

// inputShape returns the shape that the graph and the options together give an input.
func (c *compiler) inputShape(in Input) []int {
	shape, given := c.options.Shapes[in.Name]
	agree := func(declared, given int) bool { return isOpen(declared) || declared == given }
	switch {
	case !given && (in.Shape == nil || slices.ContainsFunc(in.Shape, isOpen)):
		refuse("%w", &OpenShapeError{in})
	case !given:
		shape = in.Shape
	case slices.ContainsFunc(shape, isOpen), in.Shape != nil && !slices.EqualFunc(in.Shape, shape, agree):
		refuse("input %q has shape %s, which %v does not fit", in.Name, FormatShape(in.Shape), shape)
	}
	if Count(shape) > MaxElements {
		refuse("input %q of shape %v exceeds the limit of %d elements", in.Name, shape, MaxElements)
	}
	return shape
}

// fixedInput returns the constant that text makes of an input.
func (c *compiler) fixedInput(in Input, text string) view {
	fields := strings.Split(text, ",")
	elem := in.Type.Elem()
	values := tabulate(elem, len(fields), func(i int) tensor.Number {
		number, err := parseNumber(elem, strings.TrimSpace(fields[i]))
		if err != nil {
			refuse("input %q is %v, which cannot hold the value %q", in.Name, in.Type, fields[i])
		}
		return number
	})
	// The number of values settles the shape of a scalar or a vector.
	_, given := c.options.Shapes[in.Name]
	switch {
	case given:
	case in.Shape == nil && len(fields) == 1:
		in.Shape = []int{}
	case in.Shape == nil, len(in.Shape) == 1 && isOpen(in.Shape[0]):
		in.Shape = []int{len(fields)}
	}
	shape := c.inputShape(in)
	if len(fields) == 1 {
		return values.split().broadcast(shape)
	}
	if len(fields) != Count(shape) {
		refuse("input %q of shape %s is given %d values", in.Name, FormatShape(shape), len(fields))
	}
	return values.split(shape...)
}

func parseNumber(elem tensor.Type, text string) (tensor.Number, error) {
	switch {
	case elem == vector.Bool:
		b, err := strconv.ParseBool(text)
		return tensor.Truth(b), err
	case elem.IsFloat():
		x, err := strconv.ParseFloat(text, elem.Bits())
		return tensor.Float(x), err
	case elem.IsUnsigned():
		n, err := strconv.ParseUint(text, 10, elem.Bits())
		return tensor.Int(int64(n)), err
	}
	n, err := strconv.ParseInt(text, 10, elem.Bits())
	return tensor.Int(n), err
}

// declareOutputs copies each output to the caller's memory. Fusion removes most of these copies.
func (c *compiler) declareOutputs(names []string) {
	if len(names) == 0 {
		refuse("the graph has no outputs")
	}
	for i, name := range names {
		v := c.find(name)
		if v.refused {
			continue
		}
		if v.count() == 0 {
			refuse("output %q of shape %v is empty", name, v.shape)
		}
		out := rowMajor(v.elem, v.shape)
		out.place = model.Ref{Space: model.OutputSpace, Index: i}
		c.schedule(copyTask(out, v.view))
		c.outputs = append(c.outputs, out)
		c.program.Outputs = append(c.program.Outputs, out.port(name))
	}
}
