package graph

import "slices"

// sortedNodes returns the nodes of g on which the outputs depend, each after those whose
// outputs it reads. Nodes that are in such an order already stay in it.
func sortedNodes(g *Graph, outputs []string) []*Node {
	producers := map[string][]*Node{}
	for i := range g.Nodes {
		for _, name := range g.Nodes[i].Outputs {
			if name != "" {
				producers[name] = append(producers[name], &g.Nodes[i])
			}
		}
	}
	needed := sorter{producers: producers, finished: map[*Node]bool{}}
	for _, name := range outputs {
		needed.visitProducer(name)
	}
	sorted := sorter{producers: producers, finished: map[*Node]bool{}}
	for i := range g.Nodes {
		if needed.finished[&g.Nodes[i]] {
			sorted.visit(&g.Nodes[i])
		}
	}
	return sorted.nodes
}

// A sorter lists nodes depth first.
type sorter struct {
	producers map[string][]*Node
	finished  map[*Node]bool // false while the node's inputs are visited
	nodes     []*Node
}

func (s *sorter) visitProducer(name string) {
	producers := s.producers[name]
	if len(producers) > 1 {
		refuse("tensor %q is defined twice: by %v and by %v", name, producers[0], producers[1])
	}
	for _, n := range producers {
		finished, seen := s.finished[n]
		if seen && !finished {
			refuse("the graph has a cycle: %v depends on its own output %q", n, name)
		}
		s.visit(n)
	}
}

func (s *sorter) visit(n *Node) {
	if s.finished[n] {
		return
	}
	s.finished[n] = false
	for _, name := range n.reads() {
		s.visitProducer(name)
	}
	s.finished[n] = true
	s.nodes = append(s.nodes, n)
}

// reads returns the names of the node's inputs, and of what its subgraphs read from around them.
func (n *Node) reads() []string {
	names := slices.Clone(n.Inputs)
	for _, g := range n.subgraphs() {
		names = append(names, g.outerNames()...)
	}
	return names
}

// outerNames returns the tensors that a subgraph reads and does not define.
func (g *Graph) outerNames() []string {
	local := map[string]bool{}
	for _, in := range g.Inputs {
		local[in.Name] = true
	}
	names := slices.Clone(g.Outputs)
	for i := range g.Nodes {
		names = append(names, g.Nodes[i].reads()...)
		for _, name := range g.Nodes[i].Outputs {
			local[name] = true
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return local[name] || g.Constants[name] != nil })
}
