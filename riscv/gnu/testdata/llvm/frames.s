	.cfi_sections .eh_frame
f:	.cfi_startproc
	.cfi_personality 0x9b, personality
	.cfi_lsda 0x1b, .Ltable
	addi	sp, sp, -32
	.cfi_def_cfa_offset 32
	sd	ra, 24(sp)
	.cfi_rel_offset ra, 24
	.cfi_offset fs0, -16
	.cfi_offset v8, -32
	.cfi_remember_state
	.skip	100
	.cfi_adjust_cfa_offset 16
	.skip	300
	.cfi_restore_state
	.cfi_def_cfa s0, 0
	.cfi_def_cfa_register sp
	.cfi_register ra, t0
	.cfi_same_value s1
	.cfi_undefined s2
	.cfi_offset s3, 8
	.cfi_escape 0x0f, 0x02, 0x72, 0x00
	.skip	70000
	.cfi_restore ra
	.cfi_restore 104
	ret
	.cfi_endproc
g:	.cfi_startproc
	ret
	.cfi_endproc
h:	.cfi_startproc simple
	.cfi_signal_frame
	.cfi_return_column t0
	.cfi_def_cfa sp, 16
	ret
	.cfi_endproc
	.section .gcc_except_table, "a"
.Ltable: .uleb128 g - f
