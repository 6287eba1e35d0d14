package gopkg

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector"
)

const panicOutside = `
func panicOutside[T any](function, name string, x []T) {
	panic(function + ": index out of range for " + name + " with length " + strconv.Itoa(len(x)))
}

// A parameter may hide the builtin.
func panicWith(message string) { panic(message) }
`

// A wrapper is the function that callers see, which picks a form and reports a failed check.
type wrapper struct {
	vector.Info
	f     *vector.Func
	plain string // the name of the form in Go
	forms []form
}

// A form is a function of vector code.
type form struct {
	f     *vector.Func
	name  string
	needs []riscv.Ext // beyond those of the wrapper
}

func (g *generator) wrapped(f *vector.Func) {
	info, err := f.Info()
	if !g.ok(err) {
		return
	}
	first, size := utf8.DecodeRuneInString(g.declare(f, f.Name()))
	stem := string(unicode.ToLower(first)) + f.Name()[size:]
	taken := func(name string) bool { return g.declared[name] || name == info.Fallback }
	for taken(stem+"RVV") || taken(stem+"RVVExt") || taken(stem+"THead") { // there is both a Sum and a sum
		stem += "_"
	}
	w := wrapper{Info: info, f: f, plain: info.Fallback}
	if w.plain == "" {
		w.plain = g.declare(f, stem+"Go")
	}
	used := []string{w.plain, VLEN, THeadVLEN, extensions, "panicOutside", "panicWith"}
	if len(info.Optional) > 0 {
		name := g.declare(f, stem+"RVVExt")
		w.forms, used = append(w.forms, form{f.With(info.Optional...), name, info.Optional}), append(used, name)
	}
	for _, lowered := range vectorForms(f) {
		name := stem + "RVV"
		if lowered.Target().Dialect == vector.THead {
			name = stem + "THead"
		}
		w.forms, used = append(w.forms, form{lowered, g.declare(f, name), nil}), append(used, name)
	}
	for _, name := range used {
		if w.hasName(name) {
			g.ok(f.Errorf("the generated function has another use for the name %s", name))
		}
	}
	g.checks = g.checks || w.Checked
	fmt.Fprintf(&g.portable, "\n%sfunc %s(%s) (%s) {\n%s}\n",
		comment(w.Doc), f.Name(), declare(w.Params), declare(w.Results), w.body(g.name))
	if w.Fallback == "" {
		g.plain(f, w.plain)
	}
	for _, form := range w.forms {
		g.vectorized(form.f, form.name)
	}
}

// vectorForms returns f and, if it has no target and can be lowered to that, its form in RVV 0.7.1.
func vectorForms(f *vector.Func) []*vector.Func {
	if !f.Target().IsGo() {
		return []*vector.Func{f}
	}
	thead := f.ForTHead()
	if err := thead.Allocate(); errors.Is(err, vector.ErrDialect) || errors.Is(err, vector.ErrRegisters) {
		return []*vector.Func{f}
	}
	return []*vector.Func{f, thead}
}

func declare(params []vector.Param) string {
	fields := make([]string, len(params))
	for i, p := range params {
		fields[i] = p.Name
		if p.Name == "" || i+1 == len(params) || params[i+1].Type != p.Type {
			fields[i] += " " + p.Type
		}
	}
	return strings.Join(fields, ", ")
}

func (w wrapper) hasName(name string) bool {
	return slices.ContainsFunc(slices.Concat(w.Params, w.Results), func(p vector.Param) bool { return p.Name == name })
}

// local returns a name like the given one that hides no parameter.
func (w wrapper) local(name string) string {
	for w.hasName(name) || name == w.plain {
		name += "_"
	}
	return name
}

func (w wrapper) body(pkg string) string {
	var b strings.Builder
	for _, form := range w.forms {
		info := w.Info
		info.Extensions = slices.Concat(info.Extensions, form.needs)
		fmt.Fprintf(&b, "if %s {\n%s}\n", runsWith(targetOf(form.f), info), w.call(pkg, form.name, w.Checked, true))
	}
	b.WriteString(w.call(pkg, w.plain, w.Checked && w.Fallback == "", false))
	return b.String()
}

// call returns the statements that call one form, and that end with a return if the function has results or if it must.
func (w wrapper) call(pkg, name string, checked, mustReturn bool) string {
	var args, results []string
	for _, p := range w.Params {
		args = append(args, p.Name)
	}
	for i := range w.Results {
		results = append(results, w.local(fmt.Sprint("r", i)))
	}
	text := name + "(" + strings.Join(args, ", ") + ")\n"
	if !checked && len(results) > 0 {
		return "return " + text
	}
	if checked {
		fault := w.local("fault")
		text = strings.Join(append(results, fault), ", ") + " := " + text
		text += fmt.Sprintf("if %s != 0 {\nswitch %[1]s {\n%s}\n}\n", fault, w.panics(pkg))
	}
	if mustReturn || len(results) > 0 {
		text += "return " + strings.Join(results, ", ") + "\n"
	}
	return text
}

// panics returns a case for each check that can fail.
func (w wrapper) panics(pkg string) string {
	var b strings.Builder
	function := pkg + "." + w.f.Name()
	for i, p := range w.Params {
		slice := p.Name
		switch {
		case p.Type == "string":
			slice = "[]uint8(" + slice + ")"
		case strings.HasPrefix(p.Type, "*["):
			slice += "[:]"
		case !strings.HasPrefix(p.Type, "[]"):
			continue
		}
		fmt.Fprintf(&b, "case %d:\npanicOutside(%q, %q, %s)\n", i+1, function, p.Name, slice)
	}
	for i, failure := range w.Failures {
		fmt.Fprintf(&b, "case %d:\npanicWith(%q)\n", -i-1, function+": "+failure)
	}
	return b.String()
}
