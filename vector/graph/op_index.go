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
	dims          []dim // of the elements that are read, or of the updates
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
	return sliceLookup(data, indices, axisOf(n.int("axis", 0), data.rank()))
}

func sliceLookup(data, indices view, axis int) lookup {
	return lookup{
		data:    data.moveLast(axis).withUnitAxes(axis, indices.rank()),
		indices: indices.withUnitAxes(indices.rank(), data.rank()-axis).withUnitAxes(0, axis),
		dims:    slices.Concat(data.dims()[:axis], indices.dims(), data.dims()[axis+1:]),
	}
}

// byElements is that of GatherElements and ScatterElements: each index stands in for its own place along one axis.
func byElements(n *call, data, indices view) lookup {
	axis := axisOf(n.int("axis", 0), data.rank())
	room, dims := with(data.dims(), axis, fixed(MaxElements)), indices.dims()
	covers := func(have, want dim) bool { return n.bound(want.length, have.length) }
	if !slices.EqualFunc(room, dims, covers) {
		refuse("indices of shape %v do not fit shape %v", dims, data.dims())
	}
	for i, d := range dims {
		dims[i] = d.atMost(room[i].most)
	}
	return lookup{data.moveLast(axis).repeat(axis, 1), indices.withDims(dims).repeat(indices.rank(), 1), dims}
}

// byTuples is that of GatherND and ScatterND: the last axis of the indices has one for each of some leading axes.
func byTuples(n *call, data, indices view) lookup {
	needRank(indices, 1, MaxRank)
	last := indices.rank() - 1
	batch, depth := n.int("batch_dims", 0), indices.shape[last]
	fits := 0 <= batch && batch <= last && depth >= 1 && batch+depth <= data.rank()
	needFixed(indices, "that counts the axes of the data", last)
	var shared []dim
	if fits {
		shared, fits = n.agreeAll(data.dims()[:batch], indices.dims()[:batch])
	}
	if !fits {
		refuse("indices of shape %v with %d batch axes do not fit shape %v", indices.dims(), batch, data.dims())
	}
	data = data.withDims(slices.Concat(shared, data.dims()[batch:]))
	indices = indices.withDims(slices.Concat(shared, indices.dims()[batch:]))
	whole := data.dims()[batch+depth:]
	for range depth {
		data = data.moveLast(batch)
	}
	return lookup{
		data:    data.withUnitAxes(batch, last-batch),
		indices: indices.withUnitAxes(last, len(whole)),
		dims:    slices.Concat(indices.dims()[:last], whole),
	}
}

// address applies an addressing to some data and the node's second input.
func (n *call) address(how addressing, data view) lookup {
	indices := n.input(1)
	if indices.elem != vector.Int32 && indices.elem != vector.Int64 {
		refuse("input %q is %v, and must be int32 or int64", n.node.Inputs[1], indices.elem)
	}
	l := how(n, data, indices)
	if data.count() == 0 && checkedCount(largest(l.dims)) > 0 {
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
	return func(n *call) view { return n.lookUp(n.address(how, n.input(0))) }
}

// lookUp returns the elements that l names.
func (n *call) lookUp(l lookup) view {
	shape := largest(l.dims)
	if checkedCount(shape) == 0 {
		return zeros(l.data.elem, shape).opened(l.dims)
	}
	out := rowMajor(l.data.elem, shape).opened(l.dims)
	n.emitChecked(&task{op: index.Gather{}, in: []view{l.data, l.indices}, out: []view{out}, bounds: selected})
	return out
}

// gather takes slices where it knows the indices, since those may move nothing.
func (n *call) gather() view {
	if n.input(1).isConstant() && !n.input(1).isOpen() {
		return n.gatherKnown()
	}
	return gathering(bySlices)(n)
}

func scattering(how addressing) func(*call) view {
	return func(n *call) view {
		x, updates := n.input(0), n.input(2)
		needSameType(x, updates)
		from := n.address(how, x)
		if _, ok := n.agreeAll(updates.dims(), from.dims); !ok {
			refuse("the updates have shape %v, and need %v", updates.dims(), from.dims)
		}
		updates = updates.broadcastTo(from.dims)
		op := index.Scatter{Combine: n.combination(x)}
		if updates.count() == 0 {
			return x
		}
		out := newShaped(x.elem, x.dims(), x)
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
	isFixed := !n.input(0).isOpen() && !n.input(1).isOpen() && !n.input(2).isOpen()
	if isFixed && n.input(1).isConstant() && n.combination(n.input(0)) == expr.KindResult {
		return n.scatterKnown()
	}
	return scattering(byTuples)(n)
}
