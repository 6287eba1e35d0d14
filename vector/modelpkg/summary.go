package modelpkg

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/target"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Summary says how one kernel of a model is built.
type Summary struct {
	Kind  string   // such as "conv"
	Same  int      // the first kernel with the same code
	Nodes []string // those whose work it does
	Types string   // of what it reads and writes

	Shape       string // of its first output, at the largest
	OutputBytes int

	Algorithm, Tile string // in words
	MulAdds         int64  // those of the direct algorithm
	Packed, Scratch int    // in bytes

	// Chain has the first kernel and the number of turns, if it is one of several that take turns at bands of rows.
	Chain model.Chain

	// InGo says that the machine's vector instructions cannot express all of it, so that some runs as plain Go.
	InGo bool
}

// variantFor returns the variant that a machine with all extensions would choose, or nil if there is none.
func (r *Report) variantFor(machine vector.Target) *exec.Variant {
	dialect := target.Resolve(machine.Dialect, machine.VLEN)
	for _, v := range r.program.Variants {
		if v.Target.IsGo() || v.Target.Dialect == dialect && v.Target.VLEN <= machine.VLEN {
			return v
		}
	}
	return nil
}

// Summaries describes each kernel as it runs on a machine, which has Zvfh if it has RVV 1.0.
// The zero Target stands for plain Go.
func (r *Report) Summaries(machine vector.Target) []Summary {
	v := r.variantFor(machine)
	if v == nil {
		return nil
	}
	return r.summaries(v)
}

func (r *Report) summaries(v *exec.Variant) []Summary {
	list := make([]Summary, len(v.Kernels))
	for i, k := range v.Target.Kernels(r.model) {
		built := v.Kernels[i]
		list[i] = Summary{
			Kind:      built.Kind,
			Same:      k.Same,
			Nodes:     nodeLabels(k),
			Types:     describeTypes(k),
			Shape:     exec.FormatShape(k.Call.Out[0].Shape),
			Algorithm: built.Algorithm,
			Tile:      built.Tile,
			MulAdds:   built.MulAdds,
			Packed:    built.Packed,
			Scratch:   built.Scratch,
			Chain:     k.Chain,
			InGo:      built.InGo,
		}
		if k.Chain.Turns > 0 {
			list[i].Algorithm += fmt.Sprint(", chain ", k.Chain.First)
		}
		for _, t := range k.Call.Out {
			list[i].OutputBytes += t.Count() * tensor.Size(t.Type)
		}
	}
	return list
}

func nodeLabels(k model.Kernel) []string {
	if len(k.Nodes) == 0 {
		return []string{"a copy"}
	}
	labels := make([]string, len(k.Nodes))
	for i, n := range k.Nodes {
		labels[i] = n.String()
	}
	return labels
}

// describeTypes returns the one type of all of k's tensors, or as in "int8,int32>int8" those that it reads and writes.
func describeTypes(k model.Kernel) string {
	reads, writes := distinctTypes(k.Call.Reads()), distinctTypes(k.Call.Out)
	if reads == writes || reads == "" {
		return writes
	}
	return reads + ">" + writes
}

func distinctTypes(tensors []tensor.Tensor) string {
	var names []string
	for _, t := range tensors {
		if !slices.Contains(names, t.Type.String()) {
			names = append(names, t.Type.String())
		}
	}
	return strings.Join(names, ",")
}
