package plan9

// IsReserved reports whether a name means something else to Go's assembler, such as
// a register, and so cannot be that of a symbol or an argument.
func IsReserved(name string) bool { return isReserved(name) }
