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
	return len(inst.Operands) > 0 && inst.Operands[0].Role == riscv.Use|riscv.Def || strings.HasPrefix(inst.Name, "vslideup.")
}
