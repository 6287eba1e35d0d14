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
				first, steps[lane] = "-1", guarded(l.value(op.Args[0], fromEnd), fmt.Sprint(name(out, 0), " = ", fromEnd))
			}
		}
		l.define(out, 0, first, steps...)
	case ir.Permute:
		var table []string
		for lane := range n {
			table = append(table, l.value(op.Args[0], lane))
		}
		t := l.bind(fmt.Sprintf("[...]%s{%s}", out.Elem.GoName(), strings.Join(table, ", ")))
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
