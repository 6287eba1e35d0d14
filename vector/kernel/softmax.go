package kernel

// Softmax normalises the exponentials along the last axis of Shape, which may
// have any stride. Its one input does not overlap its output.
type Softmax struct {
	Shape   []int
	In, Out Strides
	Log     bool // store the logarithm of the result
}

func (Softmax) plan(p *planner) { p.require(false, "Softmax has no generator") }
