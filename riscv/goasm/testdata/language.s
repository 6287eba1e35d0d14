// Each part of the language, for comparison with go tool asm.

//go:build riscv64

#include "textflag.h"
#include "funcdata.h"
#include "macros.h"
#include "macros.h"

#define EMPTY
#define NONE() ADD $1, X5
#define SPACED (X6)
#define PAIR(a, b) ADD a, b; SUB b, a
#define CALLER PAIR
#define LINES(r) \
	ADD $1, r /* a comment */ \
	ADD $2, r \ // another
	ADD $3, r
#define CONDITIONAL \
#ifdef ON \
	ADD $3, X7 \
#else \
	ADD $4, X7 \
#endif \
	ADD $5, X7
#define DEFINER #define INNER 9
DEFINER

DATA ·table+0(SB)/1, $0xff
DATA ·table+1(SB)/1, $-128
DATA ·table+2(SB)/2, $'é'
DATA ·table+4(SB)/4, $-1.5e-3
DATA ·table+(2*4)(SB)/8, $(0x1p-2)
DATA ·table+16(SB)/8, $·macros+4(SB)
DATA ·table+24(SB)/16, $"a;b//\"\x00\n"
GLOBL ·table(SB), RODATA|NOPTR, $64

GLOBL before<>(SB), NOPTR, $8
DATA before<>+4(SB)/4, $1
DATA pointers<>(SB)/8, $before<>(SB)
GLOBL pointers<>(SB), $8
GLOBL other∕pkg·zeros(SB), DUPOK, $1000
GLOBL ·plain(SB), NOPTR, $1

TEXT ·macros(SB), NOSPLIT, $16-8
	NO_LOCAL_POINTERS
	GO_ARGS
	EMPTY
	NONE()
	MOV	SPACED, X5
	TWICE(NONE())
	CALLER(X5, X6)
	LINES(X8)
	CONDITIONAL
	MOV	(FIELD+8)(X5), X6
	MOV	$(SEVEN*2+INNER), X5
#undef FIELD
#ifndef FIELD
#ifdef OFF
	this is not assembly
#ifdef ON
#else
	nor this
#endif
#else
	ADD	$6, X5
#endif
#endif
	RET

TEXT ·expressions(SB), $0
	MOV	$(1+2*3-4/2|8^1), X5
	MOV	$(7%4<<3), X5
	MOV	$(0xf0>>4&3), X5
	MOV	$~-+5, X5
	MOV	$(0b101+0o17+017+1_000+0XFF), X5
	MOV	$18446744073709551615, X5
	MOV	$123456789012, X5
	MOV	$'\n', X5
	MOVD	$.5, F0; MOVD $-(2.), F1
	/* a comment
	   of two lines */ ADD X5, X6
a: b:	BNE	X5, X6, é
	JMP	b
é:
	JMP	-2(PC)
	NOP	x+0(FP)
	WORD	$0x13
	RET
	END

TEXT ·static<>(SB), NOSPLIT|NOFRAME, $0
	FUNCDATA	$3, ·table(SB)
	ADD	X5, X6
	RET
