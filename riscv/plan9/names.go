package plan9

import (
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// A meaning is what an identifier stands for to the parser.
type meaning struct {
	as    obj.As
	reg   obj.Reg
	sym   *obj.LSym // as name(SB), once it has been used so
	local *obj.LSym // as name(FP) or name(SP), likewise
	label label
}

func meaningOf(name string) meaning {
	c := name[0]
	if c != 'g' && (c < 'A' || c > 'Z') {
		return meaning{}
	}
	as := riscv.LookupGo(name)
	if as != obj.AXXX {
		return meaning{as: as}
	}
	return meaning{reg: lookupReg(name)}
}

// lookupReg returns the register with that name, or obj.REG_NONE. Go hides the
// numbers of TP and g, so that nobody uses them unawares.
func lookupReg(name string) obj.Reg {
	switch name {
	case "g":
		return riscv.REG_G
	case "CTXT":
		return riscv.REG_CTXT
	case "TMP":
		return riscv.REG_TMP
	case "X4", "X27", "S11":
		return obj.REG_NONE
	}
	if len(name) < 2 || len(name) > 4 || strings.ToUpper(name) != name {
		return obj.REG_NONE
	}
	class := strings.IndexByte("XFV", name[0])
	if class >= 0 && isDigit(name[1]) {
		if n, err := strconv.Atoi(name[1:]); err == nil && n < 32 && strconv.Itoa(n) == name[1:] {
			return (riscv.ClassX + riscv.Class(class)).Reg(n)
		}
		return obj.REG_NONE
	}
	for r := riscv.REG_X0; r < riscv.REG_V0; r++ {
		if strings.EqualFold(name, riscv.GNUSyntax.RegName(r)) {
			return r
		}
	}
	return obj.REG_NONE
}

// regName returns a name of r that every build mode accepts.
func regName(r obj.Reg) string {
	switch r {
	case riscv.REG_GP:
		return "GP"
	case riscv.REG_TP:
		return "TP"
	}
	return riscv.GoSyntax.RegName(r)
}

// A vtypePart is one of the words that make up a vtype, with the bits that each of its names gives.
type vtypePart []struct {
	name string
	bits int64
}

var (
	sewNames  = vtypePart{{"E8", 0}, {"E16", 1 << 3}, {"E32", 2 << 3}, {"E64", 3 << 3}}
	lmulNames = vtypePart{{"M1", 0}, {"M2", 1}, {"M4", 2}, {"M8", 3}, {"MF8", 5}, {"MF4", 6}, {"MF2", 7}}

	vtypeParts = []vtypePart{
		sewNames, lmulNames, {{"TA", int64(riscv.TA)}, {"TU", 0}}, {{"MA", int64(riscv.MA)}, {"MU", 0}},
	}

	theadVTypeParts = []vtypePart{
		{{"E8", 0}, {"E16", 1 << 2}, {"E32", 2 << 2}, {"E64", 3 << 2}},
		{{"M1", 0}, {"M2", 1}, {"M4", 2}, {"M8", 3}},
		{{"D1", 0}, {"D2", 1 << 5}, {"D4", 2 << 5}, {"D8", 3 << 5}},
	}
)

func (part vtypePart) lookup(w *word) (int64, bool) {
	for _, choice := range part {
		if w != nil && w.text == choice.name {
			return choice.bits, true
		}
	}
	return 0, false
}

func (part vtypePart) String() string {
	names := make([]string, len(part))
	for i, choice := range part {
		names[i] = choice.name
	}
	return strings.Join(names, ", ")
}

// isSpecial reports whether w names a CSR or a part of a vtype.
func isSpecial(w *word) bool {
	for _, part := range vtypeParts {
		if _, ok := part.lookup(w); ok {
			return true
		}
	}
	_, ok := riscv.LookupCSR(w.text)
	return ok && w.text == strings.ToUpper(w.text)
}
