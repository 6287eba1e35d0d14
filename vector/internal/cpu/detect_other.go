//go:build !(linux && riscv64)

package cpu

func detectVectors() (vlen int, extensions uint64) { return 0, 0 }
