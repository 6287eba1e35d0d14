package port

import (
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// T-Head's scalar loads and stores have no operand of ClassMem. In GNU syntax their forms are:
//
//	th.ldd  first, second, (base), index, shift
//	th.ldia data, (base), step, shift
//	th.lrd  data, base, index, shift

// theadAddresses returns the address of each element that p loads or stores, if it is one of those.
func (r *registers) theadAddresses(p *obj.Prog) []value {
	inst := riscv.Info(p.As)
	switch {
	case inst.Ext == riscv.ExtXTheadMemPair:
		pairSize := int32(1) << operandOf(p, 4).Offset
		index := int32(operandOf(p, 3).Offset)
		first := r.get(operandOf(p, 2).Reg).plus(value{kind: number, n: index * pairSize})
		return []value{first, first.plus(value{kind: number, n: pairSize / 2})}
	case incrementsBase(p) && strings.HasSuffix(inst.Name, "ib"): // increment before
		return []value{r.incrementedBase(p)}
	case incrementsBase(p):
		return []value{r.get(operandOf(p, 1).Reg)}
	case inst.Ext == riscv.ExtXTheadMemIdx || inst.Ext == riscv.ExtXTheadFMemIdx:
		return []value{r.indexedAddress(p)}
	}
	return nil
}

// incrementsBase reports whether p is a load or a store that also adds a step to its base register.
func incrementsBase(p *obj.Prog) bool {
	inst := riscv.Info(p.As)
	return inst.Ext == riscv.ExtXTheadMemIdx && inst.Operands[1].Role&riscv.Def != 0
}

func (r *registers) incrementedBase(p *obj.Prog) value {
	step := operandOf(p, 2).Offset << operandOf(p, 3).Offset
	return r.get(operandOf(p, 1).Reg).plus(value{kind: number, n: int32(step)})
}

func (r *registers) indexedAddress(p *obj.Prog) value {
	base, index := r.get(operandOf(p, 1).Reg), r.get(operandOf(p, 2).Reg)
	zeroExtends := strings.Contains(riscv.Info(p.As).Name, "ur") // as in th.lurd and th.fsurw
	if zeroExtends && (index.kind != number || index.least() < 0) {
		return value{}
	}
	shift := operandOf(p, 3).Offset
	if shift > 0 { // without one, the index may be the address
		index = index.times(1 << shift)
	}
	return base.plus(index)
}

// operandOf returns an operand of p by its position in GNU syntax.
func operandOf(p *obj.Prog, position int) obj.Addr { return riscv.Info(p.As).Operands[position].Get(p) }

// needsThreeRegisters reports whether the three integer operands of p must each have a register of their own.
// An indexed load can do with two, since its result may replace one that it reads.
func needsThreeRegisters(p *obj.Prog) bool {
	inst := riscv.Info(p.As)
	isIndexedStore := inst.Ext == riscv.ExtXTheadMemIdx && inst.Is(riscv.Stores) && !incrementsBase(p)
	return isIndexedStore || inst.Ext == riscv.ExtXTheadMemPair
}
