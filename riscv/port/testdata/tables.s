# What scratch.s uses.

	.globl tally, primes
tally:
	ld t0, total
	addi t0, t0, 1
	sd t0, total, t1
	lbu a0, local
	ret

	.comm total, 8, 8
	.section .rodata
local:	.byte 10
primes:	.byte 2, 3, 5, 7
