//go:build zvfh

package cpu

func (vectorProbe) builtWithZvfh() {}
