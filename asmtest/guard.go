package asmtest

import (
	"os"
	"testing"
	"unsafe"
)

// Number is the element types of a guarded buffer.
type Number interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint | ~float32 | ~float64
}

// An Edge is an end of a buffer.
type Edge int

// The two ends.
const (
	End Edge = iota
	Start
)

// Guarded returns a copy of data that lies between two pages which fault when
// touched. It is flush with the page at the given edge; the rest of its own
// pages holds a pattern, and the test fails at its end if that has changed. So
// one run finds stray writes on both sides, and a run for each edge finds stray reads.
//
// On systems other than Unix there is only the pattern.
func Guarded[T Number](t testing.TB, data []T, edge Edge) []T {
	t.Helper()
	const pattern = 0xff // a NaN in any floating-point format, which shows in results
	page := os.Getpagesize()
	size := len(data) * int(unsafe.Sizeof(data[0]))
	memory := guardedPages(t, (size/page+1)*page)
	for i := range memory {
		memory[i] = pattern
	}
	start := 0
	if edge == End {
		start = len(memory) - size
	}
	t.Cleanup(func() {
		for i, b := range memory {
			if b != pattern && (i < start || i >= start+size) {
				t.Errorf("a write at byte %d of a buffer of %d bytes", i-start, size)
				return
			}
		}
	})
	buffer := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory[start:]))), len(data))
	copy(buffer, data)
	return buffer
}
