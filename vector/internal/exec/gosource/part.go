package gosource

import (
	"go/format"
	"slices"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/gopkg"
	"github.com/rvasm/rvasm/vector/internal/gotext"
)

// A Part holds the functions of one variant as text.
type Part struct {
	decls, assembly []byte
	imports         map[string]bool
}

// NewPart returns an empty part.
func NewPart() *Part { return &Part{imports: map[string]bool{}} }

// Add lowers f, and keeps no reference to it. It is an [exec.Sink].
func (p *Part) Add(f *vector.Func, inGo bool) (size int, err error) {
	before := len(p.decls) + len(p.assembly)
	if inGo {
		err = p.addGo(f)
	} else {
		p.assembly, err = gotext.AppendAssembly(p.assembly, f, f.Name())
		p.decls = append(p.decls, gotext.Declaration(f, f.Name())...)
	}
	return len(p.decls) + len(p.assembly) - before, err
}

func (p *Part) addGo(f *vector.Func) error {
	decl, imports, err := f.Go(f.Name())
	if err != nil {
		return err
	}
	for _, path := range imports {
		p.imports[path] = true
	}
	formatted, err := format.Source([]byte("\n" + decl))
	p.decls = append(p.decls, formatted...)
	return err
}

// Files returns the part as files of package pkg whose names start with stem. The first is in Go, and more may be
// appended to it. With vectors set, they are only for builds that can run vector code.
func (p *Part) Files(pkg, stem string, vectors bool) []outfile.File {
	head := gopkg.Header
	if vectors {
		head += gotext.WithVectors
		stem += "_riscv64"
	}
	head += "package " + pkg + "\n" + gotext.Imports(p.imports)
	files := []outfile.File{{Name: stem + ".go", Data: slices.Concat([]byte(head), p.decls)}}
	if len(p.assembly) > 0 {
		head = gopkg.Header + gotext.AssemblyStart() + "\n"
		files = append(files, outfile.File{Name: stem + ".s", Data: slices.Concat([]byte(head), p.assembly)})
	}
	return files
}
