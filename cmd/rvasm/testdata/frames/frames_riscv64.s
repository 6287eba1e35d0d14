#include "funcdata.h"

// The argument p is all that keeps its target alive, and must follow it when the stack moves.
#define BODY \
	NO_LOCAL_POINTERS; \
	MOV	depth+0(FP), X5; \
	MOV	p+8(FP), X6; \
	MOV	X5, 8(X2); \
	MOV	X6, 16(X2); \
	CALL	·descend(SB); \
	MOV	24(X2), X5; \
	MOV	p+8(FP), X6; \
	MOV	(X6), X6; \
	ADD	X6, X5; \
	MOV	X5, ret+16(FP); \
	RET

TEXT ·small(SB), $24-24
	BODY

TEXT ·medium(SB), $1000-24
	BODY

TEXT ·large(SB), $40000-24
	BODY
