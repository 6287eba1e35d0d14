package gopkg_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/gopkg"
)

func scale(f *vector.Func) *vector.Func {
	x := f.Slice("x")
	f.Strip(f.Scalar("n"), func(s vector.Strip) { s.Store(x, s.Sqrt(s.Load(x))) })
	return f
}

const program = `package main

import "fmt"

func main() {
	x := []float32{256, 65536}
	Root(x, 2)
	if machineVLEN >= 256 {
		wide(&x[0], 2)
	} else {
		plain(&x[0], 1)
	}
	fmt.Println(Backend(), machineVLEN, x)
}
`

func TestBackends(t *testing.T) {
	dir := asmtest.WriteFiles(t, map[string]string{"go.mod": "module m\ngo 1.26\n", "main.go": program})
	p := vector.NewPackage("main")
	require.NoError(t, gopkg.Package{
		Name:  "main",
		Funcs: []*vector.Func{scale(p.Func("Root(x []float32, n int)"))},
		Bare: []*vector.Func{
			scale(p.Func("plain(x *float32, n int)")),
			scale(p.FuncFor(vector.Target{VLEN: 256}, "wide(x *float32, n int)")),
		},
	}.Write(dir))

	exe := asmtest.Build(t, dir)
	assert.Equal(t, "go 0 [4 256]\n", asmtest.CPU{}.Run(t, exe))
	assert.Equal(t, "rvv 128 [4 256]\n", asmtest.CPU{VLEN: 128}.Run(t, exe))
	assert.Equal(t, "rvv 1024 [4 16]\n", asmtest.CPU{VLEN: 1024}.Run(t, exe))
	assert.Equal(t, "go 0 [4 256]\n", asmtest.CPU{VLEN: 256}.Run(t, asmtest.Build(t, dir, "-tags=purego")))
	asmtest.Output(t, asmtest.GoCommand(t, dir, "vet"))

	host := asmtest.Go.Command(t, "run", ".")
	host.Dir = dir
	assert.Equal(t, "go 0 [4 256]\n", asmtest.Output(t, host))
}

// Names of the user's that mean something to the assembler, to the wrapper or to each other.
func TestBuildsEverywhere(t *testing.T) {
	p := vector.NewPackage("names")
	for _, signature := range []string{
		"Sum(x []float32, n, g, X5, NOSPLIT, x_len, ret, größe int)",
		"sum(x []float32, n, len, panic, fault, r0, math int) (ok bool, _ uint)",
	} {
		f := scale(p.Func(signature))
		f.Doc("go:build never\n*/ two lines")
		if f.Name() == "sum" {
			f.Return(f.True(), vector.Const(uint64(1)<<63))
		}
	}
	dir := asmtest.WriteFiles(t, map[string]string{"go.mod": "module names\ngo 1.26\n"})
	require.NoError(t, gopkg.Write(dir, p))
	systems := []string{"linux/riscv64"}
	if asmtest.Long() { // each needs its own standard library
		systems = append(systems, "linux/386", "freebsd/riscv64", "windows/amd64",
			"darwin/arm64", "js/wasm", "plan9/arm")
	}
	for _, system := range systems {
		goos, goarch, _ := strings.Cut(system, "/")
		for _, verb := range []string{"build", "vet"} {
			cmd := asmtest.GoCommand(t, dir, verb)
			cmd.Env = append(cmd.Env, "GOOS="+goos, "GOARCH="+goarch)
			asmtest.Output(t, cmd)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, build := range map[string]func(p *vector.Package){
		"another use for the name Backend": func(p *vector.Package) { p.Func("Backend()") },
		"another use for the name min":     func(p *vector.Package) { p.Func("min()") },
		"another use for the name fGo":     func(p *vector.Package) { p.Func("F(fGo int)") },
		"has no parameter":                 func(p *vector.Package) { p.Func("F()").Slice("x") },
		"name a function with Func.Fallback": func(p *vector.Package) {
			p.Func("F()").Raw(riscv.APAUSE, vector.None)
		},
		"promise it with Func.Assume": func(p *vector.Package) {
			f := p.Func("F()")
			f.Fallback("g")
			f.Raw(riscv.ASFENCEWINVAL, vector.None)
		},
	} {
		p, dir := vector.NewPackage("p"), filepath.Join(t.TempDir(), "p")
		build(p)
		err := gopkg.Write(dir, p)
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "gopkg_test.go:")
		assert.NoDirExists(t, dir)
	}
}
