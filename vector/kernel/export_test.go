package kernel

import (
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// Evaluate returns the bytes of a kernel's output by its naive definition, given those of its inputs.
func Evaluate(kernel Op, inputs ...[]byte) []byte {
	call := kernel.call()
	var arrays []tensor.Array
	for i, t := range call.Reads() {
		arrays = append(arrays, tensor.NewArray(t))
		copy(arrays[i].Data, inputs[i])
	}
	out := tensor.NewArray(call.Out[0])
	ports := len(call.In)
	call.Op.Evaluate(op.Arrays{In: arrays[:ports], Out: []tensor.Array{out}, Expr: call.Expr, Operands: arrays[ports:]})
	return out.Data
}
