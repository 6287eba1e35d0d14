# Routines whose table and helper lie in another file, and that take gp and tp for scratch registers.

	.globl lookup, busy
lookup:
	addi sp, sp, -16
	sd ra, 8(sp)
	sd gp, 0(sp)
	la gp, primes
	add gp, gp, a0
	lbu gp, (gp)
	call tally
	lla t0, local
	lbu t0, (t0)
	add a0, a0, t0
	mul a0, a0, gp
	ld t0, total
	add a0, a0, t0
	ld gp, 0(sp)
	ld ra, 8(sp)
	addi sp, sp, 16
	ret

.macro each op
	.set n, 0
	.irp reg, ra,gp,tp,t0,t1,t2,t3,t4,t5,t6,a1,a2,a3,a4,a5,a6,a7,s0,s1,s2,s3,s4,s5,s6,s7,s8,s9,s10,s11
	\op \reg
	.set n, n + 1
	.endr
.endm
.macro save reg; sd \reg, 8*n(sp); .endm
.macro fill reg; addi \reg, a0, n; .endm
.macro sum reg; add a0, a0, \reg; .endm
.macro restore reg; ld \reg, 8*n(sp); .endm

# Keeps a value in each of 29 registers, and returns 30 * a0 + 406.
busy:
	addi sp, sp, -240
	each save
	each fill
	each sum
	mv a1, sp
	each restore
	addi sp, sp, 240
	ret

	.weak primes
	.comm total, 4, 8
	.section .rodata
primes:	.byte 0, 0, 0, 0
local:	.byte 100
