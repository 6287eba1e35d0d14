//go:build xtheadvector

package cpu

func (vectorProbe) builtWithXTheadVector() {}
