// Package inprocess compiles an [exec.Program] into this process.
package inprocess

import (
	"errors"
	"fmt"
	"sync"

	"github.com/rvasm/rvasm/obj/jit"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/exec/runner"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// A Program is an instance of a model whose code is mapped. Calls from several goroutines take turns.
type Program struct {
	name     string
	instance *runner.Instance

	open   sync.RWMutex // held for reading during calls
	module *jit.Module  // nil once closed
}

// Load compiles m for this machine. If that has no vector instructions which
// can express it, the error wraps [errors.ErrUnsupported].
func Load(name string, m *model.Model) (*Program, error) {
	var funcs []*vector.Func
	keep := func(f *vector.Func, inGo bool) (size int, err error) {
		if inGo {
			return 0, fmt.Errorf("this machine's dialect cannot express the kernel: %w", errors.ErrUnsupported)
		}
		funcs = append(funcs, f)
		return 0, nil
	}
	program, err := exec.Build(name, m, exec.Options{
		Machines: []vector.Target{machine()},
		NewSink:  func(exec.Target) exec.Sink { return keep },
	})
	if err != nil {
		return nil, err
	}
	module, err := vector.Load(funcs...)
	if err != nil {
		return nil, err
	}
	instance, err := instantiate(program, module)
	if err != nil {
		return nil, errors.Join(err, module.Close())
	}
	return &Program{name: name, instance: instance, module: module}, nil
}

// machine returns the tuned target that is nearest to this machine. Without
// vectors it is still one, so that a bad kernel is reported as that everywhere.
func machine() vector.Target {
	here := vector.MachineTarget()
	core := target.TunedFor(here.Dialect, max(here.VLEN, target.MinVLEN))
	return vector.Target{VLEN: core.VLEN, Dialect: core.Dialect}
}

func instantiate(program *exec.Program, module *jit.Module) (*runner.Instance, error) {
	variant := program.Variants[0]
	funcs := map[string]*jit.Func{}
	for _, s := range variant.AllCalls() {
		f, err := module.Func(s.Func)
		if err != nil {
			return nil, err
		}
		funcs[s.Func] = f
	}
	return runner.New(program, variant, func(s exec.Step, places []runner.Place) func(*runner.Buffers, int, int) {
		return caller(funcs[s.Func], places)
	})
}

func caller(f *jit.Func, places []runner.Place) func(b *runner.Buffers, lo, hi int) {
	return func(b *runner.Buffers, lo, hi int) {
		var frame [runner.MaxPorts]uintptr // b keeps the memory alive, and in the heap, where it does not move
		args := frame[:0]
		for _, p := range places {
			args = append(args, uintptr(b.At(p)))
		}
		if err := f.CallWords(append(args, uintptr(lo), uintptr(hi))); err != nil {
			panic(err) // the module stays open during a call
		}
	}
}

// SetThreads is as the method of a generated kernel.
func (p *Program) SetThreads(n int) { p.instance.SetThreads(n) }

// Pack takes a slice for each input that is packed.
func (p *Program) Pack(args []runner.Slice) error {
	p.open.RLock()
	defer p.open.RUnlock()
	if p.module == nil {
		return p.closed()
	}
	return p.instance.Pack(args)
}

// Run takes a slice for each other input, and then for each output.
func (p *Program) Run(args []runner.Slice) error {
	p.open.RLock()
	defer p.open.RUnlock()
	if p.module == nil {
		return p.closed()
	}
	return p.instance.Run(args)
}

func (p *Program) closed() error { return fmt.Errorf("%s: %w", p.name, jit.ErrClosed) }

// Close waits for a running call and releases the code.
func (p *Program) Close() error {
	p.open.Lock()
	defer p.open.Unlock()
	module := p.module
	p.module = nil
	if module == nil {
		return nil
	}
	return module.Close()
}
