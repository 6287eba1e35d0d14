package obj

import (
	"syscall"
	"unsafe"
)

// prefault asks for all of a large slab's pages at once, which takes half the
// time of a fault for each. A kernel that cannot do so leaves them to the faults.
func prefault(slab []Prog) {
	const madvPopulateWrite = 23
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&slab[0])), len(slab)*int(unsafe.Sizeof(Prog{})))
	_ = syscall.Madvise(bytes, madvPopulateWrite)
}
