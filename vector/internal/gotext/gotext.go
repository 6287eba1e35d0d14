// Package gotext has what all generated Go packages with vector code write in the same way.
package gotext

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/plan9"
	"github.com/rvasm/rvasm/vector"
)

// The build constraints of a file whose name ends in _riscv64, and of its counterpart for all other builds.
const (
	WithVectors    = "//go:build linux && !purego\n\n"
	WithoutVectors = "//go:build !(linux && riscv64) || purego\n\n"
)

// Extensions names a package's variable with the bits in which Linux's hwprobe lists the machine's extensions.
const Extensions = "machineExtensions"

// oldestGo is the release whose assembler must accept the text.
const oldestGo = 26

// AssemblyStart returns what stands before the functions in a file of assembly.
func AssemblyStart() string { return WithVectors + strings.TrimSpace(plan9.Includes) }

// Declaration returns the Go declaration of f's assembly, under the given name.
func Declaration(f *vector.Func, name string) string {
	return "\n//go:noescape\nfunc " + name + f.Signature() + "\n"
}

// AppendAssembly appends the assembly of f, under the given name.
func AppendAssembly(text []byte, f *vector.Func, name string) ([]byte, error) {
	ctxt := new(obj.Link)
	sym := ctxt.Lookup("." + name)
	if err := f.Progs(ctxt, sym); err != nil {
		return text, err
	}
	text = fmt.Appendf(text, "\n// func %s%s\n", name, f.Signature())
	for _, s := range append(ctxt.Data, sym) { // its tables, and then the function
		text = plan9.Printer{Stock: oldestGo}.Append(text, ctxt, s)
	}
	return text, ctxt.Err()
}

// Imports returns the declaration that imports the paths, as gofmt has it, or nothing if there are none.
func Imports(paths map[string]bool) string {
	if len(paths) == 0 {
		return ""
	}
	decl := "\nimport (\n"
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		decl += fmt.Sprintf("\t%q\n", path)
	}
	return decl + ")\n"
}
