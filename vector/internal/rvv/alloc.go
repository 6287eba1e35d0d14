package rvv

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv"
)

// preferred lists the numbers of the registers of each class that may be
// allocated. Go reserves X0 to X4, X27 and X31; X8 to X15 compress.
var preferred = [3][]uint8{
	{10, 11, 12, 13, 14, 15, 8, 9, 5, 6, 7, 16, 17, 28, 29, 30, 18, 19, 20, 21, 22, 23, 24, 25, 26},
	{0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29, 30, 31,
		8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27},
	{8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
		1, 2, 3, 4, 5, 6, 7, 0},
}

// allocate gives each register its place. Scalars that find none go to the frame.
// If a vector finds none, a block around it is scheduled again with more restraint.
func (c *Code) allocate(s *scheduler) error {
	live := c.liveness()
	for {
		unassigned := c.assign(live, riscv.ClassV, c.byExtent(live))
		if len(unassigned) == 0 {
			break
		}
		if !s.restrain(live.spans[unassigned[0]]) {
			if err := c.reassign(live, unassigned); err != nil {
				return err
			}
			break
		}
		live = c.liveness()
	}
	for _, class := range [...]riscv.Class{riscv.ClassX, riscv.ClassF} {
		unassigned := c.assign(live, class, c.byExtent(live))
		for len(unassigned) > 0 {
			unassigned = c.assign(live, class, c.byWorth(live))
			if slices.ContainsFunc(unassigned, func(r vreg) bool { return c.regs[r].pinned }) {
				return c.f.Site.Errorf("%s has more vector lengths in use than there are registers", c.f.Name)
			}
			c.spill(unassigned)
			live = c.liveness()
		}
	}
	return nil
}

// reassign assigns the vector registers again and again, each time with those that
// found no room ahead of the rest.
func (c *Code) reassign(live *liveness, unassigned []vreg) error {
	const rounds, ahead = 16, 1 << 40
	first, extent := unassigned[0], c.byExtent(live)
	misses := make([]float64, len(c.regs))
	for range rounds {
		for _, r := range unassigned {
			misses[r]++
		}
		unassigned = c.assign(live, riscv.ClassV, func(r vreg) float64 { return extent(r) - ahead*misses[r] })
		if len(unassigned) == 0 {
			return nil
		}
	}
	info := c.regs[first]
	site := strings.ReplaceAll(fmt.Sprint(info.site), "%", "%%")
	problem := fmt.Sprintf("the free %%w are too scattered for the m%d from %s; most are live here", info.size, site)
	return c.tooMany(live, c.busiest(live, first), problem)
}

// busiest returns the point in r's life at which the most vector registers are in use.
func (c *Code) busiest(live *liveness, r vreg) point {
	loads, _ := c.pressure(live)
	best := live.spans[r][0].start
	for _, s := range live.spans[r] {
		for now := s.start; now < s.end && loads != nil; now++ {
			if loads[now][vectorClass] > loads[best][vectorClass] {
				best = now
			}
		}
	}
	return best
}

// byExtent puts first what is hardest to place: large groups, then what lives
// in several blocks. The rest go in order of time, which packs single spans perfectly.
func (c *Code) byExtent(live *liveness) func(vreg) float64 {
	return func(r vreg) float64 {
		spans := live.spans[r]
		start, end := spans[0].start, spans[len(spans)-1].end
		rank := -2 * int64(c.regs[r].size)
		b := c.blockAt(live, start)
		if len(spans) > 1 || end > live.starts[b.index+1] {
			rank--
		}
		return float64(rank<<32 + int64(start))
	}
}

// byWorth puts first what is used most often for the time that it holds a register.
func (c *Code) byWorth(live *liveness) func(vreg) float64 {
	uses := make([]float64, len(c.regs))
	for _, b := range c.blocks {
		for _, in := range b.insts {
			in.reads(func(r *vreg, _ bool) { uses[*r] += b.weight })
			uses[in.dst.reg] += b.weight
		}
	}
	return func(r vreg) float64 {
		if c.regs[r].pinned {
			return float64(live.spans[r][0].start) - 1e15
		}
		length := point(0)
		for _, s := range live.spans[r] {
			length += s.end - s.start
		}
		return -min(uses[r]/float64(length), 1e14)
	}
}

