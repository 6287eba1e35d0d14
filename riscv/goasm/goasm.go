// Package goasm is go tool asm for riscv64 as a library. It takes files of Go
// assembly through the parser, the assembler and the object writer, one
// function at a time.
package goasm

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/goobj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/plan9"
)

// Config holds the settings of go tool asm.
type Config struct {
	Toolchain *Toolchain

	Package     string   // -p
	IncludeDirs []string // -I; the toolchain's own headers come last
	Defines     []string // -D: NAME or NAME=VALUE
	TrimPath    string   // -trimpath

	Shared       bool   // -shared
	Dynlink      bool   // -dynlink
	LinkShared   bool   // -linkshared
	Std          bool   // -std
	NoCompress   bool   // -d=compressinstructions=0
	MayMoreStack string // -d=maymorestack

	// Included, if set, receives the path of each file that #include reads.
	Included func(path string)
	// Listing, if set, gets each symbol with its instructions, bytes and relocations (-S).
	Listing io.Writer
	// Pass, if set, may change each function between preprocessing and span.
	// It sees a function again if a later line declares a variable that it uses to be thread-local.
	Pass func(ctxt *obj.Link, cursym *obj.LSym)
	// KeepProgs keeps every function's Prog list, at a cost in memory.
	KeepProgs bool
}

// An Object is the outcome of an assembly.
type Object struct {
	Link    *obj.Link // its Text and Data hold the symbols
	writer  *goobj.Writer
	listing bytes.Buffer
}

// Write writes the object file.
func (o *Object) Write(w io.Writer) error { return o.writer.Write(w) }

// Assemble assembles sources into one object. Faults in them come back as [obj.Diagnostics].
func Assemble(c *Config, sources ...Source) (*Object, error) {
	o := c.assemble(sources, nil)
	// Code for a thread-local variable differs from code for any other, and its
	// GLOBL may come last. That is rare enough to pay with a second run.
	late := lateThreadLocals(o.Link)
	if len(late) > 0 {
		o = c.assemble(sources, late)
	}
	list := o.Link.Diagnostics()
	if len(list) > 0 {
		sortByLine(list)
		return nil, list
	}
	if c.Listing != nil {
		for _, s := range o.Link.Data {
			listSymbol(&o.listing, o.Link, s)
		}
		if _, err := o.listing.WriteTo(c.Listing); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// sortByLine undoes the order of the stages, within each run of errors from one file.
func sortByLine(list obj.Diagnostics) {
	for len(list) > 0 {
		n := 1
		for n < len(list) && list[n].File == list[0].File {
			n++
		}
		slices.SortStableFunc(list[:n], func(a, b obj.Diagnostic) int { return a.Line - b.Line })
		list = list[n:]
	}
}

const (
	maxCodeBytes  = 128 << 20
	bytesPerReloc = 64
)

func (c *Config) assemble(sources []Source, threadLocals []*obj.LSym) *Object {
	ctxt := new(obj.Link)
	for _, s := range threadLocals {
		if s.Has(obj.AttrStatic) {
			ctxt.LookupStatic(s.Name).Type = obj.STLSBSS
		} else {
			ctxt.LookupABI(s.Name, s.ABI).Type = obj.STLSBSS
		}
	}
	o := &Object{Link: ctxt, writer: goobj.NewWriter(ctxt, goobj.Config{
		Target: c.Toolchain.Target, Package: c.Package,
		Shared: c.Shared || c.Dynlink, LinkShared: c.LinkShared, Std: c.Std,
		FileName: func(name string) string { return recordedPath(name, c.TrimPath, c.Toolchain.Root) },
	})}
	backEnd := riscv.GoOptions{
		Release: c.Toolchain.Target.Minor(), Profile: c.Toolchain.Profile,
		Shared: c.Shared, Dynlink: c.Dynlink, NoCompress: c.NoCompress, MayMoreStack: c.MayMoreStack, Pass: c.Pass,
	}
	opts := c.parserOptions()
	size := 0
	opts.Func = func(s *obj.LSym) {
		if size > maxCodeBytes {
			return
		}
		riscv.Assemble(ctxt, s, backEnd)
		size += len(s.P) + bytesPerReloc*len(s.R)
		if size > maxCodeBytes {
			ctxt.Errorf(s.Pos, "at %s, code and relocations take more than %d MiB", s.Name, maxCodeBytes>>20)
		}
		if ctxt.Errors > 0 {
			return
		}
		o.writer.AddFunc(s)
		if c.Listing != nil {
			listSymbol(&o.listing, ctxt, s)
		}
	}
	for _, src := range sources {
		src.read(ctxt, func(r io.Reader) { plan9.ParseReader(ctxt, src.Name, r, opts) })
	}
	return o
}

// lateThreadLocals returns all thread-local variables, if code has used one as an ordinary variable.
func lateThreadLocals(ctxt *obj.Link) []*obj.LSym {
	misused := func(r obj.Reloc) bool {
		return r.Sym != nil && r.Sym.Type == obj.STLSBSS && r.Type != obj.R_RISCV_TLS_IE && r.Type != obj.R_RISCV_TLS_LE
	}
	if !slices.ContainsFunc(ctxt.Text, func(s *obj.LSym) bool { return slices.ContainsFunc(s.R, misused) }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(ctxt.Data), func(s *obj.LSym) bool { return s.Type != obj.STLSBSS })
}

func (c *Config) parserOptions() plan9.Options {
	target := c.Toolchain.Target
	opts := plan9.Options{
		Package:      c.Package,
		IncludeDirs:  append(slices.Clone(c.IncludeDirs), filepath.Join(c.Toolchain.Root, "pkg", "include")),
		Defines:      slices.Clone(c.Defines),
		ABISelectors: target.AllowsABISelectors(c.Package),
		ReserveX3:    c.Shared || c.Dynlink,
		KeepProgs:    c.KeepProgs,
		Included:     c.Included,
	}
	if opts.ABISelectors {
		for _, name := range target.Experiments() {
			opts.Defines = append(opts.Defines, "GOEXPERIMENT_"+name)
		}
	}
	return opts
}

// SymABIs returns the functions that sources define and the symbols that they use,
// in the form that the compiler's -symabis flag reads.
func SymABIs(c *Config, sources ...Source) ([]byte, error) {
	var ctxt obj.Link
	var out []byte
	for _, src := range sources {
		src.read(&ctxt, func(r io.Reader) { out = plan9.AppendSymABIs(out, &ctxt, src.Name, r, c.parserOptions()) })
	}
	return out, ctxt.Err()
}
