//go:build linux

package cpu

import (
	"syscall"
	"unsafe"
)

// detectVectors returns the bits in a vector register, or 0 unless the machine has RVV 1.0
// and the kernel keeps its state for this process; and the extensions that hwprobe lists.
func detectVectors() (vlen int, extensions uint64) {
	const (
		atHWCap, hwCapV                 = 16, 1 << ('V' - 'A')
		sysHWProbe, keyIMAExt0, imaExtV = 258, 4, 1 << 2
	)
	enabled := false
	for auxv := runtimeAuxv(); len(auxv) >= 2; auxv = auxv[2:] {
		enabled = enabled || auxv[0] == atHWCap && auxv[1]&hwCapV != 0
	}
	// Older kernels lack hwprobe, and some of them announce RVV 0.7.1 as V. Then probeVLEN decides.
	pair := [2]uint64{keyIMAExt0}
	_, _, errno := syscall.RawSyscall6(sysHWProbe, uintptr(unsafe.Pointer(&pair)), 1, 0, 0, 0, 0)
	if !enabled || errno == 0 && pair[1]&imaExtV == 0 {
		return 0, 0
	}
	return probeVLEN(), pair[1]
}

//go:linkname runtimeAuxv runtime.getAuxv
func runtimeAuxv() []uintptr

// probeVLEN asks for a vtype that only RVV 1.0 knows, and returns 0 if it is refused.
func probeVLEN() int
