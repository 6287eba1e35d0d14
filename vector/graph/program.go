package graph

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Program is a compiled graph: its ports, its weights, and its kernels in the order in which they run.
// Each of its Inputs and Outputs has a Name, a Type and a Shape.
type Program = model.Model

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

func (v view) ref() model.Ref {
	r := v.place
	r.Offset += v.offset * tensor.Size(v.elem)
	return r
}

// listKernels returns the tasks as kernels, given how much of the arena is in use during each.
func (c *compiler) listKernels(inUse []int) (kernels []model.Kernel) {
	first := map[string]int{}
	writers := map[*buffer][]int{}
	for i, t := range c.tasks {
		t.checkLengths()
		call := t.call()
		key := call.Key()
		if _, found := first[key]; !found {
			first[key] = i
		}
		var after []int
		for _, v := range t.reads() {
			all := writers[v.buffer]
			after = append(after, all[max(len(all)-maxWriters, 0):]...)
		}
		slices.Sort(after)
		for _, v := range t.out {
			writers[v.buffer] = append(writers[v.buffer], i)
		}
		var chain model.Chain
		if t.chain != nil {
			chain = model.Chain{First: i - t.chain.indexOf(t), Turns: t.chain.turns}
		}
		kernels = append(kernels, model.Kernel{
			Call:  call,
			In:    each(t.reads(), view.ref),
			Out:   each(t.out, view.ref),
			Same:  first[key],
			Nodes: each(t.nodes, (*Node).label),
			After: slices.Compact(after),
			Chain: chain,
			Spare: c.program.Arena - inUse[i],
		})
	}
	return kernels
}

func (n *Node) label() model.Node { return model.Node{Name: n.Name, Op: n.Op} }
