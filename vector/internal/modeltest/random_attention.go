package modeltest

import (
	"math"
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

// maxPositions bounds the queries, since the scores take cubic time here.
const maxPositions = 20

// RandomAttention returns a graph of one Attention node, or of its spelling in other operators.
// Its sequences are long enough for one kernel to do it.
func RandomAttention(seed uint64) Case {
	g := &generator{Net: NewNet(24, seed)}
	x := g.input(g.between(1, 2), g.between(1, 4), g.between(16, maxPositions), g.between(1, 4))
	rule := pick(g, g.attention, g.spelledAttention)
	g.tensors = append(g.tensors, rule(x))
	return g.finish()
}

// byHeads returns a tensor of 3 or 4 axes over (batch, head, position, feature).
func byHeads(x value, heads int) value {
	if x.rank() == 4 {
		return x
	}
	return value{x.name, []int{x.shape[0], x.shape[1], heads, x.shape[2] / heads}, x.data}.permuted(0, 2, 1, 3)
}

// withRank is the inverse of byHeads.
func withRank(x value, rank int) value {
	if rank == 4 {
		return x
	}
	x = x.permuted(0, 2, 1, 3)
	return value{x.name, []int{x.shape[0], x.shape[1], x.shape[2] * x.shape[3]}, x.data}
}

// headsOf chooses the number of heads of a tensor of 3 or 4 axes.
func (g *generator) headsOf(x value) int {
	if x.rank() == 4 {
		return x.shape[1]
	}
	return g.divisor(x.shape[2])
}

// dots returns the products of each query with each key of the head that serves it.
func dots(q, k value) value {
	return tabulate("", with(q.shape, 3, k.shape[2]), func(i []int) (dot float64) {
		for f := range q.shape[3] {
			dot += q.at(with(i, 3, f)...) * k.at(i[0], i[1]*k.shape[1]/q.shape[1], i[3], f)
		}
		return dot
	})
}

// weighted returns the softmax of scores, with zeros for a row that is all masked, and its products with the values.
func weighted(scores, v value) (weights, out value) {
	weights = tabulate("", scores.shape, func(i []int) float64 {
		return math.Exp(scores.at(i...)) / max(sum(along(scores, i, 3), math.Exp), math.SmallestNonzeroFloat64)
	})
	return weights, dots(weights, v.permuted(0, 1, 3, 2))
}

// mask returns a tensor that broadcasts to the given shape, and what it adds to the scores.
func (g *generator) mask(shape []int, boolean bool) (name string, bias value) {
	shape = slices.Clone(shape)
	for axis := range 3 {
		shape[axis] = pick(g, shape[axis], 1)
	}
	shape = shape[g.between(0, 2):]
	if !boolean {
		bias = g.operand(shape...)
		return bias.name, bias
	}
	var visible []bool
	odds := pick(g, 2, shape[len(shape)-1])
	bias = tabulate("", shape, func([]int) float64 {
		visible = append(visible, g.oneIn(odds))
		return math.Log(float64(flag(visible[len(visible)-1])))
	})
	return g.Constant(Tensor(shape, visible...)), bias
}

func (g *generator) attention(x value) value {
	if x.rank() != 3 && x.rank() != 4 || len(x.data) > maxTensor/4 || x.shape[x.rank()-2] > maxPositions {
		return value{}
	}
	q := byHeads(x, g.headsOf(x))
	batch, shared, queries := q.shape[0], g.divisor(q.shape[1]), q.shape[2]
	fresh, past := pick(g, queries, queries+g.between(1, 5)), pick(g, 0, g.between(1, 5))
	scale, softcap, causal := pick(g, 0.75, 1/math.Sqrt(float64(q.shape[3]))), pick(g, 0, 0, 1.5), g.oneIn(2)
	attributes := With{"is_causal": flag(causal), "softcap": graph.Float(softcap)}
	if scale == 0.75 {
		attributes["scale"] = graph.Float(scale)
	}
	if x.rank() == 3 {
		attributes["q_num_heads"], attributes["kv_num_heads"] = graph.Int(q.shape[1]), graph.Int(shared)
	}
	inputs := []string{x.name, "", "", "", "", ""}
	present := func(i, features int) value {
		now := byHeads(g.operand(withRank(zero(batch, shared, fresh, features), x.rank()).shape...), shared)
		inputs[i] = now.name
		if past == 0 {
			return now
		}
		before := g.operand(batch, shared, past, features)
		inputs[i+3] = before.name
		return joined("", 2, before, now)
	}
	k, v := present(1, q.shape[3]), present(2, g.between(1, 5))

	products, bias := dots(q, k), value{data: []float64{0}}
	if g.oneIn(2) {
		inputs[3], bias = g.mask(products.shape, g.oneIn(2))
	}
	stages := []value{tabulate("", products.shape, func(i []int) float64 { return scale * products.at(i...) })}
	stages = append(stages, tabulate("", products.shape, func(i []int) float64 {
		if causal && i[3] > past+i[2] {
			return math.Inf(-1)
		}
		return stages[0].at(i...) + bias.at(i...)
	}))
	stages = append(stages, tabulate("", products.shape, func(i []int) float64 {
		score := stages[1].at(i...)
		if softcap == 0 || math.IsInf(score, 0) {
			return score
		}
		return softcap * math.Tanh(score/softcap)
	}))
	weights, out := weighted(stages[2], v)
	results := []value{withRank(out, x.rank()), k, v}
	if g.oneIn(4) {
		mode := g.between(0, 3)
		attributes["qk_matmul_output_mode"], results = graph.Int(mode), append(results, append(stages, weights)[mode])
	}
	for i, name := range g.Ops("Attention", attributes, len(results), inputs...) {
		results[i].name = name
		if i > 0 && results[i].isModest() {
			g.tensors = append(g.tensors, results[i])
		}
	}
	return results[0]
}

// spelledAttention writes attention as exporters do, at times with the batch and the heads as one axis.
func (g *generator) spelledAttention(q value) value {
	keys := g.between(16, 40)
	k, v := g.operand(with(q.shape, 2, keys)...), g.operand(q.shape[0], q.shape[1], keys, g.between(1, 5))
	products, flat := dots(q, k), g.oneIn(3)
	product := func(a, b string, left, right, out []int) string {
		if !flat {
			return g.Op("MatMul", nil, a, b)
		}
		a = g.Op("Reshape", nil, a, g.Ints(-1, left[2], left[3]))
		b = g.Op("Reshape", nil, b, g.Ints(-1, right[2], right[3]))
		return g.Op("Reshape", nil, g.Op("MatMul", nil, a, b), g.Ints(out...))
	}
	transposed := g.Op("Transpose", With{"perm": List(0, 1, 3, 2)}, k.name)
	scores := product(q.name, transposed, q.shape, k.permuted(0, 1, 3, 2).shape, products.shape)
	scores = g.Op("Div", nil, scores, g.Floats(nil, 2))
	boolean := g.oneIn(2)
	mask, bias := g.mask(products.shape, boolean)
	if boolean {
		scores = g.Op("Where", nil, mask, scores, g.Floats(nil, float32(math.Inf(-1))))
	} else {
		scores = g.Op("Add", nil, scores, mask)
	}
	weights := g.Op("Softmax", nil, scores)
	if boolean {
		weights = g.Op("Where", nil, g.Op("IsNaN", nil, weights), g.Floats(nil, 0), weights)
	}
	masked := tabulate("", products.shape, func(i []int) float64 { return products.at(i...)/2 + bias.at(i...) })
	_, out := weighted(masked, v)
	flat = flat && g.oneIn(2)
	out.name = product(weights, v.name, products.shape, v.shape, out.shape)
	return out
}

func (g *generator) rotaryEmbedding(x value) value {
	if x.rank() != 3 && x.rank() != 4 {
		return value{}
	}
	y := byHeads(x, g.headsOf(x))
	if y.shape[3] < 2 {
		return value{}
	}
	batch, length, pairs, interleaved := y.shape[0], y.shape[2], g.between(1, y.shape[3]/2), g.oneIn(2)
	attributes := With{"interleaved": flag(interleaved), "num_heads": graph.Int(y.shape[1])}
	if 2*pairs < y.shape[3] {
		attributes["rotary_embedding_dim"] = graph.Int(2 * pairs)
	}
	table, positions, indexed := []int{batch, length, pairs}, stepping(0, batch*length, 1), g.oneIn(2)
	if indexed {
		table = []int{7, pairs}
		for i := range positions {
			positions[i] = g.rand.IntN(table[0])
		}
	}
	cos, sin := g.operand(table...), g.operand(table...)
	inputs := []string{x.name, cos.name, sin.name}
	if indexed {
		inputs = append(inputs, g.Constant(Tensor([]int{batch, length}, List(positions...)...)))
	}
	return withRank(tabulate(g.Op("RotaryEmbedding", attributes, inputs...), y.shape, func(i []int) float64 {
		pair, second, partner := i[3]%pairs, i[3]/pairs, (i[3]+pairs)%(2*pairs)
		if interleaved {
			pair, second, partner = i[3]/2, i[3]%2, i[3]^1
		}
		if i[3] >= 2*pairs {
			return y.at(i...)
		}
		angle := positions[i[0]*length+i[2]]*pairs + pair
		return cos.data[angle]*y.at(i...) + float64(2*second-1)*sin.data[angle]*y.at(with(i, 3, partner)...)
	}), x.rank())
}

// einsum joins x with up to two other tensors, which share some of its axes, repeat some and add others.
func (g *generator) einsum(x value) value {
	if x.rank() > 4 || len(x.data) > maxTensor/8 {
		return value{}
	}
	const letters = "abcdeF"
	sizes := append(slices.Clone(x.shape), g.between(1, 3), g.between(1, 3))
	factors, terms := []value{x}, [][]int{stepping(0, x.rank(), 1)}
	for range g.between(0, 2) {
		var term []int
		for range g.between(0, 3) {
			term = append(term, g.rand.IntN(len(sizes)))
		}
		if graph.Count(chosen(sizes, term)) <= maxTensor {
			factors, terms = append(factors, g.operand(chosen(sizes, term)...)), append(terms, term)
		}
	}
	used := slices.Concat(terms...)
	var result []int
	for _, axis := range g.rand.Perm(len(sizes)) {
		if !slices.Contains(used, axis) {
			sizes[axis] = 1
		} else if len(result) == 0 || len(result) < 4 && !g.oneIn(3) {
			result = append(result, axis)
		}
	}
	var texts, names []string
	for i, term := range terms {
		texts, names = append(texts, string(chosen([]byte(letters), term))), append(names, factors[i].name)
	}
	equation := strings.Join(texts, ", ") + " -> " + string(chosen([]byte(letters), result))
	if g.oneIn(3) && !slices.Contains(used[x.rank():], 0) {
		equation = strings.ReplaceAll(equation, "a", "...")
	}
	y := zero(chosen(sizes, result)...)
	y.name = g.Op("Einsum", With{"equation": graph.String(equation)}, names...)
	for i := range tensor.Indices(sizes...) {
		product := 1.0
		for f, factor := range factors {
			product *= factor.at(chosen(i, terms[f])...)
		}
		y.data[y.address(chosen(i, result))] += product
	}
	return y
}

// chosen returns the elements of list at the given places.
func chosen[T any](list []T, places []int) (elements []T) {
	for _, place := range places {
		elements = append(elements, list[place])
	}
	return elements
}
