	.globl	global
global:	beqz	a0, 1f
	beqz	a0, 2f
	beqz	a0, 3f
	bgt	a0, a1, 3f
	j	2f
	j	3f
	c.j	3f
	c.bnez	a0, 2f
1:	.skip	300
2:	.skip	5000
3:	bnez	a0, global
	bltu	a0, a1, external
	j	external
	j	elsewhere
	beq	a0, a1, . + 8
	j	. - 2
4:	.skip	2048
	j	4b
5:	.skip	2050
	j	5b
	c.nop
	.option	push
	.option	norvc
	.p2align 4
	beqz	a0, 1b
	.option	pop
	.option	push
	.option	exact
	beqz	a0, external
	c.j	external
	j	6f
	addi	a0, a0, 1
	.option	pop
6:	.word	6b - 5b
	.section .text.other, "ax"
	.p2align 1
elsewhere:
	li	a0, 8f - 7f
7:	.insn	r OP, 0, 0, a0, a1, a2
8:	.insn	r 0x43, 0, 1, fa0, fa1, fa2, fa3
	.insn	r4 MADD, 7, 1, fa0, fa1, fa2, fa3
	.insn	i CUSTOM_0, 1, a0, a1, -5
	.insn	i LOAD, 3, a0, 16(a1)
	.insn	i OP_IMM, 0, a0, a0, %lo(external)
	.insn	s STORE, 2, a0, -8(sp)
	.insn	b BRANCH, 1, a0, a1, 7b
	.insn	u LUI, a0, 0xfffff
	.insn	u LUI, a0, %hi(external)
	.insn	j JAL, ra, external
	.insn	j JAL, zero, 7b
	.insn	cr C2, 9, a0, a1
	.insn	ci C1, 0, a0, -4
	.insn	ciw C0, 0, a0, 13
	.insn	css C2, 6, a0, 13
	.insn	cl C0, 2, a0, 13(a1)
	.insn	cs C0, 6, a0, 13(a1)
	.insn	ca C1, 0x23, 3, a0, a1
	.insn	cb C1, 6, a0, 7b
	.insn	cj C1, 5, 7b
	.insn	0x00150513
	.insn	2, 0x0505
	.insn	6, 0x12345678001f
