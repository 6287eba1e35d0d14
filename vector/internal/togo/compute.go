package togo

import (
	"fmt"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// A calculation is one lane of an operation that keeps lanes apart.
type calculation struct {
	code     ir.Code
	rounding ir.Rounding
	out      string // the variable for the result
	to       ir.Elem
	args     []string
	types    []ir.Elem // of args
}

func (l *lowering) compute(op *ir.Op, lane int) {
	out := op.Out()
	c := calculation{code: op.Code, rounding: op.Rounding, out: name(out, lane), to: out.Elem}
	for i, v := range op.Args {
		// The compiler refuses constant arithmetic that overflows or divides by zero,
		// and go vet some repeated operands.
		mayFold := op.Code == ir.Div || op.Code == ir.Rem || i == 0 && op.Code != ir.Copy && op.Code != ir.Declare
		x := l.value(v, lane)
		if v.Kind == ir.Const && mayFold || slices.Contains(c.args, x) {
			x = l.bind(x)
		}
		c.args, c.types = append(c.args, x), append(c.types, v.Elem)
	}
	expr, corrections := l.operation(c)
	l.define(out, lane, expr, corrections...)
}

var operators = [...]string{
	ir.Add: "+", ir.Sub: "-", ir.And: "&", ir.Or: "|", ir.Xor: "^", ir.Shl: "<<", ir.Shr: ">>",
	ir.AddWide: "+", ir.SubWide: "-", ir.Eq: "==", ir.Ne: "!=", ir.Lt: "<", ir.Le: "<=",
}

// builtins has the operations that Go's min and max do. Those keep a NaN.
var builtins = [...]string{ir.Min: "min", ir.Minimum: "min", ir.Max: "max", ir.Maximum: "max", ir.AtLeast: "max"}

// replaces returns the condition under which y is the Min or Max of the floats x and y.
func replaces(code ir.Code, y, x string) string {
	if code == ir.Min {
		return fmt.Sprintf("%s < %s || %[2]s != %[2]s", y, x)
	}
	return fmt.Sprintf("%s > %s || %[2]s != %[2]s", y, x)
}

// operation returns the first value of the variable out, and the statements that then correct it.
func (l *lowering) operation(c calculation) (string, []string) {
	if c.to == ir.Float16 || slices.Contains(c.types, ir.Float16) {
		return l.withFloat16(c)
	}
	return l.native(c)
}

// native is [lowering.operation] for the types that Go has.
func (l *lowering) native(c calculation) (string, []string) {
	code, out, to, from, args := c.code, c.out, c.to, c.types[0], c.args
	x, y := args[0], args[min(1, len(args)-1)]
	unless := func(expr, cond, other string) (string, []string) {
		return expr, []string{guarded(cond, out+" = "+other)}
	}
	plain := func(format string, args ...any) (string, []string) { return fmt.Sprintf(format, args...), nil }
	if to == ir.Bool && from == ir.Bool && code >= ir.And && code <= ir.Xor {
		return plain("%s %s %s", x, [...]string{ir.And: "&&", ir.Or: "||", ir.Xor: "!="}[code], y)
	}
	switch code {
	case ir.Copy, ir.Declare:
		return x, nil
	case ir.Mul:
		return plain("%v(%s * %s)", to, x, y) // the conversion keeps the compiler from fusing it
	case ir.MulAdd:
		return plain("%s + %s*%s", args[2], x, y)
	case ir.MulSub:
		return plain("%s - %s*%s", args[2], x, y)
	case ir.AddSaturated, ir.SubSaturated:
		return l.saturated(code, out, to, x, y)
	case ir.MulWide:
		return plain("%[1]v(%[2]s) * %[1]v(%[3]s)", to, x, y)
	case ir.MulAddWide:
		return plain("%[4]s + %[1]v(%[2]s)*%[1]v(%[3]s)", to, x, y, args[2])
	case ir.AddWide, ir.SubWide:
		return plain("%[1]v(%[2]s) %[4]s %[1]v(%[3]s)", to, x, y, operators[code])
	case ir.RotateLeft, ir.OnesCount, ir.LeadingZeros, ir.TrailingZeros, ir.ReverseBytes:
		return l.ofBits(c), nil
	case ir.MulHigh:
		return l.mulHigh(to, x, y), nil
	case ir.CarrylessMul, ir.CarrylessMulHigh:
		return carrylessMul(c)
	case ir.ShrRounded:
		return shiftRounded(c)
	case ir.Div:
		if to.IsFloat() {
			return plain("%s / %s", x, y)
		}
		return unless(fmt.Sprintf("^%v(0)", to), y+" != 0", x+" / "+y)
	case ir.Rem:
		return unless(x, y+" != 0", x+" % "+y)
	case ir.Min, ir.Max:
		if !to.IsFloat() {
			return plain("%s(%s, %s)", builtins[code], x, y)
		}
		return unless(x, replaces(code, y, out), y)
	case ir.Shl, ir.Shr:
		return plain("%s %s (%s & %d)", x, operators[code], y, to.Bits()-1)
	case ir.Neg:
		return plain("-%s", x)
	case ir.Not:
		if to == ir.Bool {
			return plain("!%s", x)
		}
		return plain("^%s", x)
	case ir.Abs:
		if to.IsFloat() {
			return plain("%v(%s.Abs(float64(%s)))", to, l.use("math"), x)
		}
		return unless(x, out+" < 0", "-"+out)
	case ir.CopySign:
		return plain("%v(%s.Copysign(float64(%s), float64(%s)))", to, l.use("math"), x, y)
	case ir.Sqrt:
		return plain("%v(%s.Sqrt(float64(%s)))", to, l.use("math"), x)
	case ir.AtLeast, ir.Minimum, ir.Maximum:
		return plain("%s(%s, %s)", builtins[code], x, y)
	case ir.Recip:
		return plain("1 / %s", x)
	case ir.Select:
		return unless(args[2], x, y)
	case ir.Convert:
		return l.convert(out, to, from, x)
	case ir.ConvertSaturated:
		return l.convertSaturated(out, to, from, x)
	case ir.Reinterpret:
		return l.reinterpret(to, from, x), nil
	}
	return plain("%s %s %s", x, operators[code], y)
}

// saturated tells a result that has wrapped around by its lying on the wrong side of x.
func (l *lowering) saturated(code ir.Code, out string, elem ir.Elem, x, y string) (string, []string) {
	least, greatest := ir.Limits(elem)
	operator, rises, falls := " + ", " > 0", " < 0"
	if code == ir.SubSaturated {
		operator, rises, falls = " - ", falls, rises
	}
	return x + operator + y, []string{
		guarded(y+rises+" && "+out+" < "+x, out+" = "+l.constant(elem, greatest)),
		guarded(y+falls+" && "+out+" > "+x, out+" = "+l.constant(elem, least)),
	}
}

// shiftRounded looks at the dropped bits as a fraction of 1<<64.
func shiftRounded(c calculation) (string, []string) {
	x, distance := c.args[0], fmt.Sprintf("(%s & %d)", c.args[1], c.to.Bits()-1)
	fraction := fmt.Sprintf("uint64(%s)<<1<<(63-%s)", x, distance)
	var correction string
	switch c.rounding {
	case ir.HalfUp:
		correction = guarded(fraction+" >= 1<<63", c.out+"++")
	case ir.HalfEven:
		correction = guarded(fmt.Sprintf("%s|uint64(%s&1) > 1<<63", fraction, c.out), c.out+"++")
	default:
		correction = guarded(fraction+" != 0", c.out+" |= 1")
	}
	return x + " >> " + distance, []string{correction}
}

func (l *lowering) convert(out string, to, from ir.Elem, x string) (string, []string) {
	if !from.IsFloat() || to.IsFloat() {
		return fmt.Sprintf("%v(%s)", to, x), nil
	}
	return l.truncate(out, to, ir.Resized(to, max(to.Bits(), 32)), x)
}

func (l *lowering) convertSaturated(out string, to, from ir.Elem, x string) (string, []string) {
	if from.IsFloat() {
		whole := l.bind(fmt.Sprintf("%s.RoundToEven(float64(%s))", l.use("math"), x))
		return l.truncate(out, to, ir.Resized(to, to.Bits()), whole)
	}
	least, greatest := ir.Limits(to)
	return fmt.Sprintf("%v(min(max(%v(%s), %d), %d))", to, ir.Resized(from, from.Bits()), x, least, greatest), nil
}

// truncate takes the float x into the range of via as RISC-V does, where Go leaves the result to the machine.
func (l *lowering) truncate(out string, to, via ir.Elem, x string) (string, []string) {
	least, greatest := ir.Limits(via)
	low, high := l.bind(l.constant(via, least)), l.bind(l.constant(via, greatest))
	top := via.Bits()
	if via.IsSigned() {
		top--
	}
	return fmt.Sprintf("%v(%s)", to, high), []string{
		guarded(fmt.Sprintf("%s < 1<<%d", x, top), fmt.Sprintf("%s = %v(%v(%s))", out, to, via, x)),
		guarded(fmt.Sprintf("%s <= %d", x, least), fmt.Sprintf("%s = %v(%s)", out, to, low)),
	}
}

func (l *lowering) reinterpret(to, from ir.Elem, x string) string {
	switch bits := to.Bits(); {
	case to == ir.Float16 || from == ir.Float16:
		return fmt.Sprintf("%s(%s)", to.GoName(), x)
	case from.IsFloat() && !to.IsFloat():
		return fmt.Sprintf("%v(%s.Float%dbits(%s))", to, l.use("math"), bits, x)
	case to.IsFloat() && !from.IsFloat():
		return fmt.Sprintf("%s.Float%dfrombits(uint%[2]d(%s))", l.use("math"), bits, x)
	}
	return fmt.Sprintf("%v(%s)", to, x)
}
