package obj

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProgSize(t *testing.T) {
	assert.LessOrEqual(t, unsafe.Sizeof(Prog{}), uintptr(96))
}

func TestFreedProgsComeBackZero(t *testing.T) {
	var ctxt Link
	fill := func() {
		for range 1000 {
			p := ctxt.NewProg()
			if *p != (Prog{}) {
				t.Fatal("NewProg returned a Prog that is in use")
			}
			p.As = ANOP
		}
		ctxt.FreeProgs()
	}
	fill()
	assert.Zero(t, testing.AllocsPerRun(3, fill))
}

func TestLookupKeepsNamespacesApart(t *testing.T) {
	var ctxt Link
	assert.Same(t, ctxt.Lookup("f"), ctxt.LookupABI("f", ABI0))
	assert.NotSame(t, ctxt.Lookup("f"), ctxt.LookupABI("f", ABIInternal))
	assert.NotSame(t, ctxt.Lookup("f"), ctxt.LookupStatic("f"))
}

func TestDiagnostics(t *testing.T) {
	var ctxt Link
	require.NoError(t, ctxt.Err())
	pos := Pos{File: ctxt.File("a.s"), Line: 3}
	ctxt.Errorf(pos, "one")
	ctxt.Errorf(pos, "one")
	ctxt.Errorf(pos, "two")
	ctxt.Errorf(Pos{}, "three")
	assert.EqualError(t, ctxt.Err(), "a.s:3: one\na.s:3: two\nthree")
}
