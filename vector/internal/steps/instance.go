package steps

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"
)

// The indices of buffers.
const (
	packedBuffer = iota
	scratchBuffer
	firstTensor // the output is the last
)

// A tensor is an argument of the kernel.
type tensor struct {
	Name   string
	Shape  string
	Len    int
	Origin int  // the element whose indices are all zero
	Packed bool // packing reads it, and runs do not
}

// A program is the kernel for one kind of machine.
type program struct {
	packed, scratch int // elements
	pack, run       []step
}

// An instance is a program with memory for one call at a time.
type instance struct {
	turn sync.Mutex
	*program
	name    string
	tensors []tensor
	team    *team // nil on one thread
	ready   bool  // nothing is left to pack
	buffers buffers
}

func (k *instance) init(name string, tensors []tensor, p *program) {
	k.name, k.tensors, k.program, k.ready = name, tensors, p, true
	for _, t := range tensors {
		k.ready = k.ready && !t.Packed
	}
	k.buffers[packedBuffer] = unsafe.Pointer(&allocate(p.packed)[0])
	k.buffers[scratchBuffer] = unsafe.Pointer(&allocate(p.scratch)[0])
}

func (k *instance) setThreads(n int) {
	k.turn.Lock()
	defer k.turn.Unlock()
	if most := runtime.GOMAXPROCS(0); n < 1 || n > most {
		n = most
	}
	k.team = newTeam(k.run, n)
}

// call packs or runs, given the tensors that this takes.
func (k *instance) call(packs bool, args [][]float32) error {
	k.turn.Lock()
	defer k.turn.Unlock()
	defer clear(k.buffers[firstTensor:][:len(k.tensors)])
	if err := k.bind(packs, args); err != nil {
		return err
	}
	switch {
	case packs:
		k.buffers.run(k.pack, nil)
		k.ready = true
	case !k.ready:
		return fmt.Errorf("%s: Run before Pack", k.name)
	default:
		k.buffers.run(k.run, k.team)
	}
	return nil
}

func (k *instance) bind(packs bool, args [][]float32) error {
	n := 0
	for i := range k.tensors {
		if k.tensors[i].Packed == packs {
			n++
		}
	}
	if n != len(args) {
		return fmt.Errorf("%s: %d tensors are given where %d are needed", k.name, len(args), n)
	}
	for i := range k.tensors {
		t := &k.tensors[i]
		if t.Packed != packs {
			continue
		}
		x, out := args[0], args[len(args)-1]
		if len(x) != t.Len {
			return fmt.Errorf("%s: %s has length %d, but its shape %s needs %d", k.name, t.Name, len(x), t.Shape, t.Len)
		}
		if args = args[1:]; !packs && len(args) > 0 && overlap(x, out) {
			return fmt.Errorf("%s: out overlaps %s", k.name, t.Name)
		}
		k.buffers[firstTensor+i] = unsafe.Pointer(&x[t.Origin])
	}
	return nil
}

func overlap(x, y []float32) bool {
	p, q := uintptr(unsafe.Pointer(unsafe.SliceData(x))), uintptr(unsafe.Pointer(unsafe.SliceData(y)))
	return p-q < 4*uintptr(len(y)) || q-p < 4*uintptr(len(x))
}
