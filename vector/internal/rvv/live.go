package rvv

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/riscv"
)

// A point is a place in the code. Instruction number n reads at 2n and writes at 2n+1.
type point int32

// A span is the points from start to just before end.
type span struct{ start, end point }

// liveness says when each register holds a value that is still needed.
type liveness struct {
	spans  [][]span // by vreg, in order
	starts []point  // by block, and then the end
}

// A regSet is a sparse set: its work follows its members, and not the length of the function.
type regSet struct {
	members []vreg
	places  []int32 // by vreg, where in members it stands if it is one
}

func (c *Code) newRegSet() *regSet { return &regSet{places: make([]int32, len(c.regs))} }

func (s *regSet) has(r vreg) bool {
	return int(s.places[r]) < len(s.members) && s.members[s.places[r]] == r
}

func (s *regSet) add(regs ...vreg) {
	for _, r := range regs {
		if !s.has(r) {
			s.places[r], s.members = int32(len(s.members)), append(s.members, r)
		}
	}
}

func (s *regSet) remove(r vreg) {
	if s.has(r) {
		n := len(s.members) - 1
		last := s.members[n]
		s.members[s.places[r]], s.places[last] = last, s.places[r]
		s.members = s.members[:n]
	}
}

func (s *regSet) clear() { s.members = s.members[:0] }

// stepBack turns what is live after in into what is live before it, and reports whether in is needed.
func (s *regSet) stepBack(in *inst) bool {
	if !in.effect && !s.has(in.dst.reg) {
		return false
	}
	s.remove(in.dst.reg)
	in.reads(func(r *vreg, _ bool) { s.add(*r) })
	return true
}

// liveAtEnds returns what is live at the end of each block. An instruction whose
// result is dead keeps nothing alive, so chains and cycles of such die at once.
func (c *Code) liveAtEnds(live *regSet) [][]vreg {
	atStart, atEnd := make([][]vreg, len(c.blocks)), make([][]vreg, len(c.blocks))
	for changed, first := true, true; changed; first = false {
		changed = false
		for i, b := range slices.Backward(c.blocks) {
			live.clear()
			if b.target != nil {
				live.add(atStart[b.target.index]...)
			}
			if !b.final && i+1 < len(c.blocks) {
				live.add(atStart[i+1]...)
			}
			if !first && len(live.members) == len(atEnd[i]) { // the sets only grow
				continue
			}
			atEnd[i] = append(atEnd[i][:0], live.members...)
			for _, in := range slices.Backward(b.insts) {
				live.stepBack(in)
			}
			atStart[i] = append(atStart[i][:0], live.members...)
			changed = true
		}
	}
	return atEnd
}

// liveness drops dead instructions, and finds the spans of the registers.
func (c *Code) liveness() *liveness {
	l := &liveness{spans: make([][]span, len(c.regs)), starts: make([]point, len(c.blocks)+1)}
	live := c.newRegSet()
	atEnd := c.liveAtEnds(live)
	for i, b := range c.blocks {
		live.clear()
		live.add(atEnd[i]...)
		kept := len(b.insts)
		for _, in := range slices.Backward(b.insts) {
			if live.stepBack(in) {
				kept--
				b.insts[kept] = in
			}
		}
		b.insts = b.insts[kept:]
		l.starts[i+1] = l.starts[i] + 2*point(len(b.insts))
	}

	// Going backward, a span is opened as far as its block's start and cut at its definition.
	first := make([]span, len(c.regs)) // most registers have just one
	for i, b := range slices.Backward(c.blocks) {
		start := l.starts[i]
		open := func(r vreg, end point) {
			s := l.spans[r]
			n := len(s) - 1
			if n >= 0 && s[n].start <= end {
				s[n].start, s[n].end = start, max(end, s[n].end)
			} else if n < 0 {
				first[r], l.spans[r] = span{start, end}, first[r:r+1:r+1]
			} else {
				l.spans[r] = append(s, span{start, end})
			}
		}
		if len(b.insts) > 0 {
			for _, r := range atEnd[i] {
				open(r, l.starts[i+1])
			}
		}
		for n, in := range slices.Backward(b.insts) {
			now := start + 2*point(n)
			if in.dst.reg != none {
				open(in.dst.reg, now+2)
				spans := l.spans[in.dst.reg]
				spans[len(spans)-1].start = now + 1
			}
			in.reads(func(r *vreg, clash bool) {
				if clash {
					open(*r, now+2)
				} else {
					open(*r, now+1)
				}
			})
		}
	}
	for _, s := range l.spans {
		slices.Reverse(s)
	}
	return l
}

// at reports whether r is live at the point.
func (l *liveness) at(r vreg, now point) bool {
	s := l.spans[r]
	i, _ := slices.BinarySearchFunc(s, now, func(s span, now point) int { return cmp.Compare(s.end, now+1) })
	return i < len(s) && s[i].start <= now
}

// A usage counts registers of each class: integer, floating-point and vector.
type usage [3]int16

func (l usage) max(m usage) usage { return usage{max(l[0], m[0]), max(l[1], m[1]), max(l[2], m[2])} }

func classIndex(class riscv.Class) int { return int(class - riscv.ClassX) }

const vectorClass, vectorRegisters = 2, 32

// pressure returns the registers in use at each point. Vector registers never spill, so too many is an error.
func (c *Code) pressure(live *liveness) ([]usage, error) {
	loads := make([]usage, live.starts[len(c.blocks)]+1)
	for r, spans := range live.spans {
		for _, s := range spans {
			class, size := classIndex(c.regs[r].class), int16(c.regs[r].size)
			loads[s.start][class] += size
			loads[s.end][class] -= size
		}
	}
	for now := 1; now < len(loads); now++ {
		for class := range loads[now] {
			loads[now][class] += loads[now-1][class]
		}
		n := loads[now][vectorClass]
		if n > vectorRegisters {
			return nil, c.tooMany(live, point(now), fmt.Sprintf("%d %%w live, %d exist", n, vectorRegisters))
		}
	}
	return loads, nil
}

// tooMany reports, at the line of the point, the vector values that are live then. The problem has a %w.
func (c *Code) tooMany(live *liveness, now point, problem string) error {
	var kinds []string
	counts := map[string]int{}
	for r, info := range c.regs {
		if info.class == riscv.ClassV && live.at(vreg(r), now) {
			kind := "the mask in v0"
			if vreg(r) != v0 {
				kind = fmt.Sprintf("m%d from %v", info.size, info.site)
			}
			counts[kind]++
			if counts[kind] == 1 {
				kinds = append(kinds, kind)
			}
		}
	}
	for i, kind := range kinds {
		kinds[i] = fmt.Sprintf("%d x %s", counts[kind], kind)
	}
	b := c.blockAt(live, now)
	return b.insts[(now-live.starts[b.index])/2].site.Errorf(problem+": %s", ErrRegisters, strings.Join(kinds, ", "))
}

func (c *Code) blockAt(live *liveness, now point) *block {
	i, _ := slices.BinarySearch(live.starts, now+1)
	return c.blocks[i-1]
}
