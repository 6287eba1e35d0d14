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

// This uses what generated code counts on in RVV 0.7.1: the layout of vtype, tails
// that become zero, and masks that hold for each SEW with the same ratio to LMUL.
//
// func probeTHeadAnswer(lanes *[8]int8) int
TEXT ·probeTHeadAnswer(SB), NOSPLIT, $0-16
	MOV	lanes+0(FP), X10
	MOV	$8, X5
	MOV	$3, X6
	WORD	$0x0092f057 // th.vsetvli zero, t0, e32, m2, d1
	WORD	$0x12050407 // th.vlb.v v8, (a0)
	WORD	$0x8a819457 // th.vfcvt.f.x.v v8, v8
	WORD	$0x92841557 // th.vfmul.vv v10, v8, v8
	WORD	$0x8aa09557 // th.vfcvt.x.f.v v10, v10
	WORD	$0x7e002057 // th.vmxnor.mm v0, v0, v0
	WORD	$0x00937057 // th.vsetvli zero, t1, e32, m2, d1
	WORD	$0x7e002057 // th.vmxnor.mm v0, v0, v0
	WORD	$0x0092f057 // th.vsetvli zero, t0, e32, m2, d1
	WORD	$0x5ca3b557 // th.vmerge.vim v10, v10, 7, v0
	WORD	$0x0042f057 // th.vsetvli zero, t0, e16, m1, d1
	WORD	$0xb2a03657 // th.vnsrl.vi v12, v10, 0
	WORD	$0x00c0b657 // th.vadd.vi v12, v12, 1, v0.t
	WORD	$0x02050627 // th.vsb.v v12, (a0)
	WORD	$0x00007557 // th.vsetvli a0, zero, e8, m1, d1
	SLL	$3, X10
	MOV	X10, ret+8(FP)
	RET
