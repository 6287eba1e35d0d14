package port

import (
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/plan9"
	"github.com/rvasm/rvasm/riscv/source"
	"github.com/rvasm/rvasm/riscv/vet"
)

// fromGo makes a unit of a file in Go syntax, with those of funcs that it defines.
func fromGo(file source.File, opts source.Options, funcs []*Func) *unit {
	u := newUnit(opts.Package, file)
	u.isa = opts.ISA
	file.ParseGo(u.ctxt, opts, plan9.Options{KeepProgs: true, LabelNames: true, MaxInstructions: maxInstructions})
	for _, f := range funcs {
		s := u.goSymbol(f.textName())
		if s.Func != nil {
			u.funcs = append(u.funcs, f)
			u.rename(s, f)
		}
	}
	if u.ctxt.Errors == 0 {
		file.VetGoFuncs(u.ctxt, opts, vet.Options{Needs: u.noteNeed})
	}
	for _, s := range u.ctxt.Text {
		u.keepComments(s.Func.Text)
	}
	return u
}

// textName returns the name of the function's TEXT in a source in Go syntax, without the package.
func (f *Func) textName() string { return strings.TrimPrefix(f.symbol, "·") }

// rename gives s the Go name of f, if it fits f's signature.
func (u *unit) rename(s *obj.LSym, f *Func) {
	renamed := u.goSymbol(f.goName)
	switch {
	case s.Func.Args != obj.ArgsSizeUnknown && s.Func.Args != f.argsSize():
		u.ctxt.Errorf(s.Pos, "TEXT has %d bytes of arguments and results, and %s has %d",
			s.Func.Args, f.goName, f.argsSize())
	case renamed != s && renamed.Func != nil:
		u.ctxt.Errorf(s.Pos, "it cannot be renamed, as the file has a TEXT ·%s too", f.goName)
	default:
		s.Name = renamed.Name
	}
}

// declaredName returns the name by which the package's Go code knows the function s, or "".
func (u *unit) declaredName(s *obj.LSym) string {
	name, ok := strings.CutPrefix(s.Name, obj.PackagePrefix(u.pkg)+".")
	if !ok || s.Has(obj.AttrStatic) {
		return ""
	}
	return name
}

// declareRest adds a Func for each function of the package that has a TEXT, and is neither among
// the unit's nor in own. Its signature is that in beside, or else follows from the code.
func (u *unit) declareRest(own, beside map[string]declaration) {
	given := slices.Clone(u.funcs)
	for _, s := range u.ctxt.Text {
		name := u.declaredName(s)
		isGiven := slices.ContainsFunc(given, func(f *Func) bool { return f.goName == name })
		if name == "" || isGiven || own[name].signature != "" {
			continue
		}
		f, err := ParseFunc(name + beside[name].signature)
		derived := err != nil // there is none, or its types are not Go's own
		if derived {
			f, err = ParseFunc(name + deriveSignature(s))
		}
		if err != nil {
			u.ctxt.Errorf(s.Pos, "no declaration follows from the FP operands (%v); "+
				"declare %s in a Go file of the package, or with -func", err, name)
			continue
		}
		f.derived, f.noEscape = derived, beside[name].noEscape
		u.funcs = append(u.funcs, f)
	}
}
