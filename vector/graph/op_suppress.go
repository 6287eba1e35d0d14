package graph

import (
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/index"
)

// nonMaxSuppression gives a row for each box that it selects, so the data decide the length of its output.
func (n *call) nonMaxSuppression() view {
	const coordinates, columns = 4, 3
	boxes, scores := n.input(0), n.input(1)
	needRank(boxes, 3, 3)
	needRank(scores, 3, 3)
	common, fits := n.agreeAll(boxes.dims(), []dim{scores.dim(0), scores.dim(2), fixed(coordinates)})
	if !fits || boxes.elem != vector.Float32 || scores.elem != vector.Float32 {
		refuse("boxes of %v with shape %v do not fit scores of %v with shape %v",
			boxes.elem, boxes.dims(), scores.elem, scores.dims())
	}
	boxes = boxes.withDims(common)
	scores = scores.withDims([]dim{common[0], scores.dim(1), common[1]})

	limit := n.setting(2, vector.Int64)
	in := []view{boxes, scores, limit, n.setting(3, vector.Float32)}
	if n.has(4) {
		in = append(in, n.setting(4, vector.Float32))
	}
	op := index.NonMaxSuppression{Centered: n.flag("center_point_box")}
	perClass := scores.shape[2]
	if limit.isConstant() {
		perClass = min(max(narrow(limit.first().Int), 0), perClass)
	}
	most := checkedCount(with(scores.shape, 2, perClass))
	if most == 0 {
		return zeros(vector.Int64, []int{0, columns})
	}

	// It is never folded, since the length is a variable by now.
	rows, length := n.writtenDim(most)
	out := rowMajor(vector.Int64, []int{most, columns})
	n.schedule(&task{op: op, in: in, out: []view{out, length}, pinned: true, sensitivity: singular})
	return out.opened([]dim{rows, fixed(columns)})
}

// setting returns an optional input of one element, without axes. It is zero by default.
func (n *call) setting(i int, elem vector.Elem) view {
	if !n.has(i) {
		return scalarOf(elem, 0)
	}
	v := n.input(i)
	if v.elem != elem || v.count() != 1 || v.isOpen() {
		refuse("input %q is %v with shape %v, and must be one %v", n.node.Inputs[i], v.elem, v.dims(), elem)
	}
	return v.split()
}
