package expr

import (
	"fmt"
	"math"

	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/tensor"
	"github.com/rvasm/rvasm/vector/vmath"
)

// A Kind is the operation at one node of an [Expr].
type Kind uint8

// The kinds of node, each named after the function that makes it.
const (
	KindResult Kind = iota
	KindOperand
	KindConst
	KindAdd
	KindAddSaturated
	KindSub
	KindMul
	KindDiv
	KindQuotient
	KindMin
	KindMax
	KindMinNumber
	KindMaxNumber
	KindRelu
	KindPRelu
	KindNeg
	KindAbs
	KindSqrt
	KindExp
	KindLog
	KindSigmoid
	KindTanh
	KindErf
	KindGate
	KindGelu
	KindSin
	KindCos
	KindPow
	KindRem
	KindFloor
	KindCeil
	KindRound
	KindEq
	KindLt
	KindLe
	KindAnd
	KindOr
	KindXor
	KindNot
	KindSelect
	KindConvert
	KindSaturate
	KindCustom
	numKinds
)

// String returns the kind's name.
func (k Kind) String() string {
	if k >= numKinds {
		return fmt.Sprint("kind ", uint8(k))
	}
	return kinds[k].name
}

// A kindInfo is all that is known about one kind of node.
type kindInfo struct {
	name      string
	args      int                    // how many it takes
	accepts   func(tensor.Type) bool // which types its arguments may have
	compares  bool                   // its value is a Bool
	cycles    int                    // for one register, roughly
	rises     bool                   // it never falls as an argument rises
	wide      bool                   // for floats, its code works in float64 lanes
	keepsSize bool                   // its value is bounded, or about as large as its arguments
	singular  argumentSet            // a tiny error in these can change its value by much

	// Its builder code is one of these.
	unary  func(s vector.Strip, x vector.Value) vector.Vec
	binary func(s vector.Strip, x, y vector.Value) vector.Vec
	build  func(s vector.Strip, e *Expr, args []vector.Value) vector.Value

	// Its meaning, for the type of its arguments. A Bool is 0 or 1, and y is 0 if there is only x.
	float   func(x, y float64) float64
	integer func(x, y int64) int64
	convert func(x tensor.Number, from, to tensor.Type) tensor.Number
}

// An argumentSet has a bit for each argument of a node.
type argumentSet uint8

const (
	first, second argumentSet = 1, 2
	all           argumentSet = math.MaxUint8
)

func numbers(t tensor.Type) bool       { return t.IsNumber() }
func floats(t tensor.Type) bool        { return t.IsFloat() }
func float32s(t tensor.Type) bool      { return t == vector.Float32 }
func bitSets(t tensor.Type) bool       { return t.IsInteger() || t == vector.Bool }
func shortIntegers(t tensor.Type) bool { return t.IsInteger() && t.Bits() <= 32 }
func anyType(t tensor.Type) bool       { return t.IsNumber() || t == vector.Bool }

func float32sOrIntegers(t tensor.Type) bool { return t == vector.Float32 || t.IsInteger() }

