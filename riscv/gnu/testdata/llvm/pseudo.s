	.globl	global
global:
local:	li	a0, 0
	li	a0, -2048
	li	a1, 0x7ffff9d3
	li	a2, 0x123456789abcdef0
	li	a3, 0xffffffff
	li	a4, 1 << 63
	la	a0, local
	la	a0, global
	la	a0, 0x12345
	lla	a1, external + 4
	lga	a2, external
	.option	push
	.option	pic
	la	a0, local
	.option	pop
	la.tls.ie a0, tls
	la.tls.gd a0, tls
	lw	a0, external
	ld	a0, 2f
	sd	a0, 2f, t0
	flw	fa0, external, t1
	fsd	fa0, external, t1
	call	local
	call	global
	call	external@plt
	call	t0, external
	tail	local
	tail	external
	jump	external, t2
1:	auipc	a0, %pcrel_hi(external)
	addi	a0, a0, %pcrel_lo(1b)
	sw	a1, %pcrel_lo(1b)(a0)
1:	auipc	a0, %pcrel_hi(2f + 2)
	lh	a0, %pcrel_lo(1b)(a0)
1:	auipc	a0, %got_pcrel_hi(external)
	ld	a0, %pcrel_lo(1b)(a0)
1:	auipc	a0, %tlsdesc_hi(tls)
	ld	a1, %tlsdesc_load_lo(1b)(a0)
	addi	a0, a0, %tlsdesc_add_lo(1b)
	jalr	t0, 0(a1), %tlsdesc_call(1b)
	lui	a0, %hi(external + 4)
	addi	a0, a0, %lo(external + 4)
	sb	a1, %lo(external)(a0)
	lui	a0, %hi(0x12fff)
	addi	a0, a0, %lo(0x12fff)
	lui	a0, %tprel_hi(tls)
	add	a0, a0, tp, %tprel_add(tls)
	lw	a1, %tprel_lo(tls)(a0)
	sw	a1, %tprel_lo(tls)(a0)
2:	jr	a0
	jr	4(a0)
	jr	a0, 4
	jalr	a0
	jalr	8(a0)
	jalr	a0, 8
	jalr	t0, a0
	jalr	t0, a0, 8
	jalr	t0, (a0)
	jal	local
	jal	t0, external
	ret
	add	a0, a1, 5
	and	a0, a0, 3
	sll	a0, a0, 3
	sraw	a0, a1, 3
	sltu	a0, a1, 7
	addw	a0, a0, -1
	move	a0, a1
	sext.b	a0, a1
	sext.h	a0, a0
	zext.h	a0, a1
	zext.w	a0, a1
	csrw	fcsr, 3
	csrrs	a0, 0x7c0, 1
	csrr	a0, vlenb
	fsflags	a0
	fsrm	a0, a1
	fsrmi	2
	fence
	fence	rw, w
	lr.w.aq	a0, (a1)
	amoadd.d.aqrl a0, a1, 0(a2)
	lw	a0, (a1)
	lw	a0, (4 + 4)(fp)
	c.nop	3
	vsetvli	a0, a1, e32, m2, ta, mu
	vsetivli a0, 4, 0xd0
	vmsge.vx v3, v2, a1
	vmsgeu.vx v3, v2, a1, v0.t
	vmsge.vx v0, v2, a1, v0.t, v4
	vmsge.vx v3, v2, a1, v0.t, v4
	.option	arch, +zba, +zbb, +zbs, +zcb, +zfa
	zext.w	a0, a0
	ror	a0, a1, 5
	bset	a0, a1, 5
	li	a0, 1 << 40
	lbu	a0, 1(a1)
	fli.s	fa0, 0.25
	fli.d	fa0, min
	.option	norvc
	add	a0, a0, a1
