package kernel

// A ReduceKind says how a [Reduce] combines elements.
type ReduceKind uint8

// The kinds of reduction. A mean is a sum with a product in its epilogue.
const (
	ReduceSum ReduceKind = iota
	ReduceMax
)

// Reduce combines, for each index of Shape, the elements at all indices of Over.
// Its inputs are the tensor and then the epilogue's operands.
type Reduce struct {
	Kind        ReduceKind
	Shape, Over []int
	In          Strides  // over (Shape..., Over...)
	Out         Strides  // over Shape
	Epilogue    Epilogue // over Shape
}

func (Reduce) plan(p *planner) { p.require(false, "Reduce has no generator") }
