package graph

import (
	"errors"
	"maps"
	"slices"
)

// branch lowers If, whose condition is known now, as where PyTorch squeezes an open dimension.
func (n *call) branch() view {
	taken, other := "then_branch", "else_branch"
	if n.number(0) == 0 {
		taken, other = other, taken
	}
	n.allow(other)
	g := attribute(n, taken, new(Graph))
	if len(g.Outputs) != len(n.results) {
		refuse("%s has %d outputs, and needs %d", taken, len(g.Outputs), len(n.results))
	}
	nodes, local := neededNodes(g), slices.Sorted(maps.Keys(g.Constants))
	if err := errors.Join(unsupported(nodes)...); err != nil {
		refuse("%w", err)
	}
	for _, name := range local {
		n.weights += g.Constants[name].len()
		n.define(name, value{view: checkedConstant(name, g.Constants[name])})
	}
	node := n.node
	for _, inner := range nodes {
		n.lower(inner)
		local = append(local, inner.Outputs...)
	}
	n.node = node
	for i, name := range g.Outputs {
		n.results[i] = n.lookup(name)
	}
	for _, name := range local {
		delete(n.values, name)
	}
	return n.results[0].view
}

// reads returns the names of the inputs, and of all that the node's subgraphs read.
func (n *Node) reads() []string {
	names := slices.Clone(n.Inputs)
	for _, a := range n.Attributes {
		if g, ok := a.(*Graph); ok {
			names = append(names, g.Outputs...)
			for i := range g.Nodes {
				names = append(names, g.Nodes[i].reads()...)
			}
		}
	}
	return names
}
