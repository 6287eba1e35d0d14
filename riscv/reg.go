package riscv

import (
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
)

// The registers.
const (
	REG_X0 obj.Reg = 1 + iota
	REG_X1
	REG_X2
	REG_X3
	REG_X4
	REG_X5
	REG_X6
	REG_X7
	REG_X8
	REG_X9
	REG_X10
	REG_X11
	REG_X12
	REG_X13
	REG_X14
	REG_X15
	REG_X16
	REG_X17
	REG_X18
	REG_X19
	REG_X20
	REG_X21
	REG_X22
	REG_X23
	REG_X24
	REG_X25
	REG_X26
	REG_X27
	REG_X28
	REG_X29
	REG_X30
	REG_X31
	REG_F0
	REG_F1
	REG_F2
	REG_F3
	REG_F4
	REG_F5
	REG_F6
	REG_F7
	REG_F8
	REG_F9
	REG_F10
	REG_F11
	REG_F12
	REG_F13
	REG_F14
	REG_F15
	REG_F16
	REG_F17
	REG_F18
	REG_F19
	REG_F20
	REG_F21
	REG_F22
	REG_F23
	REG_F24
	REG_F25
	REG_F26
	REG_F27
	REG_F28
	REG_F29
	REG_F30
	REG_F31
	REG_V0
	REG_V1
	REG_V2
	REG_V3
	REG_V4
	REG_V5
	REG_V6
	REG_V7
	REG_V8
	REG_V9
	REG_V10
	REG_V11
	REG_V12
	REG_V13
	REG_V14
	REG_V15
	REG_V16
	REG_V17
	REG_V18
	REG_V19
	REG_V20
	REG_V21
	REG_V22
	REG_V23
	REG_V24
	REG_V25
	REG_V26
	REG_V27
	REG_V28
	REG_V29
	REG_V30
	REG_V31

	// REG_END is one more than the last register.
	REG_END
)

// The integer registers by their names in the psABI, and by their jobs in Go.
const (
	REG_ZERO = REG_X0 + iota
	REG_RA
	REG_SP
	REG_GP
	REG_TP
	REG_T0
	REG_T1
	REG_T2
	REG_S0
	REG_S1
	REG_A0
	REG_A1
	REG_A2
	REG_A3
	REG_A4
	REG_A5
	REG_A6
	REG_A7
	REG_S2
	REG_S3
	REG_S4
	REG_S5
	REG_S6
	REG_S7
	REG_S8
	REG_S9
	REG_S10
	REG_S11
	REG_T3
	REG_T4
	REG_T5
	REG_T6

	REG_LR   = REG_X1  // the return address
	REG_CTXT = REG_X26 // the closure context
	REG_G    = REG_X27 // the current goroutine
	REG_TMP  = REG_X31 // the assembler's scratch register
)

var abiNames = [...]string{
	"zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
	"a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
	"ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5",
	"fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
}

// numberedNames has three bytes for each name, so that printing one allocates nothing.
var numberedNames = [...]string{
	"X0 X1 X2 X3 X4 X5 X6 X7 X8 X9 X10X11X12X13X14X15X16X17X18X19X20X21X22X23X24X25X26X27X28X29X30X31",
	"F0 F1 F2 F3 F4 F5 F6 F7 F8 F9 F10F11F12F13F14F15F16F17F18F19F20F21F22F23F24F25F26F27F28F29F30F31",
	"V0 V1 V2 V3 V4 V5 V6 V7 V8 V9 V10V11V12V13V14V15V16V17V18V19V20V21V22V23V24V25V26V27V28V29V30V31",
	"v0 v1 v2 v3 v4 v5 v6 v7 v8 v9 v10v11v12v13v14v15v16v17v18v19v20v21v22v23v24v25v26v27v28v29v30v31",
}

// RegClass returns ClassX, ClassF or ClassV, or ClassNone if r is no machine register.
func RegClass(r obj.Reg) Class {
	if r < REG_X0 || r >= REG_END {
		return ClassNone
	}
	return ClassX + Class((r-REG_X0)/32)
}

// RegNum returns the number of r within its class.
func RegNum(r obj.Reg) int { return int(r-REG_X0) & 31 }

// Reg returns register number n of a class of registers.
func (c Class) Reg(n int) obj.Reg { return REG_X0 + obj.Reg(c-ClassX)*32 + obj.Reg(n) }

// RegName returns the name of r in that syntax: X10 or a0.
func (s Syntax) RegName(r obj.Reg) string {
	class := RegClass(r)
	switch {
	case class == ClassNone:
		return "R?" + strconv.Itoa(int(r))
	case s == GNUSyntax && class != ClassV:
		return abiNames[r-REG_X0]
	case r == REG_G:
		return "g"
	}
	row := int(class - ClassX)
	if s == GNUSyntax {
		row++
	}
	return strings.TrimSuffix(numberedNames[row][3*RegNum(r):][:3], " ")
}
