package conv_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/op"
	"github.com/rvasm/rvasm/vector/internal/optest"
)

// codeSize returns the bytes of the functions of c, and those of the longest innermost loop that runs for each input.
func codeSize(t *testing.T, c op.Call, vlen int) (total, loop int) {
	pkg := vector.NewPackage("size")
	plan, err := op.Build(pkg, "k", c, vector.Target{VLEN: vlen})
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
	r := optest.Sampler{Rand: rand.New(rand.NewPCG(3, 4))}
	for range 60 {
		window, channels := same(r.OneOf(7, 28, 56), r.OneOf(1, 3, 3, 5, 7)), r.OneOf(1, 3, 8, 24, 32, 72)
		l := channelsLast(window, window, channels, r.OneOf(8, 16, 24, 64))
		if r.IntN(3) == 0 {
			l.Groups, l.out = channels, channels
		}
		if r.IntN(3) == 0 {
			l = l.pooled(2, 2)
		}
		c := l.sample(r).Call()
		c.Expr, c.Operands = expr.Relu(expr.Result(vector.Float32)), nil
		vlen := r.OneOf(128, 256, 512)
		total, loop := codeSize(t, c, vlen)
		require.LessOrEqual(t, loop, 8<<10, "VLEN %d: %s", vlen, c.Key())
		require.LessOrEqual(t, total, 64<<10, "VLEN %d: %s", vlen, c.Key())
	}
}
