//go:build !linux

package obj

func prefault([]Prog) {}
