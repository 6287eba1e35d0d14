# RVV 0.7.1 as LLVM wrote it in 2019: no prefix, and vtype in a register.

	.globl weigh
# Returns the sum of x[i] * w[i], for n floats and n bytes.
weigh:
	addi	sp, sp, -16
	addi	t6, zero, 9 # e32, m2
	vsetvl	t0, zero, t6
	vmv.v.i	v8, 0
1:	vsetvl	s11, a2, t6
	vle.v	v2, ( a0 )
	vlb.v	v4, ( a1 )
	vfcvt.f.x.v	v4, v4
	vfmul.vv	v2, v2, v4
	.word	0x0e241457 # vfredosum.vs v8, v2, v8
	add	a1, a1, s11
	sub	a2, a2, s11
	slli	s11, s11, 2
	add	a0, a0, s11
	bnez	a2, 1b
	addi	t0, zero, 1
	vsetvli	zero, t0, e32, m1
	vse.v	v8, ( sp )
	flw	fa0, 0(sp)
	addi	sp, sp, 16
	ret
