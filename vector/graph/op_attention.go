package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/rows"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

// The inputs of Attention. Its outputs after the first are the present keys and values, and the scores.
const (
	attentionQueries = iota
	attentionKeys
	attentionValues
	attentionMask
	attentionPastKeys
	attentionPastValues
	attentionLengths

	attentionScores = 3
)

// The axes of Attention's tensors. In the scores, the last runs along the keys.
const (
	headAxis = 1 + iota
	positionAxis
	featureAxis
)

// The values of qk_matmul_output_mode: how far the scores that are an output have come.
const (
	scaledScores = iota
	maskedScores
	cappedScores
	normalisedScores
)

// attention lowers to two products and a softmax, of which [compiler.fuseAttention] makes one kernel.
func (n *call) attention() view {
	n.allow("softmax_precision") // it is float32
	queries := n.byHeads(attentionQueries, "q_num_heads")
	if n.has(attentionPastKeys) != n.has(attentionPastValues) {
		refuse("it needs both past_key and past_value, or neither")
	}
	keys, values := n.present(attentionKeys, attentionPastKeys), n.present(attentionValues, attentionPastValues)
	heads, shared := queries.shape[headAxis], keys.shape[headAxis]
	if heads%shared != 0 || values.shape[headAxis] != shared {
		refuse("%d heads of queries do not fit %d of keys and %d of values", heads, shared, values.shape[headAxis])
	}

	// The heads that share their keys get an axis of their own.
	grouped := func(v view) view {
		if v.shape[headAxis] != heads {
			return v.repeat(headAxis+1, 1)
		}
		return v.splitTo(slices.Replace(v.dims(), headAxis, headAxis+1, fixed(shared), fixed(heads/shared)))
	}
	ungrouped := func(v view) view {
		return n.reshapeTo(v, slices.Replace(v.dims(), headAxis, headAxis+2, fixed(heads)))
	}
	mask := n.maskOf(queries, keys)
	mask.operands = each(mask.operands, grouped)

	scale := n.real("scale", float32(1/math.Sqrt(float64(queries.shape[featureAxis]))))
	products := n.scale(n.product(value{view: grouped(queries)}, grouped(keys).swapped()), scale)
	scores := n.maskAndCap(products, mask, n.real("softcap", 0))
	weights := n.softmaxAlong(rows.Softmax{}, scores, axesFrom(-1, scores))

	mode := n.int("qk_matmul_output_mode", scaledScores)
	if mode < scaledScores || mode > normalisedScores {
		refuse("qk_matmul_output_mode %d is not from %d to %d", mode, scaledScores, normalisedScores)
	}
	if n.wants(attentionScores) {
		stages := []view{products, n.maskAndCap(products, mask, 0), scores, n.unlessAllMasked(weights, mask)}
		n.results[attentionScores].view = ungrouped(stages[mode])
	}
	out := ungrouped(n.unlessAllMasked(n.product(value{view: weights}, grouped(values)), mask))
	return n.likeInput(out)
}

// byHeads returns an input over (batch, head, position, feature). If it has 3 axes, an attribute counts its heads.
func (n *call) byHeads(i int, attribute string) view {
	x := n.float(i)
	needRank(x, 3, 4)
	needFixed(x, "of features", x.rank()-1)
	if x.rank() == 4 {
		n.allow(attribute)
		needFixed(x, "of heads", headAxis)
		return x
	}
	n.require(attribute)
	heads, features := n.int(attribute, 0), x.shape[2]
	if heads < 1 || features%heads != 0 {
		refuse("%s %d does not divide the last axis of shape %v", attribute, heads, x.dims())
	}
	return x.splitTo(append(x.dims()[:2], fixed(heads), fixed(features/heads))).transpose(0, 2, 1, 3)
}

// likeInput undoes for a result what byHeads did to the first input.
func (n *call) likeInput(x view) view {
	if n.input(0).rank() == 4 {
		return x
	}
	x = x.transpose(0, 2, 1, 3)
	return n.reshapeTo(x, append(x.dims()[:2], merged(x.dims()[2:]...)))
}

