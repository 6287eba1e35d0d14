package togo

import (
	"fmt"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

var bitFunctions = [...]string{
	ir.RotateLeft: "RotateLeft", ir.OnesCount: "OnesCount", ir.ReverseBytes: "ReverseBytes",
	ir.LeadingZeros: "LeadingZeros", ir.TrailingZeros: "TrailingZeros",
}

// ofBits calls the operation's namesake in math/bits.
func (l *lowering) ofBits(c calculation) string {
	if c.code == ir.ReverseBytes && c.to.Bits() == 8 {
		return c.args[0]
	}
	args := fmt.Sprintf("%v(%s)", ir.Unsigned(c.to), c.args[0])
	if c.code == ir.RotateLeft {
		args += fmt.Sprintf(", int(%s&%d)", c.args[1], c.to.Bits()-1)
	}
	l.use("math/bits")
	return fmt.Sprintf("%v(bits.%s%d(%s))", c.to, bitFunctions[c.code], c.to.Bits(), args)
}

func (l *lowering) mulHigh(elem ir.Elem, x, y string) string {
	if elem.Bits() < 64 {
		return fmt.Sprintf("%v(%[2]v(%[3]s) * %[2]v(%[4]s) >> %[5]d)", elem, ir.Resized(elem, 64), x, y, elem.Bits())
	}
	l.use("math/bits")
	const high = "func(x, y uint64) uint64 { high, _ := bits.Mul64(x, y); return high }"
	if elem.IsUnsigned() {
		return fmt.Sprintf("%s(%s, %s)", high, x, y)
	}
	x, y = l.bind(x), l.bind(y)
	return fmt.Sprintf("int64(%s(uint64(%s), uint64(%s))) - %[2]s>>63&%[3]s - %[3]s>>63&%[2]s", high, x, y)
}

func carrylessMul(c calculation) (string, []string) {
	shifted := c.args[0] + " << i"
	if c.code == ir.CarrylessMulHigh {
		shifted = c.args[0] + " >> 1 >> (63 - i)"
	}
	loop := fmt.Sprintf("for i := range 64 {\n\t%s ^= %s & -(%s >> i & 1)\n}", c.out, shifted, c.args[1])
	return "uint64(0)", []string{loop}
}
