// Package cpu finds out whether vector code may run. Generated packages must
// not import rvasm, so they get a copy of its source.
package cpu

import (
	_ "embed"
	"strings"
)

// Detect returns the bits in a vector register, or 0 if RVV 1.0 cannot be used, and the [Bits] of the extensions.
func Detect() (vlen int, extensions uint64) { return detectVectors() }

var (
	//go:embed detect_riscv64.go
	goSource string
	//go:embed detect_riscv64.s
	assembly string
)

// Source returns the imports and declarations of func detectVectors, which is [Detect] for
// linux/riscv64, and the assembly that it calls, which needs textflag.h.
func Source() (decls, text string) {
	_, decls, _ = strings.Cut(goSource, "package cpu")
	_, text, _ = strings.Cut(assembly, `"textflag.h"`)
	return decls, text
}
