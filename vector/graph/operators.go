package graph

import (
	"math"

	"github.com/rvasm/rvasm/vector/kernel"
)

// An operator lowers the nodes of one type.
type operator struct {
	inputs int // at most
	lower  func(*call) view
}

const variadic = math.MaxInt

func operatorFor(name string) (operator, bool) {
	for _, family := range [...]func(string) operator{elementwiseOperator, activationOperator, layerOperator, normalizingOperator, layoutOperator, constantOperator} {
		if op := family(name); op.lower != nil {
			return op, true
		}
	}
	return operator{}, false
}

func elementwiseOperator(name string) operator {
	switch name {
	case "Add":
		return operator{2, arithmetic(kernel.Add)}
	case "Sub":
		return operator{2, arithmetic(kernel.Sub)}
	case "Mul":
		return operator{2, arithmetic(kernel.Mul)}
	case "Div":
		return operator{2, (*call).div}
	case "Sum":
		return operator{variadic, accumulate(kernel.Add)}
	case "Mean":
		return operator{variadic, (*call).average}
	case "Min":
		return operator{variadic, accumulate(kernel.Min)}
	case "Max":
		return operator{variadic, accumulate(kernel.Max)}
	case "Pow":
		return operator{2, (*call).pow}
	case "Where":
		return operator{3, (*call).where}
	case "Trilu":
		return operator{2, (*call).triangle}
	case "Neg":
		return operator{1, unary(kernel.Neg)}
	case "Abs":
		return operator{1, unary(kernel.Abs)}
	case "Sqrt":
		return operator{1, unary(kernel.Sqrt)}
	case "Reciprocal":
		return operator{1, unary(reciprocal)}
	case "Exp":
		return operator{1, unary(kernel.Exp)}
	case "Log":
		return operator{1, unary(kernel.Log)}
	case "Erf":
		return operator{1, unary(kernel.Erf)}
	}
	return operator{}
}

func activationOperator(name string) operator {
	switch name {
	case "Relu":
		return operator{1, unary(kernel.Relu)}
	case "Sigmoid":
		return operator{1, unary(kernel.Sigmoid)}
	case "Tanh":
		return operator{1, unary(kernel.Tanh)}
	case "HardSwish":
		return operator{1, unary(hardSwish)}
	case "HardSigmoid":
		return operator{1, activation((*call).hardSigmoid)}
	case "LeakyRelu":
		return operator{1, activation((*call).leakyRelu)}
	case "Elu":
		return operator{1, activation((*call).elu)}
	case "Celu":
		return operator{1, activation((*call).celu)}
	case "Selu":
		return operator{1, activation((*call).selu)}
	case "Swish":
		return operator{1, activation((*call).swish)}
	case "Softplus":
		return operator{1, unary(softplus)}
	case "Softsign":
		return operator{1, unary(softsign)}
	case "Mish":
		return operator{1, unary(mish)}
	case "PRelu":
		return operator{2, (*call).prelu}
	case "Clip":
		return operator{3, (*call).clip}
	case "Gelu":
		return operator{1, activation((*call).gelu)}
	}
	return operator{}
}

func layerOperator(name string) operator {
	switch name {
	case "Conv":
		return operator{3, (*call).conv}
	case "ConvTranspose":
		return operator{3, (*call).convTranspose}
	case "Gemm":
		return operator{3, (*call).gemm}
	case "MatMul":
		return operator{2, (*call).matMul}
	case "MaxPool":
		return operator{1, pool(kernel.MaxPool)}
	case "AveragePool":
		return operator{1, pool(kernel.AveragePool)}
	case "GlobalMaxPool":
		return operator{1, globalPool((*compiler).maximum)}
	case "GlobalAveragePool":
		return operator{1, globalPool((*compiler).mean)}
	case "ReduceMax":
		return operator{2, reduction((*compiler).maximum)}
	case "ReduceMean":
		return operator{2, reduction((*compiler).mean)}
	case "ReduceSum":
		return operator{2, reduction((*compiler).sum)}
	case "ReduceMin":
		return operator{2, reduction((*compiler).minimum)}
	case "ReduceSumSquare":
		return operator{2, reduction((*compiler).sumOfSquares)}
	case "ReduceL1":
		return operator{2, reduction((*compiler).normL1)}
	case "ReduceL2":
		return operator{2, reduction((*compiler).normL2)}
	case "ReduceLogSumExp":
		return operator{2, reduction((*compiler).logSumExp)}
	case "CumSum":
		return operator{2, (*call).cumSum}
	case "Resize":
		return operator{4, (*call).resize}
	case "Upsample":
		return operator{2, (*call).upsample}
	}
	return operator{}
}

