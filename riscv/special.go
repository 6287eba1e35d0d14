package riscv

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
)

// A CSR is the number of a control and status register.
type CSR uint16

// The CSRs that user code reads most. [LookupCSR] knows all of them.
const (
	CSR_FFLAGS CSR = 0x001
	CSR_FRM    CSR = 0x002
	CSR_FCSR   CSR = 0x003
	CSR_VSTART CSR = 0x008
	CSR_VXSAT  CSR = 0x009
	CSR_VXRM   CSR = 0x00a
	CSR_VCSR   CSR = 0x00f
	CSR_VL     CSR = 0xc20
	CSR_VTYPE  CSR = 0xc21
	CSR_VLENB  CSR = 0xc22
)

type csrName struct {
	name string
	csr  CSR
}

// LookupCSR returns the CSR with that name, in either case.
func LookupCSR(name string) (CSR, bool) {
	i, ok := slices.BinarySearchFunc(csrNames[:], strings.ToLower(name), func(c csrName, name string) int {
		return strings.Compare(c.name, name)
	})
	if !ok {
		return 0, false
	}
	return csrNames[i].csr, true
}

// Name returns the CSR's name in lower case, or "" if it has none.
func (c CSR) Name() string {
	for i := range csrNames {
		if csrNames[i].csr == c {
			return csrNames[i].name
		}
	}
	return ""
}

// String returns the CSR's name, or else its number.
func (c CSR) String() string {
	name := c.Name()
	if name != "" {
		return name
	}
	return "0x" + strconv.FormatUint(uint64(c), 16)
}

// Addr returns c as an operand.
func (c CSR) Addr() obj.Addr { return obj.ConstAddr(int64(c)) }

// Rounding is a floating-point rounding mode.
type Rounding uint8

// The rounding modes.
const (
	RNE Rounding = 0 // to nearest, ties to even
	RTZ Rounding = 1 // toward zero
	RDN Rounding = 2 // down
	RUP Rounding = 3 // up
	RMM Rounding = 4 // to nearest, ties away from zero
	DYN Rounding = 7 // as the frm register says
)

var roundingNames = [...]string{"rne", "rtz", "rdn", "rup", "rmm", "", "", "dyn"}

// LookupRounding returns the rounding mode with that name, in either case.
func LookupRounding(name string) (Rounding, bool) {
	i := indexFold(roundingNames[:], name)
	return Rounding(i), i >= 0
}

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(n string) bool { return n != "" && strings.EqualFold(n, name) })
}

func (r Rounding) String() string { return roundingNames[r&7] }

// Addr returns r as an operand.
func (r Rounding) Addr() obj.Addr { return obj.ConstAddr(int64(r)) }

// Ordering is the aq and rl bits of an atomic instruction.
type Ordering uint8

// The orderings.
const (
	Relaxed Ordering = iota
	RL
	AQ
	AQRL
)

var orderingNames = [...]string{"relaxed", "rl", "aq", "aqrl"}

// LookupOrdering returns the ordering with that name, in either case. Only Go
// syntax, whose default is stronger, has a use for the name "relaxed".
func LookupOrdering(name string) (Ordering, bool) {
	i := indexFold(orderingNames[:], name)
	return Ordering(i), i >= 0
}

func (o Ordering) String() string { return orderingNames[o&3] }

// Addr returns o as an operand.
func (o Ordering) Addr() obj.Addr { return obj.ConstAddr(int64(o)) }

// A FenceSet is the accesses that a fence orders on one side.
type FenceSet uint8

// The kinds of access.
const (
	FenceW FenceSet = 1 << iota
	FenceR
	FenceO
	FenceI
)

var fenceNames = [...]string{
	"0", "w", "r", "rw", "o", "ow", "or", "orw", "i", "iw", "ir", "irw", "io", "iow", "ior", "iorw",
}

// LookupFenceSet returns the set that a selection of the letters "iorw" names, in either case.
func LookupFenceSet(name string) (FenceSet, bool) {
	i := indexFold(fenceNames[:], name)
	return FenceSet(i), i >= 0
}

func (f FenceSet) String() string { return fenceNames[f&15] }

// Addr returns f as an operand.
func (f FenceSet) Addr() obj.Addr { return obj.ConstAddr(int64(f)) }

// A FloatConst is one of the 32 values that fli can load.
type FloatConst uint8

// The values whose spelling is no number.
const (
	FloatMin FloatConst = 1 // the least positive normal number of the instruction's format
	FloatInf FloatConst = 30
	FloatNaN FloatConst = 31
)

var floatConsts = [FloatInf]float64{
	-1, 0, 0x1p-16, 0x1p-15, 0x1p-8, 0x1p-7, 0.0625, 0.125, 0.25, 0.3125, 0.375, 0.4375, 0.5, 0.625, 0.75, 0.875,
	1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 8, 16, 128, 256, 0x1p15, 0x1p16,
}

// LookupFloatConst returns the constant that is exactly v. It never returns FloatMin.
func LookupFloatConst(v float64) (FloatConst, bool) {
	switch {
	case math.IsInf(v, 1):
		return FloatInf, true
	case math.IsNaN(v):
		return FloatNaN, true
	}
	i := slices.Index(floatConsts[:], v)
	return FloatConst(i), i >= 0 && v != 0
}

// String returns "min", "inf", "nan" or an exact decimal number with a point.
func (c FloatConst) String() string {
	switch {
	case c == FloatMin:
		return "min"
	case c == FloatInf:
		return "inf"
	case c > FloatInf:
		return "nan"
	}
	s := strconv.FormatFloat(floatConsts[c], 'f', -1, 64)
	if !strings.Contains(s, ".") {
		s += ".0"
	}
	return s
}

// Addr returns c as an operand.
func (c FloatConst) Addr() obj.Addr { return obj.ConstAddr(int64(c)) }
