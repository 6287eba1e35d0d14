package obj

import (
	"syscall"
	"unsafe"
)

// Prefault returns a new slice that will soon be filled to its capacity. If that is large, it asks for all of
// its pages at once, which takes half the time of a fault for each.
func Prefault[T any](fresh []T) []T {
	const (
		madvPopulateWrite = 23
		leastBytes        = 32 << 10 // smaller objects share their pages
		pageSize          = 4 << 10  // the advice must start at a page
	)
	start := unsafe.Pointer(unsafe.SliceData(fresh))
	size := cap(fresh) * int(unsafe.Sizeof(fresh[0]))
	if size > leastBytes && uintptr(start)%pageSize == 0 {
		// A kernel that cannot do so leaves the pages to the faults.
		_ = syscall.Madvise(unsafe.Slice((*byte)(start), size), madvPopulateWrite)
	}
	return fresh
}
