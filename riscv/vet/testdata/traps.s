# Runs the cases at "cases", 16 bytes each, from the one whose index is on
# standard input. Prints T for each that raises SIGILL, and . for any other.
	.globl _start
_start:
	li a0, 0
	lla a1, index
	li a2, 8
	li a7, 63	# read
	ecall
	li a0, 4	# SIGILL
	lla a1, action
	li a2, 0
	li a3, 8
	li a7, 134	# rt_sigaction
	ecall
	ld s1, index
	mv s2, sp
	li s3, 0
next:
	lla t0, cases
	slli t1, s1, 4
	add t0, t0, t1
	lla t1, end
	beq t0, t1, exit
	lla a0, buffer
	jalr t0
	lla a1, passed
report:
	li a0, 1
	li a2, 1
	li a7, 64	# write
	ecall
	addi s1, s1, 1
	j next
trap:
	mv sp, s2
	lla a1, trapped
	j report
exit:
	li a0, 0
	li a7, 93
	ecall

	.data
action:	.dword trap, 0x40000000, 0	# SA_NODEFER, as the handler never returns
index:	.dword 0
passed:	.ascii "."
trapped: .ascii "T"
	.balign 64
buffer:	.zero 4096

	.text
cases:
