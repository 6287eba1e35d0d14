// Package op says what a kernel is. Each kind of kernel is a type that implements [Op]
// and holds only its own parameters. A [Call] binds it to tensors, and [Build] turns that
// into the steps for one target. Nothing else needs to know which kinds there are.
package op

import (
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// An Op is a kind of kernel with its parameters. It is part of [Call.Key], so it must be plain data,
// with no pointers but exported fields that are expressions.
type Op interface {
	// Traits describes the kernel's ports.
	Traits() Traits

	// Work counts the terms that computing the call takes: multiply-adds for a product, and otherwise elements.
	Work(c Call) int64

	// Plan adds the steps to p, or tells it why the call makes no sense. [Build] has checked
	// each tensor by itself, the number of ports, and the types within the epilogue.
	Plan(p *tile.Planner, c Call)

	// Evaluate computes the outputs with naive loops, in float64 or exact integers.
	// The graph compiler folds constants with it, and tests compare generated code with it.
	Evaluate(c Arrays)
}

// Traits are what passes over a graph may know about any kernel.
type Traits struct {
	Name    string // a lower-case word, which also starts the names of its functions
	Inputs  []Port
	Outputs []Port

	// Epilogue says that the kernel can apply one to each result, before it stores that to its first output.
	Epilogue bool
}

// A Port is an input or an output of a kernel.
type Port struct {
	Name     string
	Packed   bool // it holds weights: if all such inputs are constant, only packing reads them
	Optional bool // a call may end its list before this port
	Early    bool // the kernel reads all of this input before it writes any output
}

// A Call is a kernel with its tensors. Outputs overlap nothing, unless the Op allows it.
type Call struct {
	Op      Op
	In, Out []tensor.Tensor

	// Expr is the epilogue, or nil. Its operands have the shape of the kernel's results.
	Expr     *expr.Expr
	Operands []tensor.Tensor
}

// Epilogue returns the expression with its operands.
func (c Call) Epilogue() tile.Epilogue { return tile.Epilogue{Expr: c.Expr, Operands: c.Operands} }

// Reads returns the inputs and then the operands, which is how a step's [tensor.Input] places count them.
func (c Call) Reads() []tensor.Tensor { return slices.Concat(c.In, c.Operands) }

// PacksAhead reports whether the kernel has weights and all are constant, so that they are packed only once.
func (c Call) PacksAhead() bool {
	ports := c.Op.Traits().Inputs
	some := false
	for i, t := range c.In {
		if ports[i].Packed && !t.Constant {
			return false
		}
		some = some || ports[i].Packed
	}
	return some
}

// Packs reports whether only packing reads tensor i of [Call.Reads].
func (c Call) Packs(i int) bool {
	return i < len(c.In) && c.Op.Traits().Inputs[i].Packed && c.PacksAhead()
}

// Key is equal for calls that can share their code. It does not tell custom nodes of the epilogue apart.
func (c Call) Key() string {
	c = c.placed()
	return fmt.Sprintf("%#v %v %v %v %s", c.Op, c.In, c.Out, c.Operands, c.Expr.Key())
}

// placed returns c with each tensor at the start of its own buffer.
func (c Call) placed() Call {
	place := func(tensors []tensor.Tensor, buffer tensor.Buffer, first int) []tensor.Tensor {
		tensors = slices.Clone(tensors)
		for i, t := range tensors {
			tensors[i].Place = tensor.Place{Buffer: buffer, Index: first + i, Shift: t.Place.Shift}
		}
		return tensors
	}
	c.Operands = place(c.Operands, tensor.Input, len(c.In))
	c.In = place(c.In, tensor.Input, 0)
	c.Out = place(c.Out, tensor.Output, 0)
	return c
}

// Arrays are the tensors of a [Call] with their bytes, at their present shapes.
type Arrays struct {
	In, Out  []tensor.Array
	Expr     *expr.Expr
	Operands []tensor.Array

	Turn int // of the chain that the kernel is part of
}

// Finish applies the epilogue to the result with the given index.
func (c Arrays) Finish(result tensor.Number, index []int) tensor.Number {
	return c.Expr.Eval(result, func(i int) tensor.Number { return c.Operands[i].At(index...) })
}

// Store applies the epilogue to the result with the given index, and stores the outcome there in the first output.
func (c Arrays) Store(result tensor.Number, index []int) {
	c.Out[0].Set(index, c.Finish(result, index))
}
