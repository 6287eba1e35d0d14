package kernel

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/rvasm/rvasm/vector"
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
func JIT(op Op) (*Kernel, error) {
	m, tensors, err := modelOf(op)
	if err != nil {
		return nil, err
	}
	program, err := inprocess.Load("kernel", m)
	if err != nil {
		return nil, err
	}
	return &Kernel{program, tensors}, nil
}

// Tensors describes the inputs, and last the output.
func (k *Kernel) Tensors() []Tensor { return slices.Clone(k.tensors) }

// SetThreads spreads each run over up to n goroutines, or over GOMAXPROCS if n is
// less than 1 or more than that. The results are the same, bit for bit.
func (k *Kernel) SetThreads(n int) { k.program.SetThreads(n) }

// Pack copies the constant inputs into the order in which runs read them: the weights
// and the bias of a Conv, and B and the bias of a MatMul with ConstB.
func (k *Kernel) Pack(constants ...[]float32) error {
	var room [maxTensors]Arg
	return k.PackArgs(appendArgs(room[:0], constants)...)
}

// Run takes the other inputs and then the output. It returns an error if a length is
// wrong or the output overlaps an input. It allocates nothing.
func (k *Kernel) Run(tensors ...[]float32) error {
	var room [maxTensors]Arg
	return k.RunArgs(appendArgs(room[:0], tensors)...)
}

func appendArgs(args []Arg, tensors [][]float32) []Arg {
	for _, x := range tensors {
		args = append(args, Slice(x))
	}
	return args
}

// An Arg is a slice of any type that a kernel takes.
type Arg struct {
	slice runner.Slice
	kind  reflect.Kind
}

// Slice returns x as an argument. A []uint16 holds the bits of float16 elements.
func Slice[T float32 | uint16 | int8 | uint8 | int16 | int32](x []T) Arg {
	return Arg{runner.SliceOf(x), reflect.TypeFor[T]().Kind()}
}

// PackArgs is [Kernel.Pack] for a kernel of any [Types].
func (k *Kernel) PackArgs(constants ...Arg) error {
	var room [maxTensors]runner.Slice
	args, err := k.appendChecked(room[:0], constants, true)
	if err != nil {
		return err
	}
	return k.program.Pack(args)
}

// RunArgs is [Kernel.Run] for a kernel of any [Types].
func (k *Kernel) RunArgs(tensors ...Arg) error {
	var room [maxTensors]runner.Slice
	args, err := k.appendChecked(room[:0], tensors, false)
	if err != nil {
		return err
	}
	return k.program.Run(args)
}

// appendChecked checks the types of the arguments of packing or of a run. The program checks their number and lengths.
func (k *Kernel) appendChecked(list []runner.Slice, args []Arg, packed bool) ([]runner.Slice, error) {
	rest := args
	for _, t := range k.tensors {
		if t.Packed != packed || len(rest) == 0 {
			continue
		}
		if rest[0].kind.String() != t.Type.GoName() {
			return nil, typeError(t.Name, t.Type, rest[0].kind)
		}
		rest = rest[1:]
	}
	for _, arg := range args {
		list = append(list, arg.slice)
	}
	return list, nil
}

func typeError(name string, want vector.Elem, got reflect.Kind) error {
	return fmt.Errorf("kernel: %q is %v and needs a []%s, not a []%v", name, want, want.GoName(), got)
}

// Close waits for a running call and releases the code.
func (k *Kernel) Close() error { return k.program.Close() }
