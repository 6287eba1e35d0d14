package rvv

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// maxPipelined is the longest loop body that is worth a second copy: in a
// longer one, the wait for the first loads no longer counts.
const maxPipelined = 200

// rotate software-pipelines a loop of one block. It cuts the body after its
// first vector loads, into a head and a tail, and makes
//
//	head; loop { tail; head }; tail
//
// of it, with one iteration fewer. The same instructions run in the same order, so
// this is always right and reads nothing extra; the gain comes when scheduling
// then moves the head up into the tail. It returns the last tail, or nil if it
// left the loop alone. The body made the registers from firstReg on.
func (l *selector) rotate(entry, body *block, index *ir.Value, firstReg vreg) []*inst {
	cut, loads := 0, 0
	for _, in := range body.insts {
		if in.effect || in.config.needed() && in.access == nil || in.as == copyAs && in.group != 0 {
			break
		}
		cut++
		if in.config.needed() {
			loads++
		}
	}
	if loads == 0 || cut == len(body.insts) || len(body.insts) > maxPipelined {
		return nil
	}
	head, tail := body.insts[:cut], body.insts[cut:]
	carried := map[vreg]bool{}
	for _, in := range head {
		entry.insts = append(entry.insts, new(*in))
		carried[in.dst.reg] = true
		if in.access != nil {
			next := *in.access
			next.index = next.index.Substitute(index, ir.AffineOf(index).Plus(1))
			varies := func(t ir.Term) bool { return t.Value.Block == index.Block && t.Value != index }
			if slices.ContainsFunc(next.index.Terms, varies) {
				next.count = 0
			}
			in.access = &next
		}
	}
	body.insts = slices.Concat(tail, head)

	// The last tail gets its own temporaries, so that it need not share the loop's allocation.
	renamed := map[vreg]vreg{}
	last := make([]*inst, len(tail))
	for i, in := range tail {
		in.reads(func(r *vreg, _ bool) { carried[*r] = carried[*r] || renamed[*r] == none })
		result := in.dst.reg
		if result >= firstReg && !carried[result] && renamed[result] == none {
			renamed[result] = l.like(result)
		}
		last[i] = new(*in)
		last[i].rename(func(r vreg) vreg { return max(r, renamed[r]) })
	}
	return last
}
