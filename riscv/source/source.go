// Package source reads a file of assembly in whichever syntax it has, and vets it.
package source

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
	"github.com/rvasm/rvasm/riscv/goasm"
	"github.com/rvasm/rvasm/riscv/plan9"
)

// Options say how to read a file.
type Options struct {
	ISA         riscv.ISA // the zero ISA stands for riscv.AllExtensions
	IncludeDirs []string
	Defines     []string // NAME or NAME=VALUE

	// These apply to Go syntax.
	Package   string           // the import path; for a file of the Toolchain, its own by default
	Toolchain *goasm.Toolchain // has textflag.h; may be nil
}

// A File is source text and its path.
type File struct{ Name, Text string }

// Read reads the file at path.
func Read(path string) (File, error) {
	text, err := plan9.ReadSource(path)
	return File{path, text}, err
}

// IsGo reports whether the file is in Go syntax: whether it has TEXT, or another
// directive of Go, as a word on a line with (SB).
func (f File) IsGo() bool {
	for line := range strings.Lines(f.Text) {
		line, _, _ = strings.Cut(line, "//")
		before, _, ok := strings.Cut(line, "(SB)")
		if !ok || strings.HasPrefix(strings.TrimSpace(line), "# ") {
			continue
		}
		for word := range strings.FieldsFuncSeq(before, func(r rune) bool { return r <= ' ' || r == ';' || r == '\ufeff' }) {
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
	for _, macro := range [][2]string{{"GOOS_", f.system()}, {"GOARCH_", "riscv64"}, {"GORISCV64_", profile.String()}} {
		if !slices.ContainsFunc(opts.Defines, func(d string) bool { return strings.HasPrefix(d, macro[0]) }) {
			extra.Defines = append(extra.Defines, macro[0]+macro[1])
		}
	}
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

// needsCPP returns the line of a directive of the C preprocessor, or 0. GNU syntax takes
// those for comments, so but for a .S file only the two that no comment looks like count.
func (f File) needsCPP() (line int32) {
	for text := range strings.Lines(f.Text) {
		line++
		rest, ok := strings.CutPrefix(strings.TrimSpace(text), "#")
		if !ok {
			continue
		}
		word, rest, _ := strings.Cut(strings.ReplaceAll(rest, "\t", " "), " ")
		if word == "endif" || word == "include" && strings.IndexAny(rest, `<"`) == 0 || word == "define" && filepath.Ext(f.Name) == ".S" {
			return line
		}
	}
	return 0
}

// ParseGNU parses a file in GNU syntax. If it needs the C preprocessor, that is an error, and the program is empty.
func (f File) ParseGNU(ctxt *obj.Link, opts Options) *gnu.Program {
	if line := f.needsCPP(); line > 0 {
		ctxt.Errorf(obj.Pos{File: ctxt.File(f.Name), Line: line}, "this line is for the C preprocessor; run the file through gcc -E or clang -E first")
		f.Text = ""
	}
	defines := slices.Clone(opts.Defines)
	for i, d := range defines {
		if !strings.Contains(d, "=") {
			defines[i] += "=1"
		}
	}
	return gnu.Parse(ctxt, gnu.Options{
		ISA:         cmp.Or(opts.ISA, riscv.AllExtensions()),
		IncludeDirs: opts.IncludeDirs,
		Defines:     defines,
	}, gnu.File(f))
}
