package graph

import (
	"math"

	"github.com/rvasm/rvasm/vector/internal/algo/conv"
	"github.com/rvasm/rvasm/vector/internal/algo/recurrent"
	"github.com/rvasm/rvasm/vector/internal/algo/rows"
	"github.com/rvasm/rvasm/vector/internal/expr"
)

// An operator lowers the nodes of one type.
type operator struct {
	name   string // as in [Node.Op]
	inputs int    // at most
	lower  func(*call) view
}

const variadic = math.MaxInt

func operatorsByName() map[string]operator {
	byName := map[string]operator{}
	for _, o := range operators() {
		byName[o.name] = o
	}
	return byName
}

// operators lists all that are supported. The files named op_*.go lower them.
func operators() []operator {
	return []operator{
		// Arithmetic
		{"Add", 2, arithmetic(expr.Add)},
		{"Sub", 2, arithmetic(expr.Sub)},
		{"Mul", 2, arithmetic(expr.Mul)},
		{"Div", 2, (*call).div},
		{"Mod", 2, (*call).mod},
		{"Pow", 2, (*call).pow},
		{"Sum", variadic, accumulate(expr.Add)},
		{"Mean", variadic, (*call).average},
		{"Min", variadic, accumulate(expr.Min)},
		{"Max", variadic, accumulate(expr.Max)},
		{"Neg", 1, unary(expr.Neg)},
		{"Abs", 1, unary(expr.Abs)},
		{"Sign", 1, unary(sign)},
		{"Floor", 1, unary(expr.Floor)},
		{"Ceil", 1, unary(expr.Ceil)},
		{"Round", 1, unary(expr.Round)},
		{"Sqrt", 1, unary(expr.Sqrt)},
		{"Reciprocal", 1, unary(reciprocal)},
		{"Exp", 1, elementary(expr.Exp)},
		{"Log", 1, elementary(expr.Log)},
		{"Erf", 1, elementary(expr.Erf)},
		{"Sin", 1, elementary(expr.Sin)},
		{"Cos", 1, elementary(expr.Cos)},

		// Comparisons, logic and types
		{"Equal", 2, arithmetic(equal)},
		{"Less", 2, arithmetic(expr.Lt)},
		{"LessOrEqual", 2, arithmetic(expr.Le)},
		{"Greater", 2, arithmetic(greater)},
		{"GreaterOrEqual", 2, arithmetic(greaterOrEqual)},
		{"IsNaN", 1, unary(isNaN)},
		{"IsInf", 1, (*call).isInf},
		{"Not", 1, unary(expr.Not)},
		{"And", 2, arithmetic(expr.And)},
		{"Or", 2, arithmetic(expr.Or)},
		{"Xor", 2, arithmetic(expr.Xor)},
		{"BitwiseNot", 1, unary(expr.Not)},
		{"BitwiseAnd", 2, arithmetic(expr.And)},
		{"BitwiseOr", 2, arithmetic(expr.Or)},
		{"BitwiseXor", 2, arithmetic(expr.Xor)},
		{"Where", 3, (*call).where},
		{"Trilu", 2, (*call).triangle},
		{"OneHot", 3, (*call).oneHot},
		{"Cast", 1, (*call).cast},
		{"CastLike", 2, (*call).castLike},

		// Activations
		{"Relu", 1, unary(expr.Relu)},
		{"Sigmoid", 1, elementary(expr.Sigmoid)},
		{"Tanh", 1, elementary(expr.Tanh)},
		{"HardSwish", 1, elementary(hardSwish)},
		{"HardSigmoid", 1, activation((*call).hardSigmoid)},
		{"LeakyRelu", 1, activation((*call).leakyRelu)},
		{"Elu", 1, activation((*call).elu)},
		{"Celu", 1, activation((*call).celu)},
		{"Selu", 1, activation((*call).selu)},
		{"Swish", 1, activation((*call).swish)},
		{"Softplus", 1, elementary(softplus)},
		{"Softsign", 1, elementary(softsign)},
		{"Mish", 1, elementary(mish)},
		{"PRelu", 2, (*call).prelu},
		{"Clip", 3, (*call).clip},
		{"Gelu", 1, activation((*call).gelu)},

		// Windows
		{"Conv", 3, (*call).conv},
		{"ConvTranspose", 3, (*call).convTranspose},
		{"MaxPool", 1, pool(conv.MaxPool)},
		{"AveragePool", 1, pool(conv.AveragePool)},
		{"Resize", 4, (*call).resize},
		{"Upsample", 2, (*call).upsample},

		// Products
		{"Gemm", 3, (*call).gemm},
		{"MatMul", 2, (*call).matMul},
		{"Einsum", variadic, (*call).einsum},

		// Sequences
		{"RNN", 6, recurrentLayer(recurrent.RNN)},
		{"GRU", 6, recurrentLayer(recurrent.GRU)},
		{"LSTM", 8, recurrentLayer(recurrent.LSTM)},
		{"Attention", 7, (*call).attention},
		{"RotaryEmbedding", 4, (*call).rotaryEmbedding},

		// Reductions
		{"GlobalMaxPool", 1, globalPool((*compiler).maximum)},
		{"GlobalAveragePool", 1, globalPool((*compiler).mean)},
		{"ReduceMax", 2, reduction((*compiler).maximum)},
		{"ReduceMin", 2, reduction((*compiler).minimum)},
		{"ReduceMean", 2, reduction((*compiler).mean)},
		{"ReduceSum", 2, reduction((*compiler).sum)},
		{"ReduceProd", 2, reduction((*compiler).multiplyOut)},
		{"ReduceSumSquare", 2, reduction((*compiler).sumOfSquares)},
		{"ReduceL1", 2, reduction((*compiler).normL1)},
		{"ReduceL2", 2, reduction((*compiler).normL2)},
		{"ReduceLogSum", 2, reduction((*compiler).logSum)},
		{"ReduceLogSumExp", 2, reduction((*compiler).logSumExp)},
		{"CumSum", 2, (*call).cumSum},

		// Normalizations
		{"BatchNormalization", 5, (*call).batchNorm},
		{"LayerNormalization", 3, (*call).layerNorm},
		{"Softmax", 1, softmax(rows.Softmax{})},
		{"LogSoftmax", 1, softmax(rows.Softmax{Log: true})},
		{"InstanceNormalization", 3, (*call).instanceNorm},
		{"GroupNormalization", 3, (*call).groupNorm},
		{"RMSNormalization", 2, (*call).rmsNorm},
		{"LpNormalization", 1, (*call).lpNorm},
		{"LRN", 1, (*call).localResponseNorm},

		// Layout
		{"Identity", 1, (*call).identity},
		{"Dropout", 3, (*call).dropout},
		{"Transpose", 1, (*call).transpose},
		{"Reshape", 2, (*call).reshapeNode},
		{"Flatten", 1, (*call).flatten},
		{"Squeeze", 2, (*call).squeeze},
		{"Unsqueeze", 2, (*call).unsqueeze},
		{"Expand", 2, (*call).expand},
		{"Tile", 2, (*call).tile},
		{"DepthToSpace", 1, (*call).depthToSpace},
		{"SpaceToDepth", 1, (*call).spaceToDepth},
		{"Slice", 5, (*call).slice},
		{"Split", 2, (*call).split},
		{"Concat", variadic, (*call).concat},
		{"Pad", 4, (*call).pad},

		// Indices
		{"Gather", 2, (*call).gather},
		{"GatherElements", 2, gathering(byElements)},
		{"GatherND", 2, gathering(byTuples)},
		{"ScatterElements", 3, scattering(byElements)},
		{"ScatterND", 3, (*call).scatterND},
		{"ArgMax", 1, argExtreme(false)},
		{"ArgMin", 1, argExtreme(true)},
		{"TopK", 2, (*call).topK},
		{"NonMaxSuppression", 5, (*call).nonMaxSuppression},

		// Quantization
		{"QuantizeLinear", 3, (*call).quantizeLinear},
		{"DequantizeLinear", 3, (*call).dequantizeLinear},
		{"DynamicQuantizeLinear", 1, (*call).dynamicQuantizeLinear},
		{"QLinearConv", 9, (*call).qLinearConv},
		{"QLinearMatMul", 8, (*call).qLinearMatMul},
		{"ConvInteger", 4, integerProduct("Conv", 1, 0)},
		{"MatMulInteger", 4, integerProduct("MatMul", -2, -1)},
		{"com.microsoft.QuantizeLinear", 3, (*call).quantizeLinear},
		{"com.microsoft.DequantizeLinear", 3, (*call).dequantizeLinear},
		{"com.microsoft.QGemm", 9, (*call).qGemm},
		{"com.microsoft.QLinearAdd", 8, qLinear("Add", 2)},
		{"com.microsoft.QLinearMul", 8, qLinear("Mul", 2)},
		{"com.microsoft.QLinearSigmoid", 5, qLinear("Sigmoid", 1)},
		{"com.microsoft.QLinearLeakyRelu", 5, qLinear("LeakyRelu", 1)},
		{"com.microsoft.QLinearSoftmax", 5, (*call).qLinearSoftmax},
		{"com.microsoft.QLinearConcat", variadic, (*call).qLinearConcat},
		{"com.microsoft.QLinearAveragePool", 5, qLinearPool("AveragePool")},
		{"com.microsoft.QLinearGlobalAveragePool", 5, qLinearPool("GlobalAveragePool")},

		// Constants and control
		{"Constant", 0, (*call).constantNode},
		{"ConstantOfShape", 1, (*call).constantOfShape},
		{"Shape", 1, (*call).shape},
		{"Size", 1, (*call).size},
		{"Range", 3, (*call).sequence},
		{"If", 1, (*call).branch},
	}
}
