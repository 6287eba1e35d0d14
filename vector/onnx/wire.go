package onnx

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// A decoder keeps the first error, after which all messages look empty.
type decoder struct {
	folder       fs.FS
	limit, taken int // bytes of memory
	depth, nodes int // of the graph and its subgraphs
	err          error
}

// A message is encoded protobuf.
type message = []byte

// A field is one field of a message: a number in value, or bytes in data.
type field struct {
	number int
	kind   protowire.Type
	value  uint64
	data   []byte
}

func (d *decoder) fail(format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}

// take counts memory against the limit before it is allocated.
func (d *decoder) take(bytes int) bool {
	d.taken += bytes
	if d.taken > d.limit {
		d.fail("%w", &SizeError{d.limit})
	}
	return d.err == nil
}

// consumed reports whether protowire's result is a length and not an error.
func (d *decoder) consumed(n int) bool {
	if n >= 0 {
		return true
	}
	if errors.Is(protowire.ParseError(n), io.ErrUnexpectedEOF) {
		d.fail("the file is truncated")
	}
	d.fail("the file is damaged: it is not valid protobuf")
	return false
}

func (d *decoder) fields(m message) iter.Seq[field] {
	return func(yield func(field) bool) {
		for rest := m; len(rest) > 0 && d.err == nil; {
			number, kind, n := protowire.ConsumeTag(rest)
			if !d.consumed(n) {
				return
			}
			f, size := consumeValue(rest[n:], kind)
			f.number = int(number)
			if !d.consumed(size) || !yield(f) {
				return
			}
			rest = rest[n+size:]
		}
	}
}

func consumeValue(data []byte, kind protowire.Type) (f field, size int) {
	f.kind = kind
	switch kind {
	case protowire.VarintType:
		f.value, size = protowire.ConsumeVarint(data)
	case protowire.Fixed32Type:
		var v uint32
		v, size = protowire.ConsumeFixed32(data)
		f.value = uint64(v)
	case protowire.Fixed64Type:
		f.value, size = protowire.ConsumeFixed64(data)
	case protowire.BytesType:
		f.data, size = protowire.ConsumeBytes(data)
	default:
		size = math.MinInt // ONNX has no groups
	}
	return f, size
}

// last returns the field that counts among those with this number, or the zero field.
func (d *decoder) last(m message, number int) (found field) {
	for f := range d.fields(m) {
		if f.number == number {
			found = f
		}
	}
	return found
}

func (d *decoder) bytes(f field) []byte {
	if f.kind != protowire.BytesType {
		d.fail("the file is damaged: field %d holds a number, not a message", f.number)
	}
	return f.data
}

// nameOverhead is generous for what holds a name: a file of millions of empty ones must not fill the memory.
const nameOverhead = 512

func (d *decoder) text(f field) string {
	d.take(len(f.data) + nameOverhead)
	return string(f.data)
}

// numbers yields the values of a repeated field, whether it is packed or not.
func (d *decoder) numbers(m message, number int, kind protowire.Type) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for f := range d.fields(m) {
			if f.number != number {
				continue
			}
			if f.kind != protowire.BytesType && !yield(f.value) {
				return
			}
			for rest := f.data; len(rest) > 0; {
				element, size := consumeValue(rest, kind)
				if !d.consumed(size) || !yield(element.value) {
					return
				}
				rest = rest[size:]
			}
		}
	}
}

// repeated returns the converted values of a repeated field, each of which takes size bytes.
func repeated[T any](d *decoder, values iter.Seq[uint64], size int, convert func(uint64) T) []T {
	count := 0
	for range values {
		count++
	}
	if !d.take(count * size) {
		return nil
	}
	out := make([]T, 0, count)
	for v := range values {
		out = append(out, convert(v))
	}
	return out
}

func (d *decoder) ints(m message, number int) []int64 {
	return repeated(d, d.numbers(m, number, protowire.VarintType), 8, func(v uint64) int64 { return int64(v) })
}

func (d *decoder) floats(m message, number int) []float32 {
	return repeated(d, d.numbers(m, number, protowire.Fixed32Type), 4, float32Of)
}

func float32Of(bits uint64) float32 { return math.Float32frombits(uint32(bits)) }
