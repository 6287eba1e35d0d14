// Package port turns assembly in either syntax into a package that stock Go builds.
//
// From Go syntax, it respells what Go's assembler lacks or gets wrong. From GNU
// syntax, it makes a Go function of each C function that it is asked for.
package port

import (
	"bytes"
	"fmt"
	"go/build"
	"go/format"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/plan9"
	"github.com/rvasm/rvasm/riscv/source"
	"github.com/rvasm/rvasm/riscv/vet"
)

// oldestGo is the release whose assembler must accept the output.
const oldestGo = 26

// declarationsName returns the name of the file that declares the functions. If
// the assembly's name limits it to one system, this one does too.
func declarationsName(stem string) string {
	if i := strings.LastIndexByte(stem, '_'); i >= 0 && namesSystem(stem[i+1:]) {
		return stem[:i] + "_port" + stem[i:] + "_riscv64.go"
	}
	return stem + "_port_riscv64.go"
}

// namesSystem reports whether the go command takes word for a GOOS in a file's name.
func namesSystem(word string) bool {
	nowhere := build.Context{GOARCH: "riscv64", OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("")), nil }}
	matches, _ := nowhere.MatchFile("", "a_"+word+"_riscv64.s")
	return !matches
}

// Package returns the files to write into dir for a package with that name, which has
// the code of file and declares funcs. For Go syntax, it also declares the functions
// that the Go files in dir do not. Faults in the code come back as [obj.Diagnostics].
// For GNU syntax, the zero ISA stands for rv64gcv.
func Package(name, dir string, file source.File, opts source.Options, funcs ...*Func) ([]outfile.File, error) {
	if len(file.Text) > maxSourceBytes {
		return nil, fmt.Errorf("%s: more than the limit of %d MiB of source", file.Name, maxSourceBytes>>20)
	}
	for i, f := range funcs {
		if slices.ContainsFunc(funcs[:i], func(g *Func) bool { return g.goName == f.goName }) {
			return nil, fmt.Errorf("two functions would be named %s", f.goName)
		}
	}
	if opts.Package == "" {
		opts.Package = name
	}
	p := &porter{ctxt: new(obj.Link), pkg: opts.Package, remarks: map[*obj.Prog]string{}}
	p.comments = newComments(file, p.ctxt.File(file.Name))
	if file.IsGo() {
		p.fromGo(file, opts, funcs)
		if generated := declarationsName(stem(file.Name)); p.ctxt.Errors == 0 {
			funcs = slices.Concat(funcs, p.undeclared(funcs, declarations(dir, generated), declarations(filepath.Dir(file.Name), generated)))
		}
	} else {
		p.fromGNU(file, opts, funcs)
	}
	p.checkDataSize()
	if p.ctxt.Errors == 0 {
		p.vet(file, opts)
	}
	if err := p.ctxt.Err(); err != nil {
		return nil, err
	}
	assembly := p.print()
	// The assembler finds what is wrong with the instructions themselves.
	for _, s := range p.ctxt.Text {
		riscv.Assemble(p.ctxt, s, riscv.GoOptions{})
	}
	if err := p.ctxt.Err(); err != nil {
		return nil, err
	}
	return p.files(name, stem(file.Name), assembly, funcs)
}

type porter struct {
	ctxt     *obj.Link
	pkg      string
	comments *comments
	remarks  map[*obj.Prog]string
	fromC    bool
	isa      riscv.ISA
	ported   int // instructions of GNU syntax
}

// vet reports what will trap. From GNU syntax it checks the ported functions, and so only what they reach.
func (p *porter) vet(file source.File, opts source.Options) {
	if !p.fromC {
		file.VetGoFuncs(p.ctxt, opts)
		return
	}
	for _, s := range p.ctxt.Text {
		vet.Check(p.ctxt, s.Func.Text, vet.Options{
			Syntax: riscv.GNUSyntax,
			ISA:    p.isa,
			Ignore: source.Ignored(p.ctxt, file),
		})
	}
}

func (p *porter) checkDataSize() {
	size := 0
	for _, s := range p.ctxt.Data {
		if size += len(s.P); size > maxDataBytes {
			p.ctxt.Errorf(p.comments.filePos(), "more than the limit of %d MiB of data to port", maxDataBytes>>20)
			return
		}
	}
}