// present returns the keys or the values after any past ones, and makes them the output with the input's number.
func (n *call) present(i, past int) view {
	x := n.byHeads(i, "kv_num_heads")
	if n.has(past) {
		needRank(n.input(past), 4, 4)
		needSameType(x, n.input(past))
		x = n.join(positionAxis, []view{n.input(past), x})
	}
	if n.wants(i) {
		n.results[i].view = x
	}
	return x
}

// A scoreMask is what Attention adds to its scores.
type scoreMask struct {
	bias     formula // of the operands; nil if there is no mask
	operands []view  // with the four axes of the scores, some of which may have size 1

	// canHideAll says that a query may be left without a key. The bias is then the only operand.
	canHideAll bool
}

// maskOf returns all that the node's inputs and attributes add to the scores. A causal mask alone takes no memory.
func (n *call) maskOf(queries, keys view) scoreMask {
	var mask scoreMask
	if limit, ok := n.visibleKeys(queries); ok {
		places := n.convert(vector.Int32, n.iota(keys.dim(positionAxis)))
		mask.operands = []view{places.withUnitAxes(0, featureAxis), n.convert(vector.Int32, limit)}
		mask.bias = func(x []*expr.Expr) *expr.Expr { return zeroOrHidden(expr.Lt(x[0], x[1])) }
	}
	if !n.has(attentionMask) && !n.has(attentionLengths) {
		return mask
	}
	var terms []view
	if mask.bias != nil {
		terms = append(terms, n.compute(mask.bias, mask.operands...))
	}
	if n.has(attentionMask) {
		terms = append(terms, n.givenMask(append(queries.dims()[:featureAxis], keys.dim(positionAxis))))
	}
	bias := terms[0]
	if len(terms) > 1 {
		bias = n.combine(expr.Add, terms[0], terms[1])
	}
	return scoreMask{bias: func(x []*expr.Expr) *expr.Expr { return x[0] }, operands: []view{bias}, canHideAll: true}
}

func zeroOrHidden(visible *expr.Expr) *expr.Expr {
	zero := expr.Like(expr.Result(vector.Float32), 0)
	return expr.Select(visible, zero, expr.Like(zero, math.Inf(-1)))
}

// visibleKeys returns how many of the first keys each query sees, if padding or causality limits that.
func (n *call) visibleKeys(queries view) (limit view, ok bool) {
	causal, padded := n.flag("is_causal"), n.has(attentionLengths)
	count := queries.dim(positionAxis)
	before := scalarOf(vector.Int64, 0) // the keys that precede the first query's own
	switch {
	case padded && n.has(attentionPastKeys):
		refuse("it takes nonpad_kv_seqlen or past_key, but not both")
	case padded:
		lengths := n.shaped(attentionLengths, vector.Int64, queries.dim(0)).withUnitAxes(1, featureAxis)
		limit = n.apply(func(x *expr.Expr) *expr.Expr { return clamp(x, 0, MaxElements) }, lengths)
		before = n.combine(expr.Sub, limit, lengthScalar(count.length))
	case n.has(attentionPastKeys):
		before = lengthScalar(n.input(attentionPastKeys).dim(positionAxis).length)
	}
	if causal {
		places := n.iota(count).withUnitAxes(1, 1).withUnitAxes(0, positionAxis)
		limit = n.combine(func(x, y *expr.Expr) *expr.Expr { return plus(expr.Add(x, y), 1) }, places, before)
	}
	return limit, causal || padded
}

// givenMask returns attn_mask as numbers to add to scores of the given shape. It hides the keys beyond its end.
func (n *call) givenMask(scores []dim) view {
	mask := n.input(attentionMask)
	needRank(mask, 1, len(scores))
	if mask.elem == vector.Bool {
		mask = n.apply(zeroOrHidden, mask)
	}
	mask = n.convert(vector.Float32, mask).withUnitAxes(0, len(scores)-mask.rank())
	have, want := mask.dim(featureAxis), scores[featureAxis]
	broadcasts := have.is(1) && !n.since(24)
	if !have.isOpen() && !want.isOpen() && have.most < want.most && !broadcasts {
		mask = n.surround(mask, with(mask.dims(), featureAxis, want), make([]int, mask.rank()), scalar(math.Inf(-1)))
	}
	if !slices.EqualFunc(n.broadcastDims(scores, mask.dims()), scores, dim.same) {
		refuse("a mask of shape %v does not broadcast to %v", n.input(attentionMask).dims(), scores)
	}
	return mask
}

