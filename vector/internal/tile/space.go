package tile

import (
	"cmp"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// A Space is the tensors that a kernel walks together. All have one shape, with the same open axes.
// One that holds what is optional, such as a bias, may be empty.
type Space []tensor.Tensor

// NewSpace returns the space of first, with others that have its shape.
func NewSpace(first tensor.Tensor, others ...tensor.Tensor) Space {
	s := Space{first}
	for _, t := range others {
		t.Open = first.Open
		s = append(s, t)
	}
	return s
}

// Load returns the lanes of each tensor, as [Stage.LoadLanes] does.
func (s Space) Load(stage Stage, v vector.Strip, along int, index ...vector.Scalar) []vector.Value {
	values := make([]vector.Value, len(s))
	for i, t := range s {
		values[i] = stage.LoadLanes(v, t, along, index...)
	}
	return values
}

// Shape returns the largest shape.
func (s Space) Shape() []int { return s[0].Shape }

// Rank returns the number of axes.
func (s Space) Rank() int { return s[0].Rank() }

// Restate returns s with each tensor changed alike.
func (s Space) Restate(change func(tensor.Tensor) tensor.Tensor) Space {
	s = slices.Clone(s)
	for i, t := range s {
		s[i] = change(t)
	}
	return s
}

// Pick is [tensor.Tensor.Pick] for each tensor.
func (s Space) Pick(axes ...int) Space {
	return s.Restate(func(t tensor.Tensor) tensor.Tensor { return t.Pick(axes...) })
}

// Simplify rewrites the axes from first to just before end, whose order must not matter, as the
// fewest that it can, but at least one. They then follow the first tensor through memory.
func (s Space) Simplify(first, end int) Space {
	isOpen := func(axis int) bool { return s[0].Length(axis) != tensor.Fixed }
	isSingle := func(axis int) bool { return s.Shape()[axis] == 1 && !isOpen(axis) }
	free := slices.DeleteFunc(tensor.Axes(first, end), isSingle)
	slices.SortStableFunc(free, func(a, b int) int {
		return cmp.Compare(tensor.Abs(s[0].Strides[b]), tensor.Abs(s[0].Strides[a]))
	})
	shape := slices.Clone(s.Shape())
	var kept []int
	for _, inner := range free {
		last := len(kept) - 1
		if last < 0 || isOpen(kept[last]) || isOpen(inner) || !s.runsOn(kept[last], inner) {
			kept = append(kept, inner)
			continue
		}
		shape[inner] *= shape[kept[last]]
		kept[last] = inner
	}
	if kept == nil {
		kept = []int{tensor.NewAxis}
	}
	axes := slices.Concat(tensor.Axes(0, first), kept, tensor.Axes(end, s.Rank()))
	return s.Restate(func(t tensor.Tensor) tensor.Tensor {
		t.Shape = shape
		return t.Pick(axes...)
	})
}

// runsOn reports whether in each tensor a step along outer is as far as all of inner.
func (s Space) runsOn(outer, inner int) bool {
	hasGap := func(t tensor.Tensor) bool { return t.Strides[outer] != t.Strides[inner]*t.Shape[inner] }
	return !slices.ContainsFunc(s, hasGap)
}

// Widest returns the widest type of the tensors.
func (s Space) Widest() tensor.Type {
	return slices.MaxFunc(s, func(a, b tensor.Tensor) int { return a.Type.Bits() - b.Type.Bits() }).Type
}
