package kernel_test

import (
	"math/rand/v2"
	"testing"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/kernel"
	"github.com/stretchr/testify/require"
)

// codeSize returns the bytes of the functions of op, and those of the longest innermost loop that runs for each input.
func codeSize(t *testing.T, op kernel.Op, vlen int) (total, loop int) {
	pkg := vector.NewPackage("size")
	plan, err := kernel.Build(pkg, "k", op, vector.Target{VLEN: vlen})
	require.NoError(t, err)
	runs := map[*vector.Func]bool{}
	for _, step := range plan.Run {
		runs[step.Func] = true
	}
	for _, f := range pkg.Funcs() {
		ctxt := new(obj.Link)
		sym := ctxt.Lookup(f.Name())
		require.NoError(t, f.Progs(ctxt, sym))
		riscv.Assemble(ctxt, sym, riscv.GoOptions{})
		require.NoError(t, ctxt.Err())
		total += len(sym.P)
		lastBackEdge := int32(-1)
		for p := sym.Func.Text; p != nil && runs[f]; p = p.Link {
			if p.Target != nil && p.Target.Pc <= p.Pc {
				if p.Target.Pc > lastBackEdge {
					loop = max(loop, int(p.Pc-p.Target.Pc))
				}
				lastBackEdge = p.Pc
			}
		}
	}
	return total, loop
}

// The cycle models have no instruction cache, so nothing else would notice code that outgrows one.
func TestCodeFitsTheInstructionCache(t *testing.T) {
	r := sampler{rand.New(rand.NewPCG(3, 4))}
	for range 60 {
		size, channels := r.oneOf(1, 3, 3, 5, 7), r.oneOf(1, 3, 8, 24, 32, 72)
		c := kernel.Conv{Batch: 1, Groups: 1, InChannels: channels, OutChannels: r.oneOf(8, 16, 24, 64), Y: same(r.oneOf(7, 28, 56), size)}
		if c.X = c.Y; r.IntN(3) == 0 {
			c.Groups, c.OutChannels = channels, channels
		}
		if r.IntN(3) == 0 {
			c.PoolY, c.PoolX = 2, 2
		}
		c = r.conv(channelsLast(c)).Op.(kernel.Conv)
		c.Epilogue = kernel.Epilogue{Expr: kernel.Relu(kernel.Result())}
		vlen := r.oneOf(128, 256, 512)
		total, loop := codeSize(t, c, vlen)
		require.LessOrEqual(t, loop, 8<<10, "VLEN %d: %+v", vlen, c)
		require.LessOrEqual(t, total, 64<<10, "VLEN %d: %+v", vlen, c)
	}
}
