package kernel

// CumSum stores running sums along the last axis of Shape, which may have any
// stride: negative ones reverse the sum. Its one input does not overlap its output.
type CumSum struct {
	Shape     []int
	In, Out   Strides
	Exclusive bool // each sum leaves its own element out
}

func (CumSum) plan(p *planner) { p.require(false, "CumSum has no generator") }
