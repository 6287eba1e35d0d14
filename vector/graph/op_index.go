package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/index"
	"github.com/rvasm/rvasm/vector/internal/exec/model"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

// The operators in this file read or write at indices that may come at run time.

// A lookup is the data and the indices of a node, with the axes that [index.Gather] describes.
type lookup struct {
	data, indices view
	shape         []int // of the elements that are read, or of the updates
}

// An addressing says how an operator's indices name elements of its data.
type addressing func(n *call, data, indices view) lookup

// withUnitAxes inserts count axes of size 1 before the given one.
func (v view) withUnitAxes(axis, count int) view {
	for range count {
		v = v.repeat(axis, 1)
	}
	return v
}

// bySlices is the addressing of Gather: each index names a whole slice across one axis.
func bySlices(n *call, data, indices view) lookup {
	axis := axisOf(n.int("axis", 0), data.rank())
	return lookup{
		data:    data.moveLast(axis).withUnitAxes(axis, indices.rank()),
		indices: indices.withUnitAxes(indices.rank(), data.rank()-axis).withUnitAxes(0, axis),
		shape:   slices.Concat(data.shape[:axis], indices.shape, data.shape[axis+1:]),
	}
}

// byElements is that of GatherElements and ScatterElements: each index stands in for its own place along one axis.
func byElements(n *call, data, indices view) lookup {
	axis := axisOf(n.int("axis", 0), data.rank())
	covers := func(have, want int) bool { return have >= want }
	if !slices.EqualFunc(with(data.shape, axis, MaxElements), indices.shape, covers) {
		refuse("indices of shape %v do not fit shape %v", indices.shape, data.shape)
	}
	return lookup{data.moveLast(axis).repeat(axis, 1), indices.repeat(indices.rank(), 1), indices.shape}
}

// byTuples is that of GatherND and ScatterND: the last axis of the indices has one for each of some leading axes.
func byTuples(n *call, data, indices view) lookup {
	needRank(indices, 1, MaxRank)
	last := indices.rank() - 1
	batch, depth := n.int("batch_dims", 0), indices.shape[last]
	fits := 0 <= batch && batch <= last && depth >= 1 && batch+depth <= data.rank()
	if !fits || !slices.Equal(data.shape[:batch], indices.shape[:batch]) {
		refuse("indices of shape %v with %d batch axes do not fit shape %v", indices.shape, batch, data.shape)
	}
	whole := data.shape[batch+depth:]
	for range depth {
		data = data.moveLast(batch)
	}
	return lookup{
		data:    data.withUnitAxes(batch, last-batch),
		indices: indices.withUnitAxes(last, len(whole)),
		shape:   slices.Concat(indices.shape[:last], whole),
	}
}

// address applies an addressing to some data and the node's second input.
func (n *call) address(how addressing, data view) lookup {
	indices := n.input(1)
	if indices.elem != vector.Int32 && indices.elem != vector.Int64 {
		refuse("input %q is %v, and must be int32 or int64", n.node.Inputs[1], indices.elem)
	}
	l := how(n, data, indices)
	if data.count() == 0 && checkedCount(l.shape) > 0 {
		refuse("no index is in range for shape %v", data.shape)
	}
	return l
}

// emitChecked emits a task whose last output says that an index is out of range, and adds that output.
func (n *call) emitChecked(t *task) { n.emitWithFault("an index is out of range", t) }

// emitWithFault emits tasks whose last output says that the node has a problem, and adds that output.
func (n *call) emitWithFault(problem string, tasks ...*task) {
	fault, scheduled := rowMajor(vector.Int64, nil), len(n.tasks)
	for _, t := range tasks {
		t.out = append(t.out, fault)
	}
	n.emit(tasks...)
	switch {
	case len(n.tasks) > scheduled:
		message := n.node.label().String() + ": " + problem
		fault.place = model.VariableRef(n.program.NewVariable(model.Variable{Kind: model.Fault, Message: message}))
	case fault.isConstant() && fault.first().Int != 0:
		refuse("%s for shape %v", problem, n.input(0).shape)
	}
}

func gathering(how addressing) func(*call) view {
	return func(n *call) view {
		l := n.address(how, n.input(0))
		if checkedCount(l.shape) == 0 {
			return zeros(l.data.elem, l.shape)
		}
		out := rowMajor(l.data.elem, l.shape)
		n.emitChecked(&task{op: index.Gather{}, in: []view{l.data, l.indices}, out: []view{out}, bounds: selected})
		return out
	}
}

// gather takes slices where it knows the indices, since those may move nothing.
func (n *call) gather() view {
	if n.input(1).isConstant() {
		return n.gatherKnown()
	}
	return gathering(bySlices)(n)
}

func scattering(how addressing) func(*call) view {
	return func(n *call) view {
		x, updates := n.input(0), n.input(2)
		needSameType(x, updates)
		from := n.address(how, x)
		if !slices.Equal(updates.shape, from.shape) {
			refuse("the updates have shape %v, and need %v", updates.shape, from.shape)
		}
		op := index.Scatter{Combine: n.combination(x)}
		if updates.count() == 0 {
			return x
		}
		out := newLike(x.elem, x.shape, x)
		to := n.address(how, out)
		n.emitChecked(&task{op: op, in: []view{from.data, from.indices, updates}, out: []view{to.data}})
		return out
	}
}

// combination returns how a scatter combines an update with what is there.
func (n *call) combination(x view) expr.Kind {
	name := n.choice("reduction", "none", "add", "mul", "max", "min")
	if name != "none" && x.elem == vector.Bool {
		refuse("reduction %q of bools is not supported", name)
	}
	return map[string]expr.Kind{
		"add": expr.KindAdd, "mul": expr.KindMul, "max": expr.KindMax, "min": expr.KindMin,
	}[name]
}

func (n *call) scatterND() view {
	if n.input(1).isConstant() && n.combination(n.input(0)) == expr.KindResult {
		return n.scatterKnown()
	}
	return scattering(byTuples)(n)
}
