package togo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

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
				fromEnd := n - 1 - lane
				first = "-1"
				steps[lane] = guarded(l.value(op.Args[0], fromEnd), fmt.Sprint(name(out, 0), " = ", fromEnd))
			}
		}
		l.define(out, 0, first, steps...)
	case ir.Permute:
		t := l.bind(l.array(op.Args[0], n))
		for lane := range n {
			l.define(out, lane, fmt.Sprintf("%s[uint64(%s)%%%d]", l.use(t), l.value(op.Args[1], lane), n))
		}
	case ir.Lookup:
		l.lookup(op)
	case ir.Regroup:
		l.regroup(op)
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
		expr, corrections := l.operation(calculation{
			code: op.Fold, out: "next", to: out.Elem,
			args: []string{l.use(total), l.value(op.Args[0], lane)}, types: []ir.Elem{out.Elem, out.Elem},
		})
		step := strings.Join(slices.Concat([]string{"next := " + expr}, corrections, []string{total + " = next"}), "\n")
		if op.Mask == nil {
			step = "{\n\t" + strings.ReplaceAll(step, "\n", "\n\t") + "\n}"
		}
		l.masked(op, lane, step)
	}
	l.define(out, 0, l.use(total))
}

// array returns the first n lanes of v as an array.
func (l *lowering) array(v *ir.Value, n int) string {
	var values []string
	for lane := range n {
		values = append(values, l.value(v, lane))
	}
	return fmt.Sprintf("[...]%s{%s}", v.Elem.GoName(), strings.Join(values, ", "))
}

func tableName(v *ir.Value) string { return fmt.Sprint("table", v.ID) }

func (l *lowering) lookup(op *ir.Op) {
	table, out := op.Args[0], op.Out()
	for lane := range lanes(op.Shape) {
		index := l.value(op.Args[1], lane)
		inside := fmt.Sprintf("uint64(%s) < %d", index, table.Shape.Lanes)
		entry := fmt.Sprintf("%s = %s[%s]", name(out, lane), l.use(tableName(table)), index)
		l.define(out, lane, l.constant(out.Elem, 0), guarded(inside, entry))
	}
}

func (l *lowering) regroup(op *ir.Op) {
	x, out := op.Args[0], op.Out()
	from, to := x.Elem.Bits(), out.Elem.Bits()
	for lane := range lanes(op.Shape) {
		if from > to {
			l.define(out, lane, fmt.Sprintf("%v(%s >> %d)", out.Elem, l.value(x, lane*to/from), lane*to%from))
			continue
		}
		var parts []string
		for i := range to / from {
			parts = append(parts, fmt.Sprintf("%v(%s)<<%d", out.Elem, l.value(x, lane*to/from+i), i*from))
		}
		l.define(out, lane, strings.Join(parts, " | "))
	}
}
