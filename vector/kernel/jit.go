package kernel

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/exec/inprocess"
	"github.com/rvasm/rvasm/vector/internal/exec/runner"
)

// A Kernel is a matmul or convolution that has been compiled into this process.
// Calls from several goroutines take turns.
type Kernel struct {
	program *inprocess.Program
	tensors []Tensor
}

// JIT compiles op for this machine. Unless that is linux/riscv64 with RVV 1.0,
// the error wraps [errors.ErrUnsupported].
func JIT(op Standalone) (*Kernel, error) {
	m, err := modelOf(op)
	if err != nil {
		return nil, err
	}
	program, err := inprocess.Load("kernel", m)
	if err != nil {
		return nil, err
	}
	return &Kernel{program, op.tensors()}, nil
}

// Tensors describes the inputs, and last the output.
func (k *Kernel) Tensors() []Tensor { return slices.Clone(k.tensors) }

// SetThreads spreads each run over up to n goroutines, or over GOMAXPROCS if n is
// less than 1 or more than that. The results are the same, bit for bit.
func (k *Kernel) SetThreads(n int) { k.program.SetThreads(n) }

// Pack copies the constant inputs into the order in which runs read them: the weights
// and the bias of a Conv, and B and the bias of a MatMul with ConstB.
func (k *Kernel) Pack(constants ...[]float32) error {
	var room [maxTensors]runner.Slice
	return k.program.Pack(appendSlices(room[:0], constants))
}

// Run takes the other inputs and then the output. It returns an error if a length is
// wrong or the output overlaps an input. It allocates nothing.
func (k *Kernel) Run(tensors ...[]float32) error {
	var room [maxTensors]runner.Slice
	return k.program.Run(appendSlices(room[:0], tensors))
}

func appendSlices(args []runner.Slice, tensors [][]float32) []runner.Slice {
	for _, x := range tensors {
		args = append(args, runner.SliceOf(x))
	}
	return args
}

// Close waits for a running call and releases the code.
func (k *Kernel) Close() error { return k.program.Close() }
