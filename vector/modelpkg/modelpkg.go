// Package modelpkg generates a self-contained Go package that runs a compiled graph.
package modelpkg

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/gopkg"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// maxBytes limits the packed weights, and the arena with the kernels' scratch memory.
// It leaves room for padding, and keeps each size in bytes within 32 bits.
const maxBytes = graph.MaxElements * 7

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
	for _, port := range slices.Concat(p.Inputs, p.Outputs) {
		if port.Type != vector.Float32 {
			return nil, fmt.Errorf("%q is %v; a package takes and gives only float32", port.Name, port.Type)
		}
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

func kind(k model.Kernel) string { return k.Call.Op.Traits().Name }

func wholeLines(bytes int) int { return tensor.RoundUp(bytes, 64) }

func origin(k model.Kernel) string {
	if len(k.Nodes) == 0 {
		return "an output"
	}
	return fmt.Sprintf("%s node %q", k.Nodes[0].Op, k.Nodes[0].Name)
}

// A variant is the program for one target. The template reads its exported fields.
type variant struct {
	vector.Target
	Pack, Run     []step
	Shared, Arena int // bytes

	pkg   *vector.Package // empty between kernels
	code  *gopkg.Part
	plans []plan // of each kernel
}

// A plan is a [tile.Plan] whose functions are known by name only: kept whole,
// those of a large model would take gigabytes.
type plan struct {
	tile.Plan
	pack, run []step // not yet placed
}

// A step is a [tile.Step] with its buffers placed.
type step struct {
	tile.Step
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
			return fmt.Errorf("%s kernel for %s: %w", kind(k), origin(k), err)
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
	scratch, end := place{"arena", m.program.Arena}, m.program.Arena+wholeLines(plan.Scratch)
	packed := place{"shared", v.Shared}
	v.Shared += wholeLines(plan.Packed)
	if v.Arena = max(v.Arena, end); max(v.Arena, v.Shared) > maxBytes {
		return fmt.Errorf("the packed weights or the arena exceed the limit of %d bytes", maxBytes)
	}
	placeSteps := func(to *[]step, steps []step) {
		for _, s := range steps {
			s.Kernel, s.Places = i, m.places(k, s.Args, packed, scratch)
			*to = append(*to, s)
		}
	}
	placeSteps(&v.Pack, plan.pack)
	placeSteps(&v.Run, plan.run)
	return nil
}

func (v *variant) plan(k model.Kernel, i int) (plan, error) {
	if k.Same != i {
		return v.plans[k.Same], nil
	}
	built, err := op.Build(v.pkg, fmt.Sprintf("%s%d%s", kind(k), i, v.Name()), k.Call, v.Target)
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

func dropFuncs(steps []tile.Step) (named []step) {
	for i := range steps {
		name := steps[i].Func.Name()
		steps[i].Func = nil
		named = append(named, step{Step: steps[i], Name: name})
	}
	return named
}

func (m *Model) places(k model.Kernel, args []tile.Pointer, packed, scratch place) []place {
	places := make([]place, len(args))
	for i, arg := range args {
		switch arg.Buffer {
		case tensor.Input:
			places[i] = m.place(k.In[arg.Index])
		case tensor.Output:
			places[i] = m.place(k.Out[arg.Index])
		case tensor.Packed:
			places[i] = packed
		case tensor.Scratch:
			places[i] = scratch
		}
		places[i].Offset += arg.Offset
	}
	return places
}

func (m *Model) place(r model.Ref) place {
	switch {
	case r.Space == model.InputSpace:
		return place{fmt.Sprint("inputs+", r.Index), r.Offset}
	case r.Space == model.OutputSpace:
		return place{fmt.Sprint("outputs+", r.Index), r.Offset}
	case r.Space == model.ArenaSpace:
		return place{"arena", r.Offset}
	case r.Offset < m.program.Resident:
		return place{"shared", r.Offset}
	}
	return place{"unpacked", r.Offset - m.program.Resident}
}
