package cpu

import (
	"slices"
	"strings"

	"github.com/rvasm/rvasm/riscv"
)

// Implied reports whether each Linux machine with V has ext.
func Implied(ext riscv.Ext) bool {
	switch ext {
	case 0, riscv.ExtZicbop, riscv.ExtZihintntl, riscv.ExtZihintpause: // hints do nothing where they are unknown
		return true
	}
	return baseline.Has(ext)
}

var baseline = riscv.ISA{}.With(riscv.ExtI, riscv.ExtM, riscv.ExtA, riscv.ExtD, riscv.ExtZifencei, riscv.ExtV)

// listed has the extensions of Linux's RISCV_HWPROBE_KEY_IMA_EXT_0, one for each bit from 0 to 63.
const listed = `
	d c v zba zbb zbs zicboz zbc
	zbkb zbkc zbkx zknd zkne zknh zksed zksh
	zkt zvbb zvbc zvkb zvkg zvkned zvknha zvknhb
	zvksed zvksh zvkt zfh zfhmin zihintntl zvfh zvfhmin
	zfa ztso zacas zicond zihintpause zve32x zve32f zve64x
	zve64f zve64d zimop zca zcb zcd zcf zcmop
	zawrs supm zicntr zihpm zfbfmin zvfbfmin zvfbfwma zicbom
	zaamo zalrsc zabha zalasr zicbop zilsd zclsd zicfilp`

// Mask returns the bits of hwprobe of which each shows that the machine has one
// of the extensions, by naming it or one that implies it. It is 0 if Linux cannot tell.
func Mask(anyOf ...riscv.Ext) (mask uint64) {
	for bit, name := range strings.Fields(listed) {
		ext, known := riscv.LookupExt(name)
		if known && slices.ContainsFunc(anyOf, riscv.ISA{}.With(ext).Has) {
			mask |= 1 << bit
		}
	}
	return mask
}

// Masks returns a [Mask] for each of the extensions, and one for each pair of which either will do.
func Masks(extensions []riscv.Ext, pairs [][2]riscv.Ext) (masks []uint64) {
	for _, ext := range extensions {
		masks = append(masks, Mask(ext))
	}
	for _, pair := range pairs {
		masks = append(masks, Mask(pair[:]...))
	}
	return masks
}
