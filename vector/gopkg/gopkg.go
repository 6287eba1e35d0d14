// Package gopkg writes functions of the vector builder as a Go package that
// needs nothing but the standard library:
//
//	if err := gopkg.Write(".", p); err != nil {
//		log.Fatal(err)
//	}
//
// The package builds with stock Go for every system. It runs vector code on
// linux/riscv64 machines with RVV 1.0, and plain Go elsewhere and under the
// build tag purego. Its function Backend returns "rvv" or "go".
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

	// Funcs each get both forms, and under their own name a wrapper that picks one.
	Funcs []*vector.Func

	// Bare functions get one form under their own name: plain Go for the zero
	// Target, and otherwise RVV. Call the latter only if [VLEN] is at least their
	// target's. They are declared in every build.
	Bare []*vector.Func

	// Files are added as they are. Each must start with [Header].
	Files []outfile.File
}

// VLEN is the name of an int in each generated package: the bits in one of the
// machine's vector registers, or 0 for the Go backend.
const VLEN = "machineVLEN"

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
