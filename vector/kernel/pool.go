package kernel

// A PoolKind says how a [Pool] combines the taps of a window.
type PoolKind uint8

// The kinds of pooling.
const (
	MaxPool PoolKind = iota
	AveragePool
)

// Pool is 2-D pooling. Its inputs are the image and then the epilogue's operands.
type Pool struct {
	Kind            PoolKind
	Batch, Channels int
	Y, X            Window

	// An average divides by the number of taps inside the image, widened by
	// CountY and CountX pixels of padding before and after it.
	CountY, CountX [2]int

	In, Out  Strides  // over (n, y, x, c)
	Epilogue Epilogue // over (n, y, x, c)
}

func (Pool) plan(p *planner) { p.require(false, "Pool has no generator") }
