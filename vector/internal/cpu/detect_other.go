//go:build !(linux && riscv64)

package cpu

func detectVLEN() int { return 0 }
