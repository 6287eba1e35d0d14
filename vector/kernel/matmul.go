package kernel

// MatMul multiplies M×K matrices A by K×N matrices B. Its inputs are A, B, the
// bias if Bias is set, and then the epilogue's operands. Any strides are right,
// so transposing an operand is free.
type MatMul struct {
	Batch    []int
	M, K, N  int
	A        Strides  // over (batch..., m, k)
	B        Strides  // over (batch..., k, n)
	Out      Strides  // over (batch..., m, n)
	ConstB   bool     // only packing reads B and the bias; without it nothing is packed ahead
	Bias     bool     // N adjacent values
	Epilogue Epilogue // over (batch..., m, n)
}

func (MatMul) plan(p *planner) { p.require(false, "MatMul has no generator") }