// assign places the registers of a class in order of rising key, and returns those that found no room.
func (c *Code) assign(live *liveness, class riscv.Class, key func(vreg) float64) (unassigned []vreg) {
	type ranked struct {
		reg vreg
		key float64
	}
	var queue []ranked
	for r := firstVirtual; int(r) < len(live.spans); r++ {
		if c.regs[r].class == class && len(live.spans[r]) > 0 {
			queue = append(queue, ranked{r, key(r)})
		}
	}
	slices.SortFunc(queue, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.reg, b.reg))
	})
	file := make(registerFile, live.starts[len(c.blocks)]+1)
	if class == riscv.ClassV {
		file.take(live.spans[v0], 1)
	}
	for _, q := range queue {
		info, spans := &c.regs[q.reg], live.spans[q.reg]
		number, ok := file.bestFit(spans, info, preferred[classIndex(class)])
		if !ok {
			unassigned = append(unassigned, q.reg)
			continue
		}
		file.take(spans, (1<<info.size-1)<<number)
		info.phys = class.Reg(int(number))
	}
	return unassigned
}

// A registerFile has, for each point, the set of registers that are taken.
type registerFile []uint32

func (f registerFile) take(spans []span, set uint32) {
	for _, s := range spans {
		for now := s.start; now < s.end; now++ {
			f[now] |= set
		}
	}
}

// bestFit prefers the place that is taken again soonest, which leaves the long gaps to long spans.
func (f registerFile) bestFit(spans []span, info *regInfo, numbers []uint8) (uint8, bool) {
	const lookAhead = 2 * window
	var taken, fitting uint32
	for _, s := range spans {
		for _, set := range f[s.start:s.end] {
			taken |= set
		}
	}
	for _, n := range numbers {
		if n&(info.align-1) == 0 && n+info.size <= 32 && taken&((1<<info.size-1)<<n) == 0 {
			fitting |= 1 << n
		}
	}
	end := int(spans[len(spans)-1].end)
	if info.class == riscv.ClassV && bits.OnesCount32(fitting) > 1 {
		for _, set := range f[end:min(end+lookAhead, len(f))] {
			if set&fitting != 0 {
				fitting &= set
				break
			}
		}
	}
	for _, n := range numbers {
		if fitting>>n&1 != 0 {
			return n, true
		}
	}
	return 0, false
}

// spill gives each of the registers a place in the frame, from which each instruction loads and to which it stores.
func (c *Code) spill(spilled []vreg) {
	places := map[vreg]arg{}
	for _, r := range spilled {
		places[r] = arg{kind: argSpill, imm: c.spills}
		c.spills++
	}
	move := func(r vreg) obj.As {
		if c.regs[r].class == riscv.ClassF {
			return riscv.AMOVD
		}
		return riscv.AMOV
	}
	standIn := func(r vreg) vreg {
		r = c.like(r)
		c.regs[r].pinned = true
		return r
	}
	for _, b := range c.blocks {
		insts := make([]*inst, 0, len(b.insts))
		for _, in := range b.insts {
			in.reads(func(r *vreg, _ bool) {
				if place, ok := places[*r]; ok {
					*r = standIn(*r)
					insts = append(insts, &inst{as: move(*r), dst: reg(*r), src: [4]arg{place}, site: in.site})
				}
			})
			insts = append(insts, in)
			if place, ok := places[in.dst.reg]; ok {
				in.dst.reg = standIn(in.dst.reg)
				store := &inst{as: move(in.dst.reg), src: [4]arg{place, in.dst}, effect: true, site: in.site}
				insts = append(insts, store)
			}
		}
		b.insts = insts
	}
}
