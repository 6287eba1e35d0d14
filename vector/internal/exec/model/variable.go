package model

import "github.com/rvasm/rvasm/vector/internal/tensor"

// A Variable says where one of a model's int64 values comes from.
type Variable struct {
	Kind VariableKind

	// Min and Max bound an [Axis], which starts at Max. A [Written] length is at most Max.
	Min, Max int64

	// Value is that of a [Constant].
	Value int64

	// X and Y are the operands of arithmetic. They are earlier variables, and neither [Written] nor a [Fault].
	X, Y tensor.Variable

	// Message is the error of a run that leaves a [Fault] set. It names the node.
	Message string
}

// A VariableKind is a source of a variable's value.
type VariableKind uint8

// The kinds of variable. Constants and arithmetic are computed in order, whenever a shape is set.
const (
	Axis     VariableKind = iota // the length of an input's open axis, which the caller sets
	Written                      // a kernel's output, such as a length that the data decide
	Fault                        // zero when a run starts; a kernel sets it to fail the run
	Constant                     // Value
	Add                          // X + Y
	Sub                          // X - Y
	Mul                          // X * Y
	Div                          // X / Y, rounded toward zero; 0 if Y is 0
	Min                          // the less of X and Y
	Max                          // the greater of X and Y
)

// A Condition compares two variables, neither of which is [Written] or a [Fault].
type Condition struct {
	X, Y     tensor.Variable
	Relation Relation

	// Message says what is wrong when it does not hold. The error adds the present shapes of the inputs.
	Message string
}

// A Relation is what a [Condition] asks of X and Y.
type Relation uint8

// The relations.
const (
	Equal  Relation = iota // X == Y
	AtMost                 // X <= Y
)

// Variable returns the description of v.
func (m *Model) Variable(v tensor.Variable) Variable { return m.Variables[v-tensor.FirstVariable] }

// NewVariable adds a variable, and returns its number.
func (m *Model) NewVariable(v Variable) tensor.Variable {
	m.Variables = append(m.Variables, v)
	return tensor.FirstVariable + tensor.Variable(len(m.Variables)-1)
}

// VariableRef returns the address of v, for a kernel that reads or writes it as an int64 tensor.
func VariableRef(v tensor.Variable) Ref { return Ref{Space: VariableSpace, Offset: 8 * int(v)} }
