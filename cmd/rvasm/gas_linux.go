package main

import (
	"os"
	"syscall"
	"unsafe"
)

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
