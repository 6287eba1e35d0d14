package jit_test

import (
	"fmt"
	"log"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/jit"
	. "github.com/rvasm/rvasm/riscv"
)

// This compiles a multiplication by a number that is known only at run time.
func Example() {
	factor := int64(1_000_003)

	var ctxt obj.Link
	f := NewFunc(&ctxt, "scale", obj.AttrNoSplit, 0, 16)
	f.Add(AMOV, REG_X5, Param("x", 0))
	f.Add(AMOV, REG_X6, Imm(factor))
	f.Add(AMUL, REG_X5, REG_X5, REG_X6)
	f.Add(AMOV, Param("ret", 8), REG_X5)
	f.Add(obj.ARET)
	if err := f.Assemble(GoOptions{}); err != nil {
		log.Fatal(err)
	}
	module, err := jit.Load(f.Sym)
	if err != nil {
		log.Fatal(err)
	}
	defer module.Close()
	scale, err := jit.Bind[func(x int64) int64](module, "scale")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scale(7))
	// Output: 7000021
}
