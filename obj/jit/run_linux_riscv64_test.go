package jit_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/jit"
	. "github.com/rvasm/rvasm/riscv"
)

func load(t testing.TB, funcs ...*Func) *jit.Module {
	for _, f := range funcs {
		require.NoError(t, f.Assemble(GoOptions{}))
	}
	module, err := jit.Load(funcs[0].Sym)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, module.Close()) })
	return module
}

// sumModule has func sum(x []int64) int64. It fills a frame of nearly MaxStack
// with junk, and then calls a helper for the adding.
func sumModule(t testing.TB) *jit.Module {
	const frame = jit.MaxStack - 8
	var ctxt obj.Link
	f := NewFunc(&ctxt, "sum", obj.AttrNoSplit, frame, 32)
	f.Add(AMOV, REG_X5, AddressOf(Local("junk", -frame)))
	f.Add(AMOV, REG_X6, AddressOf(Local("end", 0)))
	fill := f.Add(AMOV, Mem(REG_X5, 0), REG_X5)
	f.Add(AADDI, REG_X5, REG_X5, Imm(8))
	f.Add(ABNE, REG_X5, REG_X6, fill)
	f.Add(AMOV, REG_X10, Param("x_base", 0))
	f.Add(AMOV, REG_X11, Param("x_len", 8))
	f.Add(obj.ACALL, ctxt.Lookup("add"))
	f.Add(AMOV, Param("ret", 24), REG_X12)
	f.Add(obj.ARET)

	add := NewFunc(&ctxt, "add", obj.AttrNoSplit, 0, 0)
	add.Add(AMOV, REG_X12, Imm(0))
	loop := add.Add(AMOV, REG_X13, Mem(REG_X10, 0))
	add.Add(AADD, REG_X12, REG_X12, REG_X13)
	add.Add(AADDI, REG_X10, REG_X10, Imm(8))
	add.Add(AADDI, REG_X11, REG_X11, Imm(-1))
	add.Add(ABNEZ, REG_X11, loop)
	add.Add(obj.ARET)
	return load(t, f, add)
}

type sumFrame struct {
	x   []int64
	ret int64
}

// atDepth runs f with that many frames below it, so that the stack grows at different points.
func atDepth(depth int, f func()) {
	if depth == 0 {
		f()
		return
	}
	atDepth(depth-1, f)
}

func TestSurvivesTheRuntime(t *testing.T) {
	sum, err := sumModule(t).Func("sum")
	require.NoError(t, err)
	var profile bytes.Buffer
	require.NoError(t, pprof.StartCPUProfile(&profile))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)

	var workers sync.WaitGroup
	deadline := time.Now().Add(time.Second)
	running := func(round, least int) bool { return round < least || time.Now().Before(deadline) }
	workers.Go(func() {
		for round := 0; running(round, 5); round++ {
			runtime.GC()
		}
	})
	for range 3 {
		workers.Go(func() {
			for round := 0; running(round, 50); round++ {
				var fresh sync.WaitGroup // a new goroutine has a small stack
				fresh.Go(func() {
					atDepth(round%400, func() {
						onStack := [3]int64{1, 2, int64(round)}
						onHeap := append(make([]int64, 5000), onStack[:]...)
						for _, frame := range [...]sumFrame{{x: onStack[:]}, {x: onHeap}} {
							assert.NoError(t, jit.Call(sum, &frame))
							assert.Equal(t, int64(round+3), frame.ret)
						}
					})
				})
				fresh.Wait()
			}
		})
	}
	workers.Wait()
	pprof.StopCPUProfile()
	runtime.ReadMemStats(&after)
	assert.GreaterOrEqual(t, after.NumGC, before.NumGC+5)
	assert.NotZero(t, profile.Len())
}

func TestCallChecksAndAllocatesNothing(t *testing.T) {
	module := sumModule(t)
	sum, err := module.Func("sum")
	require.NoError(t, err)
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		x := [2]int64{1, 2}
		_ = jit.Call(sum, &sumFrame{x: x[:]})
	}))
	assert.ErrorContains(t, jit.Call(sum, new(int64)), "sum has 32 bytes of arguments and results, not 8")
	_, err = jit.Bind[func([]int64)](module, "sum")
	assert.ErrorContains(t, err, "not 24")
	_, err = module.Func("product")
	assert.ErrorContains(t, err, `no function "product"`)

	maps, err := os.ReadFile("/proc/self/maps")
	require.NoError(t, err)
	assert.NotContains(t, string(maps), " rwx")

	require.NoError(t, module.Close())
	assert.ErrorIs(t, jit.Call(sum, new(sumFrame)), jit.ErrClosed)
}

func TestDataAndSmallResults(t *testing.T) {
	var ctxt obj.Link
	table := &obj.LSym{
		Name: "table", Type: obj.SRODATA, P: binary.LittleEndian.AppendUint64(make([]byte, 3000), 40), Size: 3008,
	}
	pointer := &obj.LSym{
		Name: "pointer", Type: obj.SRODATA, Size: 8, R: []obj.Reloc{{Type: obj.R_ADDR, Siz: 8, Sym: table, Add: 3000}},
	}
	total := &obj.LSym{Name: "total", Type: obj.SNOPTRBSS, Size: 8}

	// func next(step int8) int16 { total += step; return total + *pointer }
	f := NewFunc(&ctxt, "next", obj.AttrNoSplit, 0, 10)
	f.Add(AMOVB, REG_X5, Param("step", 0))
	f.Add(AMOV, REG_X6, total)
	f.Add(AADD, REG_X6, REG_X6, REG_X5)
	f.Add(AMOV, total, REG_X6)
	f.Add(AMOV, REG_X7, pointer)
	f.Add(AMOV, REG_X7, Mem(REG_X7, 0))
	f.Add(AADD, REG_X6, REG_X6, REG_X7)
	f.Add(AMOVH, Param("ret", 8), REG_X6)
	f.Add(obj.ARET)
	next, err := jit.Bind[func(int8) int16](load(t, f), "next")
	require.NoError(t, err)
	assert.Equal(t, []int16{45, 42}, []int16{next(5), next(-3)})
}

func TestVectorCode(t *testing.T) {
	vlen := os.Getenv("ASMTEST_VLEN")
	if vlen == "" || vlen == "0" {
		t.Skip("not known to have the vector extension")
	}
	f := NewFunc(new(obj.Link), "double", obj.AttrNoSplit, 0, 8)
	f.Add(AMOV, REG_X10, Param("x", 0))
	f.Add(AVSETIVLI, REG_ZERO, Imm(4), NewVType(E32, M1, TA|MA))
	f.Add(AVLE32V, REG_V1, Mem(REG_X10, 0))
	f.Add(AVFADDVV, REG_V1, REG_V1, REG_V1)
	f.Add(AVSE32V, REG_V1, Mem(REG_X10, 0))
	f.Add(obj.ARET)
	double, err := jit.Bind[func(*[4]float32)](load(t, f), "double")
	require.NoError(t, err)
	x := [4]float32{1, 2, 3, 4}
	double(&x)
	assert.Equal(t, [4]float32{2, 4, 6, 8}, x)
}
