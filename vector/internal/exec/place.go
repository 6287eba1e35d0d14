package exec

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// maxBuffer limits the packed weights and the arena. It keeps each offset within an int32.
const maxBuffer = 7 << 28

// arguments has for each input and output of a model its number among the ports of a run or of packing.
type arguments struct{ inputs, outputs []int }

func (p *Program) addPorts(m *model.Model) arguments {
	var a arguments
	for _, port := range m.Inputs {
		list := &p.Ports
		if port.Packed {
			list = &p.PackPorts
		}
		a.inputs = append(a.inputs, len(*list))
		*list = append(*list, Port{Port: port})
	}
	for _, port := range m.Outputs {
		port.InPlace = slices.Clone(port.InPlace)
		for i, input := range port.InPlace {
			port.InPlace[i] = a.inputs[input]
		}
		a.outputs = append(a.outputs, len(p.Ports))
		p.Ports = append(p.Ports, Port{port, true})
	}
	return a
}

// extentOf returns the part of the weights that holds t.
func extentOf(t tensor.Tensor, r model.Ref) Extent {
	size := tensor.Size(t.Type)
	low, high := t.Span()
	return Extent{Offset: r.Offset + low*size, Bytes: (high - low + 1) * size, ElementSize: size}
}

// residentExtents cuts the resident weights wherever the size of their elements changes.
// A big-endian machine needs that to turn them around.
func residentExtents(m *model.Model) []Extent {
	sizes := map[int]int{} // by the offset of each tensor
	for _, k := range slices.Concat(m.Kernels, m.HalfKernels) {
		for i, t := range k.Call.Reads() {
			r := k.In[i]
			if r.Space == model.WeightSpace && r.Offset < m.Resident {
				e := extentOf(t, r)
				sizes[e.Offset] = e.ElementSize
			}
		}
	}
	var extents []Extent
	for _, offset := range slices.Sorted(maps.Keys(sizes)) {
		if len(extents) == 0 {
			extents = append(extents, Extent{Bytes: m.Resident, ElementSize: sizes[offset]})
		}
		last := &extents[len(extents)-1]
		if last.ElementSize != sizes[offset] {
			last.Bytes = offset - last.Offset
			extents = append(extents, Extent{offset, m.Resident - offset, sizes[offset]})
		}
	}
	return extents
}

// A placer turns the pointers of one kernel into those of the program.
type placer struct {
	model     *model.Model
	arguments arguments

	index   int
	kernel  model.Kernel
	packed  int // where its packed weights start
	packing bool
	sources []Extent
	err     error
}

// place gives each kernel its packed and scratch memory, and adds its steps to v.
func place(v *Variant, m *model.Model, a arguments, plans []*plan) error {
	v.Arena = m.Arena
	packedAt := map[string]int{} // kernels with the same code and the same weights share what is packed
	for i, k := range v.Target.Kernels(m) {
		plan := plans[k.Same]
		v.Kernels = append(v.Kernels, plan.Kernel)
		p := &placer{model: m, arguments: a, index: i, kernel: k}

		key := p.packingKey()
		var done bool
		p.packed, done = packedAt[key]
		if !done && len(plan.pack) > 0 {
			p.packed = AlignToLine(v.Packed)
			packedAt[key] = p.packed
			v.Packed = p.packed + plan.Packed
			steps := p.steps(plan.pack, true)
			v.Packings = append(v.Packings, Packing{p.sources, steps})
		}
		v.Run = p.appendRun(v.Run, p.steps(plan.run, false))
		if plan.Scratch > 0 {
			v.Arena = max(v.Arena, p.scratch()+plan.Scratch)
		}

		if max(v.Arena, v.Packed) > maxBuffer {
			p.err = fmt.Errorf("the packed weights or the arena exceed the limit of %d MiB", maxBuffer>>20)
		}
		if p.err != nil {
			return kernelError(k, p.err)
		}
	}
	return nil
}

