package runner

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"unsafe"
)

// A program is what a model or a kernel has on every machine.
type program struct {
	name      string
	ports     []port // the arguments of a run: the inputs, and then the outputs
	packPorts []port // those of packing, if the weights come at run time

	variables  []int64 // as they start
	formulas   []formula
	conditions []condition
	faults     []fault
}

// A port is an argument.
type port struct {
	name    string
	shape   []int // the largest
	open    []openAxis
	size    int // the bytes of an element
	length  int // of its slice
	output  bool
	inPlace []int // the inputs whose very slice it may be
}

// A fault is a variable that a kernel sets to fail the run.
type fault struct {
	variable int
	message  string
}

// A plan is a program's steps for one kind of machine.
type plan struct {
	name          string
	packed, arena int // bytes
	packings      []packing
	run           []step
}

// kernels returns the steps of a run, cut into those of each kernel. It is for measuring.
func (p *plan) kernels() [][]step {
	var kernels [][]step
	start := 0
	for i, s := range p.run {
		if i+1 == len(p.run) || p.run[i+1].kernel != s.kernel {
			kernels = append(kernels, p.run[start:i+1])
			start = i + 1
		}
	}
	return kernels
}

// A packing prepares the weights of one kernel, once its sources are in the staging buffer.
type packing struct {
	sources []extent
	steps   []step
}

// An extent is a part of the weights, with its place in a buffer.
type extent struct {
	from, to, bytes int
	size            int // the bytes of an element
}

// An instance is a program with memory for one call at a time.
type instance struct {
	turn    sync.Mutex
	program *program
	plan    *plan
	threads int
	team    *team // nil on one thread

	ports     []port // with the lengths of the present shapes
	variables []int64
	packed    bool       // nothing is left to pack
	misfit    *condition // the first that the present shapes do not meet

	allocate func(size int) *memory
	buffers  buffers
	memory   [firstArgument]*memory // keeps the buffers mapped
}

// init gives k all that is its own. It then needs [instance.allocatePacked] or [instance.shareWeights].
func (k *instance) init(program *program, plan *plan, allocate func(size int) *memory) {
	k.allocate = allocate
	k.program = program
	k.plan = plan
	k.threads = 1
	k.ports = slices.Clone(program.ports)
	k.variables = slices.Clone(program.variables)
	k.buffers[variablesBuffer] = bufferOf(k.variables)
	k.attach(arenaBuffer, allocate(plan.arena))
	k.deriveShapes()
}

func (k *instance) attach(index int, m *memory) {
	k.memory[index] = m
	k.buffers[index] = bufferOf(m.data)
}

// allocatePacked makes room for the packed weights of a kernel. If it takes none, it is then ready to run.
func (k *instance) allocatePacked() {
	k.attach(packedBuffer, k.allocate(k.plan.packed))
	if len(k.program.packPorts) == 0 {
		k.packAll()
	}
}

func (k *instance) packAll() {
	for _, p := range k.plan.packings {
		k.runOnce(p.steps)
	}
	k.packed = true
}

// runOnce does steps for which no team stands ready.
func (k *instance) runOnce(steps []step) {
	t := newTeam(&k.buffers, steps, k.threads)
	if t == nil {
		k.buffers.run(steps)
	} else {
		t.run()
	}
}

// setThreads spreads the work over n goroutines, or over GOMAXPROCS if n is less than 1 or more than that.
func (k *instance) setThreads(n int) {
	k.turn.Lock()
	defer k.turn.Unlock()
	k.threads = runtime.GOMAXPROCS(0)
	if n >= 1 {
		k.threads = min(n, k.threads)
	}
	k.team = newTeam(&k.buffers, k.plan.run, k.threads)
}

// arguments returns the buffers into which a caller that holds the turn puts the slices for [instance.run]
// or [instance.pack].
func (k *instance) arguments() []buffer { return k.buffers[firstArgument:] }

// release forgets the slices of the call that has ended, so that the collector can have them.
func (k *instance) release(ports []port) {
	for i := range ports {
		k.buffers[firstArgument+i].data = nil
	}
}

func (k *instance) pack() error {
	defer k.release(k.program.packPorts)
	if err := k.check(k.program.packPorts); err != nil {
		return err
	}
	k.packAll()
	return nil
}

// run does one run. It calls few functions, since the shortest runs take only some thousand cycles.
func (k *instance) run() (err error) {
	if k.misfit != nil || !k.packed {
		err = k.unreadyError()
	} else {
		err = k.check(k.ports)
	}
	switch {
	case err != nil:
	case k.team == nil:
		k.buffers.run(k.plan.run)
	default:
		k.team.run()
	}
	if err == nil && len(k.program.faults) > 0 {
		err = k.takeFaults()
	}
	k.release(k.ports)
	return err
}

// takeFaults returns the error of the first fault that a run has set, and clears all for the next.
func (k *instance) takeFaults() (err error) {
	for _, f := range k.program.faults {
		if k.variables[f.variable] != 0 && err == nil {
			err = k.errorf("%s", f.message)
		}
		k.variables[f.variable] = 0
	}
	return err
}

// check returns an error if the length of an argument is wrong, or an output overlaps another argument.
func (k *instance) check(ports []port) error {
	given := k.arguments()[:len(ports)]
	for i := range ports {
		p := &ports[i]
		if given[i].length != p.length && !p.takesLonger(given[i].length) {
			return k.lengthError(p, given[i].length)
		}
		if p.length == 0 {
			given[i].data = k.buffers[arenaBuffer].data // the pointer of an empty slice may be nil
			continue
		}
		for j := 0; p.output && j < i; j++ {
			out, other := given[i].data, given[j].data
			if overlap(out, other, p.bytes(), ports[j].bytes()) && (out != other || !slices.Contains(p.inPlace, j)) {
				return k.overlapError(p, &ports[j])
			}
		}
	}
	return nil
}

func overlap(x, y unsafe.Pointer, xBytes, yBytes uintptr) bool {
	return uintptr(x)-uintptr(y) < yBytes || uintptr(y)-uintptr(x) < xBytes
}

func (p *port) bytes() uintptr { return uintptr(p.length * p.size) }

// takesLonger reports whether p is an output whose size can vary, and the length is enough for it.
func (p *port) takesLonger(length int) bool { return p.output && len(p.open) > 0 && length > p.length }

func (k *instance) errorf(format string, args ...any) error {
	return errors.New(k.program.name + ": " + fmt.Sprintf(format, args...))
}

func (k *instance) unreadyError() error {
	if !k.packed {
		return k.errorf("Run before Pack")
	}
	return k.errorf("%s (the shapes are %s)", k.misfit.message, k.openShapes())
}

func (k *instance) lengthError(p *port, length int) error {
	return k.errorf("%q has length %d, but its shape %v needs %d", p.name, length, k.shapeOf(p, true), p.length)
}

func (k *instance) overlapError(output, other *port) error {
	return k.errorf("output %q overlaps %q", output.name, other.name)
}
