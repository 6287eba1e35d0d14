package kernel

// LayerNorm computes (x - mean) / sqrt(variance + Epsilon) along the last axis
// of Shape, which may have any stride. Its inputs are the tensor and then the
// operands of the epilogue, which applies any scale and bias.
type LayerNorm struct {
	Shape    []int
	In, Out  Strides
	Epsilon  float32
	Epilogue Epilogue // over Shape
}

func (LayerNorm) plan(p *planner) { p.require(false, "LayerNorm has no generator") }
