package onnx

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"path"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector/graph"
)

// Field numbers of a tensor, from onnx.proto.
const (
	tensorDims, tensorType, tensorName, tensorRaw, tensorExternal, tensorLocation = 1, 2, 8, 9, 13, 14
	tensorFloats, tensorInt32s, tensorInt64s, tensorDoubles, tensorUint64s        = 4, 5, 7, 10, 11
	entryKey, entryValue                                                          = 1, 2
)

// DecodeTensor reads a lone tensor, as the .pb files of ONNX's test data hold.
func DecodeTensor(data []byte) (*graph.Tensor, error) {
	d := &decoder{limit: MaxBytes}
	_, t := d.tensor(data)
	return t, d.err
}

// tensor leaves out the elements of a type that graphs lack. Using such a tensor is the error.
func (d *decoder) tensor(m message) (name string, t *graph.Tensor) {
	name = d.text(d.last(m, tensorName))
	t = &graph.Tensor{Type: graph.Type(d.last(m, tensorType).value)}
	dims := d.ints(m, tensorDims)
	if len(dims) > graph.MaxRank {
		d.fail("tensor %q has %d axes, more than the limit of %d", name, len(dims), graph.MaxRank)
		return name, t
	}
	for _, size := range dims {
		t.Shape = append(t.Shape, clamp(size))
	}
	count := graph.Count(t.Shape)
	if count > graph.MaxElements {
		d.fail("tensor %q of shape %v has a negative dimension or more than the limit of %d elements",
			name, dims, graph.MaxElements)
	}
	if t.Type.Size() == 0 || d.err != nil {
		return name, t
	}
	raw := d.last(m, tensorRaw).data
	if d.last(m, tensorLocation).value != 0 {
		var err error
		if raw, err = d.external(m, count*t.Type.Size()); err != nil {
			d.fail("tensor %q: external data: %w", name, err)
		}
	}
	t.Data = d.elements(t.Type, m, raw)
	if int64(len(t.Data)) != int64(count)*int64(t.Type.Size()) {
		d.fail("tensor %q does not have the %d elements of its shape %v", name, count, t.Shape)
	}
	if t.Type == graph.Bool {
		for i, b := range t.Data {
			t.Data[i] = min(b, 1)
		}
	}
	return name, t
}

// elements returns a copy of raw, or else the bytes of the numbers in the field for their type.
func (d *decoder) elements(elem graph.Type, m message, raw []byte) []byte {
	// A 16-bit float is widened when it is compiled, so that is what it counts as.
	size, widened := elem.Size(), elem.Elem().Bits()/8
	if len(raw) > 0 {
		if !d.take(len(raw) / size * widened) {
			return nil
		}
		return bytes.Clone(raw)
	}
	values := d.typedField(elem, m)
	count := 0
	for range values {
		count++
	}
	if !d.take(count * widened) {
		return nil
	}
	data := make([]byte, 0, count*size)
	var word [8]byte
	for bits := range values {
		binary.LittleEndian.PutUint64(word[:], bits)
		data = append(data, word[:size]...)
	}
	return data
}

// typedField yields the bits of each element of a tensor that has no raw data.
func (d *decoder) typedField(elem graph.Type, m message) iter.Seq[uint64] {
	switch elem {
	case graph.Float32:
		return d.numbers(m, tensorFloats, wireFixed32)
	case graph.Float64:
		return d.numbers(m, tensorDoubles, wireFixed64)
	case graph.Int64:
		return d.numbers(m, tensorInt64s, wireVarint)
	case graph.Uint32, graph.Uint64:
		return d.numbers(m, tensorUint64s, wireVarint)
	}
	return d.numbers(m, tensorInt32s, wireVarint)
}

// external reads the size bytes of a tensor that lie in another file.
func (d *decoder) external(m message, size int) ([]byte, error) {
	entries := map[string]string{"offset": "0", "length": strconv.Itoa(size)}
	for f := range d.fields(m) {
		if f.number == tensorExternal {
			entries[d.text(d.last(f.data, entryKey))] = d.text(d.last(f.data, entryValue))
		}
	}
	name := path.Clean(strings.ReplaceAll(entries["location"], `\`, "/"))
	offset, err := strconv.ParseUint(entries["offset"], 10, 62)
	switch {
	case d.folder == nil:
		return nil, errors.New("there is no folder to read it from")
	case !fs.ValidPath(name):
		return nil, fmt.Errorf("%q is outside the model's folder", entries["location"])
	case err != nil || entries["length"] != strconv.Itoa(size):
		return nil, fmt.Errorf("offset %q and length %q do not fit a tensor of %d bytes",
			entries["offset"], entries["length"], size)
	case size > d.limit-d.taken:
		d.take(size)
		return nil, d.err
	}
	return readPart(d.folder, name, int64(offset), size)
}

func readPart(folder fs.FS, name string, offset int64, size int) ([]byte, error) {
	f, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	file, ok := f.(io.ReaderAt)
	if !ok {
		return nil, fmt.Errorf("%q cannot be read at an offset", name)
	}
	head := make([]byte, len(lfsPrefix))
	n, _ := file.ReadAt(head, 0)
	if string(head[:n]) == lfsPrefix {
		return nil, fmt.Errorf("%q: %w", name, errLFS)
	}
	end := offset + int64(size)
	if info.Size() < end {
		return nil, fmt.Errorf("%q is truncated: it has %d bytes, and the tensor ends at %d", name, info.Size(), end)
	}
	data := make([]byte, size)
	_, err = io.ReadFull(io.NewSectionReader(file, offset, int64(size)), data)
	return data, err
}
