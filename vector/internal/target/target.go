// Package target describes the machines that code is made for: their dialects
// of vector instructions, and one table for each core with its caches and timings.
package target

import "fmt"

// A Dialect is the language that a function is lowered to.
type Dialect uint8

// The dialects.
const (
	Go    Dialect = iota // plain Go
	RVV1                 // the ratified vector extension, RVV 1.0
	THead                // its draft 0.7.1, which T-Head's C906 and C910 have
)

// MinVLEN is the least vector length that a machine of either vector dialect has.
const MinVLEN = 128

// String returns the name that a generated package's Backend gives for d.
func (d Dialect) String() string {
	switch d {
	case Go:
		return "go"
	case RVV1:
		return "rvv"
	case THead:
		return "xtheadvector"
	}
	return fmt.Sprintf("Dialect(%d)", d)
}

// LookupDialect returns the dialect whose String is name.
func LookupDialect(name string) (Dialect, bool) {
	for d := range THead + 1 {
		if d.String() == name {
			return d, true
		}
	}
	return Go, false
}

// Resolve returns the dialect that d stands for beside that VLEN: a length with no dialect means RVV 1.0.
func Resolve(d Dialect, vlen int) Dialect {
	if d == Go && vlen != 0 {
		return RVV1
	}
	return d
}
