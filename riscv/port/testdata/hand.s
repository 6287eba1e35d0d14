// A routine in the style of a codec library: macros, a table, a frame and a helper.

.macro func name
	.text
	.globl \name
	.type \name, @function
	.balign 4
\name:
.endm

.macro frame op, regs:vararg
	.set slot, 0
	.irp reg, \regs
	\op \reg, slot(sp)
	.set slot, slot + 8
	.endr
.endm

	.section .rodata
	.balign 16
	.byte 9, 9, 9, 9
nibble_bits:
	.byte 0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4
	.balign 8
pointers:
	.dword nibble_bits

// Counts the ones in n bytes.
func popcount
	addi sp, sp, -32
	frame sd, ra, s0, s11
	li s11, 0
	la s0, pointers
	ld s0, (s0)
	vsetivli zero, 16, e8, m1, ta, ma
	vle8.v v4, (s0)
1:	li t6, 16
	bgeu a1, t6, 2f
	c.mv t6, a1
2:	call strip
	add s11, s11, a2 # the total so far
	c.add a0, t6
	sub a1, a1, t6
	bnez a1, 1b
	mv a0, s11
	frame ld, ra, s0, s11
	addi sp, sp, 32
	ret

strip:
	addi sp, sp, -16
	sd a0, 8(sp)
	vsetvli zero, t6, e8, m1, ta, mu
	vle8.v v1, (a0)
	vsrl.vi v2, v1, 4
	vand.vi v1, v1, 15
	vrgather.vv v3, v4, v1
	vrgather.vv v1, v4, v2
	vadd.vv v1, v1, v3
	vmsltu.vi v0, v1, 0
	vadd.vi v1, v1, 1, v0.t
	vsetivli zero, 1, e16, m1, ta, ma
	vmv.s.x v2, zero
	vsetvli zero, t6, e8, m1, ta, ma
	vwredsumu.vs v2, v1, v2
	vsetivli zero, 1, e16, m1, ta, ma
	vmv.x.s a2, v2
	ld a0, 8(sp)
	addi sp, sp, 16
	ret

// Returns the fourth power of a square from a table in the code. Its end is also its own helper.
func fourth
	lui t0, %hi(squares + 4)
	addi t0, t0, %lo(squares + 4)
	slli a0, a0, 2
	add t0, t0, a0
	lw a0, -4(t0)
	mv t1, ra
	jal square
	mv ra, t1
square:
	.insn r 0x33, 0, 1, a0, a0, a0
	ret
squares:
	.word 0, 1, 4, 9

	.comm calls, 8, 8
func count
	ld a0, calls
	addi a0, a0, 1
	sd a0, calls, t0
	ret
