package ir

// A Family is a set of vector shapes with one ratio of element width to LMUL,
// so that lane i of one lies where lane i of another does.
type Family struct {
	Lanes  int // the fixed number of lanes; 0 for as many as the machine holds
	LMUL   int // the registers that the widest element takes; 0 to choose
	Widest int // the greatest element width in use, in bits
	Group  int // if not 0, each strip but the last has a multiple of so many lanes

	// A split family has several lanes in each lane of its whole, which then has its Widest and its Group.
	whole  *Family
	parts  int
	splits map[int]*Family
}

// Whole returns the family that f was split from, or f.
func (f *Family) Whole() *Family {
	if f.whole != nil {
		return f.whole
	}
	return f
}

// Parts returns how many lanes of f lie in one of its whole.
func (f *Family) Parts() int { return max(f.parts, 1) }

// Hold notes that the lanes of f hold an elem.
func (f *Family) Hold(elem Elem) { f.Whole().Widest = max(f.Whole().Widest, elem.Bits()*f.Parts()) }

// KeepGroups notes that strips must not cut through a group of n lanes of f. n is a power of two.
func (f *Family) KeepGroups(n int) { f.Whole().Group = max(f.Whole().Group, n/f.Parts()) }

// A Shape says which lanes an operation covers: all of its family's, the first
// Lanes of them, or the Length that a Strip was granted.
type Shape struct {
	Family *Family
	Lanes  int
	Length *Value

	whole  *Shape
	splits map[int]*Shape
}

// Whole returns the shape that s was split from, or s.
func (s *Shape) Whole() *Shape {
	if s.whole != nil {
		return s.whole
	}
	return s
}

// Loop returns the Strip whose lanes s has, or nil.
func (s *Shape) Loop() *Op {
	if s.Length == nil {
		return nil
	}
	return s.Length.Block.Owner
}

// Covers reports whether a vector of shape s has every lane of t.
func (s *Shape) Covers(t *Shape) bool {
	return s == t || s.Family == t.Family && s.Length == nil && s.Lanes >= t.Lanes
}

// Split returns the shape that has so many lanes in each lane of the whole of s.
func (f *Func) Split(s *Shape, parts int) *Shape {
	s = s.Whole()
	if parts == 1 {
		return s
	}
	if s.splits[parts] == nil {
		split := &Shape{Family: s.Family.split(parts), Lanes: s.Lanes * parts, whole: s}
		if s.Length != nil {
			split.Length = f.NewSum(AffineOf(s.Length).Times(int64(parts)))
		}
		if s.splits == nil {
			s.splits = map[int]*Shape{}
		}
		s.splits[parts] = split
	}
	return s.splits[parts]
}

func (f *Family) split(parts int) *Family {
	if f.splits == nil {
		f.splits = map[int]*Family{}
	}
	if f.splits[parts] == nil {
		f.splits[parts] = &Family{Lanes: f.Lanes * parts, whole: f, parts: parts}
		f.splits[parts].Hold(Uint8)
	}
	return f.splits[parts]
}
