package expr

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// Check returns an error unless e is nil or well formed, for operands of the given types.
func (e *Expr) Check(operands []tensor.Type) error {
	nodes := e.Nodes()
	if e != nil && nodes == nil {
		return fmt.Errorf("the expression has a nil argument, a cycle or more than %d nodes", MaxNodes)
	}
	for _, node := range nodes {
		if err := node.check(operands); err != nil {
			return err
		}
	}
	return nil
}

func (e *Expr) check(operands []tensor.Type) error {
	switch {
	case e.Kind >= numKinds:
		return fmt.Errorf("the expression has a node of the unknown %v", e.Kind)
	case e.Kind == KindCustom && e.Code == nil:
		return errors.New("a Custom node of the expression has no code")
	case e.Kind == KindCustom:
		return nil
	case len(e.Args) != kinds[e.Kind].args:
		return fmt.Errorf("the expression's %v has %d arguments and needs %d", e.Kind, len(e.Args), kinds[e.Kind].args)
	case e.Kind == KindOperand && (e.Index < 0 || e.Index >= len(operands)):
		return fmt.Errorf("the expression reads operand %d, and there are %d", e.Index, len(operands))
	case e.Kind == KindOperand && e.Type != operands[e.Index]:
		return fmt.Errorf("the expression reads operand %d as %v, and it is %v", e.Index, e.Type, operands[e.Index])
	case e.Kind == KindSelect && e.Args[0].Type != vector.Bool:
		return fmt.Errorf("the condition of Select is %v, and must be bool", e.Args[0].Type)
	case e.Kind == KindSaturate && !e.Type.IsInteger():
		return fmt.Errorf("cannot saturate to %v", e.Type)
	}
	args := e.Args
	if e.Kind == KindSelect {
		args = args[1:]
	}
	for _, arg := range args {
		if !kinds[e.Kind].accepts(arg.Type) {
			return fmt.Errorf("%v of %v is not supported", e.Kind, arg.Type)
		}
		if arg.Type != args[0].Type {
			return fmt.Errorf("the arguments of %v mix %v and %v", e.Kind, args[0].Type, arg.Type)
		}
	}
	return nil
}

// Accepts reports whether a node of this kind takes arguments of the type t.
func (k Kind) Accepts(t tensor.Type) bool { return kinds[k].accepts != nil && kinds[k].accepts(t) }

// Cycles estimates the arithmetic of e for one vector register.
func (e *Expr) Cycles() float64 {
	total := 0
	for _, node := range e.Nodes() {
		total += kinds[node.cheaperKind()].cycles
	}
	return float64(total)
}

// cheaperKind returns the kind whose code a node with a constant argument gets.
func (e *Expr) cheaperKind() Kind {
	switch e.Kind {
	case KindDiv:
		if _, ok := e.Args[1].reciprocal(); ok {
			return KindMul
		}
	case KindMin, KindMax:
		isZero := e.Args[1].Kind == KindConst && e.Args[1].Value.Float == 0
		if !e.Type.IsFloat() || e.Kind == KindMax && isZero {
			return KindRelu
		}
	}
	return e.Kind
}

// Widest returns the widest of t and the types of e's vectors.
func (e *Expr) Widest(t tensor.Type) tensor.Type {
	for _, node := range e.Nodes() {
		if node.Type.Bits() > t.Bits() {
			t = node.Type
		}
		if kinds[node.Kind].wide && node.Type.IsFloat() && t.Bits() < 64 {
			t = vector.Float64
		}
	}
	return t
}

// Monotone reports whether e is known to read no operand and never to fall as the result
// rises, so that it commutes with a max-pool. A nil Expr does.
func (e *Expr) Monotone() bool {
	return e.MonotoneGiven(func(int) bool { return false })
}

// MonotoneGiven is like Monotone, but lets e read the operands that steady reports to be the same throughout a window.
func (e *Expr) MonotoneGiven(steady func(operand int) bool) bool {
	if e == nil {
		return true
	}
	constant := map[*Expr]bool{}
	rising := map[*Expr]bool{}
	for _, node := range e.Nodes() {
		switch node.Kind {
		case KindResult:
			rising[node] = true
		case KindOperand:
			constant[node] = steady(node.Index)
		default:
			constant[node] = !slices.ContainsFunc(node.Args, func(arg *Expr) bool { return !constant[arg] })
			rising[node] = node.rises(constant, rising)
		}
		rising[node] = rising[node] || constant[node]
	}
	return rising[e]
}

func (e *Expr) rises(constant, rising map[*Expr]bool) bool {
	wraps := !e.Type.IsFloat() && e.Kind != KindSaturate && e.Kind != KindAddSaturated
	switch {
	case len(e.Args) == 0 || wraps && e.Kind != KindRelu && e.Kind != KindMin && e.Kind != KindMax:
		return false
	case e.Kind == KindSub:
		return rising[e.Args[0]] && constant[e.Args[1]]
	case e.Kind == KindMul && e.Args[0].isPositive():
		return rising[e.Args[1]]
	case e.Kind == KindMul, e.Kind == KindDiv, e.Kind == KindPRelu:
		return rising[e.Args[0]] && e.Args[1].isPositive()
	case e.Kind == KindConvert:
		return rising[e.Args[0]]
	}
	return kinds[e.Kind].rises && !slices.ContainsFunc(e.Args, func(arg *Expr) bool { return !rising[arg] })
}

func (e *Expr) isPositive() bool {
	return e.Kind == KindConst && e.Value.Float > 0 && e.Value.Float <= math.MaxFloat32
}

// IsSingularIn reports whether the node e, unlike most, can turn a tiny error in argument i into a large one:
// it is singular or jumps at zero, or at another value that exact inputs often give.
func (e *Expr) IsSingularIn(i int) bool {
	if e.Kind == KindConvert {
		return e.Args[0].Type.IsFloat() && !e.Type.IsFloat()
	}
	return kinds[e.Kind].singular&(1<<min(i, 7)) != 0
}

// MagnifiesResult reports whether the kernel's result reaches an argument in which a node [Expr.IsSingularIn].
func (e *Expr) MagnifiesResult() bool {
	reached := map[*Expr]bool{}
	for _, node := range e.Nodes() {
		reached[node] = node.Kind == KindResult
		for i, arg := range node.Args {
			if reached[arg] && node.IsSingularIn(i) {
				return true
			}
			reached[node] = reached[node] || reached[arg]
		}
	}
	return false
}
