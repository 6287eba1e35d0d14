// Package centry gives a kernel entries that follow the C calling convention,
// and writes it as GNU assembly with a header.
package centry

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/steps"
)

// A Kernel is what the entries are made from.
type Kernel struct {
	Name     string
	Tensors  []Tensor        // the inputs, and last the output
	Programs []steps.Program // by falling VLEN
	Funcs    []*vector.Func
}

// A Tensor is an argument.
type Tensor struct {
	Name           string
	Shape, Strides []int
	Packed         bool // packing reads it, and runs do not
	Dense          bool // it is in row-major order
	Description    string
}

// An entry is a function for C, with the buffer that each of its arguments is.
type entry struct {
	name    string
	packs   bool
	buffers []int
}

func (k Kernel) entries() []entry {
	pack := entry{k.Name + "_pack", true, []int{steps.Packed}}
	run := entry{k.Name + "_run", false, []int{steps.Packed, steps.Scratch}}
	for i, t := range k.Tensors {
		if t.Packed {
			pack.buffers = append(pack.buffers, steps.FirstTensor+i)
		} else {
			run.buffers = append(run.buffers, steps.FirstTensor+i)
		}
	}
	if len(pack.buffers) == 1 {
		run.buffers = run.buffers[1:]
		return []entry{run}
	}
	return []entry{pack, run}
}

// elements returns how large the packed or the scratch buffer must be for any machine.
func (k Kernel) elements(buffer int) (n int) {
	for _, p := range k.Programs {
		if buffer == steps.Packed {
			n = max(n, p.Packed)
		} else {
			n = max(n, p.Scratch)
		}
	}
	return n
}

func isIdentifier(name string) bool {
	return name != "" && (name[0] < '0' || name[0] > '9') && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}

// Assembly returns the kernel as GNU assembly.
func (k Kernel) Assembly() ([]byte, error) {
	if !isIdentifier(k.Name) {
		return nil, fmt.Errorf("%q is not a name in C", k.Name)
	}
	w := &writer{Kernel: k, ctxt: new(obj.Link), written: map[obj.Reg]bool{}}
	for _, f := range k.Funcs {
		if err := w.step(f); err != nil {
			return nil, err
		}
	}
	for _, e := range k.entries() {
		body := w.body(e)
		jump(w.newEntry(e.name), body)
		w.dlpack(e, body)
	}
	for _, s := range w.ctxt.Text {
		riscv.Preprocess(w.ctxt, s, riscv.GoOptions{})
	}
	if err := w.ctxt.Err(); err != nil {
		return nil, err
	}
	text := bytes.NewBufferString("# " + outfile.Marker + "\n\n\t.option\tarch, +v\n")
	err := gnu.Print(text, append(w.ctxt.Text, w.messages)...)
	return text.Bytes(), err
}

// Object assembles what [Kernel.Assembly] returned.
func Object(name string, assembly []byte) (*elf.File, error) {
	isa, err := riscv.ParseISA("rv64gc")
	if err != nil {
		return nil, err
	}
	return gnu.Assemble(gnu.Options{ISA: isa}, gnu.File{Name: name, Text: string(assembly)})
}
