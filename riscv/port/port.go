// Package port turns assembly in either syntax into a package that stock Go builds.
//
// From Go syntax, it respells what Go's assembler lacks or gets wrong. From GNU
// syntax, it makes a Go function of each C function that it is asked for.
package port

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/riscv/source"
)

// Package returns the files to write into dir for a package with that name, which has the code
// of the sources and declares funcs. For Go syntax, it also declares the functions that the Go
// files in dir do not. Faults in the code, all that vet finds among them, come back as [obj.Diagnostics].
// For GNU syntax, the zero ISA stands for rv64gcv.
func Package(name, dir string, sources []source.File, opts source.Options, funcs ...*Func) ([]outfile.File, error) {
	if err := checkInput(sources, funcs); err != nil {
		return nil, err
	}
	if opts.Package == "" {
		opts.Package = name
	}
	units := makeUnits(sources, opts, funcs)
	if err := faults(units); err != nil {
		return nil, err
	}
	var generated []string
	for _, u := range units {
		if slices.Contains(generated, u.assemblyName()) {
			return nil, fmt.Errorf("%s: another file would be ported to %s too; rename one",
				u.file.Name, u.assemblyName())
		}
		generated = append(generated, u.assemblyName(), u.declarationsName(), u.stubsName())
	}
	own := declarations(dir, generated)
	for _, u := range units {
		if !u.fromC {
			u.declareRest(own, declarations(filepath.Dir(u.file.Name), generated))
		}
		u.finish()
	}
	if err := faults(units); err != nil {
		return nil, err
	}
	return packageFiles(name, dir, units, generated)
}

func checkInput(sources []source.File, funcs []*Func) error {
	if len(sources) == 0 {
		return errors.New("no file to port")
	}
	size := 0
	for _, file := range sources {
		size += len(file.Text)
		if size > maxSourceBytes {
			return fmt.Errorf("%s: more than the limit of %d MiB of source", file.Name, maxSourceBytes>>20)
		}
	}
	named := map[string]bool{}
	for _, f := range funcs {
		if named[f.goName] {
			return fmt.Errorf("two functions would be named %s", f.goName)
		}
		named[f.goName] = true
	}
	return nil
}

// makeUnits gives each of funcs to the file in Go syntax that has its TEXT, and the rest to the files in GNU syntax.
func makeUnits(sources []source.File, opts source.Options, funcs []*Func) (units []*unit) {
	var gnuFiles []source.File
	for _, file := range sources {
		if !file.IsGo() {
			gnuFiles = append(gnuFiles, file)
			continue
		}
		u := fromGo(file, opts, funcs)
		funcs = slices.DeleteFunc(slices.Clone(funcs), func(f *Func) bool { return slices.Contains(u.funcs, f) })
		units = append(units, u)
	}
	if len(gnuFiles) > 0 {
		u := fromGNU(gnuFiles, opts, funcs)
		if len(funcs) == 0 {
			u.ctxt.Errorf(u.filePos(), "the file is in GNU syntax; name its functions with -func")
		}
		return append(units, u)
	}
	for _, f := range funcs {
		units[0].ctxt.Errorf(units[0].filePos(), "there is no TEXT ·%s", f.textName())
	}
	return units
}

func faults(units []*unit) error {
	var all obj.Diagnostics
	for _, u := range units {
		all = append(all, u.ctxt.Diagnostics()...)
	}
	if len(all) == 0 {
		return nil
	}
	return source.Sorted(all)
}
