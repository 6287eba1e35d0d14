package runner

import (
	"fmt"
	"unsafe"

	"github.com/rvasm/rvasm/vector/internal/exec"
)

// MaxPorts is the most arguments that a call of an [Instance] may have.
const MaxPorts = 64

type buffers [firstArgument + MaxPorts]buffer

// Buffers are the memory of an [Instance].
type Buffers = buffers

// At returns the address of a place.
func (b *buffers) At(p Place) unsafe.Pointer { return b.at(p.index, p.offset) }

// A Binder returns the function that does some units of a step, whose pointers are at the given places.
type Binder func(s exec.Step, places []Place) func(b *Buffers, lo, hi int)

// A Slice is an argument of any type.
type Slice = buffer

// SliceOf returns x as an argument.
func SliceOf[T any](x []T) Slice { return bufferOf(x) }

// BytesOf returns data as an argument whose elements have the given size.
func BytesOf(data []byte, size int) Slice { return buffer{bufferOf(data).data, len(data) / size} }

// An Instance is one variant of a program in this process, with its memory.
// Calls from several goroutines take turns.
type Instance struct{ instance instance }

// New returns an instance that has loaded the program's weights, if it has any.
func New(p *exec.Program, v *exec.Variant, bind Binder) (*Instance, error) {
	return newInstance(allocate, p, v, bind)
}

// NewIn is like [New], but takes the instance's buffers from a function, as a test does to guard them.
func NewIn(source func(size int) []byte, p *exec.Program, v *exec.Variant, bind Binder) (*Instance, error) {
	return newInstance(func(size int) *memory { return &memory{data: source(size)} }, p, v, bind)
}

func newInstance(allocate func(int) *memory, p *exec.Program, v *exec.Variant, bind Binder) (*Instance, error) {
	ports := max(len(p.Ports), len(p.PackPorts))
	if ports > MaxPorts {
		return nil, fmt.Errorf("%s takes %d tensors, and the limit is %d", p.Name, ports, MaxPorts)
	}
	plan := &plan{name: v.Target.Name(), packed: v.Packed, arena: v.Arena, run: bind.steps(v.Run, nil)}
	for _, from := range v.Packings {
		staged := stage(from.Sources)
		plan.packings = append(plan.packings, packing{staged, bind.steps(from.Steps, staged)})
	}
	k := new(Instance)
	k.instance.init(programOf(p), plan, allocate)
	if len(p.Weights) == 0 {
		k.instance.allocatePacked()
		return k, nil
	}
	return k, k.instance.loadEmbedded(weightsOf(p, nil), "the weights", string(p.Weights))
}

func (bind Binder) steps(from []exec.Step, staged []extent) []step {
	steps := make([]step, len(from))
	for i, s := range from {
		if s.Loop != nil {
			body := bind.steps(s.Loop.Steps, staged)
			steps[i] = step{kernel: s.Kernel, loop: &loop{s.Loop.Turns, int(s.Loop.Length), body}}
			continue
		}
		places := make([]Place, len(s.Args))
		for j, p := range s.Args {
			places[j] = placeOf(p, staged)
		}
		steps[i] = step{s.Kernel, s.Lo, s.Hi, s.Grain, s.Cycles, nil, bind(s, places)}
	}
	return steps
}

// Clone returns another instance that shares the weights which k has loaded.
func (k *Instance) Clone() *Instance {
	c := new(Instance)
	c.instance.init(k.instance.program, k.instance.plan, k.instance.allocate)
	c.instance.shareWeights(&k.instance)
	return c
}

// SetThreads is as the method of a generated kernel.
func (k *Instance) SetThreads(n int) { k.instance.setThreads(n) }

// SetShape is as the method of a generated model.
func (k *Instance) SetShape(name string, shape ...int) error { return k.instance.setShape(name, shape) }

// Shape returns the present shape of one of the program's Ports.
func (k *Instance) Shape(port int) []int { return k.instance.shapeOf(&k.instance.ports[port], false) }

// Variables returns the instance's variables themselves, by their numbers.
func (k *Instance) Variables() []int64 { return k.instance.variables }

// Pack takes a slice for each of the program's PackPorts.
func (k *Instance) Pack(args []Slice) error {
	return k.call(k.instance.program.packPorts, args, (*instance).pack)
}

// Run takes a slice for each of the program's Ports.
func (k *Instance) Run(args []Slice) error { return k.call(k.instance.ports, args, (*instance).run) }

func (k *Instance) call(ports []port, args []Slice, do func(*instance) error) error {
	in := &k.instance
	if len(args) != len(ports) {
		return in.errorf("%d tensors are given where %d are needed", len(args), len(ports))
	}
	in.turn.Lock()
	defer in.turn.Unlock()
	copy(in.arguments(), args)
	return do(in)
}
