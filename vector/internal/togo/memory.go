package togo

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// maxConstantIndex is the greatest constant index that compilers for 32 bits accept for elements of any size.
const maxConstantIndex = math.MaxInt32 / 8

// bigEndian names an int that is 1 on a machine of that kind, and otherwise 0.
const bigEndian = "bigEndian"

// declareLocals declares what the accesses may need. A table is a string, so that no call copies it.
func (l *lowering) declareLocals() {
	l.use("unsafe")
	l.add(bigEndian, "%s := int(*(*uint8)(unsafe.Pointer(&[...]uint16{0x100})))", bigEndian)
	for _, p := range l.f.Locals {
		name := l.localName(p)
		if p.Form == ir.Table {
			l.add(name, "%s := %+q", name, p.Data)
		} else {
			l.add(name, "%s := new([%d]%s)", name, p.Value.Bits, p.Elem.GoName())
		}
	}
}

func (l *lowering) localName(p *ir.Param) string {
	return fmt.Sprint("local", slices.Index(l.f.Locals, p))
}

// variable returns the name of a parameter, a table or a buffer.
func (l *lowering) variable(p *ir.Param) string {
	if p.IsLocal() {
		return l.use(l.localName(p))
	}
	return paramName(p)
}

// pointer returns the address of the first element of p.
func (l *lowering) pointer(p *ir.Param) string {
	p = p.Declared()
	data := l.variable(p)
	switch {
	case p.IsConstant():
		data = "unsafe.StringData(" + data + ")"
	case p.Form == ir.Slice:
		data = "unsafe.SliceData(" + data + ")"
	}
	return l.use("unsafe") + ".Pointer(" + data + ")"
}

// element returns the elem at a place of the operation's memory.
// A pointer is never kept, so none ever points outside its allocation.
func (l *lowering) element(op *ir.Op, elem ir.Elem, at place) string {
	base, index, extra := op.Base, at.index, at.extra
	expr := l.affine(index) + extra
	if index.IsConst() && (index.Const < 0 || index.Const > maxConstantIndex) && extra == "" {
		expr = l.bind(expr) // the compiler might refuse it
	}
	if base.HasLength() && base == base.Declared() && elem == base.Elem {
		if base.Form == ir.Array || base.Form == ir.Buffer {
			// As a slice, so that a constant index past its end compiles.
			return fmt.Sprintf("%s[:][%s]", l.variable(base), expr)
		}
		return fmt.Sprintf("%s[%s]", l.variable(base), expr)
	}
	size := strconv.FormatInt(base.Elem.Size(), 10)
	if ir.IsWord(base.Elem) {
		size = "int(unsafe.Sizeof(0))"
	}
	bytes := fmt.Sprintf("(%s)*%s", expr, size)
	c := index.Const
	if !index.IsConst() && c != 0 && max(c, -c) <= maxConstantIndex {
		// Only a constant that is added last becomes an instruction's displacement.
		index.Const = 0
		bytes = fmt.Sprintf("(%s)*%s+%d*%[2]s", l.affine(index)+extra, size, c)
	}
	rest := base.Declared().Elem.Size() - elem.Size()
	if op.Checked && rest > 0 {
		bytes = fmt.Sprintf("(%s)^(%d*%s)", bytes, rest, l.use(bigEndian)) // the parts of an element are little-endian
	}
	if op.Checked { // Go checks it again, as it does other elements, in case an int of 32 bits has wrapped around
		all := fmt.Sprintf("unsafe.Slice((*uint8)(%s), %s)", l.pointer(base), l.value(base.Value, 0))
		return fmt.Sprintf("*(*%s)(unsafe.Pointer(&%s[%s]))", elem.GoName(), all, bytes)
	}
	return fmt.Sprintf("*(*%s)(unsafe.Add(%s, %s))", elem.GoName(), l.pointer(base), bytes)
}

// A place is an element of an operation's memory: that at index, and further by the expression extra.
type place struct {
	index ir.Affine
	extra string
}

