package riscv_test

import (
	"fmt"
	"log"
	"path/filepath"

	"github.com/rvasm/rvasm/obj"
	. "github.com/rvasm/rvasm/riscv"
)

// This assembles func countdown(n int), which calls tick n times.
func ExampleFunc() {
	var ctxt obj.Link
	f := NewFunc(&ctxt, "countdown", obj.AttrNoSplit, 0, 8)
	done := f.NewLabel()
	loop := f.Place(f.NewLabel())
	f.Add(AMOV, REG_X5, Param("n", 0))
	f.Add(ABEQZ, REG_X5, done)
	f.Add(AADDI, REG_X5, REG_X5, Imm(-1))
	f.Add(AMOV, Param("n", 0), REG_X5)
	f.Add(obj.ACALL, ctxt.Lookup("tick"))
	f.Add(obj.AJMP, loop)
	f.Place(done)
	f.Add(obj.ARET)
	if err := f.Assemble(GoOptions{}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n", f.Sym.P)
	for _, r := range f.Sym.R {
		fmt.Println(r.Off, r.Type, r.Sym)
	}
	// Output:
	// 233c11fe611106e0c26263880200fd1216e8ef0000006ff03fff8260210167800000
	// 18 R_RISCV_JAL tick
}

// A pass of your own sees the machine instructions before they are laid out.
// This one puts a fence after each store.
func ExampleGoOptions_pass() {
	fenceStores := func(ctxt *obj.Link, cursym *obj.LSym) {
		for p := cursym.Func.Text; p != nil; p = p.Link {
			if Info(p.As).Is(Stores) {
				if err := Fill(ctxt.Appendp(p), AFENCE, FenceW, FenceW); err != nil {
					ctxt.Errorf(p.Pos, "%v", err)
				}
			}
		}
	}
	var ctxt obj.Link
	f := NewFunc(&ctxt, "publish", obj.AttrNoSplit, 0, 0)
	f.Add(AMOVW, Mem(REG_X10, 0), REG_X11)
	f.Add(obj.ARET)
	if err := f.Assemble(GoOptions{Pass: fenceStores}); err != nil {
		log.Fatal(err)
	}
	for p := f.Sym.Func.Text.Link; p != nil; p = p.Link {
		fmt.Printf("%d %s %0*x\n", p.Pc, Info(p.As).GoName, 2*int(p.Size), p.Bits)
	}
	// Output:
	// 0 SW c10c
	// 2 FENCE 0110000f
	// 6 JALR 00008067
}

// An error names the Go line that added the instruction.
func ExampleFunc_error() {
	var ctxt obj.Link
	f := NewFunc(&ctxt, "shift", obj.AttrNoSplit, 0, 0)
	f.Add(AVSLIDEUPVI, REG_V2, REG_V2, Imm(1))
	if f.Assemble(GoOptions{}) != nil {
		d := ctxt.Diagnostics()[0]
		fmt.Printf("%s:%d: %s\n", filepath.Base(d.File), d.Line, d.Msg)
	}
	// Output:
	// example_test.go:70: VSLIDEUPVI: destination V2 overlaps the source V2; use another destination
}

func ExampleDecode() {
	var p obj.Prog
	if Decode(&p, []byte{0xd7, 0xb4, 0x66, 0x56}, AllExtensions()) {
		fmt.Println(Info(p.As).Name, GNUSyntax.RegName(p.To.Reg), GNUSyntax.RegName(p.Reg), p.From.Offset)
	}
	// Output: vror.vi v9 v6 45
}
