package expr

import (
	"fmt"
	"math"
	"slices"
)

// MaxNodes is the most nodes that an [Expr] may have.
const MaxNodes = 1024

// Nodes lists each node of e once, after its arguments. It gives nothing for an
// e that has a nil argument, a cycle or more than MaxNodes.
func (e *Expr) Nodes() []*Expr {
	var list []*Expr
	finished := map[*Expr]bool{}
	var visit func(e *Expr) bool
	visit = func(e *Expr) bool {
		done, seen := finished[e]
		if seen || e == nil || len(finished) == MaxNodes {
			return done
		}
		finished[e] = false
		for _, arg := range e.Args {
			if !visit(arg) {
				return false
			}
		}
		finished[e] = true
		list = append(list, e)
		return true
	}
	if !visit(e) {
		return nil
	}
	return list
}

// Has reports whether e has a node of that kind.
func (e *Expr) Has(kind Kind) bool {
	return slices.ContainsFunc(e.Nodes(), func(node *Expr) bool { return node.Kind == kind })
}

// Reads reports whether e reads operand i.
func (e *Expr) Reads(i int) bool {
	return slices.ContainsFunc(e.Nodes(), func(node *Expr) bool { return node.Kind == KindOperand && node.Index == i })
}

// Substitute returns e with each leaf replaced by an expression of the same type. Shared nodes stay shared.
func (e *Expr) Substitute(replace func(leaf *Expr) *Expr) *Expr {
	return e.rebuild(func(node *Expr) *Expr {
		if len(node.Args) > 0 {
			return nil
		}
		return replace(node)
	})
}

// rebuild returns a copy of e in which each node is what replace makes of it, unless that is nil.
func (e *Expr) rebuild(replace func(node *Expr) *Expr) *Expr {
	done := map[*Expr]*Expr{}
	for _, node := range e.Nodes() {
		done[node] = replace(node)
		if done[node] != nil {
			continue
		}
		changed := *node
		changed.Args = nil
		for _, arg := range node.Args {
			changed.Args = append(changed.Args, done[arg])
		}
		done[node] = &changed
		if node.Kind == KindConvert || node.Kind == KindSaturate { // which folds, if its argument has become a constant
			done[node] = retype(node.Kind, node.Type, changed.Args[0])
		}
	}
	return done[e]
}

// After returns the expression that applies e to the value of inner. A nil Expr stands for the result itself.
func (e *Expr) After(inner *Expr) *Expr {
	switch {
	case e == nil:
		return inner
	case inner == nil:
		return e
	}
	return e.Substitute(func(leaf *Expr) *Expr {
		if leaf.Kind == KindResult {
			return inner
		}
		return leaf
	})
}

// Phases cuts e before each conversion that narrows the result. Each phase takes the value of the one
// before as its result, in a type no wider than the first takes.
func (e *Expr) Phases() []*Expr {
	nodes := e.Nodes()
	first := slices.IndexFunc(nodes, func(node *Expr) bool { return node.Kind == KindResult })
	for _, node := range slices.Backward(nodes[first+1:]) {
		if first < 0 || kinds[node.Kind].convert == nil {
			continue
		}
		from := node.Args[0]
		narrows := node.Type.Bits() < from.Type.Bits() && from.Type.Bits() <= nodes[first].Type.Bits()
		if narrows && len(from.Args) > 0 && from.Has(KindResult) {
			if last, ok := e.after(from); ok {
				return append(from.Phases(), last)
			}
		}
	}
	return []*Expr{e}
}

// after returns what e does with the value of one of its nodes, unless it also reads the result in another way.
func (e *Expr) after(inner *Expr) (_ *Expr, ok bool) {
	result := Result(inner.Type)
	rest := e.rebuild(func(node *Expr) *Expr {
		if node == inner {
			return result
		}
		return nil
	})
	isOtherResult := func(node *Expr) bool { return node.Kind == KindResult && node != result }
	return rest, !slices.ContainsFunc(rest.Nodes(), isOtherResult)
}

// Key is equal for expressions that have the same nodes.
func (e *Expr) Key() string {
	var key []byte
	numbers := map[*Expr]int{}
	for i, node := range e.Nodes() {
		numbers[node] = i
		key = fmt.Append(key, ";", node.Kind, node.Type, node.Index, math.Float64bits(node.Value.Float), node.Value.Int)
		for _, arg := range node.Args {
			key = fmt.Append(key, ",", numbers[arg])
		}
	}
	return string(key)
}

// GoString returns the key, so that a kernel with an expression among its parameters prints by value.
func (e *Expr) GoString() string { return e.Key() }
