package graph

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A refusal unwinds to the nearest try, so that the operators read as plain formulas.
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

// try returns the error with which f refuses, if it does.
func try(f func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = r.error
		default:
			panic(r)
		}
	}()
	f()
	return nil
}

// errRefusedInput ends the lowering of a node that reads what a refused one would have written. It is not reported.
var errRefusedInput = errors.New("an input was refused")

// problems gathers what is wrong with a graph: one error for each input, and one for each operator.
type problems struct {
	errs       []error
	byOperator map[string]*operatorError
	nodes      map[*Node]bool // that are counted
}

// An operatorError stands for all refused nodes of one operator.
type operatorError struct {
	example *Node
	cause   error // of the example
	count   int
}

func (e *operatorError) Error() string {
	if e.count == 1 {
		return fmt.Sprintf("%v: %v", e.example, e.cause)
	}
	return fmt.Sprintf("%v, the first of %d: %v", e.example, e.count, e.cause)
}

func (e *operatorError) Unwrap() error { return e.cause }

func (p *problems) add(err error) {
	if err != nil {
		p.errs = append(p.errs, err)
	}
}

func (p *problems) addNode(n *Node, cause error) {
	if p.nodes == nil {
		p.nodes = map[*Node]bool{}
		p.byOperator = map[string]*operatorError{}
	}
	if p.nodes[n] {
		return
	}
	p.nodes[n] = true
	group := p.byOperator[n.Op]
	if group == nil {
		group = &operatorError{example: n, cause: cause}
		p.byOperator[n.Op] = group
		p.add(group)
	}
	group.count++
}

func (p *problems) join() error { return errors.Join(p.errs...) }

// noteUnsupported notes each operator without a lowering in the subgraphs of n, however deep.
func (c *compiler) noteUnsupported(n *Node) {
	for _, g := range n.subgraphs() {
		for i := range g.Nodes {
			inner := &g.Nodes[i]
			if _, ok := c.operators[inner.Op]; !ok {
				c.problems.addNode(inner, unsupported(inner))
			}
			c.noteUnsupported(inner)
		}
	}
}

func (n *Node) subgraphs() []*Graph {
	var graphs []*Graph
	for _, name := range slices.Sorted(maps.Keys(n.Attributes)) {
		if g, ok := n.Attributes[name].(*Graph); ok {
			graphs = append(graphs, g)
		}
	}
	return graphs
}

// unsupported says what to do about a node whose operator has no lowering.
func unsupported(n *Node) error {
	advice := "export the model without it, or cut the graph before it with -output"
	switch {
	case strings.HasPrefix(n.Op, "com.microsoft."):
		advice = "it is ONNX Runtime's own, so take the model from before that optimised it"
	case strings.Contains(n.Op, "."):
		advice = "export the model with standard operators only, or cut the graph before it with -output"
	case n.Op == "Loop" || n.Op == "Scan":
		advice = "export the model by tracing, which unrolls loops, or export one turn and loop in your program"
	}
	return fmt.Errorf("the operator is not supported; %s", advice)
}
