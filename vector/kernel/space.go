package kernel

import (
	"cmp"
	"slices"

	"github.com/rvasm/rvasm/vector"
)

// A space is a shape with the strides of each tensor that a kernel walks over it.
type space struct {
	shape   []int
	tensors []Strides
}

// pick returns the space with the given axes only. Axis -1 is a new one of size 1.
func (s space) pick(axes ...int) space {
	choose := func(from []int, unused int) []int {
		to := slices.Repeat([]int{unused}, len(axes))
		for i, axis := range axes {
			if axis >= 0 {
				to[i] = from[axis]
			}
		}
		return to
	}
	picked := space{shape: choose(s.shape, 1)}
	for _, t := range s.tensors {
		picked.tensors = append(picked.tensors, choose(t, 0))
	}
	return picked
}

// simplify rewrites the axes from first to just before end, whose order must not
// matter, as the fewest that it can, but at least one. They then follow the
// first tensor through memory.
func (s space) simplify(first, end int) space {
	s = s.pick(axisRange(0, len(s.shape))...)
	free := slices.DeleteFunc(axisRange(first, end), func(axis int) bool { return s.shape[axis] == 1 })
	slices.SortStableFunc(free, func(a, b int) int { return cmp.Compare(abs(s.tensors[0][b]), abs(s.tensors[0][a])) })
	kept := []int{-1}
	for _, inner := range free {
		outer := kept[len(kept)-1]
		switch {
		case outer < 0:
		case slices.ContainsFunc(s.tensors, func(t Strides) bool { return t[outer] != t[inner]*s.shape[inner] }):
			kept = append(kept, inner)
		default:
			s.shape[inner] *= s.shape[outer]
		}
		kept[len(kept)-1] = inner
	}
	return s.pick(slices.Concat(axisRange(0, first), kept, axisRange(end, len(s.shape)))...)
}

// traffic estimates the cycles to load or store a group of lmul registers of each tensor, with lanes along an axis.
func (s space) traffic(along, lmul int) float64 {
	cycles := 0.0
	for _, t := range s.tensors {
		cycles += transferCycles(t[along], lmul)
	}
	return cycles
}

// transferCycles estimates one load or store of a group of lmul registers.
func transferCycles(stride, lmul int) float64 {
	switch stride {
	case 0:
		return 1
	case 1:
		return float64(max(2*lmul, 3))
	}
	return float64(8 * lmul)
}

// sweepCycles adds up the cost of the vectors that cover n elements, given that of a group of lmul registers.
func (p *planner) sweepCycles(n, lanes int, cost func(lmul int) float64) float64 {
	cycles := 0.0
	for _, r := range cut(n, lanes) {
		cycles += float64(r.count) * cost(p.lmul(r.size))
	}
	return cycles
}

// moved returns index with one axis further by an int.
func moved(index []vector.Scalar, axis int, by vector.Value) []vector.Scalar {
	index = slices.Clone(index)
	index[axis] = index[axis].Add(by)
	return index
}

// axisRange returns the numbers from first to just before end.
func axisRange(first, end int) []int {
	numbers := make([]int, end-first)
	for i := range numbers {
		numbers[i] = first + i
	}
	return numbers
}

func abs(n int) int { return max(n, -n) }
