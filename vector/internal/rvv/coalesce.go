package rvv

import (
	"cmp"
	"slices"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// A coalescer merges registers that are never live together.
type coalescer struct {
	*Code
	spans  [][]span
	parent []vreg
}

// coalesce removes what copies it can, and makes each instruction that reads its
// destination do so in place, with a copy beforehand where the old value lives on.
func (c *Code) coalesce(live *liveness) {
	m := &coalescer{Code: c, spans: live.spans, parent: make([]vreg, len(c.regs))}
	hotterFirst := func(a, b *block) int { return cmp.Compare(b.weight, a.weight) }
	hottest := slices.SortedStableFunc(slices.Values(c.blocks), hotterFirst)
	for _, b := range hottest {
		for _, in := range b.insts {
			if in.as == copyAs && in.keep.reg == none && in.isWhole(c) {
				m.join(in.dst, in.src[0])
			}
		}
		for _, in := range b.insts {
			if in.keep.reg != none {
				m.tie(in)
			}
		}
	}
	for _, b := range c.blocks {
		insts := make([]*inst, 0, len(b.insts))
		for _, in := range b.insts {
			in.rename(m.find)
			switch {
			case in.as == copyAs && in.dst == in.src[0]:
			case in.keep.reg != none && in.keep.reg != in.dst.reg:
				insts = c.appendUntied(insts, in)
			default:
				insts = append(insts, in)
			}
		}
		b.insts = insts
	}
}

// isWhole reports whether a copy covers all of its destination.
func (in *inst) isWhole(c *Code) bool { return in.group == 0 || in.group == c.regs[in.dst.reg].size }

func (m *coalescer) find(r vreg) vreg {
	if m.parent[r] == none {
		return r
	}
	m.parent[r] = m.find(m.parent[r])
	return m.parent[r]
}

// join makes a and b one register, if that is possible.
func (m *coalescer) join(a, b arg) bool {
	x, y := min(m.find(a.reg), m.find(b.reg)), max(m.find(a.reg), m.find(b.reg))
	p, q := &m.regs[x], &m.regs[y]
	if x == y {
		return a.part == b.part
	}
	if x <= zero || p.class != q.class || p.size != q.size || p.align != q.align || p.pinned || q.pinned {
		return false
	}
	merged, ok := mergeSpans(m.spans[x], m.spans[y])
	if ok {
		m.spans[x], m.parent[y] = merged, x
	}
	return ok
}

func mergeSpans(a, b []span) ([]span, bool) {
	merged := make([]span, 0, len(a)+len(b))
	for len(a)+len(b) > 0 {
		if len(a) == 0 || len(b) > 0 && b[0].start < a[0].start {
			a, b = b, a
		}
		switch n := len(merged) - 1; {
		case n < 0 || merged[n].end < a[0].start:
			merged = append(merged, a[0])
		case merged[n].end == a[0].start:
			merged[n].end = a[0].end
		default:
			return nil, false
		}
		a = a[1:]
	}
	return merged, true
}

// tie joins the destination with an operand that it may overwrite. A multiply-add
// may overwrite its addend or, as another instruction, a factor.
func (m *coalescer) tie(in *inst) {
	candidates := []*arg{&in.keep, &in.src[1], &in.src[0]}
	if in.alt == obj.AXXX {
		candidates = candidates[:1]
	} else if m.regs[in.src[0].reg].class != riscv.ClassV {
		candidates = candidates[:2]
	}
	i := slices.IndexFunc(candidates, func(a *arg) bool { return m.find(a.reg) == m.find(in.dst.reg) })
	if i < 0 {
		i = slices.IndexFunc(candidates, func(a *arg) bool { return m.join(in.dst, *a) })
	}
	if i == 2 {
		in.src[0], in.src[1] = in.src[1], in.src[0]
	}
	if i > 0 {
		in.as, in.keep, in.src[1] = in.alt, in.src[1], in.keep
	}
}

// appendUntied appends in, after a copy of the value that it keeps.
func (c *Code) appendUntied(insts []*inst, in *inst) []*inst {
	var state config
	if c.core.Dialect == target.THead { // its copies need a state
		state = in.resultState()
	}
	move := func(dst, src arg) *inst {
		info := c.regs[dst.reg]
		src.clash = info.size > info.align // a segment is copied field by field
		return &inst{as: copyAs, dst: dst, src: [4]arg{src}, group: info.size, config: state, site: in.site}
	}
	dst, read := in.dst, false
	in.reads(func(r *vreg, _ bool) { read = read || *r == dst.reg })
	if read {
		in.dst = reg(c.like(dst.reg))
	}
	insts = append(insts, move(in.dst, in.keep), in)
	in.keep = in.dst
	if read {
		insts = append(insts, move(dst, in.dst))
	}
	return insts
}
