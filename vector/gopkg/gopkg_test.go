package gopkg_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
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
		Bare:  []*vector.Func{scale(p.Func("plain(x *float32, n int)")), scale(p.FuncFor(vector.Target{VLEN: 256}, "wide(x *float32, n int)"))},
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
