package jit

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"
)

func mapImage(im *image) ([]byte, error) {
	const writable = unix.PROT_READ | unix.PROT_WRITE
	memory, err := unix.Mmap(-1, 0, im.ends[variableSegment], writable, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	if err = im.write(memory); err == nil {
		err = seal(memory[:im.ends[constantSegment]], memory[:im.ends[codeSegment]])
	}
	if err != nil {
		return nil, errors.Join(err, unmap(memory))
	}
	return memory, nil
}

// seal ends writing to readOnly, and makes code, a part of it, runnable on every core.
func seal(readOnly, code []byte) error {
	if err := unix.Mprotect(readOnly, unix.PROT_READ); err != nil {
		return err
	}
	if err := unix.Mprotect(code, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		return err
	}
	const allThreads = 0
	start := address(code)
	_, _, errno := unix.Syscall(unix.SYS_RISCV_FLUSH_ICACHE, start, start+uintptr(len(code)), allThreads)
	if errno != 0 {
		return errno
	}
	return nil
}

func unmap(memory []byte) error { return unix.Munmap(memory) }

// enter calls the code at entry with a copy of the size bytes at frame as its
// arguments, and then copies them back.
//
//go:noescape
func enter(entry uintptr, frame unsafe.Pointer, size uintptr)