var kinds = [numKinds]kindInfo{
	KindResult:  {name: "Result"},
	KindOperand: {name: "Operand"},
	KindConst:   {name: "Const"},
	KindAdd: {
		name: "Add", args: 2, accepts: numbers, cycles: 1, rises: true, binary: vector.Strip.Add,
		keepsSize: true,
		float:     func(x, y float64) float64 { return x + y },
		integer:   func(x, y int64) int64 { return x + y },
	},
	KindAddSaturated: {
		name: "AddSaturated", args: 2, accepts: shortIntegers, cycles: 1, rises: true,
		binary:  vector.Strip.AddSaturated,
		integer: func(x, y int64) int64 { return x + y },
	},
	KindSub: {
		name: "Sub", args: 2, accepts: numbers, cycles: 1, binary: vector.Strip.Sub,
		keepsSize: true,
		float:     func(x, y float64) float64 { return x - y },
		integer:   func(x, y int64) int64 { return x - y },
	},
	KindMul: {
		name: "Mul", args: 2, accepts: numbers, cycles: 1, binary: vector.Strip.Mul,
		keepsSize: true,
		float:     func(x, y float64) float64 { return x * y },
		integer:   func(x, y int64) int64 { return x * y },
	},
	KindDiv: {
		name: "Div", args: 2, accepts: numbers, cycles: 40, singular: second, build: buildDiv,
		float:   func(x, y float64) float64 { return x / y },
		integer: divide,
	},
	KindQuotient: {
		name: "Quotient", args: 3, accepts: float32s, cycles: 5, singular: second, build: buildQuotient,
		float: func(x, y float64) float64 { return float64(float32(x) / float32(y)) },
	},
	KindMin: {
		name: "Min", args: 2, accepts: numbers, cycles: 4, rises: true, build: buildMin,
		keepsSize: true,
		float:     func(x, y float64) float64 { return min(x, y) },
		integer:   func(x, y int64) int64 { return min(x, y) },
	},
	KindMax: {
		name: "Max", args: 2, accepts: numbers, cycles: 4, rises: true, build: buildMax,
		keepsSize: true,
		float:     func(x, y float64) float64 { return max(x, y) },
		integer:   func(x, y int64) int64 { return max(x, y) },
	},
	KindMinNumber: {
		name: "MinNumber", args: 2, accepts: floats, cycles: 1, binary: vector.Strip.Min,
		keepsSize: true,
		float:     func(x, y float64) float64 { return -maxNumber(-x, -y) },
	},
	KindMaxNumber: {
		name: "MaxNumber", args: 2, accepts: floats, cycles: 1, binary: vector.Strip.Max,
		keepsSize: true,
		float:     maxNumber,
	},
	KindRelu: {
		name: "Relu", args: 1, accepts: numbers, cycles: 1, rises: true, build: buildRelu,
		keepsSize: true,
		float:     func(x, _ float64) float64 { return max(x, 0) },
		integer:   func(x, _ int64) int64 { return max(x, 0) },
	},
	KindPRelu: {
		name: "PRelu", args: 2, accepts: floats, cycles: 3, build: buildPRelu,
		keepsSize: true,
		float:     func(x, slope float64) float64 { return max(x, 0) + min(x, 0)*slope },
	},
	KindNeg: {
		name: "Neg", args: 1, accepts: numbers, cycles: 2, unary: vector.Strip.Neg,
		keepsSize: true,
		float:     func(x, _ float64) float64 { return -x },
		integer:   func(x, _ int64) int64 { return -x },
	},
	KindAbs: {
		name: "Abs", args: 1, accepts: numbers, cycles: 2, unary: vector.Strip.Abs,
		keepsSize: true,
		float:     func(x, _ float64) float64 { return math.Abs(x) },
		integer:   func(x, _ int64) int64 { return max(x, -x) },
	},
	KindSqrt: {
		name: "Sqrt", args: 1, accepts: floats, cycles: 40, singular: first, unary: vector.Strip.Sqrt,
		float: func(x, _ float64) float64 { return math.Sqrt(x) },
	},
	KindExp: {
		name: "Exp", args: 1, accepts: float32s, cycles: 20, rises: true, unary: vmath.Exp,
		float: func(x, _ float64) float64 { return math.Exp(x) },
	},
	KindLog: {
		name: "Log", args: 1, accepts: float32s, cycles: 45, singular: first, unary: vmath.Log,
		float: func(x, _ float64) float64 { return math.Log(x) },
	},
	KindSigmoid: {
		name: "Sigmoid", args: 1, accepts: float32s, cycles: 25, rises: true, unary: vmath.Sigmoid,
		keepsSize: true,
		float:     func(x, _ float64) float64 { return 1 / (1 + math.Exp(-x)) },
	},
	KindTanh: {
		name: "Tanh", args: 1, accepts: float32s, cycles: 30, rises: true, unary: vmath.Tanh,
		keepsSize: true,
		float:     func(x, _ float64) float64 { return math.Tanh(x) },
	},
	KindErf: {
		name: "Erf", args: 1, accepts: float32s, cycles: 38, rises: true, unary: vmath.Erf,
		keepsSize: true,
		float:     func(x, _ float64) float64 { return math.Erf(x) },
	},
	KindSin: {
		name: "Sin", args: 1, accepts: float32s, cycles: 110, wide: true, unary: vmath.Sin,
		float: func(x, _ float64) float64 { return math.Sin(x) },
	},
	KindCos: {
		name: "Cos", args: 1, accepts: float32s, cycles: 110, wide: true, unary: vmath.Cos,
		float: func(x, _ float64) float64 { return math.Cos(x) },
	},
	KindPow: {
		name: "Pow", args: 2, accepts: float32sOrIntegers, cycles: 250, wide: true, singular: first, build: buildPow,
		float:   math.Pow,
		integer: integerPower,
	},
	KindRem: {
		name: "Rem", args: 2, accepts: float32sOrIntegers, cycles: 200, wide: true, singular: all, build: buildRem,
		float:   math.Mod,
		integer: remainder,
	},
	KindFloor: {
		name: "Floor", args: 1, accepts: floats, cycles: 14, rises: true, singular: first, unary: vector.Strip.Floor,
		float: func(x, _ float64) float64 { return math.Floor(x) },
	},
	KindCeil: {
		name: "Ceil", args: 1, accepts: floats, cycles: 14, rises: true, singular: first, unary: vector.Strip.Ceil,
		float: func(x, _ float64) float64 { return math.Ceil(x) },
	},
	KindGate: {
		name: "Gate", args: 2, accepts: float32s, cycles: 19, keepsSize: true, binary: vmath.Gate,
		float: func(x, y float64) float64 { return x * (1 / (1 + math.Exp(-y))) },
	},
	KindGelu: {
		name: "Gelu", args: 1, accepts: float32s, cycles: 24, keepsSize: true, unary: vmath.Gelu,
		float: func(x, _ float64) float64 { return x / 2 * math.Erfc(-x/math.Sqrt2) },
	},
	KindRound: {
		name: "Round", args: 1, accepts: floats, cycles: 10, rises: true, unary: vector.Strip.Round,
		float: func(x, _ float64) float64 { return math.RoundToEven(x) },
	},
	KindEq: {
		name: "Eq", args: 2, accepts: numbers, compares: true, cycles: 2, singular: all, binary: vector.Strip.Eq,
		float:   func(x, y float64) float64 { return bit[float64](x == y) },
		integer: func(x, y int64) int64 { return bit[int64](x == y) },
	},
	KindLt: {
		name: "Lt", args: 2, accepts: numbers, compares: true, cycles: 2, singular: all, binary: vector.Strip.Lt,
		float:   func(x, y float64) float64 { return bit[float64](x < y) },
		integer: func(x, y int64) int64 { return bit[int64](x < y) },
	},
	KindLe: {
		name: "Le", args: 2, accepts: numbers, compares: true, cycles: 2, singular: all, binary: vector.Strip.Le,
		float:   func(x, y float64) float64 { return bit[float64](x <= y) },
		integer: func(x, y int64) int64 { return bit[int64](x <= y) },
	},
	KindAnd: {
		name: "And", args: 2, accepts: bitSets, cycles: 1, binary: vector.Strip.And,
		integer: func(x, y int64) int64 { return x & y },
	},
	KindOr: {
		name: "Or", args: 2, accepts: bitSets, cycles: 1, binary: vector.Strip.Or,
		integer: func(x, y int64) int64 { return x | y },
	},
	KindXor: {
		name: "Xor", args: 2, accepts: bitSets, cycles: 1, binary: vector.Strip.Xor,
		integer: func(x, y int64) int64 { return x ^ y },
	},
	KindNot: {
		name: "Not", args: 1, accepts: bitSets, cycles: 1, unary: vector.Strip.Not,
		integer: func(x, _ int64) int64 { return ^x },
	},
	KindSelect: {name: "Select", args: 3, accepts: anyType, cycles: 2, build: buildSelect},
	KindConvert: {
		name: "Convert", args: 1, accepts: anyType, cycles: 2, build: buildConvert,
		convert: tensor.Number.Convert,
	},
	KindSaturate: {
		name: "Saturate", args: 1, accepts: numbers, cycles: 3, rises: true, build: buildSaturate,
		convert: tensor.Number.Saturate,
	},
	KindCustom: {name: "Custom", accepts: anyType, cycles: 10, singular: all, build: buildCustom},
}

func bit[T int64 | float64](b bool) T {
	if b {
		return 1
	}
	return 0
}

// divide does as RISC-V does.
func divide(x, y int64) int64 {
	if y == 0 {
		return -1
	}
	return x / y
}

// remainder does as RISC-V does.
func remainder(x, y int64) int64 {
	if y == 0 {
		return x
	}
	return x % y
}

// integerPower cuts toward zero, and wraps around.
func integerPower(x, y int64) int64 {
	if y < 0 && x != 1 && x != -1 {
		return 0
	}
	if y < 0 || y > lastExponent {
		y = lastExponent - 1 + y&1
	}
	power := int64(1)
	for range y {
		power *= x
	}
	return power
}

func maxNumber(x, y float64) float64 {
	if y > x || math.IsNaN(x) {
		return y
	}
	return x
}
