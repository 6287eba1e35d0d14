package riscv

import "sort"

// A layout chooses the size of each site. It visits nothing but the sites, and
// a branch only ever grows.
type layout struct {
	sites       []site
	provisional int64 // the size of the symbol by the provisional Pcs
	size        int64
	syntax      Syntax
}

const (
	// Real code settles within a few passes, to the sizes that other assemblers choose.
	plainPasses = 12
	// Passes after those follow each growth to its neighbours. What outlasts
	// them too is a chain through alignments or far jumps.
	maxPasses = 32
)

// firstFrom returns the index of the first site at or after a provisional pc. Most branches
// are short, so the search widens from their own site.
func (l *layout) firstFrom(pc int64, near int) int {
	low, high := near, near
	for step := 8; low > 0 && l.sites[low].pc >= pc; step *= 8 {
		low, high = max(low-step, 0), low
	}
	for step := 8; high < len(l.sites) && l.sites[high].pc < pc; step *= 8 {
		low, high = high, min(high+step, len(l.sites))
	}
	return low + sort.Search(high-low, func(j int) bool { return l.sites[low+j].pc >= pc })
}

func (l *layout) relax() {
	for i := range l.sites {
		target := l.sites[i].p.Target
		if target != nil {
			l.sites[i].target = int32(l.firstFrom(int64(target.Pc), i))
		}
	}
	for pass := 0; ; pass++ {
		l.place(false)
		if pass == maxPasses {
			// Choosing for the worst layout ends the search, at the price of some longer branches.
			l.place(true)
		}
		// Growth can shrink padding, so a step at a time gives the sizes that other assemblers get.
		steps := formFar
		if pass < plainPasses {
			steps = 1
		}
		grew := l.reachTrampolines()
		for i := range l.sites {
			st := &l.sites[i]
			if st.form != formAlign {
				by := st.grow(steps)
				if by > 0 {
					grew = true
					if plainPasses <= pass && pass < maxPasses {
						l.spread(i, by)
					}
				}
			}
		}
		if !grew && pass != maxPasses {
			return
		}
	}
}

// sizeAt returns the site's size when it lies at pc.
func (st *site) sizeAt(pc int64) int64 {
	if st.form == formAlign {
		st.size = st.padding(pc)
	}
	return int64(st.size)
}

func (st *site) largestSize() int64 {
	if st.form == formAlign {
		return st.p.From.Offset - 1
	}
	return int64(st.sizeAs(st.limit))
}

// place sets each site's pc and distance, and the size of the whole.
// With worst set, it takes every site at its largest.
func (l *layout) place(worst bool) {
	var shift int64
	for i := range l.sites {
		st := &l.sites[i]
		st.pc = int64(st.p.Pc) + shift
		if worst {
			shift += st.largestSize() - int64(st.initial)
		} else {
			shift += st.sizeAt(st.pc) - int64(st.initial)
		}
	}
	l.size = l.provisional + shift
	for i := range l.sites {
		st := &l.sites[i]
		if !st.local() {
			continue
		}
		targetShift := shift
		if int(st.target) < len(l.sites) {
			next := &l.sites[st.target]
			targetShift = next.pc - int64(next.p.Pc)
		}
		st.distance = int64(st.p.Target.Pc) + targetShift + st.p.To.Offset - st.pc
	}
}

// spread follows the growth of site i to the short branches across it, and on
// from those that then grow. That keeps a chain of such branches linear: only
// sites within a branch's range can cross one, and each grows at most three times.
func (l *layout) spread(i int, by int32) {
	const branchRange = 4096
	type growth struct {
		index int
		by    int32
	}
	for work := []growth{{i, by}}; len(work) > 0; {
		g := work[len(work)-1]
		work = work[:len(work)-1]
		pc := l.sites[g.index].pc
		for _, step := range [...]int{-1, 1} {
			inRange := func(j int) bool {
				return 0 <= j && j < len(l.sites) && (l.sites[j].pc-pc)*int64(step) <= branchRange
			}
			for j := g.index + step; inRange(j); j += step {
				st := &l.sites[j]
				if st.form > formPlain || (int(st.target) > g.index) != (step < 0) || !st.local() {
					continue
				}
				st.distance -= int64(step) * int64(g.by)
				by := st.grow(formFar)
				if by > 0 {
					work = append(work, growth{j, by})
				}
			}
		}
	}
}

// reachTrampolines gives up JAL for calls to symbols in a Go function so large
// that a trampoline after it could be out of reach. It reports whether any grew.
func (l *layout) reachTrampolines() (grew bool) {
	const jalRange, trampolineSize = 1 << 20, 8
	external := func(st *site) bool { return st.limit == formFar && st.form < formFar && !st.local() }
	if l.syntax != GoSyntax || l.size+trampolineSize*int64(len(l.sites)) <= jalRange {
		return false
	}
	size := l.size
	for i := range l.sites {
		if external(&l.sites[i]) {
			size += trampolineSize
		}
	}
	for i := range l.sites {
		st := &l.sites[i]
		if size > jalRange && external(st) {
			st.form, grew = formFar, true
		}
	}
	return grew
}