func (p *porter) goSymbol(name string) *obj.LSym {
	return p.ctxt.Lookup(obj.PackagePrefix(p.pkg) + "." + name)
}

func (p *porter) fromGo(file source.File, opts source.Options, funcs []*Func) {
	file.ParseGo(p.ctxt, opts, plan9.Options{KeepProgs: true, LabelNames: true, MaxInstructions: maxInstructions})
	for _, f := range funcs {
		switch s := p.goSymbol(strings.TrimPrefix(f.symbol, "·")); {
		case s.Func == nil:
			p.ctxt.Errorf(p.comments.filePos(), "there is no TEXT ·%s", strings.TrimPrefix(f.symbol, "·"))
		case s.Func.Args != obj.ArgsSizeUnknown && s.Func.Args != f.argsSize():
			p.ctxt.Errorf(s.Pos, "TEXT has %d bytes of arguments and results, and %s has %d", s.Func.Args, f.goName, f.argsSize())
		case p.goSymbol(f.goName) != s && p.goSymbol(f.goName).Func != nil:
			p.ctxt.Errorf(s.Pos, "it cannot be renamed, as the file has a TEXT ·%s too", f.goName)
		default:
			s.Name = p.goSymbol(f.goName).Name
		}
	}
	for _, s := range p.ctxt.Text {
		p.keepComments(s.Func.Text)
	}
}

// keepComments puts the source's comments before the first Prog of each line, and beside its first instruction.
func (p *porter) keepComments(text *obj.Prog) {
	above, beside := p.comments.at(text.Pos)
	p.remarks[text] = above + beside
	beside = ""
	for previous, q := text, text.Link; q != nil; previous, q = q, q.Link {
		if q.Pos != previous.Pos {
			if above, beside = p.comments.at(q.Pos); above != "" {
				note := p.ctxt.Appendp(previous)
				note.As, p.remarks[note] = obj.ANOP, above
			}
		}
		if beside != "" && (q.As != obj.ANOP || q.Link == nil || q.Link.Pos != q.Pos) {
			p.remarks[q] += beside
			beside = ""
		}
	}
}

func (p *porter) print() []byte {
	printer := plan9.Printer{Package: p.pkg, Stock: oldestGo, Comment: func(q *obj.Prog) string { return p.remarks[q] }}
	text := []byte(plan9.Includes)
	if p.fromC {
		text = append(text, "#include \"funcdata.h\"\n"...)
	}
	for _, s := range slices.Concat(p.ctxt.Text, p.ctxt.Data) {
		body := printer.Append(nil, p.ctxt, s)
		if p.fromC && s.Func != nil && s.Func.Text.To.Offset > 0 {
			// A panic from a nil pointer makes the runtime ask what the frame holds.
			body = bytes.Replace(body, []byte("\n\t"), []byte("\n\tNO_LOCAL_POINTERS\n\t"), 1)
		}
		text = append(append(text, '\n'), body...)
	}
	return text
}

func (p *porter) files(name, stem string, assembly []byte, funcs []*Func) ([]outfile.File, error) {
	header := "// " + outfile.Marker + "\n\n"
	constrained := header + p.comments.constraint
	files := []outfile.File{
		{Name: stem + "_riscv64.s", Data: append([]byte(constrained+p.comments.heading), assembly...)},
		// With this file the package exists on every architecture.
		{Name: stem + "_port.go", Data: []byte(header + "package " + name + "\n")},
	}
	var decls strings.Builder
	keepsPointers := !p.fromC || slices.ContainsFunc(p.ctxt.Data, func(s *obj.LSym) bool { return s.Type != obj.SRODATA })
	for _, f := range funcs {
		decls.WriteString(f.declaration(keepsPointers))
	}
	imports := ""
	if slices.ContainsFunc(funcs, func(f *Func) bool { return strings.Contains(f.signatureText(), "unsafe.") }) {
		imports = "import \"unsafe\"\n"
	}
	text, err := format.Source([]byte(constrained + "package " + name + "\n" + imports + decls.String()))
	return append(files, outfile.File{Name: declarationsName(stem), Data: text}), err
}

// stem returns the start of the output's file names: one that the go command does not ignore.
func stem(path string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "_riscv64")
	if name = strings.TrimLeft(identifier(name), "_"); name == "" {
		return "asm"
	}
	return name
}

// identifier replaces all but ASCII letters and digits by underscores.
func identifier(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
}
