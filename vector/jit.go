package vector

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/jit"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/cpu"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// MachineVLEN returns the bits in one of this machine's vector registers, or 0
// unless it is linux/riscv64 with RVV 1.0.
func MachineVLEN() int {
	m := cpu.Detect()
	if m.THead {
		return 0
	}
	return m.VLEN
}

// MachineTarget returns the dialect and the VLEN of this machine, or the zero Target if it cannot run vector code.
func MachineTarget() Target {
	m := cpu.Detect()
	return Target{VLEN: m.VLEN, Dialect: dialectOf(m)}
}

func dialectOf(m cpu.Machine) Dialect {
	if m.THead {
		return THead
	}
	return target.Resolve(Go, m.VLEN)
}

// A Compiled is a function that has been compiled into this process.
type Compiled[F any] struct {
	// Call calls the function, through package reflect. It panics as a generated
	// wrapper does if a check fails, and also after Close.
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
	t := reflect.TypeFor[F]()
	if !info.matches(t) {
		return nil, f.Errorf("%s does not have the type %v", f.Name(), t)
	}
	c := new(Compiled[F])
	c.module, err = Load(f)
	if err != nil {
		return nil, err
	}
	var failed func(int, []reflect.Value)
	if info.Checked {
		name := f.pkg.name + "." + f.Name()
		failed = func(fault int, args []reflect.Value) {
			if fault < 0 {
				panic(name + ": " + info.Failures[-fault-1])
			}
			param, length := info.Params[fault-1].Name, args[fault-1].Len()
			panic(fmt.Sprintf("%s: index out of range for %s with length %d", name, param, length))
		}
	}
	c.Call, err = jit.BindStatus[F](c.module, f.Name(), failed)
	if err != nil {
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
// On a machine with RVV 0.7.1, functions that were declared without a target are lowered to that.
func Load(funcs ...*Func) (*jit.Module, error) {
	machine := cpu.Detect()
	forms := slices.Clone(funcs)
	for i, f := range funcs {
		if !machine.THead || !f.target.IsGo() {
			forms[i] = f.With(f.optionalOn(machine)...)
			continue
		}
		forms[i] = f.ForTHead()
		if err := forms[i].Allocate(); errors.Is(err, ErrDialect) || errors.Is(err, ErrRegisters) {
			return nil, fmt.Errorf("%w: %w", err, errors.ErrUnsupported)
		}
	}
	syms, err := Assemble(forms...)
	if err != nil {
		return nil, err
	}
	for _, f := range forms {
		if err := f.runsOn(machine); err != nil {
			return nil, err
		}
	}
	return jit.Load(syms...)
}

// optionalOn returns those of the extensions that would make f faster which the machine has.
func (f *Func) optionalOn(m cpu.Machine) []riscv.Ext {
	info, _ := f.Info() // lowering reports the error
	return slices.DeleteFunc(info.Optional, func(ext riscv.Ext) bool { return m.Extensions&cpu.Mask(ext) == 0 })
}

// runsOn returns an error unless the machine can run f's vector code.
func (f *Func) runsOn(m cpu.Machine) error {
	info, err := f.Info()
	if err != nil {
		return err
	}
	lacks := func(mask uint64) bool { return m.Extensions&mask == 0 }
	var problem string
	dialect := target.Resolve(f.target.Dialect, f.ir.VLEN)
	switch {
	case m.VLEN == 0:
		problem = "running vector code in process needs linux/riscv64 with RVV 1.0 or 0.7.1"
	case dialectOf(m) != dialect:
		problem = fmt.Sprintf("%s is for %v, and this machine has %v", f.Name(), dialect, dialectOf(m))
	case m.VLEN < f.target.VLEN:
		problem = fmt.Sprintf("%s needs VLEN %d, and this machine has %d", f.Name(), f.target.VLEN, m.VLEN)
	case info.MaxVLEN != 0 && m.VLEN > info.MaxVLEN:
		problem = fmt.Sprintf("%s needs a VLEN of at most %d, and this machine has %d", f.Name(), info.MaxVLEN, m.VLEN)
	case slices.ContainsFunc(cpu.Masks(info.Extensions, nil), lacks):
		problem = fmt.Sprintf("%s needs the extensions %v", f.Name(), info.Extensions)
	case slices.ContainsFunc(cpu.Masks(nil, info.Alternatives), lacks):
		problem = fmt.Sprintf("%s needs one extension from each of %v", f.Name(), info.Alternatives)
	default:
		return nil
	}
	return fmt.Errorf("%s: %w", problem, errors.ErrUnsupported)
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
