package gopkg

import (
	"errors"
	"fmt"
	"go/format"
	"maps"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/riscv/plan9"
	"github.com/rvasm/rvasm/vector"
)

// A Part holds bare functions (see [Package.Bare]) as text, in files of their
// own. A generator of thousands can thus drop each as soon as it is built, and
// fill several parts at once.
type Part struct {
	g                  *generator
	portable, assembly []byte
}

// maxPartBytes lets the four parts of a model fit in a 2 GB address space.
const maxPartBytes = 48 << 20

// NewPart returns an empty part of the package with the given name.
func NewPart(pkg string) *Part { return &Part{g: newGenerator(pkg)} }

// Add lowers f, and keeps no reference to it. A part holds at most 48 MiB of text.
func (p *Part) Add(f *vector.Func) error {
	g := p.g
	g.bare(f)
	for _, t := range g.texts {
		t.print()
		g.ok(t.err)
		p.assembly = append(p.assembly, t.data...)
	}
	decl, err := format.Source([]byte(g.portable.String()))
	g.ok(err)
	p.portable, g.texts = append(p.portable, decl...), nil
	g.portable.Reset()
	if len(p.portable)+len(p.assembly) > maxPartBytes {
		return fmt.Errorf("the generated code exceeds the limit of %d MiB for one target", maxPartBytes>>20)
	}
	return errors.Join(g.errs...)
}

// Files returns the part's files for [Package.Files]. Their names start with prefix.
func (p *Part) Files(prefix string) (files []outfile.File, err error) {
	add := func(suffix, head string, tail []byte) {
		file, failure := Source(prefix+suffix, head)
		file.Data = append(file.Data, tail...)
		files, err = append(files, file), errors.Join(err, failure)
	}
	clause := "package " + p.g.name + "\n"
	if len(p.portable) > 0 {
		head := clause
		for _, path := range slices.Sorted(maps.Keys(p.g.imports)) {
			head += fmt.Sprintf("import %q\n", path)
		}
		add(".go", head, p.portable)
	}
	if len(p.assembly) > 0 {
		add("_other.go", withoutVectors+clause+p.g.stubs.String(), nil)
		add("_riscv64.go", withVectors+clause+p.g.decls.String(), nil)
		head := Header + withVectors + strings.TrimSpace(plan9.Includes) + "\n"
		files = append(files, outfile.File{Name: prefix + "_riscv64.s", Data: append([]byte(head), p.assembly...)})
	}
	return files, err
}
