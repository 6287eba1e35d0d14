package main

import (
	"os"
	"runtime"
	"syscall"
	"unsafe"
)

// useHugePages asks for the next size bytes of the heap in pages of 2 MiB. With small pages, faults
// take a third of a large assembly's time. The runtime has no setting for this, so it allocates
// the bytes without touching them, advises the kernel, and frees them for the allocations that follow.
func useHugePages(size int) {
	// Where the kernel refuses, the pages stay small.
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE)
	// With a second thread sweeping, GC would spin until that is done.
	threads := runtime.GOMAXPROCS(1)
	runtime.GC()
	runtime.GOMAXPROCS(threads)
}

// mapFile returns the first size bytes of a file, which stay mapped, and reports whether it could map them.
func mapFile(path string, size int) (string, bool) {
	f, err := os.Open(path)
	if err != nil {
		return "", false
	}
	defer f.Close()
	data, err := syscall.Mmap(int(f.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_PRIVATE|syscall.MAP_POPULATE)
	return unsafe.String(unsafe.SliceData(data), len(data)), err == nil
}
