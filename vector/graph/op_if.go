package graph

import (
	"maps"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/exec/model"
)

// branch lowers If, whose condition is known now, as where PyTorch squeezes an open dimension, or follows from shapes.
func (n *call) branch() view {
	taken, other := "then_branch", "else_branch"
	if n.input(0).symbols != nil {
		return n.bothBranches(taken, other)
	}
	if n.number(0) == 0 {
		taken, other = other, taken
	}
	n.allow(other)
	n.results = n.lowerBranch(taken)
	return n.results[0].view
}

// bothBranches lowers an If whose condition holds for only some lengths. It computes both and chooses.
func (n *call) bothBranches(taken, other string) view {
	const advice = "give ranges for which the condition does not change"
	condition := n.reshape(n.input(0), nil)
	checks := n.checks()
	yes, no := n.lowerBranch(taken), n.lowerBranch(other)
	for i := range n.results {
		switch {
		case yes[i].refused || no[i].refused:
			refuse("%w", errRefusedInput)
		case !slices.EqualFunc(yes[i].dims(), no[i].dims(), dim.same):
			refuse("the lengths decide between the shapes %v and %v; %s", yes[i].dims(), no[i].dims(), advice)
		}
		n.results[i].view = n.choose(condition, yes[i].view, no[i].view)
	}
	if n.checks() > checks {
		refuse("the lengths decide between branches that do not work at all of them; %s", advice)
	}
	return n.results[0].view
}

// checks counts the reasons so far for which a run can fail.
func (c *compiler) checks() int {
	count := len(c.program.Conditions)
	for _, v := range c.program.Variables {
		if v.Kind == model.Fault {
			count++
		}
	}
	return count
}

// lowerBranch returns the outputs of the subgraph in an attribute.
func (n *call) lowerBranch(name string) []value {
	g := attribute(n, name, new(Graph))
	if len(g.Outputs) != len(n.results) {
		refuse("%s has %d outputs, and needs %d", name, len(g.Outputs), len(n.results))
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
	results := each(g.Outputs, n.find)
	for _, name := range local {
		delete(n.values, name)
	}
	return results
}