// placeOf returns the element of one lane and field.
func (l *lowering) placeOf(op *ir.Op, lane, field int) place {
	switch op.Code {
	case ir.LoadStrided, ir.StoreStrided:
		return place{index: op.Index.AddScaled(ir.AffineOf(op.Last()), int64(lane)*op.Width())}
	case ir.LoadIndexed, ir.StoreIndexed:
		return further(op, "int("+l.value(op.Last(), lane)+")")
	}
	return place{index: op.Index.Plus(int64(lane)*op.Span() + int64(field)*op.Width())}
}

// further returns the element that lies n past the operation's first.
func further(op *ir.Op, n string) place {
	if op.Width() > 1 {
		n += fmt.Sprint("*", op.Width())
	}
	return place{op.Index, "+" + n}
}

func (l *lowering) byteAt(op *ir.Op, at place, i int64) string {
	return l.element(op, ir.Uint8, place{at.index.Plus(i), at.extra})
}

// bitOf returns the byte of a bitmap that has a lane, and that lane's bit. The lanes of a strip lie in one byte.
func (l *lowering) bitOf(op *ir.Op, lane int) (holder, bit string) {
	first := l.value(op.Args[len(op.Args)-2], 0)
	return l.byteAt(op, place{index: op.Index}, int64(lane/8)), fmt.Sprintf("(uint8(%d) << %s)", 1<<(lane%8), first)
}

// isBytewise reports whether an access puts its elements together from bytes.
func isBytewise(op *ir.Op) bool {
	widerThanLocal := op.Base.IsLocal() && op.Elem.Size() > op.Base.Declared().Elem.Size() // Go does not align it
	return op.Unaligned || op.Record != nil || widerThanLocal
}

// read returns an expression for an element.
func (l *lowering) read(op *ir.Op, at place) string {
	if !isBytewise(op) {
		return l.element(op, op.Elem, at)
	}
	elem := op.Out().Elem
	word := ir.Unsigned(elem)
	var parts []string
	for i := range elem.Size() {
		source := i
		if op.Record != nil {
			source = int64(op.Record.Picks[i])
		}
		parts = append(parts, fmt.Sprintf("%v(%s)<<%d", word, l.byteAt(op, at, source), 8*i))
	}
	return l.reinterpret(elem, word, strings.Join(parts, " | "))
}

// write returns the statements that set an element.
func (l *lowering) write(op *ir.Op, at place, value string) string {
	if !isBytewise(op) {
		return l.element(op, op.Elem, at) + " = " + value
	}
	word := l.bind(l.reinterpret(ir.Unsigned(op.Elem), op.Elem, l.bind(value)))
	var statements []string
	for i := range op.Width() {
		statements = append(statements, fmt.Sprintf("%s = uint8(%s >> %d)", l.byteAt(op, at, i), word, 8*i))
	}
	return strings.Join(statements, "\n")
}

func (l *lowering) load(op *ir.Op) {
	if op.Code == ir.LoadBits {
		for lane := range lanes(op.Shape) {
			holder, bit := l.bitOf(op, lane)
			l.define(op.Out(), lane, fmt.Sprintf("%s&%s != 0", holder, bit))
		}
		return
	}
	for lane := range lanes(op.Shape) {
		for field, v := range op.Outs {
			element := l.read(op, l.placeOf(op, lane, field))
			if op.Mask == nil {
				l.define(v, lane, element)
			} else {
				l.define(v, lane, l.constant(v.Elem, 0), guarded(l.value(op.Mask, lane), name(v, lane)+" = "+element))
			}
		}
	}
}

func (l *lowering) store(op *ir.Op) {
	if op.Code == ir.StoreBits {
		for lane := range lanes(op.Shape) {
			holder, bit := l.bitOf(op, lane)
			l.do("%s &^= %s\n%s", holder, bit, guarded(l.value(op.Args[0], lane), holder+" |= "+bit))
		}
		return
	}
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
			l.masked(op, lane, l.write(op, l.placeOf(op, lane, field), l.value(v, lane)))
		}
	}
}
