package index

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// A lookup finds, for each element of a tensor that it walks, the element of the data that some indices name.
// [Gather] describes the shapes. It is the part that a gather and a scatter have in common.
type lookup struct {
	space tile.Space    // over the axes that are walked
	table tensor.Tensor // the data, with only the axes that the indices select from
	apart int           // from one index of an element to its next
	fault tensor.Tensor
}

// The places of the tensors in the space of a lookup.
const (
	walked = iota
	looked // the data
	naming // the indices
	firstOperand
)

func checkLookup(p *tile.Planner, walked, data, indices, fault tensor.Tensor) bool {
	rank := walked.Rank()
	ok := p.Require(indices.Type == vector.Int32 || indices.Type == vector.Int64,
		"the indices are %v, and must be int32 or int64", indices.Type) &&
		p.Require(indices.Rank() == rank+1 && data.Rank() == rank+indices.Shape[rank],
			"data of the shape %v and indices of the shape %v do not go with %v",
			data.Shape, indices.Shape, walked.Shape) &&
		requireVariable(p, "the fault", fault)
	if !ok {
		return false
	}
	for axis, n := range walked.Shape {
		for _, t := range []tensor.Tensor{data, indices} {
			ok = p.Require(t.Shape[axis] == 1 || t.Shape[axis] >= n,
				"the shape %v does not cover %v", t.Shape, walked.Shape)
		}
	}
	return ok
}

// requireVariable checks a tensor that stands for one of the program's variables.
func requireVariable(p *tile.Planner, what string, t tensor.Tensor) bool {
	return p.Require(t.Type == vector.Int64 && t.Rank() == 0, "%s must be an int64 without axes", what)
}

func newLookup(walked, data, indices, fault tensor.Tensor, operands []tensor.Tensor) lookup {
	rank := walked.Rank()
	stretch := func(t tensor.Tensor) tensor.Tensor { return t.Pick(tensor.Axes(0, rank)...).Broadcast(walked) }
	return lookup{
		space: tile.NewSpace(walked, append([]tensor.Tensor{stretch(data), stretch(indices)}, operands...)...),
		table: data.Pick(tensor.Axes(rank, data.Rank())...),
		apart: indices.Strides.Last(),
		fault: fault,
	}
}

// withLanes returns l with an axis moved to the end, where the lanes run.
func (l lookup) withLanes(along int) lookup {
	l.space = moveLast(l.space, along)
	return l
}

func moveLast(s tile.Space, axis int) tile.Space {
	return s.Pick(append(slices.Delete(tensor.Axes(0, s.Rank()), axis, axis+1), axis)...)
}

// sharesIndices reports whether all lanes have the same indices, as in a row of an embedding.
func (l lookup) sharesIndices() bool { return l.space[naming].Strides.Last() == 0 }

func (l lookup) axes() []tile.Axis {
	last := l.space.Rank() - 1
	return append(tile.EachOf(l.space[walked], last), chunks(l.space.Shape()[last]))
}

// A place is the elements of the data for the lanes of a strip: stride apart, or else at offsets.
type place struct {
	start   vector.Slice
	stride  int
	offsets vector.Value
}

func (p place) load(v vector.Strip) vector.Value {
	if p.offsets != nil {
		return v.LoadIndexed(p.start, p.offsets)
	}
	return v.LoadStrided(p.start, vector.Const(p.stride))
}

// visit calls body for each strip of a tile whose indices are all in range, and sets the fault for any other.
func (l lookup) visit(s tile.Stage, at []tile.Tile, body func(v vector.Strip, index []vector.Scalar, data place)) {
	last := l.space.Rank() - 1
	first, count := chunkOf(at[last], s.Length(l.space[walked], last))
	index := append(tile.Starts(at[:last]), first)
	data := place{start: s.At(l.space[looked], index...), stride: l.space[looked].Strides[last]}
	fail := func() { s.Store(s.At(l.fault), vector.Const(1)) }
	if l.sharesIndices() {
		s.If(count.Gt(vector.Const(0)), func() {
			offset, valid := l.offset(s, index)
			data.start = data.start.From(offset)
			s.IfElse(valid, func() { s.Strip(count, func(v vector.Strip) { body(v, index, data) }) }, fail)
		})
		return
	}
	s.Strip(count, func(v vector.Strip) {
		offsets, valid := l.offsets(s, v, index)
		data.offsets = offsets
		s.IfElse(v.All(valid), func() { body(v, index, data) }, fail)
	})
}

// offset returns how far into the table the indices of one element point, and whether they are in range.
func (l lookup) offset(s tile.Stage, index []vector.Scalar) (offset, valid vector.Scalar) {
	offset, valid = s.Int(0), s.True()
	for axis, stride := range l.table.Strides {
		length := s.Length(l.table, axis).Convert(vector.Int64)
		i := s.Load(s.At(l.space[naming], index...).Skip(axis * l.apart)).Convert(vector.Int64)
		i = i.Add(i.Shr(vector.Const(signShift)).And(length))
		valid = valid.And(i.Convert(vector.Uint64).Lt(length.Convert(vector.Uint64)))
		offset = offset.Add(i.Convert(vector.Int).Times(stride))
	}
	return offset, valid
}

// signShift turns a negative int64 into all ones, and any other into zero.
const signShift = 63

// offsets is like offset for each lane. It includes the lane's own distance in the data.
func (l lookup) offsets(s tile.Stage, v vector.Strip, index []vector.Scalar) (offsets, valid vector.Value) {
	indices := l.space[naming]
	offsets, valid = s.Typed(vector.Int64, vector.Const(0)), s.True()
	if l.space[looked].Strides.Last() != 0 {
		offsets = v.Mul(v.Index(vector.Int64), vector.Const(l.space[looked].Strides.Last()))
	}
	for axis, stride := range l.table.Strides {
		length := s.Length(l.table, axis).Convert(vector.Int64)
		start := s.At(indices, index...).Skip(axis * l.apart)
		i := v.Convert(vector.Int64, v.LoadStrided(start, vector.Const(indices.Strides.Last())))
		i = v.Add(i, v.And(v.Shr(i, vector.Const(signShift)), length))
		valid = v.And(valid, v.Lt(v.Reinterpret(vector.Uint64, i), length.Convert(vector.Uint64)))
		offsets = v.MulAdd(i, vector.Const(stride), offsets)
	}
	return offsets, valid
}

// lookUp is the naive form: it returns the index in the data for the walked element i, or sets the fault.
func lookUp(data, indices, fault tensor.Array, i []int) (index []int, ok bool) {
	within := func(a tensor.Array) []int {
		own := slices.Clone(i)
		for axis := range own {
			own[axis] = min(own[axis], max(a.Shape[axis]-1, 0))
		}
		return own
	}
	index = within(data)
	for k, length := range data.Shape[len(i):] {
		n := indices.At(append(within(indices), k)...).Int
		if n < 0 {
			n += int64(length)
		}
		if n < 0 || n >= int64(length) {
			fault.Set(nil, tensor.Int(1))
			return nil, false
		}
		index = append(index, int(n))
	}
	return index, true
}
