package onnx

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"iter"
	"math"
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
	kind   wireType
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

// A wireType says how a field's value is encoded. Package protowire knows these too,
// but its initialiser reads the executable, which would slow each start of the assemblers.
type wireType uint64

const (
	wireVarint  wireType = 0
	wireFixed64 wireType = 1
	wireBytes   wireType = 2
	wireFixed32 wireType = 5
)

// As in encoding/binary, a size that is not positive stands for an error.
const truncated, damaged = 0, -1

// consumed reports whether size is a length and not an error.
func (d *decoder) consumed(size int) bool {
	if size == truncated {
		d.fail("the file is truncated")
	}
	if size <= damaged {
		d.fail("the file is damaged: it is not valid protobuf")
	}
	return size > 0
}

func (d *decoder) fields(m message) iter.Seq[field] {
	return func(yield func(field) bool) {
		for rest := m; len(rest) > 0 && d.err == nil; {
			tag, n := binary.Uvarint(rest)
			number := tag >> 3
			if n > 0 && (number == 0 || number > math.MaxInt32) {
				n = damaged
			}
			if !d.consumed(n) {
				return
			}
			f, size := consumeValue(rest[n:], wireType(tag&7))
			f.number = int(number)
			if !d.consumed(size) || !yield(f) {
				return
			}
			rest = rest[n+size:]
		}
	}
}

func consumeValue(data []byte, kind wireType) (f field, size int) {
	f.kind = kind
	switch {
	case kind == wireVarint:
		f.value, size = binary.Uvarint(data)
	case kind == wireFixed32 && len(data) >= 4:
		f.value, size = uint64(binary.LittleEndian.Uint32(data)), 4
	case kind == wireFixed64 && len(data) >= 8:
		f.value, size = binary.LittleEndian.Uint64(data), 8
	case kind == wireFixed32 || kind == wireFixed64:
		size = truncated
	case kind == wireBytes:
		f.data, size = consumeBytes(data)
	default:
		size = damaged // ONNX has no groups
	}
	return f, size
}

func consumeBytes(data []byte) (contents []byte, size int) {
	length, n := binary.Uvarint(data)
	if n <= 0 {
		return nil, n
	}
	if length > uint64(len(data)-n) {
		return nil, truncated
	}
	return data[n:][:length], n + int(length)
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
	if f.kind != wireBytes {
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

// texts returns the values of a repeated field of strings.
func (d *decoder) texts(m message, number int) (texts []string) {
	for f := range d.fields(m) {
		if f.number == number {
			texts = append(texts, d.text(f))
		}
	}
	return texts
}

// numbers yields the values of a repeated field, whether it is packed or not.
func (d *decoder) numbers(m message, number int, kind wireType) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for f := range d.fields(m) {
			if f.number != number {
				continue
			}
			if f.kind != wireBytes && !yield(f.value) {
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
	return repeated(d, d.numbers(m, number, wireVarint), 8, func(v uint64) int64 { return int64(v) })
}

func (d *decoder) floats(m message, number int) []float32 {
	return repeated(d, d.numbers(m, number, wireFixed32), 4, float32Of)
}

func float32Of(bits uint64) float32 { return math.Float32frombits(uint32(bits)) }
