package jit_test

import (
	"errors"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/obj/jit"
	. "github.com/rvasm/rvasm/riscv"
)

const native = runtime.GOOS == "linux" && runtime.GOARCH == "riscv64"

// caller returns an assembled function that calls the named ones.
func caller(t *testing.T, ctxt *obj.Link, name string, flags obj.Attribute, frame int64, callees ...string) *obj.LSym {
	f := NewFunc(ctxt, name, flags, frame, 0)
	for _, callee := range callees {
		f.Add(obj.ACALL, ctxt.Lookup(callee))
	}
	f.Add(obj.ARET)
	require.NoError(t, f.Assemble(GoOptions{}))
	return f.Sym
}

func TestLoadRefusals(t *testing.T) {
	var ctxt obj.Link
	const nosplit = obj.AttrNoSplit
	caller(t, &ctxt, "inner", nosplit, jit.MaxStack/2)
	for want, sym := range map[string]*obj.LSym{
		"missing is not defined":       caller(t, &ctxt, "a", nosplit, 0, "missing"),
		"b checks its stack":           caller(t, &ctxt, "b", 0, 64),
		"c is recursive":               caller(t, &ctxt, "c", nosplit, 0, "c"),
		"d needs 16400 bytes of stack": caller(t, &ctxt, "d", nosplit, jit.MaxStack/2, "inner"),
		"e has not been assembled":     NewFunc(&ctxt, "e", nosplit, 0, 0).Sym,
		"there is no function":         {Name: "v", Type: obj.SRODATA},
	} {
		_, err := jit.Load(sym)
		assert.ErrorContains(t, err, want)
	}
}

func TestOnRISCV(t *testing.T) {
	if native {
		t.Skip("the other tests run natively")
	}
	_, err := jit.Load(caller(t, new(obj.Link), "f", obj.AttrNoSplit, 0))
	assert.ErrorIs(t, err, errors.ErrUnsupported)

	out := asmtest.CPU{VLEN: 128}.Run(t, asmtest.BuildTest(t, "."), "-test.v")
	for _, name := range []string{"Example", "TestSurvivesTheRuntime", "TestVectorCode"} {
		assert.Contains(t, out, "--- PASS: "+name)
	}
}
