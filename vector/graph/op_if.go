package graph

import (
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
	local := slices.Sorted(maps.Keys(g.Constants))
	for _, name := range local {
		n.weights += g.Constants[name].count()
		n.define(name, value{view: checkedConstant(name, g.Constants[name])})
	}
	for _, inner := range sortedNodes(g, g.Outputs) {
		n.lower(inner)
		local = append(local, inner.Outputs...)
	}
	for i, name := range g.Outputs {
		n.results[i] = n.find(name)
	}
	for _, name := range local {
		delete(n.values, name)
	}
	return n.results[0].view
}
