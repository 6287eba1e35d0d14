// Package model describes a computation before any target is chosen: ports, kernels, and where
// each of their tensors lies. The graph compiler writes one, and package exec makes it executable.
// All sizes and offsets count bytes.
package model

import (
	"iter"
	"slices"
	"strconv"

	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Model is a list of kernels with the memory that they work on.
type Model struct {
	Inputs, Outputs []Port

	// Kernels are in the order in which they run.
	Kernels []Kernel

	// HalfKernels is nil, or computes the same in float16, from the same ports, weights, arena and
	// variables. It runs in place of Kernels on a machine that has Zvfh.
	HalfKernels []Kernel

	// Weights are little-endian, in an order that does not depend on the target.
	// Each run reads Weights[:Resident], and only packing reads the rest.
	Weights  []byte
	Resident int

	// Arena is the size of the memory for the tensors between kernels. It starts
	// a cache line, and holds nothing that a run may rely on when it starts.
	Arena int

	// Variables are numbered from [tensor.FirstVariable] on.
	Variables []Variable

	// Conditions must hold for the present shapes of the inputs, or a run fails before it starts.
	Conditions []Condition
}

// IsQuantized reports whether some kernel writes 8-bit integers. A small difference before one can make a whole step.
func (m *Model) IsQuantized() bool {
	isByte := func(t tensor.Tensor) bool { return t.Type.IsInteger() && tensor.Size(t.Type) == 1 }
	return slices.ContainsFunc(m.Kernels, func(k Kernel) bool { return slices.ContainsFunc(k.Call.Out, isByte) })
}

// A Port is an input or an output. The caller's slice holds it in row-major order,
// without gaps at its present shape.
type Port struct {
	Name string
	Type tensor.Type // of the caller's slice, so Float32 for a float16 tensor

	// Shape is the largest that it can be. A scalar has no axes, and an empty tensor has a 0.
	Shape []int

	// Open is nil, or has for each axis the variable with its present length, or [tensor.Fixed].
	// Each open axis of an input has a variable of its own, of the kind [Axis].
	Open []tensor.Variable

	// InPlace lists the inputs whose very slice an output may be. It overlaps nothing else.
	InPlace []int

	// Strides and Packed are for a kernel that stands alone. If it has strides, the port's
	// slice runs from its lowest element to its highest. Packing takes a Packed input, and runs do not.
	Strides tensor.Strides
	Packed  bool
}

// Tensor returns the port's tensor at its largest shape.
func (p Port) Tensor() tensor.Tensor {
	t := tensor.Dense(p.Type, p.Shape...)
	if p.Strides != nil {
		t.Strides = p.Strides
	}
	return t
}

// Len returns the length of the port's slice at the largest shape.
func (p Port) Len() int {
	if p.Count() == 0 {
		return 0
	}
	low, high := p.Tensor().Span()
	return high - low + 1
}

// Origin returns where in the port's slice the element lies whose indices are all zero.
func (p Port) Origin() int {
	if p.Strides == nil {
		return 0
	}
	low, _ := p.Tensor().Span()
	return -low * tensor.Size(p.Type)
}

// Count returns the number of elements at the largest shape.
func (p Port) Count() int { return tensor.Product(p.Shape...) }

// Length returns the variable with the length of an axis, or [tensor.Fixed].
func (p Port) Length(axis int) tensor.Variable {
	if p.Open == nil {
		return tensor.Fixed
	}
	return p.Open[axis]
}

// IsOpen reports whether the length of some axis comes at run time.
func (p Port) IsOpen() bool {
	return slices.ContainsFunc(p.Open, func(v tensor.Variable) bool { return v != tensor.Fixed })
}

// A Kernel is a call with an address for each of its tensors.
type Kernel struct {
	Call op.Call
	In   []Ref // for each of Call.Reads
	Out  []Ref // for each of Call.Out

	Same  int    // the first kernel of its list with an equal Call.Key, whose code it shares
	Nodes []Node // whose work it does; none for a mere copy
	After []int  // the earlier kernels that write what it reads; only for drawing the graph

	// Chain, unless it is zero, makes it one of several kernels in a row that run as one loop.
	Chain Chain

	// Spare is how much of the arena's end holds nothing while it runs. Its scratch memory starts there.
	Spare int
}

// A Chain is kernels that take turns: all run once with [tensor.Counter] at 0, then once with it at 1, and so on.
type Chain struct {
	First int // the number of its first kernel
	Turns int
}

// Turns yields the number of each kernel as it runs, with the turn of its chain.
func Turns(kernels []Kernel) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for first, end := 0, 0; first < len(kernels); first = end {
			chain := kernels[first].Chain
			end = first + 1
			for chain.Turns > 0 && end < len(kernels) && kernels[end].Chain == chain {
				end++
			}
			for turn := range max(chain.Turns, 1) {
				for i := first; i < end; i++ {
					if !yield(i, turn) {
						return
					}
				}
			}
		}
	}
}

// A Node is the label of a node of the model's graph.
type Node struct {
	Name string // may be empty
	Op   string // such as "Conv"
}

// String returns the operator, and the name in quotes if there is one.
func (n Node) String() string {
	if n.Name == "" {
		return n.Op
	}
	return n.Op + " " + strconv.Quote(n.Name)
}

// A Space is a kind of memory that holds a model's tensors.
type Space uint8

// The spaces of a [Model].
const (
	ArenaSpace Space = iota
	InputSpace
	OutputSpace
	WeightSpace
	VariableSpace // each variable lies at 8 times its number
)

// A Ref is the address of a tensor's element whose indices are all zero, before any [tensor.Shift].
type Ref struct {
	Space  Space
	Index  int // which input or output
	Offset int
}

// OfCall returns the model of one kernel, which has a port for each tensor of [op.Call.Reads] and for each output.
func OfCall(c op.Call, inputs, outputs []Port) *Model {
	k := Kernel{Call: c}
	for i, p := range inputs {
		k.In = append(k.In, Ref{InputSpace, i, p.Origin()})
	}
	for i, p := range outputs {
		k.Out = append(k.Out, Ref{OutputSpace, i, p.Origin()})
	}
	return &Model{Inputs: inputs, Outputs: outputs, Kernels: []Kernel{k}}
}
