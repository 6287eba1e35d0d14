package kernel

// Resample gathers or interpolates along the last axis of Shape, which may have
// any stride. Its inputs are the tensor, a table, and then the epilogue's operands.
//
// With one tap, output j is the input at index table[j]. With two, it is
// (1-w)*a + w*b, where a and b are the inputs at indices table[j] and
// table[n+j], w is table[2*n+j], and n is the last of Shape. Indices are whole
// float32 values in [0, Length).
type Resample struct {
	Shape    []int // of the output
	Length   int   // of the input's last axis; at most 1<<24
	Taps     int   // 1 or 2
	In, Out  Strides
	Epilogue Epilogue // over Shape
}

func (Resample) plan(p *planner) { p.require(false, "Resample has no generator") }
