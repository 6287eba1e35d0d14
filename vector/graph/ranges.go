package graph

import (
	"slices"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/algo/gemm"
)

// takeRanges lists the operators whose lowerings keep track of open axes: they work with [view.dims], [newShaped]
// and the like in place of a view's largest shape. Any other is refused an input that has one.
const takeRanges = `
	Add Sub Mul Div Mod Pow Sum Mean Min Max Neg Abs Sign Floor Ceil Round Sqrt Reciprocal Exp Log Erf Sin Cos
	Equal Less LessOrEqual Greater GreaterOrEqual IsNaN IsInf Not And Or Xor BitwiseNot BitwiseAnd BitwiseOr
	BitwiseXor Where Trilu OneHot Cast CastLike Relu Sigmoid Tanh HardSwish HardSigmoid LeakyRelu Elu Celu Selu
	Swish Softplus Softsign Mish PRelu Clip Gelu Conv ConvTranspose MaxPool AveragePool Resize Upsample Gemm MatMul
	GlobalMaxPool GlobalAveragePool ReduceMax ReduceMin ReduceMean ReduceSum ReduceProd ReduceSumSquare ReduceL1
	ReduceL2 ReduceLogSum ReduceLogSumExp CumSum BatchNormalization LayerNormalization Softmax LogSoftmax
	InstanceNormalization GroupNormalization RMSNormalization LpNormalization LRN Identity Dropout Transpose
	Reshape Flatten Squeeze Unsqueeze Expand Tile DepthToSpace SpaceToDepth Slice Split Concat Pad Gather
	GatherElements GatherND ScatterElements ScatterND ArgMax ArgMin TopK QuantizeLinear DequantizeLinear
	DynamicQuantizeLinear QLinearConv QLinearMatMul ConvInteger MatMulInteger com.microsoft.QuantizeLinear
	com.microsoft.DequantizeLinear com.microsoft.QGemm com.microsoft.QLinearAdd com.microsoft.QLinearMul
	com.microsoft.QLinearSigmoid com.microsoft.QLinearLeakyRelu com.microsoft.QLinearSoftmax
	com.microsoft.QLinearConcat com.microsoft.QLinearAveragePool com.microsoft.QLinearGlobalAveragePool Constant
	ConstantOfShape Shape Size Range If RNN GRU LSTM Attention RotaryEmbedding Einsum NonMaxSuppression`

// checkLengths refuses a task that a pass has left with an open axis in one tensor, and without it in another
// that must have it. Its kernel would take the lengths from either, and so skip elements or run past them.
func (t *task) checkLengths() {
	out := t.out[0]
	agrees := func(v view, axes ...int) bool {
		return !slices.ContainsFunc(axes, func(axis int) bool { return v.dim(axis).isOpen() != out.dim(axis).isOpen() })
	}
	ok := true
	for _, v := range t.operands {
		ok = ok && (v.rank() != out.rank() || agrees(v, upTo(v.rank())...))
	}
	switch t.op.(type) {
	case conv.Conv, conv.Pool:
		ok = ok && agrees(t.in[imageInput], 0)
	case gemm.MatMul:
		ok = ok && agrees(t.in[0], upTo(out.rank()-1)...) && agrees(t.in[weightsInput], out.rank()-1)
	}
	if !ok {
		refuse("the %s kernel for %v cannot take the ranges of shape %v", t.op.Traits().Name, t.nodes, out.dims())
	}
}
