//go:build !(linux && riscv64)

package jit

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"
)

// mapImage finds the same faults as on linux/riscv64, and then refuses.
func mapImage(im *image) ([]byte, error) {
	if err := im.write(make([]byte, im.ends[variableSegment])); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%w: the code is for linux/riscv64, and this is %s/%s",
		errors.ErrUnsupported, runtime.GOOS, runtime.GOARCH)
}

// No Module exists here to call these.

func unmap([]byte) error { return errors.ErrUnsupported }

func enter(uintptr, unsafe.Pointer, uintptr) { panic(errors.ErrUnsupported) }
