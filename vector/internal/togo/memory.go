package togo

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// maxConstantIndex is the greatest constant index that compilers for 32 bits accept for elements of any size.
const maxConstantIndex = math.MaxInt32 / 8

// pointer returns the address of the first element of p.
func (l *lowering) pointer(p *ir.Param) string {
	p = p.Declared()
	data := paramName(p)
	switch {
	case p.IsString:
		data = "unsafe.StringData(" + data + ")"
	case p.Form == ir.Slice:
		data = "unsafe.SliceData(" + data + ")"
	}
	return l.use("unsafe") + ".Pointer(" + data + ")"
}

// element returns the elem at an index of base, and further by the expression extra.
// A pointer is never kept, so none ever points outside its allocation.
func (l *lowering) element(base *ir.Param, elem ir.Elem, index ir.Affine, extra string) string {
	expr := l.affine(index) + extra
	if index.IsConst() && (index.Const < 0 || index.Const > maxConstantIndex) && extra == "" {
		expr = l.bind(expr) // the compiler might refuse it
	}
	if base.HasLength() && base == base.Declared() && elem == base.Elem {
		if base.Form == ir.Array { // as a slice, so that a constant index past its end compiles
			return fmt.Sprintf("%s[:][%s]", paramName(base), expr)
		}
		return fmt.Sprintf("%s[%s]", paramName(base), expr)
	}
	size := strconv.FormatInt(base.Elem.Size(), 10)
	if ir.IsWord(base.Elem) {
		size = "int(unsafe.Sizeof(0))"
	}
	bytes := fmt.Sprintf("(%s)*%s", expr, size)
	if c := index.Const; !index.IsConst() && c != 0 && max(c, -c) <= maxConstantIndex {
		// Only a constant that is added last becomes an instruction's displacement.
		index.Const = 0
		bytes = fmt.Sprintf("(%s)*%s+%d*%[2]s", l.affine(index)+extra, size, c)
	}
	return fmt.Sprintf("*(*%s)(unsafe.Add(%s, %s))", elem.GoName(), l.pointer(base), bytes)
}

// A place is an element of an operation's memory: that at index, and further by the expression extra.
type place struct {
	index ir.Affine
	extra string
}

// placeOf returns the element of one lane and field.
func (l *lowering) placeOf(op *ir.Op, lane, field, fields int) place {
	switch op.Code {
	case ir.LoadStrided, ir.StoreStrided:
		return place{index: op.Index.AddScaled(ir.AffineOf(op.Last()), int64(lane)*op.Width())}
	case ir.LoadIndexed, ir.StoreIndexed:
		return further(op, "int("+l.value(op.Last(), lane)+")")
	}
	return place{index: op.Index.Plus(int64(lane*fields+field) * op.Width())}
}

// further returns the element that lies n past the operation's first.
func further(op *ir.Op, n string) place {
	if op.Width() > 1 {
		n += fmt.Sprint("*", op.Width())
	}
	return place{op.Index, "+" + n}
}

func (l *lowering) byteAt(op *ir.Op, at place, i int64) string {
	return l.element(op.Base, ir.Uint8, at.index.Plus(i), at.extra)
}

// read returns an expression for an element.
func (l *lowering) read(op *ir.Op, at place) string {
	if !op.Unaligned {
		return l.element(op.Base, op.Elem, at.index, at.extra)
	}
	word := ir.Unsigned(op.Elem)
	var parts []string
	for i := range op.Width() {
		parts = append(parts, fmt.Sprintf("%v(%s)<<%d", word, l.byteAt(op, at, i), 8*i))
	}
	return l.reinterpret(op.Elem, word, strings.Join(parts, " | "))
}

// write returns the statements that set an element.
func (l *lowering) write(op *ir.Op, at place, value string) string {
	if !op.Unaligned {
		return l.element(op.Base, op.Elem, at.index, at.extra) + " = " + value
	}
	word := l.bind(l.reinterpret(ir.Unsigned(op.Elem), op.Elem, l.bind(value)))
	var statements []string
	for i := range op.Width() {
		statements = append(statements, fmt.Sprintf("%s = uint8(%s >> %d)", l.byteAt(op, at, i), word, 8*i))
	}
	return strings.Join(statements, "\n")
}

func (l *lowering) load(op *ir.Op) {
	for lane := range lanes(op.Shape) {
		for field, v := range op.Outs {
			element := l.read(op, l.placeOf(op, lane, field, len(op.Outs)))
			if op.Mask == nil {
				l.define(v, lane, element)
			} else {
				l.define(v, lane, l.constant(v.Elem, 0), guarded(l.value(op.Mask, lane), name(v, lane)+" = "+element))
			}
		}
	}
}

func (l *lowering) store(op *ir.Op) {
	if op.Code == ir.StoreSelected {
		n := l.bind("0")
		for lane := range lanes(op.Shape) {
			l.masked(op, lane, l.write(op, further(op, l.use(n)), l.value(op.Args[0], lane))+"\n"+n+"++")
		}
		return
	}
	fields := op.Args
	if op.Code != ir.Store {
		fields = fields[:1]
	}
	for lane := range lanes(op.Shape) {
		for field, v := range fields {
			l.masked(op, lane, l.write(op, l.placeOf(op, lane, field, len(fields)), l.value(v, lane)))
		}
	}
}
