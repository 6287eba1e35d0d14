package vet

import (
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A vlSource says which requests would give vl the value that it has. Each field is unknown when it is zero.
type vlSource struct {
	ratio    int8    // one more than the Ratio of the vtype under which vl was asked for
	constant int8    // one more than the length asked for, or vlMax
	request  obj.Reg // still holds the length asked for
	result   obj.Reg // still holds vl
}

const vlMax = -1

// lengthOf returns the operand that gives the length to an instruction that sets vtype.
func lengthOf(p *obj.Prog) obj.Addr {
	if hasVTypeOperand(p) {
		return p.From
	}
	return obj.RegAddr(p.Reg)
}

// onlySetsVType reports whether p has the form that keeps vl, which RVV 0.7.1 lacks.
func onlySetsVType(p *obj.Prog) bool {
	return p.To.Reg == riscv.REG_ZERO && lengthOf(p).Reg == riscv.REG_ZERO && !isTHead(p)
}

// requestOf returns the source of vl after a setting that asks for a length.
func requestOf(set setting) vlSource {
	p := set.at
	vl := vlSource{ratio: int8(set.vtype().Ratio()) + 1}
	switch {
	case p.As == riscv.AVSETIVLI:
		vl.constant = int8(p.From.Offset) + 1
	case p.From.Reg == riscv.REG_ZERO:
		vl.constant = vlMax
	case p.From.Reg != p.To.Reg:
		vl.request = p.From.Reg
	}
	if p.To.Reg != riscv.REG_ZERO {
		vl.result = p.To.Reg
	}
	return vl
}

// keptBy reports whether vl has the same value after the setting.
func (vl vlSource) keptBy(set setting) bool {
	asked := requestOf(set)
	switch {
	case vl.ratio == 0 || vl.ratio != asked.ratio:
		return false
	case onlySetsVType(set.at):
		return true
	case asked.constant != 0:
		return asked.constant == vl.constant
	}
	length := set.at.From.Reg
	return length == vl.request || length == vl.result
}

// after returns the source of vl after the setting. One that keeps vl adds to what
// is known of it, so that what follows does not depend on whether it is dropped.
func (vl vlSource) after(set setting) vlSource {
	asked := requestOf(set)
	switch {
	case vl.keptBy(set):
		if asked.result != obj.REG_NONE {
			vl.forget(asked.result)
			vl.result = asked.result
		}
		return vl
	case onlySetsVType(set.at):
		return vlSource{ratio: asked.ratio}
	}
	return asked
}

func (vl *vlSource) forget(r obj.Reg) {
	if vl.request == r {
		vl.request = obj.REG_NONE
	}
	if vl.result == r {
		vl.result = obj.REG_NONE
	}
}

// join returns what is true of both.
func (vl vlSource) join(other vlSource) vlSource {
	return vlSource{
		ratio:    common(vl.ratio, other.ratio),
		constant: common(vl.constant, other.constant),
		request:  common(vl.request, other.request),
		result:   common(vl.result, other.result),
	}
}

// common returns a if it equals b, and else zero.
func common[T comparable](a, b T) (zero T) {
	if a == b {
		return a
	}
	return zero
}
