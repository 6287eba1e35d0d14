package graph

import (
	"math"
	"slices"

	"github.com/rvasm/rvasm/vector/internal/reference"
	"github.com/rvasm/rvasm/vector/kernel"
)

// Folding may compute this many elements, and foldPerWeight more for each one in
// the graph. That keeps the time and memory of compiling linear in the file's size.
const (
	foldAllowance = 1 << 24
	foldPerWeight = 6
)

func (c *compiler) allowance() int { return foldAllowance + foldPerWeight*c.weights }

// afford takes work from the allowance, if there is enough left.
func (c *compiler) afford(work int) bool {
	if work > c.allowance()-c.spent {
		return false
	}
	c.spent += work
	return true
}

func (c *compiler) spend(work int) {
	if !c.afford(work) {
		refuse("the constants to compute exceed the limit of %d elements plus %d for each weight", foldAllowance, foldPerWeight)
	}
}

// fold runs the tasks that together write one buffer, if they read only
// constants. Float32 work that is too long is left for run time.
func (c *compiler) fold(tasks []*task) bool {
	out, elem, work := tasks[0].out.buffer, Float32, 0
	for _, t := range tasks {
		for _, v := range t.reads() {
			if v.constant == nil {
				return false
			}
			elem = v.elem()
		}
		work += t.work()
	}
	if elem != Float32 {
		c.spend(work)
	} else if !c.afford(work) {
		return false
	}
	out.constant, out.place.Space = newTensor(elem, []int{out.size}), WeightSpace
	for _, t := range tasks {
		t.run()
	}
	return true
}

// work bounds the steps that running t takes.
func (t *task) work() int {
	each := 1
	switch op := t.op.(type) {
	case kernel.Conv:
		each = Count(t.in[1].shape[1:])
	case kernel.Pool:
		each = Count([]int{op.Y.Size, op.X.Size})
	case kernel.MatMul:
		each = t.in[0].shape[t.out.rank()-1]
	case kernel.Reduce, kernel.Resample:
		return t.in[0].count() + t.out.count()
	}
	return min(t.out.count(), math.MaxInt32/each) * each
}

// run computes a task whose inputs and output are constants.
func (t *task) run() {
	switch out := t.out.constant; {
	case t.isCopy():
		copyConstant(t.out, t.operands[0])
	case out.Type != Float32:
		for index := range reference.Indices(t.out.shape...) {
			operand := func(i int) float64 { return t.operands[i].at(index) }
			out.set(t.out.address(index), reference.Eval(t.expr, 0, operand))
		}
	default:
		var in []reference.Buffer
		for _, v := range t.reads() {
			in = append(in, reference.Buffer{Data: v.constant.Floats, Offset: v.offset})
		}
		reference.Run(t.describe(), reference.Buffer{Data: out.Floats, Offset: t.out.offset}, in...)
	}
}

func (v view) address(index []int) int {
	at := v.offset
	for axis, i := range index {
		at += i * v.strides[axis]
	}
	return at
}

// at returns an element of a constant.
func (v view) at(index []int) float64 { return v.constant.at(v.address(index)) }

// contents returns a row-major copy of a constant.
func (v view) contents() *Tensor {
	t := newTensor(v.elem(), v.shape)
	copyConstant(constantView(t), v)
	return t
}

func copyConstant(to, from view) {
	if to.count() == 0 {
		return
	}
	// The longest axis makes the inner loop, since those of filters are short.
	to, from = to.repeat(0, 1), from.repeat(0, 1)
	inner := to.rank() - 1
	if to.shape[inner] < 8 {
		inner = slices.Index(to.shape, slices.Max(to.shape))
	}
	n, toStep, fromStep := to.shape[inner], to.strides[inner], from.strides[inner]
	for index := range reference.Indices(with(to.shape, inner, 1)...) {
		if to.elem().IsFloat() {
			copyRow(to.constant.Floats, to.address(index), toStep, from.constant.Floats, from.address(index), fromStep, n)
		} else {
			copyRow(to.constant.Ints, to.address(index), toStep, from.constant.Ints, from.address(index), fromStep, n)
		}
	}
}

func copyRow[T float32 | int64](to []T, toAt, toStep int, from []T, fromAt, fromStep, n int) {
	for i := range n {
		to[toAt+i*toStep] = from[fromAt+i*fromStep]
	}
}
