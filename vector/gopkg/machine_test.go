package gopkg_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/gopkg"
)

func write(t *testing.T, p gopkg.Package, main string) string {
	dir := asmtest.WriteFiles(t, map[string]string{"go.mod": "module m\ngo 1.26\n", "main.go": main})
	require.NoError(t, p.Write(dir))
	return dir
}

func TestAddedCodeAsksAboutTheMachine(t *testing.T) {
	wide, thead := vector.Target{VLEN: 256}, vector.Target{VLEN: 128, Dialect: vector.THead}
	p := vector.NewPackage("main")
	dir := write(t, gopkg.Package{
		Name:    "main",
		Bare:    []*vector.Func{scale(p.FuncFor(thead, "root(x *float32, n int)"))},
		Targets: []vector.Target{wide},
	}, fmt.Sprintf(`package main
		import "fmt"
		var wide, thead, float16 = %s, %s, %s
		func main() {
			x := float32(16)
			if thead {
				root(&x, 1)
			}
			fmt.Print(Backend(), " ", wide, float16, x)
		}`, gopkg.Runs(wide), gopkg.Runs(thead), gopkg.Float16))

	tagged := asmtest.Build(t, dir, "-tags=zvfh,xtheadvector")
	expect := func(cpu asmtest.CPU, program, want string) {
		t.Run(cpu.String(), func(t *testing.T) { assert.Equal(t, want, cpu.Run(t, program)) })
	}
	expect(asmtest.CPU{VLEN: 128}, tagged, "go false true 16")
	expect(asmtest.CPU{VLEN: 256}, tagged, "rvv true true 16")
	expect(asmtest.THeadCPU(), tagged, "xtheadvector false true 4")
	plain := asmtest.Build(t, dir)
	expect(asmtest.CPU{}, plain, "go false false 16")
	expect(asmtest.RecentCPU(), plain, "rvv true true 16")
	expect(asmtest.THeadCPU(), plain, "go false false 16")
	asmtest.Output(t, asmtest.GoCommand(t, dir, "vet", "-tags=zvfh,xtheadvector"))
}

func TestEitherExtensionWillDo(t *testing.T) {
	cpu := asmtest.RecentCPU()
	cpu.Emulator(t)
	f := vector.NewPackage("main").Func("andNot(x, y int64) int64")
	f.Fallback("minusOne")
	f.Return(f.Raw(riscv.AANDN, vector.Int64, f.Scalar("x"), f.Scalar("y")))
	program := asmtest.Build(t, write(t, gopkg.Package{Name: "main", Funcs: []*vector.Func{f}}, `package main
		import "fmt"
		func minusOne(x, y int64) int64 { return -1 }
		func main() { fmt.Print(andNot(7, 2)) }`))
	for extensions, want := range map[string]string{
		"zbb=true,zbkb=false":  "5",
		"zbb=false,zbkb=true":  "5",
		"zbb=false,zbkb=false": "-1",
	} {
		cmd := cpu.Command(t, program)
		cmd.Env = append(cmd.Env, "QEMU_CPU=rv64,v=true,"+extensions)
		assert.Equal(t, want, asmtest.Output(t, cmd), extensions)
	}
}
