package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/expr"
	"github.com/rvasm/rvasm/vector/internal/tile"
)

// With [Options.Half], the program gets a second list of kernels. In it, convolutions and matrix products
// multiply in float16, and the tensors from one to the next are float16 too. Everything else stays float32:
// the ports, softmax and normalisations, functions that can leave the range, and layers whose weights do not fit.

const (
	maxHalf = 65504

	// minHalfWeight is the least that the largest weight of a layer may be. Below it, weights of a
	// sixteenth of that size are subnormal in float16, and have lost digits that count.
	minHalfWeight = 0x1p-10
)

// A halving makes the float16 tasks from the float32 ones.
type halving struct {
	products map[*task]bool      // those that multiply in float16
	narrow   map[*buffer]bool    // those that are stored in float16
	buffers  map[*buffer]*buffer // the second list has an arena of its own
}

// addHalfTasks makes the second list, unless no task would multiply in float16.
func (c *compiler) addHalfTasks() {
	h := halving{map[*task]bool{}, map[*buffer]bool{}, map[*buffer]*buffer{}}
	for _, t := range c.tasks {
		if c.options.Half && t.canMultiplyInHalf() {
			h.products[t] = true
		}
	}
	if len(h.products) == 0 {
		return
	}
	h.chooseStorage(c.tasks)
	c.halfTasks = each(c.tasks, h.convert)
}

func (t *task) canMultiplyInHalf() bool {
	if !t.isProduct() || t.in[imageInput].elem != vector.Float32 {
		return false
	}
	for _, v := range t.in[weightsInput:] {
		if !v.isConstant() || !v.fitsHalf() {
			return false
		}
	}
	weights := t.in[weightsInput].stored().floats()
	return slices.ContainsFunc(weights, func(w float32) bool { return max(w, -w) >= minHalfWeight })
}

// fitsHalf reports whether no element of a float32 constant overflows in float16.
func (v view) fitsHalf() bool {
	return !slices.ContainsFunc(v.stored().floats(), func(x float32) bool { return !(max(x, -x) <= maxHalf) })
}

// chooseStorage narrows each buffer that holds results of float16 products, if all who use it can take that.
func (h halving) chooseStorage(tasks []*task) {
	wide := map[*buffer]bool{}
	for _, t := range tasks {
		_, pools := t.op.(conv.Pool)
		if !h.products[t] && !pools && !t.isMap() || t.pinned {
			for _, v := range slices.Concat(t.in, t.out) {
				wide[v.buffer] = true
			}
		}
	}
	// A buffer with several writers is narrow only if each one says so, and all come before its readers.
	for _, t := range tasks {
		out := t.out[0]
		fromHalf := h.products[t] || slices.ContainsFunc(t.reads(), func(v view) bool { return h.narrow[v.buffer] })
		tame := out.elem == vector.Float32 && out.inArena() && t.expr.KeepsSize()
		wide[out.buffer] = wide[out.buffer] || !fromHalf || !tame
		h.narrow[out.buffer] = !wide[out.buffer]
	}
}

// move returns v in the second list's memory.
func (h halving) move(v view) view {
	if !v.inArena() {
		return v
	}
	if h.buffers[v.buffer] == nil {
		twin := *v.buffer
		if h.narrow[v.buffer] {
			twin.elem = vector.Float16
		}
		h.buffers[v.buffer] = &twin
	}
	v.buffer = h.buffers[v.buffer]
	return v
}

// convert returns the twin of t.
// Its epilogue is in float16 if it can be and all that it reads is, and otherwise in float32.
func (h halving) convert(t *task) *task {
	twin := *t
	twin.in, twin.out, twin.operands = each(t.in, h.move), each(t.out, h.move), each(t.operands, h.move)
	result := t.out[0].elem
	pool, pools := t.op.(conv.Pool)
	switch {
	case h.products[t]:
		twin.withArithmetic(tile.Products{Factor: vector.Float16})
		result = vector.Float16
	case pools && pool.Kind == conv.MaxPool:
		result = twin.in[imageInput].elem
	case !slices.ContainsFunc(append(twin.reads(), twin.out...), view.isHalf):
		return &twin
	}
	inHalf := t.stored().WorksInHalf() && (result == vector.Float16 || t.isMap()) && twin.narrowOperands()
	restated := t.stored().Substitute(func(leaf *expr.Expr) *expr.Expr {
		switch {
		case leaf.Kind == expr.KindOperand:
			return expr.Convert(leaf.Type, expr.Operand(leaf.Index, twin.operands[leaf.Index].elem))
		case leaf.Kind == expr.KindResult && result == vector.Float16:
			return expr.Convert(leaf.Type, expr.Result(result))
		}
		return leaf
	})
	if inHalf {
		restated = restated.InHalf()
	}
	twin.expr = expr.Convert(twin.out[0].elem, restated)
	twin.tidy()
	return &twin
}

func (v view) isHalf() bool { return v.elem == vector.Float16 }

// narrowOperands makes t's constant operands float16, if then all its operands are.
func (t *task) narrowOperands() bool {
	for _, v := range t.operands {
		if !v.isHalf() && !(v.elem == vector.Float32 && v.isConstant() && v.fitsHalf()) {
			return false
		}
	}
	for i, v := range t.operands {
		if !v.isHalf() {
			from := v.stored()
			narrow := rowMajor(vector.Float16, from.shape).opened(from.dims())
			narrow.hold(make([]byte, narrow.bytes()))
			mapTask(narrow, expr.Convert(vector.Float16, expr.Operand(0, v.elem)), from).evaluate()
			t.operands[i] = narrow.broadcastLike(v)
		}
	}
	return true
}
