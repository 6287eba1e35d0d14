// Package jit runs assembled functions in the process that made them, on
// linux/riscv64 and without cgo. On other systems it compiles, and [Load]
// returns an error that wraps [errors.ErrUnsupported].
//
// A function follows Go's convention for assembly (ABI0): it finds its
// arguments and leaves its results at offsets from FP, and may change any
// register but SP, GP, TP and g. It must be NOSPLIT; the call provides
// [MaxStack] bytes of stack. It may call the functions loaded with it, but not Go.
//
// Like Go assembly, it cannot be preempted, so the garbage collector waits for
// it to return, and it must not store pointers in Go's heap. A fault in it ends
// the program.
package jit

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/rvasm/rvasm/obj"
)

// Limits of one call. The trampoline's frame has room for both.
const (
	MaxStack = 16 << 10 // bytes of frames, over the deepest chain of calls
	MaxArgs  = 1 << 10  // bytes of arguments and results
)

// A Module is a set of functions and their data, mapped into memory.
// Its functions may be called from several goroutines at once.
type Module struct {
	funcs map[string]*Func

	mu     sync.RWMutex // held for reading during calls
	memory []byte       // nil once closed
}

// A Func is a function of a [Module].
type Func struct {
	module *Module
	name   string
	entry  uintptr
	args   int32
}

// ErrClosed is the error of a call into a [Module] after its Close.
var ErrClosed = errors.New("jit: module is closed")

// Load maps the assembled symbols and all that they refer to, and applies their
// relocations. No page is ever writable and executable at once.
func Load(syms ...*obj.LSym) (*Module, error) {
	im, err := layOut(syms, os.Getpagesize())
	if err != nil {
		return nil, fmt.Errorf("jit: %w", err)
	}
	memory, err := mapImage(im)
	if err != nil {
		return nil, fmt.Errorf("jit: %w", err)
	}
	m := &Module{funcs: map[string]*Func{}, memory: memory}
	for _, s := range im.syms {
		if s.Func != nil && m.funcs[s.Name] == nil {
			m.funcs[s.Name] = &Func{m, s.Name, address(memory) + uintptr(im.offsets[s]), s.Func.Args}
		}
	}
	return m, nil
}

// Func returns the function whose symbol has that name.
func (m *Module) Func(name string) (*Func, error) {
	f := m.funcs[name]
	if f == nil {
		return nil, fmt.Errorf("jit: no function %q", name)
	}
	return f, nil
}

// Close waits for running calls and releases the module's memory.
func (m *Module) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.memory == nil {
		return nil
	}
	memory := m.memory
	m.memory = nil
	return unmap(memory)
}
