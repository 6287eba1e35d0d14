package cost_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/cost"
	"github.com/rvasm/rvasm/vector/gopkg"
)

const doubler = `package main

//go:noinline
func mark() {}

func main() {
	x := make([]float32, 3200)
	mark()
	double(x)
	mark()
}
`

func TestRegionsCountInstructionsOfBothDialects(t *testing.T) {
	asmtest.LLVMMCA.Path(t)
	asmtest.THeadCPU().Emulator(t)
	p := vector.NewPackage("main")
	f := p.Func("double(x []float32)")
	x := f.Slice("x")
	f.VectorLMUL(8).Strip(x.Len(), func(s vector.Strip) { s.Store(x, s.Mul(s.Load(x), vector.Const(2))) })
	dir := asmtest.WriteFiles(t, map[string]string{"go.mod": "module m\ngo 1.26\n", "main.go": doubler})
	require.NoError(t, gopkg.Write(dir, p))
	program := asmtest.Build(t, dir, asmtest.THeadCPU().BuildFlags()...)

	for _, name := range []string{"p670", "c906"} {
		cpu, err := cost.LookupCPU(name)
		require.NoError(t, err)
		costs, err := cost.Regions(t.Context(), cpu, program)
		require.NoError(t, err)
		require.Len(t, costs, 1)
		const strips, each = 3200 / 32, 3 // a load, a product and a store
		assert.InDelta(t, strips*each, costs[0].Vector, 10, name)
		assert.Equal(t, name == "p670", cpu.HasModel())
		assert.Equal(t, cpu.HasModel(), costs[0].Cycles > 0)
	}
}
