package runner

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"unsafe"
)

const canMap = true

func mapPages(n int) []byte {
	data, err := syscall.Mmap(-1, 0, n, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		panic(fmt.Sprintf("cannot allocate %d bytes: %v", n, err))
	}
	return data
}

func unmapPages(data []byte) {
	_ = syscall.Munmap(data) // it fails only for memory that was not mapped
}

// isFileBacked reports whether a file holds data, so that Linux can read its pages again.
// That is not so in a program that has unpacked itself.
func isFileBacked(data string) bool {
	address := uintptr(unsafe.Pointer(unsafe.StringData(data)))
	maps, _ := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(maps)) {
		var start, end uintptr
		var access, offset, device, inode string
		_, err := fmt.Sscanf(line, "%x-%x %s %s %s %s", &start, &end, &access, &offset, &device, &inode)
		if err == nil && start <= address && address+uintptr(len(data)) <= end {
			return inode != "0" && !strings.Contains(access, "w")
		}
	}
	return false
}

// dropPages takes the whole pages within data, which must be backed by a file, out of the process's memory.
func dropPages(data string) {
	page := uintptr(os.Getpagesize())
	bytes := unsafe.Slice(unsafe.StringData(data), len(data))
	skip := -uintptr(unsafe.Pointer(unsafe.StringData(data))) % page
	if uintptr(len(bytes)) >= skip+page {
		bytes = bytes[skip:]
		_ = syscall.Madvise(bytes[:uintptr(len(bytes))/page*page], syscall.MADV_DONTNEED) // it is only advice
	}
}
