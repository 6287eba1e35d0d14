package port

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/cpu"
	"github.com/rvasm/rvasm/riscv/vet"
)

// A need is an extension that code cannot run without, unless the machine has the second, which may be zero.
type need [2]riscv.Ext

var (
	needsRVV   = need{riscv.ExtV}
	needsTHead = need{riscv.ExtXTheadVector}
)

// needs returns what each function of the assembled unit needs beyond rv64gc, with all that it refers to.
func (u *unit) needs() map[*obj.LSym][]need {
	users := map[*obj.LSym][]*obj.LSym{}
	for _, s := range slices.Concat(u.ctxt.Text, u.ctxt.Data) {
		for _, r := range s.R {
			users[r.Sym] = append(users[r.Sym], s)
		}
	}
	needs := map[*obj.LSym][]need{}
	for _, s := range u.ctxt.Text {
		for _, n := range u.ownNeeds(s) {
			for work := []*obj.LSym{s}; len(work) > 0; work = work[1:] {
				if !slices.Contains(needs[work[0]], n) {
					needs[work[0]] = append(needs[work[0]], n)
					work = append(work, users[work[0]]...)
				}
			}
		}
	}
	return needs
}

// ownNeeds goes by the assembled function, in which Go has expanded some instructions of Zbb into plain ones.
func (u *unit) ownNeeds(s *obj.LSym) (needs []need) {
	vectors, wordISA := needsRVV, everyISA()[0]
	if u.isForTHead(s) {
		vectors, wordISA = needsTHead, everyISA()[1]
	}
	add := func(n need) {
		if !slices.Contains(needs, n) {
			needs = append(needs, n)
		}
	}
	addUnlessImplied := func(n need) {
		if !cpu.Implied(n[0]) && n[0] != riscv.ExtZca && n[0] != riscv.ExtZcd {
			add(n)
		}
	}
	for p := s.Func.Text; p != nil; p = p.Link {
		q := *p
		if p.As == riscv.AWORD {
			riscv.Decode(&q, binary.LittleEndian.AppendUint32(nil, uint32(p.From.Offset)), wordISA)
		}
		inst := riscv.Info(q.As)
		isVector := inst.Is(riscv.SetsVType) || inst.Operand(riscv.ClassV) != nil
		if isVector && inst.Ext != riscv.ExtXTheadVector {
			add(needsRVV)
		}
		if inst.Operand(riscv.ClassCSR) != nil && isVectorCSR(riscv.CSR(q.Aux)) {
			add(vectors)
		}
		addUnlessImplied(need{inst.Ext, inst.OrExt})
		addUnlessImplied(need{inst.AndExt})
	}
	for _, ext := range u.widthNeeds[s.Func.Text] {
		addUnlessImplied(need{ext})
	}
	return needs
}

func (u *unit) isForTHead(s *obj.LSym) bool {
	for p := s.Func.Text; p != nil; p = p.Link {
		inst := riscv.Info(p.As)
		if inst.Is(riscv.SetsVType | riscv.UsesVType) {
			return inst.Ext == riscv.ExtXTheadVector
		}
	}
	return u.isa.Has(riscv.ExtXTheadVector)
}

func isVectorCSR(csr riscv.CSR) bool {
	switch csr {
	case riscv.CSR_VSTART, riscv.CSR_VXSAT, riscv.CSR_VXRM, riscv.CSR_VCSR,
		riscv.CSR_VL, riscv.CSR_VTYPE, riscv.CSR_VLENB:
		return true
	}
	return false
}

// describe returns the need in words, and as a condition in Go on the variables of [machineFiles].
// Code may count on the VLEN that its -march promises.
func (n need) describe(isa riscv.ISA) (words, condition string) {
	words = n[0].String()
	if n[1] != 0 {
		words += " or " + n[1].String()
	}
	if n == needsRVV || n == needsTHead {
		vlen, variable := vet.LeastVLEN(isa), vlenVariable
		if n == needsTHead {
			variable = theadVLENVariable
		}
		if vlen > vet.LeastVLEN(riscv.ISA{}) {
			words += fmt.Sprintf(" with a VLEN of %d or more", vlen)
		}
		return words, fmt.Sprintf("%s >= %d", variable, vlen)
	}
	mask := cpu.Mask(n[:]...)
	if mask == 0 {
		return words + " (which Linux does not announce)", "false"
	}
	return words, fmt.Sprintf("%s&%#x != 0", extensionsVariable, mask)
}

// describeAll returns "v, zvkned", and the condition that the machine has all of that.
func describeAll(needs []need, isa riscv.ISA) (words, condition string) {
	if len(needs) == 0 {
		return "nothing beyond rv64gc", "true"
	}
	var names, conditions []string
	for _, n := range needs {
		name, condition := n.describe(isa)
		names = append(names, name)
		if !slices.Contains(conditions, condition) {
			conditions = append(conditions, condition)
		}
	}
	return strings.Join(names, ", "), strings.Join(conditions, " && ")
}
