package graph

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Options adjust [Compile].
type Options struct {
	Shapes map[string][]int // of inputs, by name; needed for those with an open dimension
	Direct bool             // never convolve by Winograd's algorithm
}

// An OpenShapeError says that an input needs an entry in [Options.Shapes].
type OpenShapeError struct{ Input Input }

func (e *OpenShapeError) Error() string {
	if e.Input.Shape == nil {
		return fmt.Sprintf("input %q has no shape", e.Input.Name)
	}
	return fmt.Sprintf("input %q has an open dimension: its shape is %s", e.Input.Name, FormatShape(e.Input.Shape))
}

// A compiler holds one graph on its way to a program.
type compiler struct {
	graph   *Graph
	options Options
	values  map[string]value
	tasks   []*task
	node    *Node // being lowered
	weights int   // elements of the graph's constants
	spent   int   // of the allowance for folding
	program Program
}

// Compile turns g, which it does not change, into kernels. If there are several
// unsupported operators or open shapes, the error joins one for each.
func Compile(g *Graph, options Options) (_ *Program, err error) {
	if g.Opset < MinOpset || g.Opset > MaxOpset {
		return nil, fmt.Errorf("opset %d is not supported; export with one from %d to %d", g.Opset, MinOpset, MaxOpset)
	}
	if len(g.Nodes) > MaxNodes {
		return nil, fmt.Errorf("%d nodes exceed the limit of %d", len(g.Nodes), MaxNodes)
	}
	if n := len(g.Inputs) + len(g.Outputs); n > MaxPorts {
		return nil, fmt.Errorf("%d inputs and outputs exceed the limit of %d", n, MaxPorts)
	}
	nodes := neededNodes(g)
	if err := errors.Join(append(unsupported(nodes), checkShapes(g.Inputs, options.Shapes)...)...); err != nil {
		return nil, err
	}
	c := &compiler{graph: g, options: options, values: map[string]value{}}
	defer c.catch(&err)
	c.declareInputs()
	for _, n := range nodes {
		c.lower(n)
	}
	c.copyOutputs()
	c.graph, c.values = nil, nil // so that weights which folding replaces can be freed
	for _, pass := range []func(){
		c.dropUnused,
		c.fuseMaps,
		c.fusePools,
		c.shortenHardSwishes,
		c.mergeBatches,
		c.placeWeights,
		c.placeArena,
		c.listKernels,
	} {
		pass()
		c.tasks = slices.DeleteFunc(c.tasks, func(t *task) bool { return t.dead })
	}
	program := c.program
	return &program, nil
}

// A refusal unwinds to Compile, so that the operators read as plain formulas.
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

func (c *compiler) catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case refusal:
		*err = r.error
		if c.node != nil {
			*err = fmt.Errorf("%v: %w", c.node, r.error)
		}
	default:
		panic(r)
	}
}

// neededNodes returns the nodes on which an output depends.
func neededNodes(g *Graph) []*Node {
	needed := map[string]bool{}
	for _, name := range g.Outputs {
		needed[name] = true
	}
	var nodes []*Node
	for i := range slices.Backward(g.Nodes) {
		n := &g.Nodes[i]
		if slices.ContainsFunc(n.Outputs, func(name string) bool { return name != "" && needed[name] }) {
			nodes = append(nodes, n)
			for _, name := range n.reads() {
				needed[name] = true
			}
		}
	}
	slices.Reverse(nodes)
	return nodes
}

func unsupported(nodes []*Node) (errs []error) {
	for _, n := range nodes {
		if _, ok := operatorFor(n.Op); !ok {
			errs = append(errs, fmt.Errorf("%v: the operator is not supported", n))
		}
	}
	return errs
}

// checkShapes checks that the inputs and the given shapes together fix each dimension once.
func checkShapes(inputs []Input, shapes map[string][]int) (errs []error) {
	open := func(d int) bool { return d < 1 }
	agree := func(declared, given int) bool { return open(declared) || declared == given }
	var names []string
	for _, in := range inputs {
		names = append(names, in.Name)
		shape, given := shapes[in.Name]
		switch {
		case in.Type != Float32:
			errs = append(errs, fmt.Errorf("input %q is %v; only float32 tensors are supported", in.Name, in.Type))
		case !given && (in.Shape == nil || slices.ContainsFunc(in.Shape, open)):
			errs = append(errs, &OpenShapeError{in})
		case given && (slices.ContainsFunc(shape, open) || in.Shape != nil && !slices.EqualFunc(in.Shape, shape, agree)):
			errs = append(errs, fmt.Errorf("input %q has shape %s, which %v does not fit", in.Name, FormatShape(in.Shape), shape))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		if !slices.Contains(names, name) {
			errs = append(errs, fmt.Errorf("a shape is given for %q, but the inputs are %q", name, names))
		}
	}
	return errs
}

func (c *compiler) declareInputs() {
	for _, t := range c.graph.Constants {
		c.weights += t.len()
	}
	for i, in := range c.graph.Inputs {
		shape, given := c.options.Shapes[in.Name]
		if !given {
			shape = in.Shape
		}
		if Count(shape) > MaxElements {
			refuse("input %q of shape %v exceeds the limit of %d elements", in.Name, shape, MaxElements)
		}
		v := rowMajor(shape)
		v.place = Ref{Space: InputSpace, Index: i}
		c.define(in.Name, value{view: v})
		c.program.Inputs = append(c.program.Inputs, Port{in.Name, shape})
	}
}

// copyOutputs copies each output to the caller's memory. Fusion removes most of these copies.
func (c *compiler) copyOutputs() {
	if len(c.graph.Outputs) == 0 {
		refuse("the graph has no outputs")
	}
	for i, name := range c.graph.Outputs {
		v := c.lookup(name)
		if v.elem() != Float32 || v.count() == 0 {
			refuse("output %q is %v of shape %v; only float32 tensors with elements are supported", name, v.elem(), v.shape)
		}
		out := rowMajor(v.shape)
		out.place = Ref{Space: OutputSpace, Index: i}
		c.schedule(copyTask(out, v.view))
		c.program.Outputs = append(c.program.Outputs, Port{name, v.shape})
	}
}
