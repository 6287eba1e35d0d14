package cobject

import (
	"slices"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// The caller provides two buffers. The packed one starts with a line for its tag, which tells the variant that
// filled it. The scratch starts with the variables, if there are any, and then holds the arena.

const (
	word = 8

	// firstTag is that of the first variant. Memory that was never packed is unlikely to hold it.
	firstTag = 0x52560001
)

// A call is packing or running, with its arguments in the order in which C passes them.
type call struct {
	name  string
	packs bool
	ports []exec.Port

	// The numbers of the arguments. One that is absent has -1.
	packed, scratch, firstPort int
}

func (c call) arguments() int { return c.firstPort + len(c.ports) }

func (o *Object) isModel() bool { return o.generator == outfile.Model }

// hasPacking reports whether there is a function that packs. A model has one even if it has no weights.
func (o *Object) hasPacking() bool { return o.isModel() || len(o.PackPorts) > 0 }

func (o *Object) packCall() call {
	return call{name: o.Name + "_pack", packs: true, ports: o.PackPorts, packed: 0, scratch: -1, firstPort: 1}
}

func (o *Object) runCall() call {
	if o.hasPacking() {
		return call{name: o.Name + "_run", ports: o.Ports, packed: 0, scratch: 1, firstPort: 2}
	}
	return call{name: o.Name + "_run", ports: o.Ports, packed: -1, scratch: 0, firstPort: 1}
}

func tagBytes() int { return exec.AlignToLine(word) }

func (o *Object) packedBytes() int {
	most := 0
	for _, v := range o.Variants {
		most = max(most, v.Packed)
	}
	return tagBytes() + most
}

func (o *Object) variableBytes() int { return exec.AlignToLine(word * o.VariableCount()) }

func (o *Object) scratchBytes() int {
	most := 0
	for _, v := range o.Variants {
		most = max(most, v.Arena)
	}
	return o.variableBytes() + most
}

// An openAxis is one of an input, whose length the caller gives.
type openAxis struct {
	port     exec.Port
	axis     int
	variable tensor.Variable
	model.Variable
}

// openAxes returns those of all inputs, in order.
func (o *Object) openAxes() []openAxis {
	var axes []openAxis
	for _, p := range o.Ports {
		for axis, v := range p.Open {
			if v != tensor.Fixed && !p.Output {
				axes = append(axes, openAxis{p, axis, v, o.Variable(v)})
			}
		}
	}
	return axes
}

func (o *Object) hasHalf() bool {
	return slices.ContainsFunc(o.Variants, func(v *exec.Variant) bool { return v.Target.Half })
}
