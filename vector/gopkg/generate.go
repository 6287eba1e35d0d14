package gopkg

import (
	"fmt"
	"go/token"
	"go/types"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/riscv/cpu"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/gotext"
)

// A generator gathers the contents of the files.
type generator struct {
	name                   string
	portable, decls, stubs strings.Builder
	texts                  []*text
	targets                []vector.Target // of the vector code
	imports, declared      map[string]bool
	checks                 bool // some wrapper may panic
	errs                   []error
}

func newGenerator(name string) *generator {
	g := &generator{name: name, imports: map[string]bool{}, declared: map[string]bool{}}
	if !token.IsIdentifier(name) || name == "_" {
		g.errs = append(g.errs, fmt.Errorf("%q is not a package name", name))
	}
	ours := []string{"Backend", VLEN, THeadVLEN, Float16, extensions, "panicOutside", "panicWith", "math", "strconv"}
	for _, name := range append(ours, cpu.Names()...) {
		g.declared[name] = true
	}
	return g
}

func (g *generator) ok(err error) bool {
	if err != nil {
		g.errs = append(g.errs, err)
	}
	return err == nil
}

// declare takes a name of the package's scope for f.
func (g *generator) declare(f *vector.Func, name string) string {
	if g.declared[name] || types.Universe.Lookup(name) != nil {
		g.ok(f.Errorf("the generated package has another use for the name %s", name))
	}
	g.declared[name] = true
	return name
}

func (g *generator) bare(f *vector.Func) {
	if f.Target().IsGo() {
		g.plain(f, g.declare(f, f.Name()))
	} else {
		g.vectorized(f, g.declare(f, f.Name()))
	}
}

func (g *generator) plain(f *vector.Func, name string) {
	decl, imports, err := f.Go(name)
	g.ok(err)
	g.portable.WriteString("\n" + decl)
	for _, path := range imports {
		g.imports[path] = true
	}
}

func (g *generator) vectorized(f *vector.Func, name string) {
	g.targets = append(g.targets, targetOf(f))
	g.texts = append(g.texts, &text{f: f, name: name})
	g.decls.WriteString(gotext.Declaration(f, name))
	fmt.Fprintf(&g.stubs, "\nfunc %s%s {\npanic(\"this build has no vector code\")\n}\n", name, f.Signature())
}

// A text is the assembly of one function.
type text struct {
	f    *vector.Func
	name string
	data []byte
	err  error
}

func (t *text) print() { t.data, t.err = gotext.AppendAssembly(nil, t.f, t.name) }

// startAssembly lowers and prints the functions on all cores. What it returns waits for their text.
func (g *generator) startAssembly() func() []byte {
	var workers sync.WaitGroup
	var next atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1); i <= int64(len(g.texts)); i = next.Add(1) {
				g.texts[i-1].print()
			}
		})
	}
	return func() (all []byte) {
		workers.Wait()
		for _, t := range g.texts {
			g.ok(t.err)
			all = append(all, t.data...)
		}
		return all
	}
}

func (g *generator) clause() string { return "package " + g.name + "\n" }

// source returns a formatted file of Go.
func (g *generator) source(name string, parts ...string) outfile.File {
	file, err := Source(name, strings.Join(parts, ""))
	g.ok(err)
	return file
}

func (g *generator) files() []outfile.File {
	if len(g.errs) > 0 {
		return nil
	}
	assembly := g.startAssembly()
	detect, probe := cpu.Source()
	if g.checks {
		g.imports["strconv"] = true
		g.portable.WriteString(panicOutside)
	}
	files := []outfile.File{
		g.source("rvasm.go", g.clause(), gotext.Imports(g.imports), backend(g.targets), g.portable.String()),
		g.source("rvasm_other.go", gotext.WithoutVectors, g.clause(), undetected, g.stubs.String()),
		g.source("rvasm_riscv64.go", gotext.WithVectors, g.clause(), detect, detected(), g.decls.String()),
	}
	head := Header + gotext.AssemblyStart() + probe
	files = append(files, outfile.File{Name: "rvasm_riscv64.s", Data: append([]byte(head), assembly()...)})
	return append(files, g.tagFiles()...)
}
