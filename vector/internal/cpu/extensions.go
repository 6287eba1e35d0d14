package cpu

import (
	"strings"

	"github.com/rvasm/rvasm/riscv"
)

// Implied reports whether each Linux machine with V has ext.
func Implied(ext riscv.Ext) bool {
	switch ext {
	case 0, riscv.ExtI, riscv.ExtM, riscv.ExtA, riscv.ExtF, riscv.ExtD, riscv.ExtV, riscv.ExtZicsr, riscv.ExtZifencei,
		riscv.ExtZmmul, riscv.ExtZaamo, riscv.ExtZalrsc, riscv.ExtZve32x, riscv.ExtZve32f, riscv.ExtZve64x, riscv.ExtZve64f, riscv.ExtZve64d:
		return true
	case riscv.ExtZicbop, riscv.ExtZihintntl, riscv.ExtZihintpause: // hints do nothing where they are unknown
		return true
	}
	return false
}

// Bit returns the bit by which Linux's hwprobe announces ext, or 0 if it has none.
func Bit(ext riscv.Ext) uint64 {
	// They are in order from bit 3 of RISCV_HWPROBE_KEY_IMA_EXT_0.
	for i, name := range [...]string{
		"zba", "zbb", "zbs", "zicboz", "zbc", "zbkb", "zbkc", "zbkx", "zknd", "zkne", "zknh", "zksed", "zksh", "zkt",
		"zvbb", "zvbc", "zvkb", "zvkg", "zvkned", "zvknha", "zvknhb", "zvksed", "zvksh", "zvkt",
		"zfh", "zfhmin", "zihintntl", "zvfh", "zvfhmin", "zfa", "ztso", "zacas", "zicond", "zihintpause",
	} {
		if strings.EqualFold(name, ext.String()) {
			return 1 << (3 + i)
		}
	}
	return 0
}

// Bits returns the bits of all the extensions.
func Bits(extensions []riscv.Ext) (bits uint64) {
	for _, ext := range extensions {
		bits |= Bit(ext)
	}
	return bits
}
