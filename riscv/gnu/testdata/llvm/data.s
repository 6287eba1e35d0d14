	.data
start:	.byte	1, -1, 255, 'a', '\n', 0x7f, 0b101, 017
	.half	0x1234, -2
	.word	1 + 2 * 3, 1 | 2 + 4, 7 / 2, -7 % 4, 1 << 4 >> 1, ~0, !5, 3 < 4, 3 == 4, 1 && 2, 0 || 0, 6 & ~2 ^ 1
	.quad	0xffffffffffffffff, -1 >> 1, end - start, (end - start) / 4, 1ULL << 40
	.octa	0x0102030405060708090a0b0c0d0e0f10
	.float	1.5, -0.0, 1e-45, 0x1.8p3, inf, nan
	.double	3.141592653589793, -1e308
	.ascii	"a\tb\\\"\101\x42;#", "c"
	.asciz	"é"
	.string	"x", ""
	.balign	8, 0xaa
	.byte	1
	.p2align 4,, 3
	.p2align 2
	.byte	2
	.balign	2
	.balignw 8, 0x1234
	.zero	3
	.space	2, 9
	.fill	2, 2, 0x0102
	.fill	1, 8, 0x01020304
	.uleb128 0, 127, 128, 624485, end - start, far - end
	.sleb128 -1, 63, 64, -65, start - far
end:	.skip	200
far:	.org	. + 4, 7
	.org	0x280
	.quad	start, external + 8, weak
	.word	external, external - ., code - .
	.half	code - external
	.set	later, 5
	.word	later, forward
	.set	later, 6
	.word	later
	.equ	forward, 9
	.equiv	length, . - start
	.word	length
	.skip	tail - head
head:	.word	0
tail:

	.section .rodata.str1.1, "aMS", @progbits, 1
.Lstr:	.asciz	"merged"
	.pushsection .data
	.quad	.Lstr + 1
	.subsection 1
	.byte	0xee
	.previous
	.byte	0xdd
	.popsection
	.asciz	"again"
	.section .text.inline, "axG", @progbits, inline, comdat
	.weak	inline, weak
	.p2align 1
inline:	ret
	.section .init_array.5, "aw"
	.p2align 3
	.quad	code
	.section .note.mine, "a", @note
	.word	1
	.section "odd name", "aw", @progbits, unique, 1
	.byte	1
	.section .tbss, "awT", @nobits
	.globl	local_to_thread
local_to_thread: .zero 8
	.bss
	.p2align 3
buffer:	.zero	100
	.size	buffer, . - buffer
	.type	buffer, @object
	.comm	shared, 24, 8
	.local	private
	.comm	private, 10, 4
	.text
	.globl	code, alias, constant
	.protected code
	.type	code, @function
	.variant_cc code
code:	ret
	.size	code, . - code
	.set	alias, code
	constant = 42
"a b":	call	alias
	.reloc	code, R_RISCV_NONE, buffer
	.ident	"made for a test"
