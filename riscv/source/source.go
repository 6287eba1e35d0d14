// Package source reads a file of assembly in whichever syntax it has, and vets it.
package source

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
	"github.com/rvasm/rvasm/riscv/goasm"
	"github.com/rvasm/rvasm/riscv/plan9"
	"github.com/rvasm/rvasm/riscv/vet"
)

// Options say how to read a file.
type Options struct {
	ISA         riscv.ISA // the zero ISA has every extension
	IncludeDirs []string
	Defines     []string // NAME or NAME=VALUE

	// These apply to Go syntax.
	Package   string           // the import path; for a file of the Toolchain, its own by default
	Toolchain *goasm.Toolchain // has textflag.h; may be nil

	// Coverage, if set, has the counts of each vetted file added to it.
	Coverage *vet.Coverage
}

// A File is source text and its path.
type File struct{ Name, Text string }

// Read reads the file at path, which must be text.
func Read(path string) (File, error) {
	text, err := plan9.ReadSource(path)
	if err != nil {
		return File{}, err
	}
	// Other formats of objects have a zero byte in their magic number or right after it.
	const magicLength = 16
	head := text[:min(len(text), magicLength)]
	switch {
	case strings.HasPrefix(head, "\xff\xfe") || strings.HasPrefix(head, "\xfe\xff"):
		return File{}, fmt.Errorf("%s: the file is in UTF-16; save it as UTF-8", path)
	case strings.HasPrefix(head, "\x7fELF") || strings.HasPrefix(head, "!<arch>\n") ||
		strings.HasPrefix(head, "go object ") || strings.Contains(head, "\x00"):
		return File{}, fmt.Errorf("%s: this is an object or another binary file, not assembly; "+
			"give its source, or what rvasm dis prints of it", path)
	}
	return File{path, text}, nil
}

// IsGo reports whether the file is in Go syntax: whether it has TEXT, or another
// directive of Go, as a word on a line with (SB).
func (f File) IsGo() bool {
	separates := func(r rune) bool { return r <= ' ' || r == ';' || r == '\ufeff' }
	for line := range strings.Lines(f.Text) {
		line, _, _ = strings.Cut(line, "//")
		before, _, ok := strings.Cut(line, "(SB)")
		if !ok || strings.HasPrefix(strings.TrimSpace(line), "# ") {
			continue
		}
		for word := range strings.FieldsFuncSeq(before, separates) {
			if word == "TEXT" || word == "DATA" || word == "GLOBL" {
				return true
			}
		}
	}
	return strings.Contains(f.Text, `#include "textflag.h"`)
}

// ParseGo parses a file in Go syntax with the macros that the go command defines.
// The hook and the flags of extra apply too.
func (f File) ParseGo(ctxt *obj.Link, opts Options, extra plan9.Options) {
	extra.Package, extra.ABISelectors = opts.packageOf(f), true
	extra.IncludeDirs, extra.Defines = slices.Clone(opts.IncludeDirs), slices.Clone(opts.Defines)
	extra.GoHeader = sync.OnceValues(func() (string, error) { return f.goHeader(opts) })
	profile := riscv.RVA20U64
	if opts.Toolchain != nil {
		extra.IncludeDirs = append(extra.IncludeDirs, filepath.Join(opts.Toolchain.Root, "pkg", "include"))
		profile = opts.Toolchain.Profile
	}
	defineUnlessGiven := func(prefix, value string) {
		if !slices.ContainsFunc(opts.Defines, func(d string) bool { return strings.HasPrefix(d, prefix) }) {
			extra.Defines = append(extra.Defines, prefix+value)
		}
	}
	defineUnlessGiven("GOOS_", f.system())
	defineUnlessGiven("GOARCH_", "riscv64")
	defineUnlessGiven("GORISCV64_", profile.String())
	plan9.Parse(ctxt, f.Name, f.Text, extra)
}

func (opts Options) packageOf(f File) string {
	if opts.Package != "" || opts.Toolchain == nil {
		return opts.Package
	}
	dir, err := filepath.Abs(filepath.Dir(f.Name))
	if err != nil {
		return ""
	}
	pkg, err := filepath.Rel(filepath.Join(opts.Toolchain.Root, "src"), dir)
	if err != nil || !filepath.IsLocal(pkg) {
		return ""
	}
	return filepath.ToSlash(pkg)
}

// NamesTHead reports whether a file in GNU syntax sets vtype, and always with the prefix that only RVV 0.7.1 has.
func (f File) NamesTHead() bool {
	prefixed := false
	for line := range strings.Lines(f.Text) {
		before, _, found := strings.Cut(line, "vset")
		if !found || strings.ContainsAny(before, `#/*"`) {
			continue
		}
		if !strings.HasSuffix(before, "th.") {
			return false
		}
		prefixed = true
	}
	return prefixed
}

// ParseGNU parses a file in GNU syntax. One whose name ends in .S or .sx is
// read by the C preprocessor first. If that fails, the program is empty.
func (f File) ParseGNU(ctxt *obj.Link, opts Options) *gnu.Program {
	gnuOpts := gnu.Options{ISA: opts.ISA, IncludeDirs: opts.IncludeDirs, Defines: opts.Defines}
	if opts.ISA == (riscv.ISA{}) {
		gnuOpts.ISA = riscv.AllExtensions()
		if f.NamesTHead() {
			gnuOpts.ISA = riscv.AllExtensionsTHead()
		}
	}
	if f.IsForCPP() {
		f.Text = f.preprocess(ctxt, gnuOpts)
		gnuOpts.Defines = nil
	} else if !f.checkNoDirectives(ctxt) {
		f.Text = ""
	}
	return gnu.Parse(ctxt, gnuOpts, gnu.File(f))
}
