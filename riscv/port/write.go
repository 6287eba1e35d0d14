package port

import (
	"errors"
	"fmt"
	"go/build/constraint"
	"go/format"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/outfile"
)

// A writer makes the files of a package.
type writer struct {
	pkg    string
	taken  map[string]bool // the names that the package declares, in any build
	ported map[string]bool // the functions that this port declares
	files  []outfile.File
	errs   []error

	needsMachine bool // some function needs more than rv64gc
}

const (
	// supported names the function that answers for the package, and ends the name of that for one function.
	supported = "Supported"
	// unitSupported starts the name of the function that answers for one unit.
	unitSupported = "portSupported_"
)

// packageFiles returns the files of the units, to go into dir in the place of those named in replaced.
func packageFiles(pkg, dir string, units []*unit, replaced []string) ([]outfile.File, error) {
	w := &writer{pkg: pkg, taken: declaredNames(pkg, dir, append(replaced, machineStem+".go"))}
	w.ported = map[string]bool{}
	for _, u := range units {
		for _, f := range u.funcs {
			w.ported[f.goName] = true
		}
	}
	for _, u := range units {
		w.unit(u)
	}
	w.supportedFile()
	if w.needsMachine {
		w.machineFiles()
	}
	return w.files, errors.Join(w.errs...)
}

// unit writes the assembly, its declarations, and what stands in for them in other builds.
func (w *writer) unit(u *unit) {
	var decls, stubs strings.Builder
	isVariable := func(s *obj.LSym) bool { return s.Type != obj.SRODATA }
	keepsPointers := !u.fromC || slices.ContainsFunc(u.ctxt.Data, isVariable)
	decls.WriteString(imports(u.funcs))
	for _, f := range u.funcs {
		decls.WriteString(f.declaration(keepsPointers))
	}
	stubbed := slices.DeleteFunc(slices.Clone(u.funcs), func(f *Func) bool { return !w.claim(f.goName) })
	stubs.WriteString(imports(stubbed))
	for _, f := range stubbed {
		stubs.WriteString(f.stub(w.pkg))
	}
	for _, q := range u.queries() {
		if w.ported[q.name] || !w.claim(q.name) {
			continue
		}
		words, condition := describeAll(q.needs, u.isa)
		head := fmt.Sprintf("\n// %s reports whether this machine can run %s.\n// That needs %s.\nfunc %[1]s() bool",
			q.name, q.subject, words)
		fmt.Fprintf(&decls, "%s { return %s }\n", head, condition)
		fmt.Fprintf(&stubs, "%s { return false }\n", head)
		w.needsMachine = w.needsMachine || len(q.needs) > 0
	}
	given := u.comments[u.filePos().File].constraint
	w.add(u.assemblyName(), given, u.heading+string(u.assembly))
	w.goFile(u.stubsName(), not(u.builds(given)), stubs.String())
	w.goFile(u.declarationsName(), given, decls.String())
}

func imports(funcs []*Func) string {
	if slices.ContainsFunc(funcs, (*Func).usesUnsafe) {
		return "import \"unsafe\"\n"
	}
	return ""
}

// A query is a generated function that says whether the machine can run some code.
type query struct {
	name, subject string
	needs         []need
}

// queries returns one for each function that Go can call, and one for the whole unit.
func (u *unit) queries() (queries []query) {
	whole := query{name: unitSupported + u.stem(), subject: "all of " + u.assemblyName()}
	needs := u.needs()
	for _, s := range u.ctxt.Text {
		for _, n := range needs[s] {
			if !slices.Contains(whole.needs, n) {
				whole.needs = append(whole.needs, n)
			}
		}
		name := u.declaredName(s)
		if token.IsIdentifier(name) {
			queries = append(queries, query{name + supported, name, needs[s]})
		}
	}
	return append(queries, whole)
}

// claim reports whether the name was still free. What the user has declared is left to them.
func (w *writer) claim(name string) bool {
	free := !w.taken[name]
	w.taken[name] = true
	return free
}

// supportedFile answers for the units of this port and those that earlier ones have left in the package.
func (w *writer) supportedFile() {
	var calls []string
	for _, name := range slices.Sorted(maps.Keys(w.taken)) {
		if strings.HasPrefix(name, unitSupported) {
			calls = append(calls, name+"()")
		}
	}
	body := ""
	if !w.ported[supported] && w.claim(supported) {
		body = fmt.Sprintf("\n// %s reports whether this machine can run all of the package's ported assembly.\n"+
			"func %[1]s() bool {\nreturn %s\n}\n", supported, strings.Join(calls, " &&\n"))
	}
	w.goFile(machineStem+".go", nil, body)
}

// builds returns the condition under which the go command builds the unit's assembly.
func (u *unit) builds(given constraint.Expr) constraint.Expr {
	expr := tag("riscv64")
	if u.system() != "" {
		expr = &constraint.AndExpr{X: expr, Y: tag(u.system())}
	}
	if given != nil {
		expr = &constraint.AndExpr{X: expr, Y: given}
	}
	return expr
}

func tag(name string) constraint.Expr { return &constraint.TagExpr{Tag: name} }

func not(expr constraint.Expr) constraint.Expr { return &constraint.NotExpr{X: expr} }

func header(when constraint.Expr) string {
	text := "// " + outfile.Marker + "\n\n"
	if when != nil {
		text += "//go:build " + when.String() + "\n\n"
	}
	return text
}

func (w *writer) add(name string, when constraint.Expr, body string) {
	w.addData(name, []byte(header(when)+body))
}

func (w *writer) goFile(name string, when constraint.Expr, body string) {
	text, err := format.Source([]byte(header(when) + "package " + w.pkg + "\n" + body))
	w.errs = append(w.errs, err)
	w.addData(name, text)
}

func (w *writer) addData(name string, data []byte) {
	w.files = append(w.files, outfile.File{Name: name, Data: data})
}
