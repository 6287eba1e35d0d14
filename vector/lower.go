package vector

import (
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/vector/internal/rvv"
	"github.com/rvasm/rvasm/vector/internal/togo"
)

// ErrRegisters is wrapped by the error for vector values that do not fit in
// registers. They are never spilled: use fewer at a time, or fewer lanes.
var ErrRegisters = rvv.ErrRegisters

// Allocate schedules f and allocates its registers, which tells whether it
// fits. [Func.Progs] does so itself, and reuses the result.
func (f *Func) Allocate() error {
	if err := f.complete(); err != nil || f.code != nil {
		return err
	}
	code, err := rvv.Lower(f.ir)
	if err == nil {
		f.code = code
	}
	return err
}

// Progs defines cursym as the RVV form of f, a function of Go's assembly
// language whose Progs carry the lines of the builder calls. The list has been
// vetted, and is ready to print or to assemble.
func (f *Func) Progs(ctxt *obj.Link, cursym *obj.LSym) error {
	if err := f.Allocate(); err != nil {
		return err
	}
	before := len(ctxt.Diagnostics())
	f.code.Emit(ctxt, cursym)
	if found := ctxt.Diagnostics()[before:]; len(found) > 0 {
		return found
	}
	return nil
}

// Go returns the declaration of a plain Go function, with the given name, that
// computes what f does, and the standard packages that it needs.
func (f *Func) Go(name string) (decl string, imports []string, err error) {
	if err := f.complete(); err != nil {
		return "", nil, err
	}
	decl, imports = togo.Lower(f.ir, name)
	return decl, imports, nil
}

// Signature returns the parameters and results of f as Go spells them: "(x []int8, n int) int32".
func (f *Func) Signature() string { return f.ir.Signature(func(name string) string { return name }) }
