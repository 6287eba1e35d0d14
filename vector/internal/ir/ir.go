// Package ir is the form in which the builder records a function: typed
// operations in nested blocks. Packages rvv and togo lower it.
package ir

import (
	"iter"
	"math"
	"strings"

	"github.com/rvasm/rvasm/riscv"
)

// A Func is a recorded function.
type Func struct {
	Name    string
	Params  []*Param
	Results []*Param
	Body    *Block
	Site    *Site
	// VLEN is the least vector length, in bits, of the machines that will run it.
	VLEN int
	// Disjoint says that no memory is stored through one parameter and reached through another.
	Disjoint bool
	// Ordered says that raw instructions must keep their order, since one has side effects.
	Ordered bool
	// Families lists the vector shapes whose LMUL lowering chooses.
	Families []*Family
	// Locals are its tables and buffers.
	Locals []*Param
	// Extensions are those that the machines which will run it have beyond RV64GV.
	Extensions riscv.ISA
	// Failures has a message for each failed check that does not concern the length of a parameter.
	Failures []string

	NumValues int
	slab      []Value
}

// Fork returns a function with the same operations, which may make values without changing f.
func (f *Func) Fork() *Func {
	fork := *f
	fork.slab = nil
	return &fork
}

// Signature returns the parameters, with each name passed through rename, and the types of the results.
func (f *Func) Signature(rename func(*Param) string) string {
	params, results := make([]string, len(f.Params)), make([]string, len(f.Results))
	for i, p := range f.Params {
		params[i] = rename(p) + " " + p.GoType()
	}
	for i, r := range f.Results {
		results[i] = r.GoType()
	}
	text := "(" + strings.Join(params, ", ") + ")"
	switch len(results) {
	case 0:
		return text
	case 1:
		return text + " " + results[0]
	}
	return text + " (" + strings.Join(results, ", ") + ")"
}

// Append adds op to the end of b, with a result of each of the given types.
func (f *Func) Append(b *Block, op *Op, results ...Elem) {
	for _, elem := range results {
		v := f.NewValue(Temp, elem, b)
		v.Shape, v.Def, v.Site = op.Shape, op, op.Site
		op.Outs = append(op.Outs, v)
	}
	for _, v := range op.Args {
		v.Uses++
	}
	if op.Mask != nil {
		op.Mask.Uses++
	}
	b.Ops = append(b.Ops, op)
}

// A Block is a list of operations, and the scope of the values that they define.
type Block struct {
	Ops    []*Op
	Parent *Block
	Owner  *Op // the loop or If whose body it is; nil for the function's
	Depth  int
	Closed bool // the builder has left it
}

// All yields the operations of b and of the blocks within it.
func (b *Block) All() iter.Seq[*Op] { return func(yield func(*Op) bool) { b.walk(yield) } }

func (b *Block) walk(yield func(*Op) bool) bool {
	if b == nil {
		return true
	}
	for _, op := range b.Ops {
		if !yield(op) || !op.Body.walk(yield) || !op.Else.walk(yield) {
			return false
		}
	}
	return true
}

// A Value is a scalar, a vector or a mask.
type Value struct {
	ID    int
	Kind  Kind
	Elem  Elem
	Shape *Shape // nil for a scalar
	Block *Block // its scope
	Def   *Op    // for a Temp
	Site  *Site
	Uses  int
	Bits  int64  // for a Const: the integer, or the bits of the number as a float64
	Sum   Affine // for a Sum

	IsLength bool // it is the length of a slice
	IsTable  bool // some Lookup takes its lanes
}

// Kind says where a value comes from.
type Kind uint8

// The kinds of value. Only a Var ever changes.
const (
	Temp  Kind = iota // the result of an operation
	Var               // declared by Declare, changed by Set
	Const             // a scalar
	Sum               // an int, computed where it is needed
	Arg               // a parameter or its length
	Index             // the position of a Loop or Strip
)

// Float returns the number in a floating-point Const.
func (v *Value) Float() float64 { return math.Float64frombits(uint64(v.Bits)) }

// IsVector reports whether v is a vector or a mask.
func (v *Value) IsVector() bool { return v.Shape != nil }

// NewValue returns a value with an ID of its own.
func (f *Func) NewValue(kind Kind, elem Elem, scope *Block) *Value {
	f.NumValues++
	if len(f.slab) == 0 {
		f.slab = make([]Value, 32)
	}
	v := &f.slab[0]
	f.slab = f.slab[1:]
	v.ID, v.Kind, v.Elem, v.Block = f.NumValues-1, kind, elem, scope
	return v
}

// NewConst returns a constant; bits is as in [Value.Bits].
func (f *Func) NewConst(elem Elem, bits int64) *Value {
	v := f.NewValue(Const, elem, f.Body)
	v.Bits = bits
	return v
}

// NewSum returns the int value a.
func (f *Func) NewSum(a Affine) *Value {
	switch {
	case a.IsConst():
		return f.NewConst(Int, a.Const)
	case a.Const == 0 && len(a.Terms) == 1 && a.Terms[0].Scale == 1:
		return a.Terms[0].Value
	}
	v := f.NewValue(Sum, Int, f.Body)
	v.Sum = a
	for _, t := range a.Terms {
		if t.Value.Block.Depth > v.Block.Depth {
			v.Block = t.Value.Block
		}
	}
	return v
}

