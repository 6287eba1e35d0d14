package ir

import (
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A RawInst is the instruction of a Raw operation.
type RawInst struct {
	As     obj.As
	SEW    riscv.SEW
	AnySEW bool // its operands have widths of their own
}

// Fields returns how many values an operand stands for.
func Fields(o *riscv.Operand) int {
	if o.Shape == riscv.ShapeSegment {
		return int(o.Count)
	}
	return 1
}

// ReadsDestination reports whether a Raw operation's first argument is what its destination holds beforehand.
func ReadsDestination(inst *riscv.Inst) bool {
	accumulates := len(inst.Operands) > 0 && inst.Operands[0].Role == riscv.Use|riscv.Def
	return accumulates || strings.HasPrefix(inst.Name, "vslideup.")
}

// Extension returns the extension that has one instruction for op, where V takes several; otherwise 0.
func (op *Op) Extension() riscv.Ext {
	if op.Shape == nil {
		return 0
	}
	switch op.Code {
	case RotateLeft, ReverseBytes:
		return riscv.ExtZvkb
	case OnesCount, LeadingZeros, TrailingZeros:
		return riscv.ExtZvbb
	case CarrylessMul, CarrylessMulHigh:
		return riscv.ExtZvbc
	}
	return 0
}