// hidingBias is the least drastic that masks use to hide a key.
const hidingBias = -1e4

// maskAndCap adds the mask to some scores, and then squeezes them into the range of softcap, unless that is 0.
// A hidden key stays hidden, where the cap would give it a weight again.
func (c *compiler) maskAndCap(scores view, mask scoreMask, softcap float64) view {
	capped := func(x *expr.Expr) *expr.Expr { return times(expr.Tanh(times(x, 1/softcap)), softcap) }
	switch {
	case mask.bias == nil && softcap > 0:
		return c.apply(capped, scores)
	case mask.bias == nil:
		return scores
	}
	return c.compute(func(x []*expr.Expr) *expr.Expr {
		bias := mask.bias(x[1:])
		score := expr.Add(x[0], bias)
		if softcap > 0 {
			return expr.Select(expr.Le(bias, expr.Like(bias, hidingBias)), score, capped(score))
		}
		return score
	}, append([]view{scores}, mask.operands...)...)
}

// unlessAllMasked returns x, which has a row for each query, with zeros for the queries that see no key.
func (c *compiler) unlessAllMasked(x view, mask scoreMask) view {
	if !mask.canHideAll {
		return x
	}
	bias := mask.operands[0]
	return c.combine(func(x, top *expr.Expr) *expr.Expr {
		return expr.Select(expr.Eq(top, expr.Like(top, math.Inf(-1))), expr.Like(x, 0), x)
	}, x, c.maximum(bias, axesFrom(-1, bias)))
}

// rotaryEmbedding turns pairs of each head's features by angles that depend on the position.
func (n *call) rotaryEmbedding() view {
	x := n.byHeads(0, "num_heads")
	features := x.shape[featureAxis]
	turned := n.int("rotary_embedding_dim", 0)
	if turned == 0 {
		turned = features
	}
	if turned < 0 || turned > features || turned%2 != 0 {
		refuse("it cannot turn %d of %d features in pairs", turned, features)
	}
	pairs, step, partner := turned/2, 1, turned/2
	if n.flag("interleaved") {
		step, partner = 2, 1
	}
	firsts := func(v view) view { return v.slice(featureAxis, 0, pairs, step) }
	seconds := func(v view) view { return v.slice(featureAxis, partner, pairs, step) }
	rest := func(v view) view { return v.slice(featureAxis, turned, features-turned, 1) }

	operands := []view{firsts(x), seconds(x), n.angles(1), n.angles(2)}
	n.broadcastDims(each(operands, view.dims)...)
	operands = each(operands, func(v view) view { return v.broadcastLike(operands[0]) })
	operand := func(i int) *expr.Expr { return expr.Operand(i, x.elem) }
	a, b, cos, sin := operand(0), operand(1), operand(2), operand(3)
	out := newShaped(x.elem, x.dims(), x)
	n.emit(
		mapTask(firsts(out), expr.Sub(expr.Mul(a, cos), expr.Mul(b, sin)), operands...),
		mapTask(seconds(out), expr.Add(expr.Mul(a, sin), expr.Mul(b, cos)), operands...),
		copyTask(rest(out), rest(x)))
	return n.likeInput(out)
}

// angles returns RotaryEmbedding's cosines or sines, over (batch, 1, position, pair).
func (n *call) angles(i int) view {
	const positions = 3
	table := n.float(i)
	if n.has(positions) {
		needRank(table, 2, 2)
		table = n.lookUp(sliceLookup(table, n.convert(vector.Int64, n.input(positions)), 0))
	}
	needRank(table, 3, 3)
	return table.repeat(headAxis, 1)
}