// An Op is one operation.
type Op struct {
	Code  Code
	Fold  Code // for Reduce: the operation that combines lanes
	Outs  []*Value
	Args  []*Value
	Shape *Shape // nil for a scalar operation
	Mask  *Value // the lanes that a load, store, Set or Reduce takes; nil for all
	Base  *Param // with Index, the first element that a load or store reaches
	Index Affine
	Elem  Elem // what a load or store takes each element as; if that is not Base's type, Base has bytes
	Body  *Block
	Else  *Block
	Site  *Site
	Raw   *RawInst

	Rounding Rounding // for ShrRounded
	Record   *Record  // for a Load that picks bytes
	Group    int      // for a Strip: if not 0, what its number of elements must be a multiple of

	Checked   bool // the access must not leave its slice
	Unaligned bool // the Load or Store of a vector takes little-endian words at any address
	Faults    bool // the Return is that of a failed check
}

// Out returns the operation's first result.
func (op *Op) Out() *Value { return op.Outs[0] }

// Width returns how many elements of Base make one element of a load or store.
func (op *Op) Width() int64 { return op.Elem.Size() / op.Base.Elem.Size() }

// Offset returns the bytes from the start of Base to the first element of a load or store.
func (op *Op) Offset() Affine { return op.Index.Times(op.Base.Elem.Size()) }

// A Record says that a Load takes Size bytes for each lane, and which of them the lane has, from its lowest on.
type Record struct {
	Size  int
	Picks []int
}

// Span returns how many elements of Base a load or store takes for each lane.
func (op *Op) Span() int64 {
	switch {
	case op.Record != nil:
		return int64(op.Record.Size)
	case op.Code == Load || op.Code == Store:
		return int64(max(len(op.Args), len(op.Outs))) * op.Width()
	}
	return op.Width()
}

// Last returns the operation's last argument.
func (op *Op) Last() *Value { return op.Args[len(op.Args)-1] }

// Rounding says what becomes of the bits that a shift drops. The values are those of vxrm.
type Rounding uint8

// The ways to round.
const (
	HalfUp Rounding = iota
	HalfEven
	Down
	ToOdd
)

// Code names an operation. A scalar argument of a vector operation stands in every lane.
type Code uint8

// The operations, with their arguments where these are not just the operands.
const (
	Copy Code = iota // also spreads a scalar
	Add
	Sub
	Mul
	Div
	Rem
	Min
	Max
	And
	Or
	Xor
	Shl
	Shr
	CopySign
	AtLeast // the value, and a constant floor; keeps a NaN
	MulAdd  // a*b + c
	MulSub  // c - a*b
	AddSaturated
	SubSaturated
	ShrRounded
	Minimum // keeps a NaN
	Maximum
	MulHigh
	CarrylessMul
	CarrylessMulHigh
	RotateLeft
	MulWide // the factors may differ in sign
	AddWide // wide or narrow, and narrow
	SubWide
	MulAddWide // narrow, narrow, wide
	Neg
	OnesCount
	LeadingZeros
	TrailingZeros
	ReverseBytes
	Not
	Abs
	Sqrt
	Recip // an estimate of 7 bits or more
	Convert
	ConvertSaturated // from a float, or from a wider integer of the same sign
	Reinterpret
	Eq
	Ne
	Lt
	Le
	Select // condition, then, else

	Iota
	Reduce
	Count
	FirstSet
	FirstLane
	SlideUp   // vector, the scalar that enters
	SlideDown // vector, the scalar that enters
	Slide     // vector, the constant lanes to move up by; zeros enter
	Permute   // vector, lane numbers
	Lookup    // a vector of fixed lanes of any family, lane numbers
	Regroup   // the bits of an unsigned vector whose lanes are split in another way

	Address // of the first element of Base, as an int

	Load          // with several Outs, a load of segments
	LoadStrided   // stride
	LoadIndexed   // indices
	LoadBits      // the first lane's bit of the first byte, how many bytes
	Store         // the value, or the fields of segments
	StoreStrided  // value, stride
	StoreIndexed  // value, indices
	StoreBits     // mask, and as for LoadBits
	StoreSelected // value, how many lanes Mask has; packs those together

	Raw // the operands, less the address and the mask

	Declare // Outs: the variable. Args: its first value
	Set     // variable, value

	Loop    // Outs: the index. Args: from, to
	Strip   // Outs: the position, and the length of the strip. Args: the number of elements
	Forever // runs until a Break or Return
	If      // condition
	Break
	Return // the results
)

// Loads reports whether the operation reads memory.
func (c Code) Loads() bool { return Load <= c && c <= LoadBits }

// Stores reports whether the operation writes memory.
func (c Code) Stores() bool { return Store <= c && c <= StoreSelected }

// Compares reports whether the operation is a comparison.
func (c Code) Compares() bool { return Eq <= c && c <= Le }

// Loops reports whether Break leaves the operation's body.
func (c Code) Loops() bool { return Loop <= c && c <= Forever }

// Commutes reports whether the operation's two arguments may change places.
func (c Code) Commutes() bool {
	switch c {
	case Add, Mul, Min, Max, And, Or, Xor, AddSaturated, MulHigh, CarrylessMul, CarrylessMulHigh, MulWide, Eq, Ne:
		return true
	}
	return false
}

// Identity returns the element that fold leaves others unchanged by, in the form of [Value.Bits].
func Identity(fold Code, e Elem) int64 {
	least, greatest := Limits(e)
	switch {
	case e.IsFloat() && fold != Add:
		return int64(math.Float64bits(math.NaN())) // Min and Max pass over it
	case fold == Min:
		return greatest
	case fold == Max:
		return least
	case fold == And:
		return least | greatest
	}
	return 0
}
