// Package gopkg writes functions of the vector builder as a Go package that
// needs nothing but the standard library:
//
//	if err := gopkg.Write(".", p); err != nil {
//		log.Fatal(err)
//	}
//
// The package builds with stock Go for every system. It runs vector code on
// linux/riscv64 machines with RVV 1.0 or 0.7.1, and plain Go elsewhere and under the
// build tag purego. Its function Backend returns "rvv", "xtheadvector" or "go". The
// build tags zvfh and xtheadvector promise that extension where the kernel does not announce it.
package gopkg

import (
	"errors"
	"fmt"
	"go/format"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector"
)

// Write writes the functions of p into dir, beside any files of your own.
// On an error it leaves dir as it was, and it replaces or removes only what it generated.
func Write(dir string, p *vector.Package) error {
	if err := p.Err(); err != nil {
		return err
	}
	return Package{Name: p.Name(), Funcs: p.Funcs()}.Write(dir)
}

// A Package describes a generated package in full, for generators that add Go of their own.
type Package struct {
	Name string

	// Funcs each get a form in plain Go and one for their target, and under their own name a
	// wrapper that picks one. Those without a target get RVV 1.0 and, where they can, RVV 0.7.1.
	Funcs []*vector.Func

	// Bare functions get one form under their own name: plain Go for the zero
	// Target, and otherwise vector code. Call the latter only where [Runs] holds
	// for their target. They are declared in every build.
	Bare []*vector.Func

	// Files are added as they are. Each must start with [Header].
	Files []outfile.File

	// Targets are those of the vector code in Files. Backend names a dialect only on a machine that can run
	// one of them, or of the functions above. If Targets is nil, that includes each machine with RVV 1.0.
	Targets []vector.Target
}

// Header starts each generated file.
const Header = "// " + outfile.Marker + "\n\n"

// Source returns a formatted file of Go with [Header] and then text, which has the package clause.
func Source(name, text string) (outfile.File, error) {
	data, err := format.Source([]byte(Header + text))
	if err != nil {
		return outfile.File{}, fmt.Errorf("generated %s:%w", name, err)
	}
	return outfile.File{Name: name, Data: data}, nil
}

// Write writes the package's files into dir, as the function [Write] does.
func (p Package) Write(dir string) error {
	files, err := p.Generate()
	if err != nil {
		return err
	}
	return outfile.WriteDir(dir, files)
}

// Generate returns the package's files. The names of those that it adds start with "rvasm".
func (p Package) Generate() ([]outfile.File, error) {
	g := newGenerator(p.Name)
	for _, f := range p.Funcs {
		g.wrapped(f)
	}
	for _, f := range p.Bare {
		g.bare(f)
	}
	g.targets = append(g.targets, p.Targets...)
	if p.Targets == nil {
		g.targets = append(g.targets, anyRVV)
	}
	files := g.files()
	if len(g.errs) > 0 {
		return nil, errors.Join(g.errs...)
	}
	if len(p.Files) > 0 {
		files[0].Data = append(files[0].Data, outfile.List(p.Files)...)
	}
	return slices.Concat(files, p.Files), nil
}

// comment returns text as lines of a comment that cannot be taken for directives.
func comment(text string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		b.WriteString(strings.TrimSpace("// "+line) + "\n")
	}
	return b.String()
}
