#include "funcdata.h"
#include "go_asm.h"

// COPY copies n bytes from src to dst, and changes all three and X28.
#define COPY(src, dst, n) \
	MOV	$8, X28 \
	BLTU	n, X28, 7(PC) \
	MOV	(src), X28 \
	MOV	X28, (dst) \
	ADD	$8, src \
	ADD	$8, dst \
	SUB	$8, n \
	JMP	-7(PC) \
	BEQZ	n, 7(PC) \
	MOVBU	(src), X28 \
	MOVB	X28, (dst) \
	ADD	$1, src \
	ADD	$1, dst \
	SUB	$1, n \
	JMP	-6(PC)

// The runtime knows nothing of the code that this calls, so the stack must not
// grow or move during the call. The prologue makes room for the callee's frames
// within this one, and SP then moves up to leave that room below it. The
// assembler records both moves, so a profiler's traceback is right throughout.
//
// The frame is MaxStack + MaxArgs + 16.
//
// func enter(entry uintptr, frame unsafe.Pointer, size uintptr)
TEXT ·enter(SB), 0, $17424-24
	NO_LOCAL_POINTERS
	MOV	frame+8(FP), X5
	ADD	$(const_MaxStack+16), X2, X6
	MOV	size+16(FP), X7
	COPY(X5, X6, X7)

	MOV	entry+0(FP), X5
	MOV	X1, (const_MaxStack+8)(X2) // where a traceback will look for it
	ADD	$(const_MaxStack+8), X2
	JALR	X1, (X5)
	ADD	$-(const_MaxStack+8), X2

	ADD	$(const_MaxStack+16), X2, X5
	MOV	frame+8(FP), X6
	MOV	size+16(FP), X7
	COPY(X5, X6, X7)
	RET
