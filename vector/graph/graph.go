// Package graph compiles a network of ONNX operators into a list of fused
// kernels over one arena.
//
// [Compile] gives each tensor a strided view of a buffer, so that transposes,
// reshapes and slices cost nothing, and lowers each remaining operator to a few
// general kernels. It computes at once what depends on constants alone. Passes
// then move element-wise work and copies into the kernels that produce their
// input, and place the buffers by lifetime.
package graph

import (
	"fmt"
	"strconv"
)

// Limits on a graph. [Compile] refuses what exceeds one.
const (
	MinOpset, MaxOpset = 6, 25

	MaxRank     = 8       // axes of a tensor
	MaxElements = 1 << 28 // of one tensor
	MaxNodes    = 1 << 17 // of a graph, and kernels before fusion
	MaxKernels  = 1 << 14 // after fusion
	MaxPorts    = 1 << 14 // inputs and outputs together
)

// maxBytes limits one tensor, all weights, and the arena.
const maxBytes = 4 * MaxElements

// A Graph is a network as an ONNX file states it. Tensors are known by name.
type Graph struct {
	Opset     int            // version of the standard operators
	Domains   map[string]int // versions of other sets of operators, such as "com.microsoft"
	Inputs    []Input
	Outputs   []string
	Constants map[string]*Tensor
	Nodes     []Node // in any order
}

// An Input is a tensor that the caller supplies to each run.
type Input struct {
	Name  string
	Type  Type
	Shape []int    // a dimension under 1 is open; nil if even the rank is unknown
	Dims  []string // nil, or for each axis the name of its open dimension, such as "batch"
}

// A Node applies one operator. An empty name in Inputs or Outputs leaves an optional one out.
type Node struct {
	Op              string // with its domain and a dot in front, unless it is a standard one
	Name            string
	Inputs, Outputs []string
	Attributes      map[string]Attribute
}

// String identifies the node in a message, by its first output if it has no name.
func (n *Node) String() string {
	op := n.Op
	if strconv.Quote(op) != `"`+op+`"` {
		op = strconv.Quote(op)
	}
	if n.Name == "" && len(n.Outputs) > 0 {
		return fmt.Sprintf("%s node with output %q", op, n.Outputs[0])
	}
	return fmt.Sprintf("%s node %q", op, n.Name)
}

// An Attribute is an [Int], [Ints], [Float], [Floats], [String], [Strings], *[Tensor] or *[Graph].
// A nil Attribute stands for a value of any other kind.
type Attribute interface{ isAttribute() }

// The kinds of [Attribute], besides a tensor and a graph.
type (
	Int     int64
	Ints    []int64
	Float   float32
	Floats  []float32
	String  string
	Strings []string
)

func (Int) isAttribute()     {}
func (Ints) isAttribute()    {}
func (Float) isAttribute()   {}
func (Floats) isAttribute()  {}
func (String) isAttribute()  {}
func (Strings) isAttribute() {}
func (*Tensor) isAttribute() {}
func (*Graph) isAttribute()  {}
