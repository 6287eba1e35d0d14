package plan9_test

import (
	"fmt"
	"log"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/plan9"
)

func ExamplePrinter() {
	const source = `
#define STEP(r) SUB $1, r
TEXT ·count(SB), $0-8
	MOV	n+0(FP), A0
loop:	VCLZV	V2, V1
	STEP(A0)
	BNEZ	A0, loop
	RET
`
	var ctxt obj.Link
	plan9.Parse(&ctxt, "count.s", source, plan9.Options{LabelNames: true})
	text, err := plan9.Printer{Stock: 26}.File(&ctxt)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", text)
	// Output:
	// #include "textflag.h"
	//
	// TEXT ·count(SB), 0, $0-8
	// 	MOV	n+0(FP), X10
	// loop:
	// 	WORD	$0x4a2620d7 // VCLZV V2, V1
	// 	ADDI	$-1, X10, X10
	// 	BNEZ	X10, loop
	// 	RET
}
