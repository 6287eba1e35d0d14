package togo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// compute lowers one lane of an operation that keeps lanes apart.
func (l *lowering) compute(op *ir.Op, lane int) {
	args := l.values(op.Args, lane)
	// The compiler refuses constant arithmetic that overflows or divides by zero, and go vet some repeated operands.
	for i, v := range op.Args {
		folds := v.Kind == ir.Const && (op.Code == ir.Div || op.Code == ir.Rem || i == 0 && op.Code != ir.Copy && op.Code != ir.Declare)
		if folds || slices.Contains(args[:i], args[i]) {
			args[i] = l.bind(args[i])
		}
	}
	out := op.Out()
	expr, corrections := l.operation(op.Code, name(out, lane), out.Elem, op.Args[0].Elem, args)
	l.define(out, lane, expr, corrections...)
}

var operators = [...]string{ir.Add: "+", ir.Sub: "-", ir.And: "&", ir.Or: "|", ir.Xor: "^", ir.Eq: "==", ir.Ne: "!=", ir.Lt: "<", ir.Le: "<="}

// operation returns the first value of the variable out, and the statements that then correct it.
// from is the type of the first argument.
func (l *lowering) operation(code ir.Code, out string, to, from ir.Elem, args []string) (string, []string) {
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
	case ir.AddWide:
		return plain("%s + %v(%s)", x, to, y)
	case ir.Div:
		if to.IsFloat() {
			return plain("%s / %s", x, y)
		}
		return unless(fmt.Sprintf("^%v(0)", to), y+" != 0", x+" / "+y)
	case ir.Rem:
		return unless(x, y+" != 0", x+" % "+y)
	case ir.Min, ir.Max:
		if !to.IsFloat() {
			return plain("%s(%s, %s)", [...]string{ir.Min: "min", ir.Max: "max"}[code], x, y)
		}
		return unless(x, fmt.Sprintf("%s %s %s || %[3]s != %[3]s", y, [...]string{ir.Min: "<", ir.Max: ">"}[code], out), y)
	case ir.Shl, ir.Shr:
		return plain("%s %s (%s & %d)", x, [...]string{ir.Shl: "<<", ir.Shr: ">>"}[code], y, to.Bits()-1)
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
	case ir.AtLeast:
		return plain("max(%s, %s)", x, y)
	case ir.Recip:
		return plain("1 / %s", x)
	case ir.Select:
		return unless(args[2], x, y)
	case ir.Convert:
		return l.convert(out, to, from, x)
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

// convert saturates as RISC-V does, where Go leaves the result to the machine.
func (l *lowering) convert(out string, to, from ir.Elem, x string) (string, []string) {
	if !from.IsFloat() || to.IsFloat() {
		return fmt.Sprintf("%v(%s)", to, x), nil
	}
	via := ir.Resized(to, max(to.Bits(), 32))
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
	case from.IsFloat() && !to.IsFloat():
		return fmt.Sprintf("%v(%s.Float%dbits(%s))", to, l.use("math"), bits, x)
	case to.IsFloat() && !from.IsFloat():
		return fmt.Sprintf("%s.Float%dfrombits(uint%[2]d(%s))", l.use("math"), bits, x)
	}
	return fmt.Sprintf("%v(%s)", to, x)
}

// acrossLanes lowers the operations in which a lane's number matters.
func (l *lowering) acrossLanes(op *ir.Op) {
	out, n := op.Out(), lanes(op.Shape)
	switch op.Code {
	case ir.FirstLane:
		l.define(out, 0, l.value(op.Args[0], 0))
	case ir.Reduce:
		l.reduce(op)
	case ir.Count, ir.FirstSet:
		first, steps := "0", make([]string, n)
		for lane := range n {
			steps[lane] = guarded(l.value(op.Args[0], lane), name(out, 0)+"++")
			if op.Code == ir.FirstSet {
				first, steps[lane] = "-1", guarded(l.value(op.Args[0], n-1-lane), fmt.Sprint(name(out, 0), " = ", n-1-lane))
			}
		}
		l.define(out, 0, first, steps...)
	case ir.Permute:
		var table []string
		for lane := range n {
			table = append(table, l.value(op.Args[0], lane))
		}
		t := l.bind(fmt.Sprintf("[...]%v{%s}", out.Elem, strings.Join(table, ", ")))
		for lane := range n {
			l.define(out, lane, fmt.Sprintf("%s[uint64(%s)%%%d]", l.use(t), l.value(op.Args[1], lane), n))
		}
	case ir.Iota:
		for lane := range n {
			l.define(out, lane, fmt.Sprintf("%v(%s)", out.Elem, l.bind(fmt.Sprint(lane))))
		}
	default:
		for lane := range n {
			source, enters := lane+1, op.Args[1]
			switch op.Code {
			case ir.SlideUp:
				source = lane - 1
			case ir.Slide:
				source, enters = lane-int(enters.Bits), l.f.NewConst(out.Elem, 0)
			}
			if source < 0 || source >= n {
				l.define(out, lane, l.value(enters, 0))
			} else {
				l.define(out, lane, l.value(op.Args[0], source))
			}
		}
	}
}

func (l *lowering) reduce(op *ir.Op) {
	out := op.Out()
	total := l.bind(l.constant(out.Elem, ir.Identity(op.Fold, out.Elem)))
	for lane := range lanes(op.Shape) {
		expr, corrections := l.operation(op.Fold, "next", out.Elem, out.Elem, []string{l.use(total), l.value(op.Args[0], lane)})
		step := strings.Join(slices.Concat([]string{"next := " + expr}, corrections, []string{total + " = next"}), "\n")
		if step = strings.ReplaceAll(step, "\n", "\n\t"); op.Mask == nil {
			step = "{\n\t" + step + "\n}"
		}
		l.masked(op, lane, step)
	}
	l.define(out, 0, l.use(total))
}
