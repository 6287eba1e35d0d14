package kernel

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/rvasm/rvasm/obj/jit"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/steps"
)

// A Kernel is a matmul or convolution that has been compiled into this process.
// Calls from several goroutines take turns.
type Kernel struct {
	instance *steps.Instance
	tensors  []Tensor

	open   sync.RWMutex // held for reading during calls
	module *jit.Module  // nil once closed
}

// maxTunedVLEN is the longest vector that kernels are tuned for.
const maxTunedVLEN = 512

// JIT compiles op for this machine. Unless that is linux/riscv64 with RVV 1.0,
// the error wraps [errors.ErrUnsupported].
func JIT(op Standalone) (*Kernel, error) {
	s, err := buildStandalone("kernel", op, min(max(vector.MachineVLEN(), 128), maxTunedVLEN))
	if err != nil {
		return nil, err
	}
	module, err := vector.Load(s.funcs...)
	if err != nil {
		return nil, err
	}
	funcs := map[string]*jit.Func{}
	for _, f := range s.funcs {
		if funcs[f.Name()], err = module.Func(f.Name()); err != nil {
			return nil, errors.Join(err, module.Close())
		}
	}
	return &Kernel{instance: steps.NewInstance(s.name, s.arguments(), s.programs[0], funcs), tensors: s.tensors, module: module}, nil
}

// Tensors describes the inputs, and last the output.
func (k *Kernel) Tensors() []Tensor { return slices.Clone(k.tensors) }

// SetThreads spreads each run over up to n goroutines, or over GOMAXPROCS if n is
// less than 1 or more than that. The results are the same, bit for bit.
func (k *Kernel) SetThreads(n int) { k.instance.SetThreads(n) }

// Pack copies the constant inputs into the order in which runs read them: the weights
// and the bias of a Conv, and B and the bias of a MatMul with ConstB.
func (k *Kernel) Pack(constants ...[]float32) error { return k.call(true, constants) }

// Run takes the other inputs and then the output. It returns an error if a length is
// wrong or the output overlaps an input. On one thread it allocates nothing.
func (k *Kernel) Run(tensors ...[]float32) error { return k.call(false, tensors) }

func (k *Kernel) call(packs bool, tensors [][]float32) error {
	k.open.RLock()
	defer k.open.RUnlock()
	if k.module == nil {
		return fmt.Errorf("kernel: %w", jit.ErrClosed)
	}
	return k.instance.Call(packs, tensors)
}

// Close waits for a running call and releases the code.
func (k *Kernel) Close() error {
	k.open.Lock()
	defer k.open.Unlock()
	module := k.module
	if k.module = nil; module == nil {
		return nil
	}
	return module.Close()
}