// appendRun adds the kernel's steps to those of a run, or to the loop of its chain at their end.
func (p *placer) appendRun(run, steps []Step) []Step {
	chain := p.kernel.Chain
	if chain.Turns == 0 {
		return append(run, steps...)
	}
	if chain.First == p.index {
		run = append(run, Step{Kernel: p.index, Loop: &Loop{Turns: chain.Turns}})
	}
	last := &run[len(run)-1]
	last.Loop.Steps = append(last.Loop.Steps, steps...)
	for _, s := range steps {
		last.Cycles += int64(chain.Turns) * s.Cycles
	}
	return run
}

// scratch returns where in the arena the kernel's scratch memory starts.
func (p *placer) scratch() int { return AlignToLine(p.model.Arena - p.kernel.Spare) }

// packingKey is equal for kernels whose packing gives the same bytes.
func (p *placer) packingKey() string {
	key := fmt.Sprint(p.kernel.Same)
	for i, r := range p.kernel.In {
		if r.Space == model.WeightSpace || p.kernel.Call.Packs(i) {
			key += fmt.Sprint(" ", i, r)
		}
	}
	return key
}

func (p *placer) steps(planned []plannedStep, packing bool) []Step {
	p.packing = packing
	steps := make([]Step, len(planned))
	for i, s := range planned {
		steps[i] = Step{Kernel: p.index, Func: s.name, Lo: s.Lo, Hi: s.Hi, Grain: s.Grain, Cycles: s.Cycles}
		for _, arg := range s.Args {
			steps[i].Args = append(steps[i].Args, p.pointer(arg))
		}
		if s.Loop != nil {
			steps[i].Loop = &Loop{s.Loop.Turns, s.Loop.Length, p.steps(s.body, packing)}
		}
	}
	return steps
}

func (p *placer) pointer(arg tile.Pointer) Pointer {
	var base Pointer
	switch arg.Buffer {
	case tensor.Input:
		base = p.input(arg.Index)
	case tensor.Output:
		base = p.ref(p.kernel.Out[arg.Index])
	case tensor.Packed:
		base = Pointer{Buffer: Packed, Offset: p.packed}
	case tensor.Scratch:
		base = Pointer{Buffer: Arena, Offset: p.scratch()}
	case tensor.Variables:
		base = Pointer{Buffer: Variables}
	}
	base.Offset += arg.Offset
	base.Type = arg.Type
	return base
}

// input returns the address of tensor i of those that the kernel reads.
func (p *placer) input(i int) Pointer {
	r := p.kernel.In[i]
	if r.Space != model.WeightSpace || r.Offset < p.model.Resident {
		return p.ref(r)
	}
	if !p.packing {
		p.err = errors.New("a run reads weights that are not resident")
	}
	source := extentOf(p.kernel.Call.Reads()[i], r)
	if !slices.Contains(p.sources, source) {
		p.sources = append(p.sources, source)
	}
	return Pointer{Buffer: Source, Index: slices.Index(p.sources, source), Offset: r.Offset - source.Offset}
}

func (p *placer) ref(r model.Ref) Pointer {
	packedPort := r.Space == model.InputSpace && p.model.Inputs[r.Index].Packed
	if r.Space != model.WeightSpace && packedPort != p.packing {
		p.err = errors.New("packing and a run use the same tensor")
	}
	switch r.Space {
	case model.InputSpace:
		return Pointer{Buffer: Argument, Index: p.arguments.inputs[r.Index], Offset: r.Offset}
	case model.OutputSpace:
		return Pointer{Buffer: Argument, Index: p.arguments.outputs[r.Index], Offset: r.Offset}
	case model.WeightSpace:
		return Pointer{Buffer: Resident, Offset: r.Offset}
	case model.VariableSpace:
		return Pointer{Buffer: Variables, Offset: r.Offset}
	}
	return Pointer{Buffer: Arena, Offset: r.Offset}
}
