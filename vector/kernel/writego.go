package kernel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/gopkg"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/exec/gosource"
)

// Options change what is written for a kernel.
type Options struct {
	// For names the cores or dialects that get vector code, such as "x60" or "xtheadvector".
	// By default a Go package has code for all, and an object for C for those with RVV 1.0.
	For []string
}

// WriteGo writes op into dir as the self-contained Go package pkg; see package gopkg.
// That has a type Kernel with the methods SetThreads, Pack and Run of [Kernel], from a function New.
func WriteGo(dir, pkg string, op Op) error { return Options{}.WriteGo(dir, pkg, op) }

// WriteGo is like the function [WriteGo].
func (o Options) WriteGo(dir, pkg string, op Op) error {
	m, _, err := modelOf(op)
	if err != nil {
		return err
	}
	machines, err := exec.Machines(o.For...)
	if err != nil {
		return err
	}
	built, err := gosource.Build(pkg, m, machines, nil)
	if err != nil {
		return err
	}
	api, err := gopkg.Source("kernel.go", goAPI(built.Program))
	if err != nil {
		return err
	}
	files, err := built.Files(api)
	if err != nil {
		return err
	}
	return outfile.WriteDir(dir, files)
}

const goKernel = `
// A Kernel has the memory for one call at a time. Calls from several goroutines take turns.
type Kernel struct{ instance instance }

// New returns a kernel for this machine, which runs on the calling goroutine.
func New() *Kernel {
	k := new(Kernel)
	k.instance.init(&theProgram, usablePlans()[0], allocate)
	k.instance.allocatePacked()
	return k
}

// SetThreads spreads each run over up to n goroutines, or over GOMAXPROCS if n is
// less than 1 or more than that. The results are the same, bit for bit.
func (k *Kernel) SetThreads(n int) { k.instance.setThreads(n) }
`

const packDoc = `
// Pack copies the constants into the order in which Run reads them. Call it first.
`

const runDoc = `
// Run computes out. It returns an error if a length is wrong or out overlaps an input.
// It allocates nothing.
`

func goAPI(p *exec.Program) string {
	var b strings.Builder
	fmt.Fprintf(&b, "// %s\n\npackage %s\n\n", outfile.Kernel.Signature(), p.Name)
	b.WriteString("// The lengths of the tensors.\nconst (\n")
	for _, port := range slices.Concat(p.PackPorts, p.Ports) {
		exported := strings.ToUpper(port.Name[:1]) + port.Name[1:]
		fmt.Fprintf(&b, "%sLen = %d // %s\n", exported, port.Len(), p.Describe(port))
	}
	b.WriteString(")\n" + goKernel)
	if len(p.PackPorts) > 0 {
		b.WriteString(packDoc + goMethod("Pack", p.PackPorts))
	}
	return b.String() + runDoc + goMethod("Run", p.Ports)
}

func goMethod(name string, ports []exec.Port) string {
	params := make([]string, len(ports))
	for i, port := range ports {
		params[i] = port.Name
	}
	return gosource.Method("k *Kernel", name, strings.ToLower(name), ports, params)
}
