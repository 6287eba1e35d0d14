package togo

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

func name(v *ir.Value, lane int) string {
	if lanes(v.Shape) == 1 {
		return "v" + strconv.Itoa(v.ID)
	}
	return "v" + strconv.Itoa(v.ID) + "_" + strconv.Itoa(lane)
}

// define declares one lane of v, followed by any statements that correct it.
func (l *lowering) define(v *ir.Value, lane int, expr string, corrections ...string) {
	n := name(v, lane)
	text := strings.Join(append([]string{n + " := " + expr}, corrections...), "\n")
	if v.Kind == ir.Var {
		l.do("%s\n_ = %s", text, n)
	} else {
		l.add(n, "%s", text)
	}
}

// value returns an expression for one lane of v that needs no parentheses.
func (l *lowering) value(v *ir.Value, lane int) string {
	switch v.Kind {
	case ir.Const:
		return l.constant(v.Elem, v.Bits)
	case ir.Sum:
		return "(" + l.affine(v.Sum) + ")"
	case ir.Arg:
		for _, p := range l.f.Params {
			if p.Value == v && p.Form == ir.Slice {
				return "len(" + paramName(p) + ")"
			} else if p.Value == v {
				return paramName(p)
			}
		}
	}
	return l.use(name(v, lane))
}

func (l *lowering) values(vs []*ir.Value, lane int) []string {
	exprs := make([]string, len(vs))
	for i, v := range vs {
		exprs[i] = l.value(v, lane)
	}
	return exprs
}

func (l *lowering) constant(e ir.Elem, bits int64) string {
	switch x := math.Float64frombits(uint64(bits)); {
	case e == ir.Bool:
		return strconv.FormatBool(bits != 0)
	case e == ir.Int && int64(int32(bits)) != bits, e == ir.Uint && int64(uint32(bits)) != bits:
		return l.wordConstant(e, bits)
	case e == ir.Float16:
		return fmt.Sprintf("uint16(%#x)", ir.Float16Bits(x))
	case e.IsUnsigned():
		return fmt.Sprintf("%v(%d)", e, uint64(bits))
	case e.IsSigned():
		return fmt.Sprintf("%v(%d)", e, bits)
	case math.IsNaN(x) || math.IsInf(x, 0) || x == 0 && math.Signbit(x):
		return fmt.Sprintf("%v(%s.Float64frombits(%#x))", e, l.use("math"), uint64(bits))
	default:
		return fmt.Sprintf("%v(%s)", e, strconv.FormatFloat(x, 'g', -1, e.Bits()))
	}
}

// wordConstant returns a large int or uint, such that it also compiles where those have 32 bits.
func (l *lowering) wordConstant(e ir.Elem, bits int64) string {
	switch {
	case e == ir.Int && bits == math.MinInt64:
		return "^int(^uint(0)>>1)"
	case e == ir.Int && bits == math.MaxInt64:
		return "int(^uint(0)>>1)"
	}
	return fmt.Sprintf("%v([...]int64{%d}[0])", e, bits)
}

// number returns the int n as an operand.
func (l *lowering) number(n int64) string {
	if n < -math.MaxInt32 || n > math.MaxInt32 {
		return l.wordConstant(ir.Int, n)
	}
	return strconv.FormatInt(n, 10)
}

func (l *lowering) affine(a ir.Affine) string {
	var b strings.Builder
	for _, t := range a.Terms {
		b.WriteString("+" + l.value(t.Value, 0))
		if t.Scale != 1 {
			b.WriteString("*" + l.number(t.Scale))
		}
	}
	if a.Const != 0 || a.IsConst() {
		b.WriteString("+" + l.number(a.Const))
	}
	return strings.ReplaceAll(b.String()[1:], "+-", "-")
}
