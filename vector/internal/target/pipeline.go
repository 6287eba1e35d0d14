package target

import "math/bits"

// A Pipeline says what instructions cost on a core that issues them in order.
// The figures follow llvm-mca's models.
type Pipeline struct {
	IssueWidth int

	// These sum up the table, for estimates of whole loops.
	MulAddLatency     int // from a multiply-add of up to four registers to its result
	MulAddCycles      int // for each register of a multiply-add
	AccessCycles      int // for each register of a unit-stride load or store
	LeastAccessCycles int // for such a load or store, however short
	StridedCycles     int // for each register of a strided one
	NarrowCycles      int // for each register that a narrowing conversion gives

	// Chains says that the core has one arithmetic pipe, narrower than a register, and passes
	// elements on as they are ready. It does best with few instructions on large groups.
	Chains bool

	timings [numClasses]timings
}

// A Unit is a part of a core that does one instruction at a time.
type Unit uint8

// The units.
const (
	ScalarUnits Unit = iota // there are enough of them for the issue width
	FloatUnit
	IntegerUnit
	MemoryUnit
	NumUnits
)

// A Timing is what an instruction costs, in cycles.
type Timing struct {
	Unit    Unit
	Busy    int32 // how long it holds the unit
	Latency int32 // from its issue to its result
}

// Timing returns the cost of an instruction of that class under an LMUL of
// that many registers. For a load or a store, they are those of its data.
func (p *Pipeline) Timing(class Class, registers int) Timing {
	row := &p.timings[class]
	column := min(bits.Len(uint(max(registers, 1)-1)), len(row.busy)-1)
	return Timing{row.unit, row.busy[column], row.latency[column]}
}

// byLMUL has a figure for each of LMUL 1, 2, 4 and 8.
type byLMUL [4]int32

type timings struct {
	unit          Unit
	busy, latency byLMUL
}

func always(cycles int32) byLMUL { return byLMUL{cycles, cycles, cycles, cycles} }

func each(cycles int32) byLMUL { return byLMUL{cycles, 2 * cycles, 4 * cycles, 8 * cycles} }

func scalar(latency int32) timings { return timings{unit: ScalarUnits, latency: always(latency)} }

var x60Pipeline = Pipeline{
	IssueWidth:        2,
	MulAddLatency:     5,
	MulAddCycles:      1,
	AccessCycles:      2,
	LeastAccessCycles: 3,
	StridedCycles:     8,
	NarrowCycles:      4,

	timings: [numClasses]timings{
		Scalar:         scalar(1),
		ScalarLoad:     scalar(4),
		ScalarMultiply: scalar(6),
		ScalarFloat:    scalar(4),
		ScalarDivide:   scalar(20),

		UnitStride: {MemoryUnit, byLMUL{3, 4, 8, 16}, byLMUL{3, 4, 8, 16}},
		Strided:    {MemoryUnit, each(8), each(8)},

		Integer:         {IntegerUnit, each(2), byLMUL{4, 4, 8, 16}},
		IntegerLimit:    {IntegerUnit, each(1), byLMUL{4, 4, 5, 8}},
		IntegerMultiply: {IntegerUnit, each(1), byLMUL{7, 8, 16, 32}},
		IntegerWiden:    {IntegerUnit, each(2), byLMUL{4, 5, 8, 16}},
		IntegerNarrow:   {IntegerUnit, each(4), each(4)},
		IntegerDivide:   {IntegerUnit, each(24), each(24)},
		FractionProduct: {IntegerUnit, each(4), byLMUL{7, 8, 16, 32}},
		Gather:          {IntegerUnit, byLMUL{4, 16, 64, 256}, byLMUL{4, 16, 64, 256}},

		Float:            {FloatUnit, each(2), byLMUL{4, 4, 8, 16}},
		FloatArithmetic:  {FloatUnit, each(1), byLMUL{4, 4, 5, 8}},
		FloatMulAdd:      {FloatUnit, each(1), byLMUL{5, 5, 5, 8}},
		FloatWideProduct: {FloatUnit, each(2), byLMUL{5, 5, 8, 16}},
		FloatResize:      {FloatUnit, each(4), each(4)},
		FloatDivide:      {FloatUnit, each(40), each(40)},
		Reduction:        {FloatUnit, each(6), byLMUL{15, 21, 33, 57}},
	},
}

// The P670 issues out of order and hardly minds the schedule. In-order
// cores of its VLEN do mind, so its code is scheduled for the X60's pipeline.
var p670Pipeline = func() Pipeline {
	p := x60Pipeline
	p.NarrowCycles = 1 // narrowing is cheap on this core
	return p
}()

// x280Beats is how long the X280 takes over a group: half a register a cycle, and one cycle to start.
var x280Beats = byLMUL{3, 5, 9, 17}

var x280Pipeline = Pipeline{
	IssueWidth:        2,
	MulAddLatency:     8,
	MulAddCycles:      2,
	AccessCycles:      2,
	LeastAccessCycles: 3,
	StridedCycles:     8,
	NarrowCycles:      5, // tuned: with 4, depthwise layers narrow in registers where a pass ahead is faster
	Chains:            true,

	timings: [numClasses]timings{
		Scalar:         scalar(3),
		ScalarLoad:     scalar(3),
		ScalarMultiply: scalar(5),
		ScalarFloat:    scalar(3),
		ScalarDivide:   scalar(19),

		UnitStride: {MemoryUnit, x280Beats, always(4)},
		Strided:    {MemoryUnit, each(8), always(4)},

		Integer:         {FloatUnit, x280Beats, always(4)},
		IntegerLimit:    {FloatUnit, x280Beats, always(4)},
		IntegerMultiply: {FloatUnit, x280Beats, always(8)},
		IntegerWiden:    {FloatUnit, x280Beats, always(8)},
		IntegerNarrow:   {FloatUnit, each(4), always(8)},
		IntegerDivide:   {FloatUnit, each(128), each(128)},
		FractionProduct: {FloatUnit, x280Beats, always(8)},
		Gather:          {FloatUnit, byLMUL{20, 36, 68, 132}, always(15)},

		Float:            {FloatUnit, x280Beats, always(8)},
		FloatArithmetic:  {FloatUnit, x280Beats, always(8)},
		FloatMulAdd:      {FloatUnit, x280Beats, always(8)},
		FloatWideProduct: {FloatUnit, x280Beats, always(8)},
		FloatResize:      {FloatUnit, each(4), always(8)},
		FloatDivide:      {FloatUnit, each(40), always(8)},
		Reduction:        {FloatUnit, each(6), always(9)},
	},
}
