package gopkg

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/cpu"
)

const panicOutside = `
func panicOutside[T any](function, name string, x []T) {
	panic(function + ": index out of range for " + name + " with length " + strconv.Itoa(len(x)))
}
`

// A wrapper is the function that callers see, which picks a form and reports a failed check.
type wrapper struct {
	vector.Info
	f                 *vector.Func
	plain, vectorized string
}

func (g *generator) wrapped(f *vector.Func) {
	info, err := f.Info()
	if !g.ok(err) {
		return
	}
	first, size := utf8.DecodeRuneInString(g.declare(f, f.Name()))
	stem := string(unicode.ToLower(first)) + f.Name()[size:]
	for g.declared[stem+"RVV"] || info.Fallback == stem+"RVV" { // there is both a Sum and a sum
		stem += "_"
	}
	w := wrapper{info, f, info.Fallback, g.declare(f, stem+"RVV")}
	if w.plain == "" {
		w.plain = g.declare(f, stem+"Go")
	}
	for _, name := range []string{w.plain, w.vectorized, VLEN, extensions, "panicOutside"} {
		if w.hasName(name) {
			g.ok(f.Errorf("the generated function has another use for the name %s", name))
		}
	}
	g.checks = g.checks || w.Checked
	fmt.Fprintf(&g.portable, "\n%sfunc %s(%s) (%s) {\n%s}\n", comment(w.Doc), f.Name(), declare(w.Params), declare(w.Results), w.body(g.name))
	if w.Fallback == "" {
		g.plain(f, w.plain)
	}
	g.vectorized(f, w.vectorized)
}

func declare(params []vector.Param) string {
	fields := make([]string, len(params))
	for i, p := range params {
		if fields[i] = p.Name; p.Name == "" || i+1 == len(params) || params[i+1].Type != p.Type {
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
	const minVLEN = 128
	runs := fmt.Sprintf("%s >= %d", VLEN, max(w.f.Target().VLEN, minVLEN))
	if bits := cpu.Bits(w.Extensions); bits != 0 {
		runs += fmt.Sprintf(" && %s&%#x == %#[2]x", extensions, bits)
	}
	return fmt.Sprintf("if %s {\n%s}\n%s", runs, w.call(pkg, w.vectorized, w.Checked, true), w.call(pkg, w.plain, w.Checked && w.Fallback == "", false))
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
		text = fmt.Sprintf("%s := %sif %s != 0 {\nswitch %[3]s {\n", strings.Join(append(results, fault), ", "), text, fault)
		for i, p := range w.Params {
			slice := p.Name
			if p.Type == "string" {
				slice = "[]uint8(" + slice + ")"
			} else if strings.HasPrefix(p.Type, "*[") {
				slice += "[:]"
			} else if !strings.HasPrefix(p.Type, "[]") {
				continue
			}
			text += fmt.Sprintf("case %d:\npanicOutside(%q, %q, %s)\n", i+1, pkg+"."+w.f.Name(), p.Name, slice)
		}
		text += "}\n}\n"
	}
	if mustReturn || len(results) > 0 {
		text += "return " + strings.Join(results, ", ") + "\n"
	}
	return text
}
