package vector

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/jit"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/cpu"
)

// MachineVLEN returns the bits in one of this machine's vector registers, or 0
// unless it is linux/riscv64 with RVV 1.0.
func MachineVLEN() int {
	vlen, _ := cpu.Detect()
	return vlen
}

// A Compiled is a function that has been compiled into this process.
type Compiled[F any] struct {
	// Call calls the function, through package reflect. It panics as a generated
	// wrapper does if an access would leave a slice, and also after Close.
	Call F

	module *jit.Module
}

// Close waits for running calls and releases the code.
func (c *Compiled[F]) Close() error { return c.module.Close() }

// JIT compiles f for this machine, as a Go function of type F. Unless the machine
// can run f's vector code, the error wraps [errors.ErrUnsupported].
func JIT[F any](f *Func) (*Compiled[F], error) {
	info, err := f.Info()
	if err != nil {
		return nil, err
	}
	if t := reflect.TypeFor[F](); !info.matches(t) {
		return nil, f.Errorf("%s does not have the type %v", f.Name(), t)
	}
	c := new(Compiled[F])
	if c.module, err = Load(f); err != nil {
		return nil, err
	}
	var failed func(int, []reflect.Value)
	if name := f.pkg.name + "." + f.Name(); info.Checked {
		failed = func(fault int, args []reflect.Value) {
			panic(fmt.Sprintf("%s: index out of range for %s with length %d", name, info.Params[fault-1].Name, args[fault-1].Len()))
		}
	}
	if c.Call, err = jit.BindStatus[F](c.module, f.Name(), failed); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (info Info) matches(t reflect.Type) bool {
	same := func(p Param, t reflect.Type) bool { return p.Type == t.String() }
	return t.Kind() == reflect.Func && slices.EqualFunc(info.Params, slices.Collect(t.Ins()), same) &&
		slices.EqualFunc(info.Results, slices.Collect(t.Outs()), same)
}

// Load is the layer below [JIT]. It maps the functions, with the arguments and
// results of [Func.Signature], for the calls of package jit that allocate nothing.
func Load(funcs ...*Func) (*jit.Module, error) {
	syms, err := Assemble(funcs...)
	if err != nil {
		return nil, err
	}
	vlen, extensions := cpu.Detect()
	for _, f := range funcs {
		info, err := f.Info()
		switch needs := cpu.Bits(info.Extensions); {
		case err != nil:
			return nil, err
		case vlen == 0:
			return nil, fmt.Errorf("running vector code in process needs linux/riscv64 with RVV 1.0: %w", errors.ErrUnsupported)
		case vlen < f.target.VLEN:
			return nil, fmt.Errorf("%s needs VLEN %d, and this machine has %d: %w", f.Name(), f.target.VLEN, vlen, errors.ErrUnsupported)
		case extensions&needs != needs:
			return nil, fmt.Errorf("%s needs the extensions %v: %w", f.Name(), info.Extensions, errors.ErrUnsupported)
		}
	}
	return jit.Load(syms...)
}

// Assemble returns the machine code of the functions, on any machine. It has no check of the stack.
func Assemble(funcs ...*Func) ([]*obj.LSym, error) {
	ctxt := new(obj.Link)
	for _, f := range funcs {
		sym := ctxt.Lookup(f.Name())
		if sym.Func != nil {
			return nil, f.Errorf("%s is given twice", f.Name())
		}
		if err := f.Progs(ctxt, sym); err != nil {
			return nil, err
		}
		sym.Set(obj.AttrNoSplit, true)
		riscv.Assemble(ctxt, sym, riscv.GoOptions{})
	}
	return ctxt.Text, ctxt.Err()
}
