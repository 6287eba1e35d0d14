package vector

import (
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/cpu"
	"github.com/rvasm/rvasm/vector/internal/ir"
	"github.com/rvasm/rvasm/vector/internal/rvv"
	"github.com/rvasm/rvasm/vector/internal/target"
	"github.com/rvasm/rvasm/vector/internal/togo"
)

// ErrRegisters is wrapped by the error for vector values that do not fit in
// registers. They are never spilled: use fewer at a time, or fewer lanes.
var ErrRegisters = rvv.ErrRegisters

// ErrDialect is wrapped by the error for a function that has no form in RVV 0.7.1,
// as one with 64-bit lanes or a raw instruction. The error says why.
var ErrDialect = rvv.ErrDialect

// ForTHead ends the building of f, and returns the same function for RVV 0.7.1. The result is in no package.
func (f *Func) ForTHead() *Func {
	_ = f.complete() // lowering reports the error
	twin := *f
	twin.target, twin.code = Target{VLEN: f.ir.VLEN, Dialect: THead}, nil
	return &twin
}

// Allocate schedules f and allocates its registers, which tells whether it
// fits. [Func.Progs] does so itself, and reuses the result. Once f has been
// lowered in any way, it cannot change.
func (f *Func) Allocate() error {
	if err := f.complete(); err != nil || f.code != nil {
		return err
	}
	code, err := rvv.Lower(f.ir, target.TunedFor(f.target.Dialect, f.ir.VLEN))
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
	found := ctxt.Diagnostics()[before:]
	if len(found) > 0 {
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
	if f.rawSite != nil {
		return "", nil, f.rawSite.Errorf("a raw instruction has no form in Go; name a function with Func.Fallback")
	}
	decl, imports = togo.Lower(f.ir, name)
	return decl, imports, nil
}

// Signature returns the parameters and results of the lowered function, as Go
// declares it for the assembly: "(x []int8, n int) int32". See [Info.Checked].
func (f *Func) Signature() string {
	_ = f.complete() // lowering reports the error
	return rvv.Signature(f.ir)
}

// Info is what a caller of a lowered function must know.
type Info struct {
	Params, Results []Param // as they were declared
	Doc, Fallback   string

	// Checked says that both lowered forms have one more result, an int: 0, or the
	// number from 1 of a slice parameter that an access was about to leave, or
	// the negated number from 1 of the one of Failures that says what was wrong.
	Checked  bool
	Failures []string

	// Extensions are those beyond RV64GV that the machine must be found to have.
	Extensions []riscv.Ext
	// Alternatives are pairs of such extensions, of which either will do.
	Alternatives [][2]riscv.Ext
	// Optional are those that the function does without, but is faster with; see [Func.With].
	Optional []riscv.Ext
	// MaxVLEN, unless it is 0, is the longest vector register on which the code is right.
	MaxVLEN int
}

// A Param is a parameter or a result.
type Param struct {
	Name string // empty for an unnamed result
	Type string // as Go spells it
}

// Info ends the building of f, as lowering does, and describes it.
func (f *Func) Info() (Info, error) {
	if err := f.complete(); err != nil {
		return Info{}, err
	}
	info := Info{
		Params:   describe(f.ir.Params),
		Results:  describe(f.ir.Results),
		Doc:      f.doc,
		Fallback: f.fallback,
		Checked:  f.checked,
		Failures: f.ir.Failures,
		MaxVLEN:  f.maxVLEN,
	}
	if f.checked {
		info.Results = info.Results[:len(info.Results)-1]
	}
	if f.target.Dialect == THead { // its boards have float16, and lowering refuses all else
		return info, nil
	}
	info.Optional = f.optionalExtensions()
	promised := f.ir.Extensions
	for _, ext := range f.needed {
		if !promised.Has(ext) {
			info.Extensions = append(info.Extensions, ext)
		}
	}
	for _, pair := range f.alternatives {
		if !promised.Has(pair[0]) && !promised.Has(pair[1]) {
			info.Alternatives = append(info.Alternatives, pair)
		}
	}
	if ext, ok := info.undetectable(); ok {
		const problem = "Linux does not tell whether a machine has %v; promise it with Func.Assume"
		return Info{}, f.rawSite.Errorf(problem, ext)
	}
	return info, nil
}

// undetectable returns an extension that is needed, and that hwprobe has no bit for.
func (info Info) undetectable() (riscv.Ext, bool) {
	for _, ext := range info.Extensions {
		if cpu.Mask(ext) == 0 {
			return ext, true
		}
	}
	for _, pair := range info.Alternatives {
		if cpu.Mask(pair[:]...) == 0 {
			return pair[0], true
		}
	}
	return 0, false
}

func describe(params []*ir.Param) []Param {
	described := make([]Param, len(params))
	for i, p := range params {
		described[i] = Param{p.Name, p.GoType()}
	}
	return described
}

// Errorf returns an error at the line that declared f.
func (f *Func) Errorf(format string, args ...any) error { return f.ir.Site.Errorf(format, args...) }
