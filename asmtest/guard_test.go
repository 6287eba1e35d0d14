//go:build unix

package asmtest

import (
	"runtime/debug"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
)

// A recorder notes how a test would have ended.
type recorder struct {
	testing.TB
	outcome *string
}

func (r recorder) Errorf(string, ...any) { *r.outcome = "failed" }
func (r recorder) Fatalf(string, ...any) { *r.outcome = "failed" }
func (r recorder) Skipf(string, ...any) {
	if *r.outcome == "" {
		*r.outcome = "skipped"
	}
}

func element(buffer []float32, i int) *float32 {
	return (*float32)(unsafe.Add(unsafe.Pointer(&buffer[0]), 4*i))
}

func TestGuardPagesFault(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	data := []float32{1, 2, 3}
	atEnd, atStart := Guarded(t, data, End), Guarded(t, data, Start)
	assert.Equal(t, data, atEnd)
	assert.Panics(t, func() { data[0] = *element(atEnd, 3) })
	assert.Panics(t, func() { data[0] = *element(atStart, -1) })
	assert.Empty(t, Guarded(t, data[:0], End))
}

func TestWriteOnTheOtherSideFails(t *testing.T) {
	var outcome string
	t.Run("", func(t *testing.T) { *element(Guarded(recorder{t, &outcome}, []float32{1}, End), -1) = 0 })
	assert.Equal(t, "failed", outcome)
}

func TestMissingToolFailsOnlyInCI(t *testing.T) {
	for ci, want := range map[string]string{"": "skipped", "1": "failed"} {
		t.Setenv("CI", ci)
		var outcome string
		Tool{[]string{"no-such-tool"}, "none"}.Path(recorder{t, &outcome})
		assert.Equal(t, want, outcome)
	}
}
