package exec

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/cpu"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A Sink takes the functions of one variant as they are built, and returns the size of each as text.
// Those of a large model would take gigabytes, so a sink should keep only what it makes of them.
// If inGo is set, the steps call f's form in plain Go.
type Sink func(f *vector.Func, inGo bool) (size int, err error)

// Options say what [Build] makes.
type Options struct {
	// Machines get a variant each, and another if they can run the model's float16 kernels.
	Machines []vector.Target

	// NewSink is called once for each variant. The sinks of different variants run at the same time.
	NewSink func(Target) Sink

	// Prefix starts the names of the functions.
	Prefix string

	// Progress, if it is set, is told how many kernels are done, by one goroutine at a time.
	Progress func(done, total int)
}

// Build plans the kernels of m for each machine, and places their steps.
func Build(name string, m *model.Model, options Options) (*Program, error) {
	p := &Program{Name: name, Variables: m.Variables, Conditions: m.Conditions, Weights: m.Weights}
	p.Resident = residentExtents(m)
	arguments := p.addPorts(m)

	shared := &building{Options: options}
	var builders []*builder
	for _, t := range targetsOf(m, options.Machines) {
		b := newBuilder(shared, t, t.Kernels(m))
		shared.total += len(b.distinct)
		builders = append(builders, b)
		p.Variants = append(p.Variants, b.variant)
	}

	var running sync.WaitGroup
	errs := make([]error, len(builders))
	turns := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, b := range builders {
		turns <- struct{}{}
		running.Go(func() {
			defer func() { <-turns }()
			err := b.planAll()
			if err == nil {
				err = place(b.variant, m, arguments, b.plans)
			}
			if err != nil && err != errAbandoned {
				errs[i] = err
				shared.failed.Store(true)
			}
		})
	}
	running.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return p, nil
}

// errAbandoned ends the work on a variant once another has failed.
var errAbandoned = errors.New("another variant has failed")

// building is what the builders of all variants share.
type building struct {
	Options
	failed atomic.Bool

	counting    sync.Mutex
	done, total int
}

func (b *building) countKernel() {
	b.counting.Lock()
	defer b.counting.Unlock()
	b.done++
	if b.Progress != nil {
		b.Progress(b.done, b.total)
	}
}

// A builder plans the kernels of one variant.
type builder struct {
	*building
	variant *Variant
	sink    Sink
	pkg     *vector.Package // empty between kernels

	kernels  []model.Kernel
	distinct []int   // the kernels that have code of their own
	plans    []*plan // of each of those, by its number among all kernels
	code     int     // the size of the text so far
}

// A plan is a [tile.Plan] that has let go of its functions.
type plan struct {
	Kernel
	pack, run []plannedStep
	code      int // the size of the functions as text
}

// A plannedStep is a step whose pointers are still relative to its kernel.
type plannedStep struct {
	tile.Step
	name string        // of its function
	body []plannedStep // of its loop
}

func newBuilder(shared *building, t Target, kernels []model.Kernel) *builder {
	b := &builder{
		building: shared,
		variant:  &Variant{Target: t},
		sink:     shared.NewSink(t),
		pkg:      vector.NewPackage("kernels"),
		kernels:  kernels,
		plans:    make([]*plan, len(kernels)),
	}
	if t.Half {
		b.variant.Extensions = []uint64{cpu.Mask(riscv.ExtZvfh)}
	}
	for i, k := range kernels {
		if k.Same == i {
			b.distinct = append(b.distinct, i)
		}
	}
	return b
}

func (b *builder) planAll() error {
	if err := b.checkEstimate(); err != nil {
		return err
	}
	for _, i := range b.distinct {
		if err := b.plan(i); err != nil {
			return err
		}
	}
	return nil
}

// plan builds kernel i, unless it has been built.
func (b *builder) plan(i int) error {
	if b.plans[i] != nil {
		return nil
	}
	if b.failed.Load() {
		return errAbandoned
	}
	k := b.kernels[i]
	p, err := b.build(k, i)
	if err != nil {
		return kernelError(k, err)
	}
	b.plans[i] = p
	b.code += p.code
	b.countKernel()
	return checkCode(b.code)
}

// kernelError names the node whose kernel has failed, if there is one.
func kernelError(k model.Kernel, err error) error {
	if len(k.Nodes) == 0 {
		return err
	}
	return fmt.Errorf("%s kernel for %v: %w", kindOf(k), k.Nodes[0], err)
}

func kindOf(k model.Kernel) string { return k.Call.Op.Traits().Name }

func (b *builder) build(k model.Kernel, i int) (*plan, error) {
	t := b.variant.Target
	name := fmt.Sprintf("%s%s%d%s", b.Prefix, kindOf(k), i, t.Name())
	built, err := op.Build(b.pkg, name, k.Call, t.Target)
	if err != nil {
		return nil, err
	}
	p := &plan{Kernel: Kernel{
		Kind:      kindOf(k),
		Algorithm: built.Algorithm,
		Tile:      built.Tile,
		MulAdds:   built.MulAdds,
		Packed:    built.Packed,
		Scratch:   built.Scratch,
	}}
	inGo := map[*vector.Func]bool{}
	p.pack = dropFuncs(built.Pack, inGo)
	p.run = dropFuncs(built.Run, inGo)
	for _, f := range b.pkg.Funcs() {
		p.InGo = p.InGo || inGo[f]
		size, err := b.emit(f, inGo[f] || t.IsGo())
		if err != nil {
			return nil, err
		}
		p.code += size
		b.pkg.Remove(f)
	}
	return p, nil
}

// emit gives f to the sink, and notes what it needs of the machine.
func (b *builder) emit(f *vector.Func, inGo bool) (size int, err error) {
	if !inGo {
		info, err := f.Info()
		if err != nil {
			return 0, err
		}
		for _, mask := range cpu.Masks(info.Extensions, info.Alternatives) {
			if !slices.Contains(b.variant.Extensions, mask) {
				b.variant.Extensions = append(b.variant.Extensions, mask)
			}
		}
	}
	return b.sink(f, inGo)
}

// dropFuncs returns the steps with names for their functions, and notes those that must run in Go.
func dropFuncs(steps []tile.Step, inGo map[*vector.Func]bool) []plannedStep {
	planned := make([]plannedStep, len(steps))
	for i, s := range steps {
		if s.Loop != nil {
			planned[i].body = dropFuncs(s.Loop.Steps, inGo)
			s.Loop = &tile.Loop{Turns: s.Loop.Turns, Length: s.Loop.Length}
		} else {
			planned[i].name = s.Func.Name()
			inGo[s.Func] = s.InGo
			s.Func = nil
		}
		planned[i].Step = s
	}
	return planned
}
