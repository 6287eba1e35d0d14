package kernel

// A Window slides along one spatial axis. Tap k of output o reads input
// o*Stride - Pad + k*Dilation, and taps outside [0, In) are skipped.
// Pad may be negative.
type Window struct{ In, Out, Size, Stride, Dilation, Pad int }

// Conv is a 2-D convolution. Its inputs are the image, the weights, the bias if
// Bias is set, and then the epilogue's operands. Only packing reads the weights
// and the bias.
//
// Any strides are right. Dense convolution is as fast from NCHW as from NHWC;
// depthwise convolution wants channel stride 1 in, and all kinds want it out.
type Conv struct {
	Batch, InChannels, OutChannels, Groups int

	Y, X     Window
	In, Out  Strides  // over (n, y, x, c)
	Weights  Strides  // over (output channel, input channel of the group, y, x)
	Bias     bool     // OutChannels adjacent values
	Epilogue Epilogue // over (n, y, x, c), before pooling

	// PoolY and PoolX, if not zero, fuse a max-pool whose window equals its
	// stride, without padding and rounding down. Out then indexes the pooled map.
	PoolY, PoolX int

	Direct bool // never use Winograd's algorithm
}

// maxFusedPool is the number of pixels whose accumulators fit in registers together.
const maxFusedPool = 16

// CanFusePool reports whether a [Conv] can take a max-pool of y by x pixels.
func CanFusePool(y, x int) bool { return y >= 1 && x >= 1 && y*x <= maxFusedPool }

func (Conv) plan(p *planner) { p.require(false, "Conv has no generator") }
