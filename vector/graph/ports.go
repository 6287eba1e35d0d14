package graph

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/symbolic"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// An OpenShapeError says that an input needs an entry in [Options.Shapes] or [Options.Ranges].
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
	c.named = map[axisName]symbolic.Int{}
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
	checkNames("a shape", slices.Sorted(maps.Keys(c.options.Ranges)))
	checkNames("a value", slices.Sorted(maps.Keys(c.options.Values)))
}

func (c *compiler) declareInput(in Input) {
	if in.Type.Size() == 0 {
		refuse("input %q is %v, which is not supported", in.Name, in.Type)
	}
	text, fixed := c.options.Values[in.Name]
	if fixed {
		c.define(in.Name, value{view: c.fixedInput(in, text)})
		return
	}
	var dims []dim
	var variables []tensor.Variable
	for axis, r := range c.inputRanges(in) {
		d, variable := c.declareAxis(in, axis, r)
		dims = append(dims, d)
		variables = append(variables, variable)
	}
	slice := rowMajor(in.Type.Elem(), largest(dims))
	slice.place = model.Ref{Space: model.InputSpace, Index: len(c.program.Inputs)}
	port := model.Port{Name: in.Name, Type: slice.elem, Shape: slice.shape}
	if anyOpen(dims) {
		port.Open = variables
	}
	c.program.Inputs = append(c.program.Inputs, port)
	if slice.count() == 0 {
		c.define(in.Name, value{view: newShaped(slice.elem, dims, slice)})
	} else {
		c.define(in.Name, value{view: c.spread(slice, dims)})
	}
}

// An axisName is what a graph calls an open axis, with its range. Axes that share both have one length.
type axisName struct {
	name string
	Range
}

// placeholders are what exporters write for an axis without a name.
var placeholders = []string{"", "?", "*", "-1", "None", "unk", "dynamic"}

// declareAxis returns the length of an axis of an input, and the variable that the caller sets.
func (c *compiler) declareAxis(in Input, axis int, r Range) (dim, tensor.Variable) {
	if r.Min == r.Max {
		return fixed(r.Max), tensor.Fixed
	}
	description := model.Variable{Kind: model.Axis, Min: int64(r.Min), Max: int64(r.Max)}
	length, variable := c.lengths.New(fmt.Sprintf("%q[%d]", in.Name, axis), description)
	if axis < len(in.Dims) && !slices.Contains(placeholders, in.Dims[axis]) {
		name := axisName{in.Dims[axis], r}
		if first, ok := c.named[name]; ok {
			const format = "the shapes of the inputs disagree: %v must equal %v, since both are %q"
			c.lengths.RequireEqual(length, first, fmt.Sprintf(format, length, first, name.name))
		} else {
			c.named[name] = length
		}
	}
	return dim{length, r.Max}, variable
}

func (r Range) String() string {
	if r.Min == r.Max {
		return strconv.Itoa(r.Max)
	}
	return fmt.Sprint(r.Min, "..", r.Max)
}

func exactRange(n int) Range { return Range{n, n} }

// givenRanges returns what the options say of an input's shape.
func (c *compiler) givenRanges(name string) (_ []Range, given bool) {
	shape, hasShape := c.options.Shapes[name]
	ranges, hasRanges := c.options.Ranges[name]
	if hasShape && hasRanges {
		refuse("input %q is given both a shape and ranges", name)
	}
	if hasShape {
		return each(shape, exactRange), true
	}
	return ranges, hasRanges
}

// inputRanges returns the lengths that the graph and the options together give an input.
func (c *compiler) inputRanges(in Input) []Range {
	ranges, given := c.givenRanges(in.Name)
	agree := func(declared int, given Range) bool { return isOpen(declared) || given == exactRange(declared) }
	invalid := func(r Range) bool { return r.Min < 0 || r.Min > r.Max }
	switch {
	case !given && (in.Shape == nil || slices.ContainsFunc(in.Shape, isOpen)):
		refuse("%w", &OpenShapeError{in})
	case !given:
		ranges = each(in.Shape, exactRange)
	case slices.ContainsFunc(ranges, invalid), in.Shape != nil && !slices.EqualFunc(in.Shape, ranges, agree):
		refuse("input %q has shape %s, which %v does not fit", in.Name, FormatShape(in.Shape), ranges)
	}
	if Count(each(ranges, func(r Range) int { return r.Max })) > MaxElements {
		refuse("input %q of shape %v exceeds the limit of %d elements", in.Name, ranges, MaxElements)
	}
	return ranges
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
	_, given := c.givenRanges(in.Name)
	switch {
	case given:
	case in.Shape == nil && len(fields) == 1:
		in.Shape = []int{}
	case in.Shape == nil, len(in.Shape) == 1 && isOpen(in.Shape[0]):
		in.Shape = []int{len(fields)}
	}
	shape := each(c.inputRanges(in), func(r Range) int {
		if r.Min != r.Max {
			refuse("input %q is given a value, so it cannot have the range %v", in.Name, r)
		}
		return r.Max
	})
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
		out := rowMajor(v.elem, v.shape).opened(v.dims())
		out.place = model.Ref{Space: model.OutputSpace, Index: i}
		switch {
		case v.count() == 0:
		case onlyOutermostOpen(v.dims()):
			c.schedule(copyTask(out, v.view))
		default:
			c.compact(out, v.view)
		}
		port := model.Port{Name: name, Type: v.elem, Shape: v.shape, Open: out.variables()}
		c.program.Outputs = append(c.program.Outputs, port)
		if !onlyOutermostOpen(v.dims()) {
			out = out.closed().split(v.count()).withDims([]dim{merged(v.dims()...)}) // as the caller's slice has it
		}
		c.outputs = append(c.outputs, out)
	}
}
