package graph

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector/kernel"
)

// A Program is a compiled graph. All sizes and offsets count float32 elements.
type Program struct {
	Inputs, Outputs []Port
	Kernels         []Kernel  // in the order in which they run
	Weights         []float32 // in an order that does not depend on the target
	Resident        int       // each run reads Weights[:Resident]; only packing reads the rest
	Arena           int
}

// A Port is an input or an output, in row-major order.
type Port struct {
	Name  string
	Shape []int
}

// A Space is a kind of memory that kernels address.
type Space uint8

// The spaces of a [Program].
const (
	ArenaSpace Space = iota
	InputSpace
	OutputSpace
	WeightSpace
)

// A Ref is the address of a tensor's element whose indices are all zero.
type Ref struct {
	Space  Space
	Index  int // which input or output
	Offset int
}

// A Kernel is one step of a [Program].
type Kernel struct {
	Op     kernel.Op
	In     []Ref // in the order that Op documents
	Out    Ref
	Shape  []int   // of the output, with Op's axes
	Repack bool    // its weights are computed, so each run must pack them
	Same   int     // the first kernel with an equal Op, whose code it can share
	Nodes  []*Node // whose work it does; none for a copy to an output
	After  []int   // the earlier kernels that write the buffers that it reads, up to 64 for each
}

// FormatShape returns a shape as in "1x3x224x224", with a question mark for an open dimension.
func FormatShape(shape []int) string {
	if len(shape) == 0 {
		return "scalar"
	}
	parts := make([]string, len(shape))
	for i, d := range shape {
		parts[i] = "?"
		if d > 0 {
			parts[i] = strconv.Itoa(d)
		}
	}
	return strings.Join(parts, "x")
}

func (v view) ref() Ref {
	r := v.place
	r.Offset += v.offset
	return r
}

func (c *compiler) listKernels() {
	first, written := map[string]int{}, map[*buffer][]int{}
	for i, t := range c.tasks {
		key := t.key()
		if _, seen := first[key]; !seen {
			first[key] = i
		}
		k := Kernel{Op: t.describe(), Out: t.out.ref(), Shape: t.out.shape, Repack: t.repacks(), Same: first[key], Nodes: t.nodes}
		for _, v := range t.reads() {
			writers := written[v.buffer]
			k.In, k.After = append(k.In, v.ref()), append(k.After, writers[max(len(writers)-maxWriters, 0):]...)
		}
		slices.Sort(k.After)
		k.After = slices.Compact(k.After)
		written[t.out.buffer] = append(written[t.out.buffer], i)
		c.program.Kernels = append(c.program.Kernels, k)
	}
}

// repacks reports whether t is a convolution whose weights or bias are not constant.
func (t *task) repacks() bool {
	_, conv := t.op.(kernel.Conv)
	return conv && slices.ContainsFunc(t.in[1:], func(v view) bool { return v.constant == nil })
}

// key is equal for tasks whose descriptors are equal.
func (t *task) key() string {
	bare := *t
	bare.expr = nil
	key := fmt.Appendf(nil, "%#v", bare.describe())
	nodes := t.expr.Nodes()
	for _, e := range nodes {
		key = fmt.Append(key, ";", e.Kind, e.Index, math.Float32bits(e.Value))
		for _, arg := range e.Args {
			key = fmt.Append(key, ",", slices.Index(nodes, arg))
		}
	}
	return string(key)
}
