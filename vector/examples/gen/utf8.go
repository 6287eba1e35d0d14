package main

import "github.com/rvasm/rvasm/vector"

// The method is that of Keiser and Lemire, "Validating UTF-8 In Less Than One Instruction Per Byte".
// Whether two neighbouring bytes are wrong shows in both halves of the first and the upper half of the second.

// nibbles is a set of the numbers 0 to 15.
type nibbles uint16

func span(least, greatest int) nibbles { return 1<<(greatest+1) - 1<<least }

var (
	anything     = span(0x0, 0xf)
	ascii        = span(0x0, 0x7)
	continuation = span(0x8, 0xb)
	lead         = span(0xc, 0xf)
)

// faults has the three nibbles of each kind of wrong pair. Each kind gets a bit, and the last the highest.
var faults = [8][3]nibbles{
	{lead, anything, ascii | lead},            // too short
	{ascii, anything, continuation},           // too long
	{1 << 0xc, span(0, 1), continuation},      // two bytes where one would do
	{1 << 0xe, 1 << 0, span(0x8, 0x9)},        // three where two would do
	{1 << 0xe, 1 << 0xd, span(0xa, 0xb)},      // a surrogate
	{1 << 0xf, span(4, 0xf), span(0x9, 0xb)},  // past U+10FFFF
	{1 << 0xf, 1<<0 | span(5, 0xf), 1 << 0x8}, // that too, or four bytes where three would do
	{continuation, anything, continuation},    // wrong unless it is a third or fourth byte
}

// faultTables has, for each of the three nibbles, the faults that each of its values may be part of.
type faultTables [3]vector.Vec

func loadFaultTables(f *vector.Func) (tables faultTables) {
	for i := range tables {
		entries := make([]byte, 16)
		for nibble := range entries {
			for bit, fault := range faults {
				entries[nibble] |= byte(fault[i]>>nibble&1) << bit
			}
		}
		tables[i] = f.Lanes(16).Load(vector.Table(f, entries))
	}
	return tables
}

// wrong returns zero where a byte may follow those before it. back gives the bytes that lie n places earlier.
func (t faultTables) wrong(s vector.Strip, back func(n int) vector.Vec) vector.Vec {
	second, first := back(0), back(1)
	// A lead of three or four bytes keeps its top bit when this much is taken away.
	third, fourth := s.SubSaturated(back(2), vector.Const(0xe0-0x80)), s.SubSaturated(back(3), vector.Const(0xf0-0x80))
	expected := s.And(s.Max(third, fourth), vector.Const(0x80))

	four := vector.Const(4)
	index := [3]vector.Vec{s.Shr(first, four), s.And(first, vector.Const(15)), s.Shr(second, four)}
	a, b, c := s.Lookup(t[0], index[0]), s.Lookup(t[1], index[1]), s.Lookup(t[2], index[2])
	return s.Xor(s.And(s.And(a, b), c), expected)
}

func utf8(p *vector.Package) {
	f := p.Func("ValidUTF8(text []byte) bool")
	f.Doc("ValidUTF8 reports whether text is valid UTF-8, as utf8.Valid does.")
	text := skipASCII(f, f.Slice("text"))
	tables := loadFaultTables(f)
	refuseIf := func(cond vector.Value) { f.If(cond, func() { f.Return(f.False()) }) }

	// Zeros stand before the first bytes, and after a text that has fewer than three.
	const lookBack = 3
	head := f.Lanes(lookBack)
	length := text.Len().Min(vector.Const(lookBack)).Convert(vector.Uint8)
	start := head.Where(head.Lt(head.Iota(vector.Uint8), length)).Load(text)
	wrong := tables.wrong(head, func(n int) vector.Vec { return head.Slide(start, n) })
	refuseIf(head.Any(head.Ne(wrong, vector.Const(0))))
	f.If(text.Len().Lt(vector.Const(lookBack)), func() { f.Return(f.True()) })

	// No sequence may reach past the end.
	for i, leastLead := range []int{0xc0, 0xe0, 0xf0} {
		refuseIf(f.Load(text.From(text.Len().Plus(-1 - i))).Ge(vector.Const(leastLead)))
	}

	all := f.VectorLMUL(2) // short groups let the loads of the next strip run ahead
	worst := all.Var(f.Typed(vector.Uint8, vector.Const(0)))
	all.Strip(text.Len().Plus(-lookBack), func(s vector.Strip) {
		back := func(n int) vector.Vec { return s.Load(text.Skip(lookBack - n)) }
		s.Set(worst, s.Max(worst, tables.wrong(s, back)))
	})
	f.Return(all.ReduceMax(worst).Eq(vector.Const(0)))
}

// skipASCII returns text from its first other byte on. If it has none, the function returns true.
func skipASCII(f *vector.Func, text vector.Slice) vector.Slice {
	at := f.Var(f.Int(-1))
	f.Strip(text.Len(), func(s vector.Strip) {
		lane := s.FirstSet(s.Gt(s.Load(text), vector.Const(0x7f)))
		f.If(lane.Ge(vector.Const(0)), func() {
			f.Set(at, s.Position().Add(lane))
			f.Break()
		})
	})
	f.If(at.Get().Lt(vector.Const(0)), func() { f.Return(f.True()) })
	return text.From(at)
}
