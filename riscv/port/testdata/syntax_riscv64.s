// The heading stays.

//go:build !purego

#include "textflag.h"

// AtLeast counts the bytes that are at least the limit.
TEXT ·AtLeast(SB), NOSPLIT, $0-24
	MOV	x+0(FP), X10
	MOVB	limit+8(FP), X11
	VSETIVLI	$16, E8, M1, TA, MA, X0
	VLE8V	(X10), V1
	// Stock Go lacks this one.
	VMSGEVX	X11, V1, V2
	VMSLTUVI	$0, V1, V3 // and gets this one wrong
	VMORMM	V2, V3, V2
	VCPOPM	V2, X5
	BREV8	X5, X5
	BREV8	X5, X5
	MOV	X5, ret+16(FP)
	RET

TEXT ·AddDown(SB), NOSPLIT, $0-12
	MOVF	a+0(FP), F0
	MOVF	b+4(FP), F1
	FADDS.RTZ	F0, F1, F0
	MOVF	F0, ret+8(FP)
	RET
