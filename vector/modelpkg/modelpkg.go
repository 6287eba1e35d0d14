// Package modelpkg generates a self-contained Go package that runs a compiled graph.
package modelpkg

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/gopkg"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/kernel"
)

// maxElements limits the packed weights, and the arena with the kernels' scratch memory.
// It leaves room for padding, and keeps each size in bytes within 32 bits.
const maxElements = graph.MaxElements * 7 / 4

// A Model is a program with its kernels built for each target.
type Model struct {
	name     string
	program  *graph.Program
	variants []*variant // by falling VLEN, and last for plain Go
}

// Build generates the kernels of p for a package with the given name. If progress
// is not nil, it is told how many of them are done, by one goroutine at a time.
func Build(name string, p *graph.Program, progress func(done, total int)) (*Model, error) {
	if err := vector.NewPackage(name).Err(); err != nil {
		return nil, err
	}
	m := &Model{name: name, program: p}
	vlens := []int{512, 256, 128, 0}
	var counting sync.Mutex
	done := 0
	count := func() {
		counting.Lock()
		defer counting.Unlock()
		if done++; progress != nil {
			progress(done, len(vlens)*len(p.Kernels))
		}
	}
	var building sync.WaitGroup
	errs := make([]error, len(vlens))
	for i, vlen := range vlens {
		v := &variant{Target: vector.Target{VLEN: vlen}, Shared: p.Resident, Arena: p.Arena, pkg: vector.NewPackage(name), code: gopkg.NewPart(name)}
		m.variants = append(m.variants, v)
		building.Go(func() { errs[i] = v.build(m, count) })
	}
	building.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return m, nil
}

// kind returns the name of op's type in lower case.
func kind(op kernel.Op) string { return strings.ToLower(reflect.TypeOf(op).Name()) }

func origin(k graph.Kernel) string {
	if len(k.Nodes) == 0 {
		return "an output"
	}
	return k.Nodes[0].String()
}

// A variant is the program for one target. The template reads its exported fields.
type variant struct {
	vector.Target
	Pack, Run     []step
	Shared, Arena int // elements

	pkg   *vector.Package // empty between kernels
	code  *gopkg.Part
	plans []plan // of each kernel
}

// A plan is a [kernel.Plan] whose functions are known by name only: kept whole,
// those of a large model would take gigabytes.
type plan struct {
	kernel.Plan
	pack, run []step // not yet placed
}

// A step is a [kernel.Step] with its buffers placed.
type step struct {
	kernel.Step
	Name   string // of its function
	Kernel int
	Places []place
}

// A place is an offset in one of the generated package's buffers.
type place struct {
	Buffer string // an expression for its index
	Offset int
}

// Name ends the names of the variant's functions and table.
func (v *variant) Name() string {
	if v.IsGo() {
		return "Go"
	}
	return fmt.Sprint("V", v.VLEN)
}

// Brief reports whether a run is vector code that takes at most about 20 ms on today's boards.
func (v *variant) Brief() bool {
	const briefCycles = 32_000_000
	var cycles int64
	for _, s := range v.Run {
		cycles += s.Cycles
	}
	return !v.IsGo() && cycles <= briefCycles
}

func (v *variant) build(m *Model, count func()) error {
	for i, k := range m.program.Kernels {
		if err := v.add(m, i); err != nil {
			return fmt.Errorf("%s kernel for %s: %w", kind(k.Op), origin(k), err)
		}
		count()
	}
	return nil
}

// add appends the steps of kernel i.
func (v *variant) add(m *Model, i int) error {
	k := m.program.Kernels[i]
	plan, err := v.plan(k, i)
	if err != nil {
		return err
	}
	v.plans = append(v.plans, plan)

	// Scratch memory follows the tensors. What each run packs anew is scratch too.
	scratch, end := place{"arena", m.program.Arena}, m.program.Arena+graph.Align(plan.Scratch)
	packed, packSteps := place{"shared", v.Shared}, &v.Pack
	if k.Repack {
		packed, packSteps, end = place{"arena", end}, &v.Run, end+graph.Align(plan.Packed)
	} else {
		v.Shared += graph.Align(plan.Packed)
	}
	if v.Arena = max(v.Arena, end); max(v.Arena, v.Shared) > maxElements {
		return fmt.Errorf("the packed weights or the arena exceed the limit of %d elements", maxElements)
	}
	placeSteps := func(to *[]step, steps []step) {
		for _, s := range steps {
			s.Kernel, s.Places = i, m.places(k, s.Args, packed, scratch)
			*to = append(*to, s)
		}
	}
	placeSteps(packSteps, plan.pack)
	placeSteps(&v.Run, plan.run)
	return nil
}

func (v *variant) plan(k graph.Kernel, i int) (plan, error) {
	if k.Same != i {
		return v.plans[k.Same], nil
	}
	built, err := kernel.Build(v.pkg, fmt.Sprintf("%s%d%s", kind(k.Op), i, v.Name()), k.Op, v.Target)
	if err != nil {
		return plan{}, err
	}
	for _, f := range v.pkg.Funcs() {
		if err := v.code.Add(f); err != nil {
			return plan{}, err
		}
		v.pkg.Remove(f)
	}
	return plan{*built, dropFuncs(built.Pack), dropFuncs(built.Run)}, nil
}

func dropFuncs(steps []kernel.Step) (named []step) {
	for i := range steps {
		name := steps[i].Func.Name()
		steps[i].Func = nil
		named = append(named, step{Step: steps[i], Name: name})
	}
	return named
}

func (m *Model) places(k graph.Kernel, args []kernel.Buffer, packed, scratch place) []place {
	places := make([]place, len(args))
	for i, arg := range args {
		switch arg.Kind {
		case kernel.Input:
			places[i] = m.place(k.In[arg.Index])
		case kernel.Output:
			places[i] = m.place(k.Out)
		case kernel.Packed:
			places[i] = packed
		case kernel.Scratch:
			places[i] = scratch
		}
		places[i].Offset += arg.Offset
	}
	return places
}

func (m *Model) place(r graph.Ref) place {
	switch {
	case r.Space == graph.InputSpace:
		return place{fmt.Sprint("inputs+", r.Index), r.Offset}
	case r.Space == graph.OutputSpace:
		return place{fmt.Sprint("outputs+", r.Index), r.Offset}
	case r.Space == graph.ArenaSpace:
		return place{"arena", r.Offset}
	case r.Offset < m.program.Resident:
		return place{"shared", r.Offset}
	}
	return place{"unpacked", r.Offset - m.program.Resident}
}
