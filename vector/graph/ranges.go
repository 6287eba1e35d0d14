package graph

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
	ConstantOfShape Shape Size Range If RNN GRU LSTM Attention RotaryEmbedding Einsum`
