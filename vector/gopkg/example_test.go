package gopkg_test

import (
	"fmt"
	"log"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/gopkg"
)

func ExamplePackage_Generate() {
	p := vector.NewPackage("fill")
	f := p.Func("Fill(x []int32, v int32)")
	x, v := f.Slice("x"), f.Scalar("v")
	f.Strip(x.Len(), func(s vector.Strip) { s.Store(x, v) })

	files, err := gopkg.Package{Name: p.Name(), Funcs: p.Funcs()}.Generate()
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range files {
		fmt.Println(file.Name)
	}
	// Output:
	// rvasm.go
	// rvasm_other.go
	// rvasm_riscv64.go
	// rvasm_riscv64.s
	// rvasm_xtheadvector_riscv64.go
	// rvasm_zvfh_riscv64.go
}
