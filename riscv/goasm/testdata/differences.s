// Where rvasm differs from go tool asm on purpose; docs/go-assembler.md has the list.

TEXT right(SB), 4, $0
	VMSLTUVI	$0, V2, V3		// d7012166
	VMSGEUVI	$0, V2, V3		// d7012162
	ADD	X11, X0, X10			// 2e85
	ADDIW	$1, X0, X0			// 1b001000
	FADDS.RTZ	F1, F2, F3		// d3111100
	FMADDD.DYN	F1, F2, F3, F4		// 43f2201a
	AMOADDW.AQ	X5, (X6), X7		// af235304
	LRD.RELAXED	(X5), X6		// 2fb30210
	VRORVI	$45, V6, V9			// d7b46656
	MOV	0x7ffffff8(X5), X6		// b70f0080e13f969f03b30f00
	MOV	sym(SB), X31			// 970f000083bf0f00
	JMP	X5				// 67800200
	JAL	X5, sym(SB)			// ef020000
	RET	(X5)				// 67800200

TEXT calls(SB), 4, $0				// 233c11fe611106e0
	CJALR	X5				// 8292
	CALL	8(X5)				// e7808200
	RET	X6				// 8260210167000300

TEXT more(SB), 4, $0
	VCLZV	V2, V1				// d720264a
	VWSLLVI	$3, V2, V0, V4			// 57b221d4
	VMSGEVX	X11, V2, V3			// d7c1256ed7a13176
	VMSGEUVX	X11, V2, V0, V3		// d7c12568d721306e
	VMSGEVX	X11, V2, V0, V4, V0		// 57c2256e57200262
	FLIS	$(0.25), F1			// d30014f0
	FLID	INF, F1				// d3001ff2
	FENCE	R, RW				// 0f003002
	FENCE.TSO				// 0f003083
	CSRR	$0x7c0, X5			// f322007c
	BYTE	$0x01; BYTE $0x80		// 0180
	FLH	x+0(FP), F1			// 87108100

TEXT refused(SB), 4, $0
	VLE8V	8(X10), V1			// ERROR "offset 8 must be 0"
	VSE8V	V1, 8(X10)			// ERROR "offset 8 must be 0"
	VL1RV	x+0(FP), V1			// ERROR "offset 8 must be 0"
	AMOADDW	X5, 8(X6), X7			// ERROR "offset 8 must be 0"
	LRW	8(X6), X7			// ERROR "offset 8 must be 0"
	ADD	(X5), X6			// ERROR "expected an integer register"
	ADD.RTZ	X5, X6				// ERROR "ADD has no suffix .RTZ"
	VSLIDEUPVI	$1, V2, V2		// ERROR "overlap"
	VLSEG4E8V	(X2), V30		// ERROR "V31"
	VADDVV	V1, V2, V0, V0			// ERROR "mask"
	MOV	X31, -6000(X2)			// ERROR "X31 cannot be an operand here"
	MOV	X5, 6000(X31)			// ERROR "X31 cannot be an operand here"
	MOV	6000(X31), X5			// ERROR "X31 cannot be an operand here"
	MOV	X31, sym(SB)			// ERROR "X31 cannot be an operand here"
	MOV	X31, tls(SB)			// ERROR "X31 cannot be an operand here"
	AND	$6000, X31, X5			// ERROR "X31 cannot be an operand here"
	ROR	$3, X31				// ERROR "X31 cannot be an operand here"
	ROL	X5, X6, X31			// ERROR "X31 cannot be an operand here"
	MIN	X31, X5, X6			// ERROR "X31 cannot be an operand here"
	ANDN	X5, X31				// ERROR "X31 cannot be an operand here"
	MOV	$tls(SB), X5			// ERROR "address of the thread-local"
	WORD	$sym(SB)			// ERROR "WORD takes one constant"
	MOVF	$1e40, F0			// ERROR "does not fit in a float32"

GLOBL tls(SB), 256, $8
DATA d+0(SB)/1, $256				// ERROR "256 does not fit in 8 bits"
DATA d+0(SB)/2, $-32769				// ERROR "does not fit in 16 bits"
DATA d+0(SB)/4, $1e40				// ERROR "does not fit in a float32"
