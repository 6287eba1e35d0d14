//go:build linux

#include "textflag.h"

// func probeVLEN() int
TEXT ·probeVLEN(SB), NOSPLIT, $0-8
	VSETVLI	X0, E8, M8, TA, MA, X10
	CSRRS	X0, VTYPE, X11
	BGEZ	X11, legal // the sign is vill
	MOV	X0, X10
legal:
	MOV	X10, ret+0(FP)
	RET
