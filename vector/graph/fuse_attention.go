package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/attention"
	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
	"github.com/rvasm/rvasm/vector/internal/algo/rows"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

const (
	// minAttended is the queries that fill enough lanes, and the keys that repay transposing them.
	minAttended = 16
	// maxHeadSize keeps a block's queries and sums in the caches. Plain products are faster for larger heads.
	maxHeadSize = 512
)

// fuseAttention makes one kernel of each softmax between two matrix products. By now the scale and the mask
// are in the epilogue of the first product, whichever way the model spells them.
func (c *compiler) fuseAttention() {
	for _, softmax := range c.tasks {
		if softmax.op != (rows.Softmax{}) || softmax.expr != nil && !zeroesNaN(softmax.expr) {
			continue
		}
		c.absorbMask(softmax)
		scores, weights := softmax.in[0], softmax.out[0]
		if !scores.inArena() || !weights.inArena() || !scores.readOnlyBy(softmax) {
			continue
		}
		writers, readers := scores.liveWriters(), weights.liveReaders()
		if len(writers) != 1 || len(readers) != 1 || !formAttention(writers[0], softmax, readers[0]) {
			continue
		}
		first, second := writers[0], readers[0]
		if fused, ok := attentionTask(first, softmax, second); ok {
			first.dead, softmax.dead = true, true
			replace([]*task{second}, []task{fused})
		}
	}
	slices.SortStableFunc(c.tasks, byPosition)
}

// absorbMask helps where a product has the batch and the heads as one axis, and a mask that
// is added before the softmax tells them apart. With that axis split, the product can add it.
func (c *compiler) absorbMask(softmax *task) {
	writers := softmax.in[0].liveWriters()
	if len(writers) != 1 || !writers[0].isMap() || writers[0].out[0].rank() < 2 {
		return
	}
	mask := writers[0]
	for _, i := range mask.fusableOperands() {
		product := mask.operands[i].liveWriters()[0]
		if product.op == (gemm.MatMul{}) && len(product.in) == biasInput && product.regroup(mask.batch()) {
			c.fuseMap(mask)
			return
		}
	}
}

// batch returns the axes of t's output that come before those of matrices, but for those of size 1.
func (t *task) batch() []dim {
	return slices.DeleteFunc(t.out[0].dims()[:t.out[0].rank()-2], func(d dim) bool { return d.is(1) })
}

// regroup gives other axes of the batch to a task whose tensors are all batches of matrices, if strides can do that.
func (t *task) regroup(batch []dim) bool {
	ok := true
	regrouped := func(v view) view {
		dims := slices.Concat(batch, v.dims()[v.rank()-2:])
		ok = ok && Count(largest(dims)) == v.count()
		if ok {
			v, ok = v.reshapeTo(dims)
		}
		return v
	}
	in, out, operands := each(t.in, regrouped), each(t.out, regrouped), each(t.operands, regrouped)
	if ok {
		t.in, t.out, t.operands = in, out, operands
	}
	return ok
}

// zeroesNaN reports whether an epilogue is Where(IsNaN(x), 0, x), as PyTorch writes after the softmax of attention.
func zeroesNaN(e *expr.Expr) bool {
	x := expr.Result(vector.Float32)
	shared := e.Substitute(func(leaf *expr.Expr) *expr.Expr {
		if leaf.Kind == expr.KindResult {
			return x
		}
		return leaf
	})
	return shared.Key() == expr.Select(isNaN(x), expr.Like(x, 0), x).Key()
}

// formAttention reports whether a softmax takes the rows of one product, and gives just those to another.
func formAttention(first, softmax, second *task) bool {
	for _, t := range []*task{first, second} {
		if t.op != (gemm.MatMul{}) || t.pinned || t.in[0].elem != vector.Float32 || t.in[1].elem != vector.Float32 {
			return false
		}
	}
	keys := first.out[0].dimFromEnd(1)
	for _, v := range []view{first.out[0], softmax.in[0], softmax.out[0], second.in[0]} {
		whole := v.count() == v.size && v.closed().tensor().IsDense()
		if !whole || v.elem != vector.Float32 || !v.dimFromEnd(1).same(keys) || v.dimFromEnd(1).most != keys.most {
			return false
		}
	}
	queries, depth, columns := first.out[0].dimFromEnd(2), first.in[0].dimFromEnd(1), second.out[0].dimFromEnd(1)
	return !holds(second.reads()[1:], softmax.out[0].buffer) && second.in[0].dimFromEnd(2).same(queries) &&
		min(queries.most, keys.most) >= minAttended &&
		!depth.isOpen() && !columns.isOpen() && max(depth.most, columns.most) <= maxHeadSize
}

// dimFromEnd returns the length of the last axis for 1, of the one before for 2, and so on.
func (v view) dimFromEnd(n int) dim { return v.dim(v.rank() - n) }

// swapped returns a batch of matrices with each transposed.
func (v view) swapped() view { return v.moveLast(v.rank() - 2) }

// attentionTask returns the task that does the work of three that form attention, if their batches can be matched.
func attentionTask(first, softmax, second *task) (fused task, ok bool) {
	scores, scoreOperands := first.epilogueWithBias()
	fused = *second
	fused.op = attention.Attention{Scores: scores, ZeroUndefined: softmax.expr != nil}
	fused.in = []view{first.in[0], first.in[1].swapped(), second.in[1]}
	fused.in = append(fused.in, each(scoreOperands, view.swapped)...)
	fused.expr, fused.operands = second.epilogueWithBias()
	fused.nodes = addNodes(addNodes(first.nodes, softmax.nodes), second.nodes)

	// One product may have the heads and the batch as one axis.
	batch := first.batch()
	if len(second.batch()) > len(batch) {
		batch = second.batch()
	}
	ok = len(scoreOperands) <= attention.MaxOperands && fused.regroup(batch)
	return fused, ok
}

// epilogueWithBias returns the epilogue of a matrix product and its operands, with any bias among them.
func (t *task) epilogueWithBias() (*expr.Expr, []view) {
	if len(t.in) <= biasInput {
		return t.expr, t.operands
	}
	biased := expr.Add(expr.Result(vector.Float32), expr.Operand(len(t.operands), vector.Float32))
	return t.expr.After(biased), append(slices.Clip(t.operands), t.in[biasInput].broadcastLike(t.out[0]))
}
