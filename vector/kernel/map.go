package kernel

// Map stores the value of its expression at each index of Shape. It does all
// element-wise work, and copies, transposes, slices and fills. Its inputs are
// the operands, and its expression has no [Result]. The output may be an operand
// with the same strides.
type Map struct {
	Shape []int
	Out   Strides
	Epilogue
}

func (Map) plan(p *planner) { p.require(false, "Map has no generator") }
