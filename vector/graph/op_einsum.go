package graph

import (
	"slices"
	"strings"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

// A label names an axis in an Einsum's equation. Those of an ellipsis are the numbers up to just before MaxRank.
type label byte

// A labelled is a tensor with a label for each axis. No label is there twice, and no axis has size 1.
type labelled struct {
	view
	labels []label
}

// einsum multiplies its inputs from left to right, and sums over each label as soon as nothing later needs it.
func (n *call) einsum() view {
	n.require("equation")
	inputs := n.inputs()
	terms, result := parseEquation(string(attribute(n, "equation", String(""))), inputs)
	lastUse := map[label]int{}
	for i, labels := range append(terms, result) {
		for _, l := range labels {
			lastUse[l] = i
		}
	}
	var product labelled
	for i, x := range inputs {
		later := func(l label) bool { return lastUse[l] > i }
		factor := n.labelAxes(x, terms[i])
		factor = n.sumUnless(factor, func(l label) bool { return later(l) || product.has(l) })
		if i > 0 {
			product = n.sumUnless(product, func(l label) bool { return later(l) || factor.has(l) })
			factor = n.contract(product, factor, later)
		}
		product = factor
	}
	return n.convert(inputs[0].elem, product.arranged(result))
}

// parseEquation returns the labels of each input, and those of the result.
func parseEquation(equation string, inputs []view) (terms [][]label, result []label) {
	left, right, explicit := strings.Cut(strings.ReplaceAll(equation, " ", ""), "->")
	texts := strings.Split(left, ",")
	if len(texts) != len(inputs) {
		refuse("equation %q has %d terms for %d inputs", equation, len(texts), len(inputs))
	}
	uses, longestEllipsis := map[label]int{}, 0
	for i, text := range texts {
		hidden := max(inputs[i].rank()-len(strings.Replace(text, "...", "", 1)), 0)
		labels := parseTerm(text, hidden)
		if len(labels) != inputs[i].rank() {
			refuse("term %q does not fit shape %v", text, inputs[i].dims())
		}
		for _, l := range labels {
			uses[l]++
		}
		terms, longestEllipsis = append(terms, labels), max(longestEllipsis, hidden)
	}
	if !explicit {
		right = "..."
		for l := label('A'); l <= 'z'; l++ {
			if uses[l] == 1 {
				right += string(l)
			}
		}
	}
	result = parseTerm(right, longestEllipsis)
	for i, l := range result {
		if uses[l] == 0 || slices.Contains(result[:i], l) {
			refuse("the result of equation %q has %q twice, or no input has it", equation, l)
		}
	}
	return terms, result
}

// parseTerm returns the labels in text, whose ellipsis stands for that many axes.
func parseTerm(text string, hidden int) (labels []label) {
	letters := func(part string) {
		for _, r := range part {
			if (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') {
				refuse("term %q may have only letters and one ellipsis", text)
			}
			labels = append(labels, label(r))
		}
	}
	before, after, ellipsis := strings.Cut(text, "...")
	letters(before)
	for l := MaxRank - hidden; ellipsis && l < MaxRank; l++ {
		labels = append(labels, label(l))
	}
	letters(after)
	return labels
}

// labelAxes takes the diagonal of x where a label is there twice, and drops its axes of size 1, which broadcast.
func (c *compiler) labelAxes(x view, labels []label) labelled {
	var kept []label
	var dims []dim
	var strides []int
	for axis, l := range labels {
		first := slices.Index(labels, l)
		length, ok := c.agree(x.dim(first), x.dim(axis))
		switch {
		case !ok:
			refuse("the axes named %q of shape %v differ", l, x.dims())
		case length.is(1):
		case first == axis:
			kept, dims, strides = append(kept, l), append(dims, length), append(strides, x.strides[axis])
		default:
			place := slices.Index(kept, l)
			dims[place] = length.atMost(dims[place].most)
			strides[place] += x.strides[axis]
		}
	}
	x.strides = strides
	return labelled{x.withDims(dims), kept}
}

func (x labelled) has(l label) bool { return slices.Contains(x.labels, l) }

// which returns the labels of x for which a condition holds.
func (x labelled) which(holds func(label) bool) []label {
	return slices.DeleteFunc(slices.Clone(x.labels), func(l label) bool { return !holds(l) })
}

// arranged returns x with an axis for each of the given labels. It has size 1 along those that it lacks, or leaves out.
func (x labelled) arranged(labels []label) view {
	own := slices.DeleteFunc(slices.Clone(labels), func(l label) bool { return !x.has(l) })
	v := x.transpose(each(own, func(l label) int { return slices.Index(x.labels, l) })...)
	for axis, l := range labels {
		if !x.has(l) {
			v = v.repeat(axis, 1)
		}
	}
	return v
}

// summable returns x in a type that the kernels can sum.
func (c *compiler) summable(x labelled) labelled {
	if x.elem == vector.Float64 {
		x.view = c.convert(vector.Float32, x.view)
	}
	return x
}

// sumUnless sums x over the labels that are not needed.
func (c *compiler) sumUnless(x labelled, needed func(label) bool) labelled {
	axes := slices.DeleteFunc(upTo(len(x.labels)), func(axis int) bool { return needed(x.labels[axis]) })
	if len(axes) == 0 {
		return x
	}
	kept := x.which(needed)
	x.view = c.sum(c.summable(x).view, axes)
	return labelled{x.arranged(kept), kept}
}

// contract multiplies two tensors, and sums over the labels that both have and that are not needed.
func (c *compiler) contract(a, b labelled, needed func(label) bool) labelled {
	inner := a.which(func(l label) bool { return !needed(l) })
	columns := b.which(func(l label) bool { return !a.has(l) })
	if len(inner) > 0 || a.elem != b.elem {
		a, b = c.summable(a), c.summable(b)
	}
	if len(inner) == 0 || a.elem != vector.Float32 || a.count() == 0 || b.count() == 0 {
		all := slices.Concat(a.labels, columns)
		return c.sumUnless(labelled{c.combine(expr.Mul, a.arranged(all), b.arranged(all)), all}, needed)
	}

	// The last axis that only a has gives the rows. Its others join the batch, so that it needs no copy for them.
	batch := a.which(func(l label) bool { return needed(l) && b.has(l) })
	own := a.which(func(l label) bool { return !b.has(l) })
	rows := own[max(len(own)-1, 0):]
	batch = append(batch, own[:len(own)-len(rows)]...)
	matrices := func(x labelled, down, across []label) view {
		v := x.arranged(slices.Concat(batch, down, across))
		height := merged(x.arranged(down).dims()...)
		width := merged(x.arranged(across).dims()...)
		return c.reshapeTo(v, append(v.dims()[:len(batch)], height, width))
	}
	if _, ok := c.agreeAll(a.arranged(inner).dims(), b.arranged(inner).dims()); !ok {
		refuse("shapes %v and %v differ along the axes named %q", a.dims(), b.dims(), inner)
	}
	out := c.product(value{view: matrices(a, rows, inner)}, matrices(b, inner, columns))
	dims := slices.Concat(out.dims()[:len(batch)+len(rows)], b.arranged(columns).dims())
	return labelled{c.reshapeTo(out, dims), slices.Concat(batch, rows, columns)}
}
