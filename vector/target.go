package vector

import (
	"fmt"

	"github.com/rvasm/rvasm/vector/internal/target"
)

// A Target is the machine that a function is tuned for.
// The zero Target stands for plain Go.
type Target struct {
	// VLEN is the length in bits of a vector register. The code is also right on any longer one.
	VLEN int
	// Dialect is the set of vector instructions. If it is left out, a VLEN means RVV 1.0.
	Dialect Dialect
}

// A Dialect is a language that functions are lowered to. Its String is "go", "rvv" or "xtheadvector".
type Dialect = target.Dialect

// The dialects.
const (
	Go    = target.Go    // plain Go
	RVV1  = target.RVV1  // the ratified vector extension, RVV 1.0
	THead = target.THead // its draft 0.7.1, which T-Head's C906 and C910 have
)

// maxVLEN is the greatest vector length that the V extension allows.
const maxVLEN = 1 << 16

// IsGo reports whether t stands for plain Go.
func (t Target) IsGo() bool { return t.VLEN == 0 }

// leastVLEN returns the VLEN that a function for t may count on.
func (t Target) leastVLEN() int { return max(t.VLEN, target.MinVLEN) }

func (t Target) check() error {
	switch {
	case t == Target{}:
		return nil
	case t.Dialect > THead:
		return fmt.Errorf("there is no %v", t.Dialect)
	case t.VLEN < target.MinVLEN || t.VLEN > maxVLEN || t.VLEN&(t.VLEN-1) != 0:
		return fmt.Errorf("VLEN %d is not a power of two from %d to %d", t.VLEN, target.MinVLEN, maxVLEN)
	}
	return nil
}
