package togo

import (
	"fmt"
	"strings"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// A float16 is held as its bits. Its arithmetic is done in float64, which is so
// much wider that rounding the result again gives what rounding once would.

const (
	toFloat16   = "Float16Bits"
	fromFloat16 = "Float16FromBits"
)

// declareHelpers starts the body with the conversions as closures, which are dropped if nothing calls them.
func (l *lowering) declareHelpers() {
	source := strings.ReplaceAll(ir.Float16Source, "\r", "")
	for _, name := range []string{toFloat16, fromFloat16} {
		_, text, _ := strings.Cut(source, "func "+name)
		text, _, _ = strings.Cut(text, "\n}\n")
		l.use("math")
		l.add(name, "%s := func%s\n}", name, text)
	}
}

func (l *lowering) widenFloat16(x string) string {
	return fmt.Sprintf("float64(%s(%s))", l.use(fromFloat16), x)
}

// withFloat16 is [lowering.operation] for an operation that reads or gives a float16.
func (l *lowering) withFloat16(c calculation) (string, []string) {
	x, y := c.args[0], c.args[len(c.args)-1]
	switch c.code {
	case ir.Copy, ir.Declare, ir.Select, ir.Reinterpret:
		return l.native(c)
	case ir.Neg:
		return x + " ^ 0x8000", nil
	case ir.Abs:
		return x + " & 0x7fff", nil
	case ir.CopySign:
		return fmt.Sprintf("%s&0x7fff | %s&0x8000", x, y), nil
	case ir.Min, ir.Max:
		return x, []string{guarded(replaces(c.code, l.widenFloat16(y), l.widenFloat16(x)), c.out+" = "+y)}
	}
	wide := calculation{code: c.code, out: c.out, to: c.to}
	for i, x := range c.args {
		elem := c.types[i]
		if elem == ir.Float16 {
			x, elem = l.widenFloat16(x), ir.Float64
		}
		wide.args, wide.types = append(wide.args, x), append(wide.types, elem)
	}
	if c.to != ir.Float16 {
		return l.native(wide)
	}
	wide.to = ir.Float64
	expr, _ := l.native(wide)
	return fmt.Sprintf("%s(%s)", l.use(toFloat16), expr), nil
}
