//go:build linux

package cpu

import (
	"syscall"
	"unsafe"
)

// detectVectors asks the kernel and the machine, and returns what [vectorProbe.decide] makes of their answers.
func detectVectors() (vlen, theadVLEN int, extensions uint64) {
	const (
		atHWCap, hwcapV = 16, 1 << ('V' - 'A')

		sysHWProbe                            = 258
		keyVendor, keyExtensions, keyTHead    = 0, 4, 11
		xtheadvector                          = 1 << 0
		getVectorControl, current, controlOff = 70, 3, 1
	)
	p := vectorProbe{tryRVV: probeVLEN, tryTHead: probeTHead}
	for auxv := runtimeAuxv(); len(auxv) >= 2; auxv = auxv[2:] {
		p.hwcapV = p.hwcapV || auxv[0] == atHWCap && auxv[1]&hwcapV != 0
	}
	control, _, errno := syscall.RawSyscall6(syscall.SYS_PRCTL, getVectorControl, 0, 0, 0, 0, 0)
	p.disabled = errno == 0 && control&current == controlOff

	// The kernel replaces a key that it does not know by -1.
	pairs := [...]struct{ key, value uint64 }{{key: keyVendor}, {key: keyExtensions}, {key: keyTHead}}
	_, _, errno = syscall.RawSyscall6(sysHWProbe, uintptr(unsafe.Pointer(&pairs)), uintptr(len(pairs)), 0, 0, 0, 0)
	if errno == 0 {
		p.hwprobe, p.vendor, p.extensions = true, pairs[0].value, pairs[1].value
		p.knowsTHead = pairs[2].key == keyTHead
		p.listsTHead = p.knowsTHead && pairs[2].value&xtheadvector != 0
	}

	// Each build tag adds a file with one method, so that none needs a second file for its absence.
	_, p.promisesZvfh = any(p).(interface{ builtWithZvfh() })
	_, p.promisesTHead = any(p).(interface{ builtWithXTheadVector() })
	return p.decide()
}

//go:linkname runtimeAuxv runtime.getAuxv
func runtimeAuxv() []uintptr

// probeTHead returns the VLEN if the machine computes a known answer with RVV 0.7.1, or else 0.
func probeTHead() int {
	lanes := [8]int8{1, 2, 3, -4, 5, -6, 7, -11}
	vlen := probeTHeadAnswer(&lanes)
	if vlen < 128 || lanes != [8]int8{8, 8, 8, 16, 25, 36, 49, 121} {
		return 0
	}
	return vlen
}

// probeVLEN asks for a vtype that only RVV 1.0 knows, and returns 0 if it is refused.
func probeVLEN() int

// probeTHeadAnswer squares the lanes, puts 8 in the first three, and returns the VLEN.
//
//go:noescape
func probeTHeadAnswer(lanes *[8]int8) int
