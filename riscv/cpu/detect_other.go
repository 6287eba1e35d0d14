//go:build !(linux && riscv64)

package cpu

func detectVectors() (vlen, theadVLEN int, extensions uint64) { return vectorProbe{}.decide() }
