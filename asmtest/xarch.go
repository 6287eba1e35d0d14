package asmtest

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/arch/riscv64/riscv64asm"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// CompareXArch decodes the 32-bit instruction at the start of code with
// golang.org/x/arch and returns how that differs from p in opcode, registers or
// constants. If x/arch cannot decode it, known is false.
func CompareXArch(p *obj.Prog, code []byte) (known bool, err error) {
	theirs, err := riscv64asm.Decode(code)
	if err != nil || theirs.Len != 4 {
		return false, nil
	}
	q := *p
	riscv.Unalias(&q)
	name := riscv.Info(q.As).Name
	ordering := riscv.Ordering(q.Aux)
	if riscv.Info(q.As).Operand(riscv.ClassOrdering) != nil && ordering != riscv.Relaxed {
		name += "." + ordering.String()
	}
	got, want := xarchOperands(theirs), ourOperands(&q)
	// The order of x/arch's operands is its own.
	slices.Sort(got)
	slices.Sort(want)
	if !strings.EqualFold(theirs.Op.String(), name) || !slices.Equal(got, want) {
		return true, fmt.Errorf("x/arch decodes %x as %v %v, not %s %v", code[:4], theirs.Op, got, name, want)
	}
	return true, nil
}

func xarchOperands(inst riscv64asm.Inst) (operands []string) {
	for _, arg := range inst.Args {
		switch arg := arg.(type) {
		case riscv64asm.Reg:
			operands = append(operands, arg.String())
		case riscv64asm.RegOffset:
			operands = append(operands, fmt.Sprintf("%d(%v)", arg.Ofs.Imm, arg.OfsReg))
		case riscv64asm.RegPtr:
			operands = append(operands, "0"+arg.String())
		case riscv64asm.Simm:
			operands = append(operands, fmt.Sprint(arg.Imm))
		case riscv64asm.Uimm:
			operands = append(operands, fmt.Sprint(arg.Imm))
		case riscv64asm.CSR, riscv64asm.VType, riscv64asm.MemOrder:
			operands = append(operands, fmt.Sprintf("%d", arg))
		}
	}
	return operands
}

func ourOperands(p *obj.Prog) (operands []string) {
	for _, o := range riscv.Info(p.As).Operands {
		a := o.Get(p)
		reg := func() string { return fmt.Sprintf("%c%d", "xfv"[o.RegClass()-riscv.ClassX], riscv.RegNum(a.Reg)) }
		switch {
		case a.Type == obj.TYPE_NONE:
		case o.Class == riscv.ClassRounding, o.Class == riscv.ClassOrdering, o.Class == riscv.ClassCarry:
		case a.Type == obj.TYPE_REG:
			operands = append(operands, reg())
		case a.Type == obj.TYPE_MEM:
			operands = append(operands, fmt.Sprintf("%d(%s)", a.Offset, reg()))
		case o.Class == riscv.ClassUpper:
			operands = append(operands, fmt.Sprint(a.Offset&0xfffff))
		default:
			operands = append(operands, fmt.Sprint(a.Offset))
		}
	}
	return operands
}
