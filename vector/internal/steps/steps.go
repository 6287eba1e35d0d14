// Package steps runs the steps of kernels. Kernels that are compiled in process use
// it as it is, and generated packages, which must not import rvasm, get a copy of its source.
package steps

import (
	"embed"
	"fmt"
	"strings"
	"unsafe"

	"github.com/rvasm/rvasm/obj/jit"
	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/gopkg"
)

//go:embed run.go instance.go
var sources embed.FS

// Runner returns, for package pkg, the file that runs steps. It needs a type buffers: an array of unsafe.Pointer.
func Runner(pkg string) outfile.File { return source(pkg, "run.go", "steps.go") }

// Instances returns the file that checks and runs the calls of one kernel. It needs [Runner].
func Instances(pkg string) outfile.File { return source(pkg, "instance.go", "instance.go") }

func source(pkg, embedded, name string) outfile.File {
	data, _ := sources.ReadFile(embedded) // it is there
	return outfile.File{Name: name, Data: []byte(gopkg.Header + strings.Replace(string(data), "package steps", "package "+pkg, 1))}
}

// A Call is a step with its buffers placed.
type Call struct {
	Func          string
	Kernel        int
	Lo, Hi, Grain int
	Cycles        int64
	Places        []Place
}

// A Place is an offset in one of the buffers.
type Place struct{ Buffer, Offset int }

// Table returns the calls as a Go expression of type []step.
func Table(calls []Call) string {
	var b strings.Builder
	b.WriteString("[]step{\n")
	for _, c := range calls {
		fmt.Fprintf(&b, "{%d, %d, %d, %d, %d, func(b *buffers, lo, hi int) {\n%s(", c.Kernel, c.Lo, c.Hi, c.Grain, c.Cycles, c.Func)
		for _, p := range c.Places {
			fmt.Fprintf(&b, "b.at(%d, %d), ", p.Buffer, p.Offset)
		}
		b.WriteString("lo, hi)\n}},\n")
	}
	return b.String() + "}"
}

// The buffers of one kernel. Its tensors follow them: the inputs, and last the output.
const (
	Packed      = packedBuffer
	Scratch     = scratchBuffer
	FirstTensor = firstTensor
)

// MaxTensors is the most tensors that one kernel may have.
const MaxTensors = 32

type buffers [firstTensor + MaxTensors]unsafe.Pointer

// A Tensor is an argument of a kernel.
type Tensor = tensor

// A Program is a kernel for one machine. Packed and Scratch count elements.
type Program struct {
	VLEN            int
	Packed, Scratch int
	Pack, Run       []Call
}

// An Instance is a kernel in this process, with its memory.
type Instance struct{ instance }

// NewInstance returns an instance of p whose functions must stay loaded while it is in use.
func NewInstance(name string, tensors []Tensor, p Program, funcs map[string]*jit.Func) *Instance {
	bind := func(calls []Call) (steps []step) {
		for _, c := range calls {
			f := funcs[c.Func]
			steps = append(steps, step{c.Kernel, c.Lo, c.Hi, c.Grain, c.Cycles, func(b *buffers, lo, hi int) {
				var frame [len(b) + 2]uintptr // b keeps the memory alive, and in the heap, where it does not move
				args := frame[:0]
				for _, p := range c.Places {
					args = append(args, uintptr(unsafe.Pointer(b.at(p.Buffer, p.Offset))))
				}
				if err := f.CallWords(append(args, uintptr(lo), uintptr(hi))); err != nil {
					panic(err)
				}
			}})
		}
		return steps
	}
	k := new(Instance)
	k.init(name, tensors, &program{p.Packed, p.Scratch, bind(p.Pack), bind(p.Run)})
	return k
}

// SetThreads is as the method of a generated kernel.
func (k *Instance) SetThreads(n int) { k.setThreads(n) }

// Call packs or runs, given the tensors that this takes.
func (k *Instance) Call(packs bool, args [][]float32) error { return k.call(packs, args) }
