package kernel

import (
	"fmt"
	"go/token"
	"strings"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/gopkg"
	"github.com/rvasm/rvasm/vector/internal/steps"
)

// tunedVLENs are the targets of generated code, the longest first.
func tunedVLENs() []int { return []int{maxTunedVLEN, 256, 128} }

// WriteGo writes op into dir as the self-contained Go package pkg; see package gopkg.
// That has a type Kernel with the methods SetThreads, Pack and Run of [Kernel], from a function New.
func WriteGo(dir, pkg string, op Standalone) error {
	if !token.IsIdentifier(pkg) {
		return fmt.Errorf("%q is not a package name", pkg)
	}
	s, err := buildStandalone(pkg, op, append(tunedVLENs(), 0)...)
	if err != nil {
		return err
	}
	signature := "// " + outfile.Kernel.Signature() + "\n\n"
	api, err := gopkg.Source("kernel.go", signature+"package "+pkg+"\n"+s.goAPI()+s.goPrograms())
	if err != nil {
		return err
	}
	return gopkg.Package{Name: pkg, Bare: s.funcs, Files: []outfile.File{api, steps.Runner(pkg), steps.Instances(pkg)}}.Write(dir)
}

const goKernel = `
// A Kernel has the memory for one call at a time. Calls from several goroutines take turns.
type Kernel struct{ instance instance }

// New returns a kernel for this machine, which runs on the calling goroutine.
func New() *Kernel {
	k := new(Kernel)
	k.instance.init(%q, tensors[:], bestProgram())
	return k
}

// SetThreads spreads each run over up to n goroutines, or over GOMAXPROCS if n is
// less than 1 or more than that. The results are the same, bit for bit.
func (k *Kernel) SetThreads(n int) { k.instance.setThreads(n) }
`

func (s *standalone) goAPI() string {
	var b strings.Builder
	b.WriteString("import \"unsafe\"\n\n// The lengths of the tensors.\nconst (\n")
	for _, t := range s.tensors {
		fmt.Fprintf(&b, "%sLen = %d // %s\n", strings.ToUpper(t.Name[:1])+t.Name[1:], t.Len(), t.describe())
	}
	fmt.Fprintf(&b, ")\n"+goKernel, s.name)
	method := func(name string, packs bool, doc string) {
		if args := strings.Join(s.names(packs), ", "); args != "" {
			fmt.Fprintf(&b, "\n// %s %s\nfunc (k *Kernel) %[1]s(%[3]s []float32) error {\nreturn k.instance.call(%v, [][]float32{%[3]s})\n}\n", name, doc, args, packs)
		}
	}
	method("Pack", true, "copies the constants into the order in which Run reads them. Call it first.")
	method("Run", false, "computes out. It returns an error if a length is wrong or out overlaps an input.\n// On one thread it allocates nothing.")
	return b.String()
}

// names returns the names of the tensors that packing takes, or of those that a run does.
func (s *standalone) names(packs bool) (names []string) {
	for _, t := range s.tensors {
		if t.Packed == packs {
			names = append(names, t.Name)
		}
	}
	return names
}

func (s *standalone) goPrograms() string {
	var b strings.Builder
	b.WriteString("\ntype buffers [firstTensor + len(tensors)]unsafe.Pointer\n\nvar tensors = [...]tensor{\n")
	for _, t := range s.arguments() {
		fmt.Fprintf(&b, "{%q, %q, %d, %d, %v},\n", t.Name, t.Shape, t.Len, t.Origin, t.Packed)
	}
	b.WriteString("}\n\nfunc bestProgram() *program {\nswitch {\n")
	for _, p := range s.programs {
		if p.VLEN == 0 {
			b.WriteString("default:\n")
		} else {
			fmt.Fprintf(&b, "case %s >= %d:\n", gopkg.VLEN, p.VLEN)
		}
		fmt.Fprintf(&b, "return &program{%d, %d, %s, %s}\n", p.Packed, p.Scratch, steps.Table(p.Pack), steps.Table(p.Run))
	}
	return b.String() + "}\n}\n"
}
