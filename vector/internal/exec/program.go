// Package exec holds the one executable form of a model or a kernel: ports, buffers, and for each target
// a list of steps. [Build] makes it from a [model.Model]. All sizes and offsets count bytes.
//
// Its back ends lie below it: gosource writes a Go package, cobject an object for C, inprocess loads it
// into this process, and exectest runs it for tests. All but cobject run the steps with package runner.
package exec

import (
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Program is a model with its steps for some targets. It is plain data, and knows functions only by name.
type Program struct {
	Name string

	Ports     []Port // the arguments of a run: the inputs, and then the outputs
	PackPorts []Port // those of packing, for a kernel whose weights come at run time

	Variables  []model.Variable // from [tensor.FirstVariable] on
	Conditions []model.Condition

	Weights  []byte
	Resident []Extent // the parts of Weights that runs read, which keep their offsets

	Variants []*Variant // the most preferred first
}

// A Port is an argument. Its InPlace counts [Program.Ports].
type Port struct {
	model.Port
	Output bool
}

// Variable returns the description of v.
func (p *Program) Variable(v tensor.Variable) model.Variable {
	return p.Variables[v-tensor.FirstVariable]
}

// VariableCount returns the number of int64 values in the buffer [Variables].
func (p *Program) VariableCount() int { return int(tensor.FirstVariable) + len(p.Variables) }

// A Variant is the program for one target.
type Variant struct {
	Target Target

	// Extensions are what the machine needs beyond the target's dialect: of each mask, one bit in Linux's hwprobe.
	Extensions []uint64

	Packed, Arena int // the sizes of those buffers

	Packings []Packing
	Run      []Step

	Kernels []Kernel
}

// A Packing prepares the weights of one kernel. Only its own sources need be in memory meanwhile.
type Packing struct {
	Sources []Extent
	Steps   []Step
}

// An Extent is a part of [Program.Weights] whose elements have one size.
type Extent struct {
	Offset, Bytes int
	ElementSize   int
}

// A Step is a call over a range of units, or else a loop of such steps. See [tile.Step].
type Step struct {
	Kernel int // which of [Variant.Kernels] it belongs to
	Func   string
	Args   []Pointer
	Lo, Hi int
	Grain  int
	Cycles int64
	Loop   *Loop
}

// A Loop runs its steps again and again, with [tensor.Counter] at 0, 1 and so on.
type Loop struct {
	Turns  int
	Length tensor.Variable // holds the present number of turns, unless it is [tensor.Fixed]
	Steps  []Step
}

// A Pointer is an argument of a [Step].
type Pointer struct {
	Buffer Buffer
	Index  int // which Source, or which Argument
	Offset int
	Type   tensor.Type
}

// A Buffer is a kind of memory that steps address.
type Buffer uint8

// The buffers. Arena and Packed should start a cache line.
const (
	Arena     Buffer = iota // one instance's tensors, and after them the kernels' scratch memory
	Packed                  // what packing writes; instances may share it
	Resident                // [Program.Weights], as far as runs read them
	Variables               // one instance's, each at 8 times its number
	Source                  // one of [Packing.Sources]
	Argument                // the slice of one of [Program.Ports], or in packing one of [Program.PackPorts]
)

// A Kernel says how one kernel of the model was built.
type Kernel struct {
	Kind            string // such as "conv"
	Algorithm, Tile string // in words
	MulAdds         int64  // those of the direct algorithm
	Packed, Scratch int

	// InGo says that the dialect could not express some step, which therefore runs as plain Go.
	InGo bool
}

// lineBytes is the size of a cache line.
const lineBytes = 64

// AlignToLine rounds n up to a whole number of cache lines.
func AlignToLine(n int) int { return (n + lineBytes - 1) &^ (lineBytes - 1) }

// Calls returns the steps with each loop replaced by the steps within it.
func Calls(steps []Step) []Step {
	var calls []Step
	for _, s := range steps {
		if s.Loop != nil {
			calls = append(calls, s.Loop.Steps...)
		} else {
			calls = append(calls, s)
		}
	}
	return calls
}

// AllCalls returns the [Calls] of packing and then those of a run.
func (v *Variant) AllCalls() []Step {
	var calls []Step
	for _, packing := range v.Packings {
		calls = append(calls, Calls(packing.Steps)...)
	}
	return append(calls, Calls(v.Run)...)
}
