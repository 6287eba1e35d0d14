package vector

import (
	"encoding/binary"
	"fmt"
	"reflect"

	"github.com/rvasm/rvasm/vector/internal/ir"
)

// A Number is a type that has one size on every machine.
type Number interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// maxTableBytes keeps a table's source text to a size that compilers take in their stride.
const maxTableBytes = 1 << 20

// Table returns a constant slice with a copy of the values, which is embedded beside
// the code of f. It holds at most 1 MiB. Load a small one once, for [Strip.Lookup].
func Table[T Number](f *Func, values []T) Slice {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil || len(data) == 0 || len(data) > maxTableBytes {
		f.failf("a table has from 1 to %d bytes, not %d", maxTableBytes, len(data))
	}
	table := f.local(ir.Table, Uint8, len(data))
	table.base.Name, table.base.Data = fmt.Sprintf("a table of %d", len(values)), data
	return table.As(ir.ElemNamed(reflect.TypeFor[T]().Name()))
}

// maxBufferBytes leaves room for spilled scalars in the stack that the JIT grants.
const maxBufferBytes = 8 << 10

// Buffer returns a slice of n zeros that lives on the stack until the function
// returns. A function's buffers hold at most 8 KiB together.
func (f *Func) Buffer(elem Elem, n int) Slice {
	f.require(numbers(), elem)
	room := int64(maxBufferBytes)
	for _, p := range f.ir.Locals {
		if p.Form == ir.Buffer {
			room -= p.Value.Bits * p.Elem.Size()
		}
	}
	switch {
	case f.err != nil:
	case f.block != f.ir.Body:
		f.failf("a Buffer must be declared outside all loops and conditions")
	case n < 1 || int64(n) > room/elem.Size():
		f.failf("a buffer of %d %v: there is room for 1 to %d", n, elem, room/elem.Size())
	}
	buffer := f.local(ir.Buffer, elem, n)
	buffer.base.Name = fmt.Sprintf("a buffer of %d", n)
	f.VectorLMUL(8).Strip(Const(n), func(s Strip) { s.Store(buffer, Const(0)) })
	return buffer
}

func (f *Func) local(form ir.Form, elem Elem, n int) Slice {
	f.requireOpen()
	p := &ir.Param{Elem: elem, Form: form, Value: f.ir.NewConst(Int, int64(n))}
	if f.err == nil {
		f.ir.Locals = append(f.ir.Locals, p)
	}
	return Slice{f: f, base: p, elem: elem}
}
