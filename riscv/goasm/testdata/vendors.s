// The bytes are those that llvm-mc gives for the same instructions in GNU syntax.
TEXT ·f(SB), 516, $0
	THADDSL	$2, X12, X11, X10	// 0b95c504
	THEXTU	$8, $15, X11, X10	// 0bb5853c
	THSRRI	$9, X10	// 0b159510
	THMVEQZ	X12, X11, X10	// 0b95c540
	THLWIA	$0, $4, (X11), X10	// 0bc54558
	THSDIB	X10, (X11), $-1, $3	// 0bd5f56f
	THFLRW	$2, X12, X11, F1	// 8be0c544
	THSRD	X10, X11, X12, $3	// 0bd5c566
	THLDD	$4, $1, (X12), X11, X10	// 0b45b6fa
	THDCACHECVA	X10	// 0b005502
	SMTVMADOT	V9, V8, V2	// 2b3194e2
	SMTVMADOT3SU	V9, V6, V2	// 2ba193e6
