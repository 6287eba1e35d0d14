// Package cobject writes an [exec.Program] for callers in C: as an ELF object or as GNU assembly, with a header.
//
// The steps keep Go's convention, under which they find their arguments on the stack and save no register.
// A call from C goes through three functions: an entry checks the arguments and derives the shapes, a
// dispatcher picks the variant, and that variant's body saves what C expects and calls the steps.
package cobject

import (
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
)

// A Config says what [Build] makes.
type Config struct {
	// Generator is [outfile.Model] or [outfile.Kernel], whose functions differ in their signatures.
	Generator outfile.Generator

	// Machines are as from [exec.OneDialect].
	Machines []vector.Target

	Progress func(done, total int) // may be nil
}

// An Object is a program with its functions as lists of Progs.
type Object struct {
	*exec.Program
	generator outfile.Generator
	parts     map[exec.Target]*part
	entries   *obj.Link

	weights  *obj.LSym
	messages *obj.LSym // strings, the first of which is empty
}

// Build builds m. The names of its functions start with name.
func Build(name string, m *model.Model, config Config) (*Object, error) {
	if !regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`).MatchString(name) {
		return nil, fmt.Errorf("%q is not a name in C", name)
	}
	o := &Object{generator: config.Generator, parts: map[exec.Target]*part{}, entries: new(obj.Link)}
	newSink := func(t exec.Target) exec.Sink {
		o.parts[t] = newPart(name)
		return o.parts[t].add
	}
	p, err := exec.Build(name, m, exec.Options{Machines: config.Machines, NewSink: newSink, Progress: config.Progress})
	if err != nil {
		return nil, err
	}
	o.Program = p
	o.weights = constant(name+"_weights", m.Weights)
	o.weights.Align = int32(exec.AlignToLine(1))
	o.messages = constant(name+"_messages", []byte{0})
	return o, o.addEntries()
}

func constant(name string, data []byte) *obj.LSym {
	return &obj.LSym{Name: name, Type: obj.SRODATA, Attribute: obj.AttrStatic, P: data, Size: int64(len(data))}
}

// A part holds the steps' functions of one variant.
type part struct {
	prefix  string
	ctxt    *obj.Link
	used    map[obj.Reg]bool
	maxArgs int // in words
}

func newPart(name string) *part {
	return &part{prefix: name + "_", ctxt: new(obj.Link), used: map[obj.Reg]bool{}}
}

func (p *part) sym(name string) *obj.LSym { return p.ctxt.LookupStatic(p.prefix + name) }

// lineBytes is about how long the text of an instruction is.
const lineBytes = 28

func (p *part) add(f *vector.Func, inGo bool) (size int, err error) {
	if inGo {
		return 0, fmt.Errorf("%v cannot express it, and an object for C has no plain Go", f.Target().Dialect)
	}
	sym := p.sym(f.Name())
	if err := f.Progs(p.ctxt, sym); err != nil {
		return 0, err
	}
	sym.Set(obj.AttrNoSplit, true)
	p.maxArgs = max(p.maxArgs, int(sym.Func.Args)/word)
	for prog := sym.Func.Text; prog != nil; prog = prog.Link {
		size += lineBytes
		for ref := range riscv.Regs(prog, 0) {
			p.used[*ref.Reg] = true
		}
	}
	riscv.Preprocess(p.ctxt, sym, riscv.GoOptions{})
	return size, p.ctxt.Err()
}

// IsPath reports whether path names assembly or an object, and so is one for [Object.Write].
func IsPath(path string) bool { return slices.Contains([]string{".s", ".o"}, filepath.Ext(path)) }

// Write writes GNU assembly if path ends in .s and otherwise an ELF object, and beside that a header that ends in .h.
func (o *Object) Write(path string) error {
	name := filepath.Base(path)
	code := outfile.File{Name: name, Object: true, Rest: o.writeObject}
	if filepath.Ext(name) == ".s" {
		code = outfile.File{Name: name, Data: []byte("# " + outfile.Marker + "\n"), Rest: o.writeAssembly}
	}
	header := outfile.File{Name: strings.TrimSuffix(name, filepath.Ext(name)) + ".h", Data: o.header()}
	return outfile.WriteDir(filepath.Dir(path), []outfile.File{code, header})
}

// syms returns the functions and the data.
func (o *Object) syms() []*obj.LSym {
	var syms []*obj.LSym
	for _, v := range o.Variants {
		ctxt := o.parts[v.Target].ctxt
		syms = slices.Concat(syms, ctxt.Text, ctxt.Data)
	}
	syms = append(syms, o.entries.Text...)
	syms = append(syms, o.messages)
	if o.weights.Size > 0 {
		syms = append(syms, o.weights)
	}
	return syms
}

func (o *Object) writeAssembly(w io.Writer) error { return gnu.Print(w, o.syms()...) }

func (o *Object) writeObject(w io.Writer) error {
	file, err := gnu.Object(o.entries, o.syms()...)
	if err != nil {
		return err
	}
	return file.Write(w)
}
