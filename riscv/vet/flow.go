package vet

import (
	"iter"

	"github.com/rvasm/rvasm/obj"
)

// An Entry is a place where control comes into a list of Progs.
type Entry struct {
	Prog *obj.Prog
	Name string // for findings; without it they give the Prog's line
	// Helper is set for a local function, whose callers may have set vtype.
	// At any other entry the calling convention leaves it unset.
	Helper bool
}

// Flow yields each Prog of the list that starts at first, with the state before
// it. The State is valid until the next is yielded. Without entries, first is
// the only one, and is no helper. Unlike [Check], it assumes nothing that could
// make a change to the code wrong: the state is unknown at the start of a helper,
// after a call of one, and in code that no entry reaches by direct jumps.
//
// The list may hold pseudo-instructions and virtual registers. The caller may
// turn a redundant VSETVLI into a NOP as it goes. Time is linear in the list's length.
func Flow(first *obj.Prog, entries ...Entry) iter.Seq2[*obj.Prog, *State] {
	return func(yield func(*obj.Prog, *State) bool) {
		s := solver{graph: newGraph([]*obj.Prog{first}, Options{Entries: entries})}
		s.solve()
		for p, at := range s.points() {
			if !yield(p, &at.State) {
				return
			}
		}
	}
}

// A point is all that is known at one place in the code.
type point struct {
	State
	regs *registers
}

func (at *point) clone() point { return point{at.State, at.regs.clone()} }

// join adds the paths of other to those of at, and reports whether that changed.
func (at *point) join(other *point) bool {
	if !at.reached() {
		*at = other.clone()
		return true
	}
	stateChanged := at.State.join(&other.State)
	return at.regs.join(other.regs) || stateChanged
}

// step moves at past p, which is no call.
func (s *solver) step(at *point, p *obj.Prog) {
	p = s.instruction(p)
	at.step(p, at.regs, s.thead)
	if at.regs != nil {
		at.regs.step(p, s.graph)
	}
	if s.forFindings { // none depends on the source of vl, and following it takes a third of the time
		at.vl = vlSource{}
	}
}

// points yields each Prog of the solved graph with what is known before it. That is not reached in dead code.
func (s *solver) points() iter.Seq2[*obj.Prog, *point] {
	return func(yield func(*obj.Prog, *point) bool) {
		var at point
		for i := range s.blocks {
			b := &s.blocks[i]
			at = b.top.point
			if b.called != nil {
				at.join(b.called)
			}
			for p, end := b.first, b.last.Link; p != end; p = p.Link {
				if !yield(p, &at) {
					return
				}
				if at.reached() {
					s.step(&at, p)
				}
			}
		}
	}
}
