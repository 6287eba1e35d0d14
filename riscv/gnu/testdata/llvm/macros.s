	.macro	func name, ext=zve32x, align=2
	.text
	.option	push
	.option	arch, +\ext
	.globl	\name
	.hidden	\name
	.type	\name, %function
	.p2align \align
\name:
	.macro	endfunc
	.size	\name, . - \name
	.option	pop
	.purgem	endfunc
	.endm
	.endm

	.macro	load dst:req, base, width=32, rest:vararg
	vle\width\().v \dst, (\base)
	.ifnb	\rest
	load	\rest
	.endif
	.endm

	.macro	count n
	.if	\n > 0
	addi	a0, a0, \n
	count	(\n - 1)
	.else
	.exitm
	ebreak
	.endif
	nop
	.endm

	.macro	spin reg
.Lspin\@: addi	\reg, \reg, -1 ; bnez \reg, .Lspin\@
	.endm

	.macro	both first, second
	\first
	\second
	.endm

func	f, zbb, align=4
	load	v1, a0
	load	v2 a1 8 v3, a2, 16, v4, a3
	load	width=64, base=a4, dst=v5
	count	3
	spin	a0
	spin	t1
	both	"add a0, a1, a2", "clz a0, a0; ret"
	.irp	r, 1, 2, 3
	.irpc	s, 456
	add	a\r, a\s, s\r
	.endr
	.endr
	.set	i, 0
	.rept	4
	sd	zero, 8 * i(sp)
	.set	i, i + 1
	.endr
	.rept	0
	ebreak
	.endr
endfunc

func	g
	.irp	n, -1, 0, 1
	.iflt	\n
	li	a0, 1
	.elseif	\n == 0
	li	a0, 2
	.else
	.ifge	\n
	li	a0, 3
	.endif
	.endif
	.endr
	.irp	op, add, sub
	.ifc	\op, add
	\op	a0, a0, a1
	.endif
	.ifnc	\op, add
	\op	a1, a1, a0
	.endif
	.endr
	.ifeqs	"a", "a"
	.ifdef	f
	.ifndef	absent
	ret	/* a comment
		   over two lines */
	.endif
	.endif
	.endif
	.if	0
	.error	"skipped"
	.if	1
	.else
	.endif
	.endif
endfunc

	.altmacro
	.macro	save n
	sd	x\n, \n*8(sp)
	.endm
	.set	n, 5
	.rept	3
	save	%n
	.set	n, n + 1
	.endr
	.noaltmacro