func normalizingOperator(name string) operator {
	switch name {
	case "BatchNormalization":
		return operator{5, (*call).batchNorm}
	case "LayerNormalization":
		return operator{3, (*call).layerNorm}
	case "Softmax":
		return operator{1, softmax(kernel.Softmax{})}
	case "LogSoftmax":
		return operator{1, softmax(kernel.Softmax{Log: true})}
	case "InstanceNormalization":
		return operator{3, (*call).instanceNorm}
	case "GroupNormalization":
		return operator{3, (*call).groupNorm}
	case "RMSNormalization":
		return operator{2, (*call).rmsNorm}
	case "LpNormalization":
		return operator{1, (*call).lpNorm}
	case "LRN":
		return operator{1, (*call).localResponseNorm}
	}
	return operator{}
}

func layoutOperator(name string) operator {
	switch name {
	case "Identity":
		return operator{1, (*call).identity}
	case "Dropout":
		return operator{3, (*call).dropout}
	case "Transpose":
		return operator{1, (*call).transpose}
	case "Reshape":
		return operator{2, (*call).reshapeNode}
	case "Flatten":
		return operator{1, (*call).flatten}
	case "Squeeze":
		return operator{2, (*call).squeeze}
	case "Unsqueeze":
		return operator{2, (*call).unsqueeze}
	case "Expand":
		return operator{2, (*call).expand}
	case "Tile":
		return operator{2, (*call).tile}
	case "DepthToSpace":
		return operator{1, (*call).depthToSpace}
	case "SpaceToDepth":
		return operator{1, (*call).spaceToDepth}
	case "Slice":
		return operator{5, (*call).slice}
	case "Split":
		return operator{2, (*call).split}
	case "Concat":
		return operator{variadic, (*call).concat}
	case "Gather":
		return operator{2, (*call).gather}
	case "ScatterND":
		return operator{3, (*call).scatter}
	case "Pad":
		return operator{4, (*call).pad}
	}
	return operator{}
}

// constantOperator returns those that exist only to be folded.
func constantOperator(name string) operator {
	switch name {
	case "Constant":
		return operator{0, (*call).constantNode}
	case "ConstantOfShape":
		return operator{1, (*call).constantOfShape}
	case "Shape":
		return operator{1, (*call).shape}
	case "Size":
		return operator{1, (*call).size}
	case "CastLike":
		return operator{2, (*call).castLike}
	case "Cast":
		return operator{1, (*call).cast}
	case "DequantizeLinear":
		return operator{3, (*call).dequantize}
	case "Range":
		return operator{3, (*call).sequence}
	case "ReduceProd":
		return operator{2, func(n *call) view { return n.reduceNode(productOf, n.input(0)) }}
	case "Floor":
		return operator{1, ofConstant(math.Floor)}
	case "Ceil":
		return operator{1, ofConstant(math.Ceil)}
	case "Round":
		return operator{1, ofConstant(math.RoundToEven)}
	case "Sin":
		return operator{1, ofConstant(math.Sin)}
	case "Cos":
		return operator{1, ofConstant(math.Cos)}
	case "Not":
		return operator{1, ofConstant(func(x float64) float64 { return 1 - x })}
	case "Mod":
		return operator{2, (*call).mod}
	case "Equal":
		return operator{2, predicate(func(x, y float64) bool { return x == y })}
	case "Less":
		return operator{2, predicate(func(x, y float64) bool { return x < y })}
	case "LessOrEqual":
		return operator{2, predicate(func(x, y float64) bool { return x <= y })}
	case "Greater":
		return operator{2, predicate(func(x, y float64) bool { return x > y })}
	case "GreaterOrEqual":
		return operator{2, predicate(func(x, y float64) bool { return x >= y })}
	case "And":
		return operator{2, predicate(func(x, y float64) bool { return x != 0 && y != 0 })}
	case "Or":
		return operator{2, predicate(func(x, y float64) bool { return x != 0 || y != 0 })}
	case "If":
		return operator{1, (*call).branch}
	}
	return operator{}
}
