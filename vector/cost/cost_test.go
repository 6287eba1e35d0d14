package cost_test

import (
	"testing"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/vector/cost"
	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/modeltest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMatMulsCostWhatTheCoresAllow(t *testing.T) {
	asmtest.QEMU.Path(t)
	asmtest.LLVMMCA.Path(t)
	t.Setenv("GOFLAGS", "-tags=purego")
	const size = 64
	n := modeltest.NewNet(17, 1)
	x := n.Input("x", size, size)
	for range 2 {
		x = n.Op("MatMul", nil, x, n.Weights(size, size, size))
	}
	program, err := graph.Compile(n.Done(n.Op("Softmax", nil, x)), graph.Options{})
	require.NoError(t, err)
	built, err := cost.Build(t.Context(), program)
	require.NoError(t, err)
	defer built.Close()

	for _, cpu := range cost.CPUs() {
		kernels, err := built.Kernels(t.Context(), cpu, nil)
		require.NoError(t, err)
		require.Len(t, kernels, 3)
		assert.InEpsilon(t, kernels[0].Cycles, kernels[1].Cycles, 0.001)
		// Each of the cores does 8 multiply-adds a cycle at the most, and an instruction at most VLEN/4.
		const mulAdds = size * size * size
		assert.InDelta(t, 1.4, float64(kernels[0].Cycles)/(mulAdds/8), 0.42, cpu.Name)
		assert.GreaterOrEqual(t, kernels[0].Vector, int64(mulAdds/(cpu.VLEN/4)))
		assert.Greater(t, kernels[0].Instructions, kernels[0].Vector)

		if cpu == cost.CPUs()[0] {
			whole, err := built.Run(t.Context(), cpu)
			require.NoError(t, err)
			assert.Equal(t, 2*kernels[0].Vector+kernels[2].Vector, whole.Vector)
			assert.InEpsilon(t, 2*kernels[0].Cycles+kernels[2].Cycles, whole.Cycles, 0.03)
		}
	}
}

func TestMissesAreThoseOfTheLinesThatAreTouched(t *testing.T) {
	asmtest.QEMU.Path(t)
	asmtest.LLVMMCA.Path(t)
	const rows, columns = 256, 128 // a tensor is four times the first cache, and three fit in the second
	const lines = rows * columns * 4 / 64
	n := modeltest.NewNet(17, 1)
	x := n.Op("Softmax", nil, n.Input("x", rows, columns))
	program, err := graph.Compile(n.Done(n.Op("LogSoftmax", nil, x)), graph.Options{})
	require.NoError(t, err)
	cpu := cost.CPUs()[0]
	built, err := cost.Build(t.Context(), program, cpu)
	require.NoError(t, err)
	defer built.Close()

	kernels, err := built.Kernels(t.Context(), cpu, nil)
	require.NoError(t, err)
	require.Len(t, kernels, 2)
	assert.InEpsilon(t, 2*lines, kernels[0].L2Misses, 0.02)
	assert.InEpsilon(t, 2*lines, kernels[1].L1Misses, 0.02)
	assert.InEpsilon(t, lines, kernels[1].L2Misses, 0.02, "its input is in the second cache")

	whole, err := built.Run(t.Context(), cpu)
	require.NoError(t, err)
	assert.Equal(t, whole.Cycles+7*whole.L1Misses+12*whole.L2Misses, whole.Charged)
	assert.InEpsilon(t, kernels[0].Plus(kernels[1]).Charged, whole.Charged, 0.02)
}

func TestMissingToolsAreNamed(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := cost.Build(t.Context(), &graph.Program{})
	assert.ErrorContains(t, err, "install Debian's qemu-user")
	assert.ErrorContains(t, err, "install Debian's llvm-22")
}
