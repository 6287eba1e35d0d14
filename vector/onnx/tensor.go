package onnx

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"path"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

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
	name, t = d.text(d.last(m, tensorName)), &graph.Tensor{Type: graph.Type(d.last(m, tensorType).value)}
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
		d.fail("tensor %q of shape %v has a negative dimension or more than the limit of %d elements", name, dims, graph.MaxElements)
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
	if len(raw)%t.Type.Size() != 0 || d.elements(t, m, raw) != count {
		d.fail("tensor %q does not have the %d elements of its shape %v", name, count, t.Shape)
	}
	return name, t
}

// elements fills t from raw or else from the field for its type, and returns their number.
func (d *decoder) elements(t *graph.Tensor, m message, raw []byte) int {
	var values iter.Seq[uint64]
	switch {
	case len(raw) > 0 && t.Type == graph.Float32:
		// Nearly all of a model is of this form.
		if d.take(len(raw)) {
			t.Floats = make([]float32, len(raw)/4)
			for i := range t.Floats {
				t.Floats[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
			}
		}
		return len(t.Floats)
	case len(raw) > 0:
		values = littleEndian(raw, t.Type.Size())
	case t.Type == graph.Float32:
		values = d.numbers(m, tensorFloats, protowire.Fixed32Type)
	case t.Type == graph.Float64:
		values = d.numbers(m, tensorDoubles, protowire.Fixed64Type)
	case t.Type == graph.Int64:
		values = d.numbers(m, tensorInt64s, protowire.VarintType)
	case t.Type == graph.Uint32 || t.Type == graph.Uint64:
		values = d.numbers(m, tensorUint64s, protowire.VarintType)
	default:
		values = d.numbers(m, tensorInt32s, protowire.VarintType)
	}
	if t.Type.IsFloat() {
		t.Floats = repeated(d, values, 4, func(bits uint64) float32 { return toFloat32(t.Type, bits) })
		return len(t.Floats)
	}
	t.Ints = repeated(d, values, 8, func(bits uint64) int64 { return t.Type.Wrap(int64(bits)) })
	return len(t.Ints)
}

func littleEndian(raw []byte, size int) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		var word [8]byte
		for at := 0; at < len(raw); at += size {
			copy(word[:size], raw[at:])
			if !yield(binary.LittleEndian.Uint64(word[:])) {
				return
			}
		}
	}
}

func toFloat32(t graph.Type, bits uint64) float32 {
	switch t {
	case graph.Float64:
		return float32(math.Float64frombits(bits))
	case graph.BFloat16:
		return float32Of(bits << 16)
	case graph.Float16:
		// Shifted into place, a half is too small by the difference of the exponents' biases.
		widened := bits&0x8000<<16 | bits&0x7fff<<13
		if bits&0x7c00 == 0x7c00 {
			return float32Of(widened | 0x7f800000)
		}
		return float32Of(widened) * 0x1p112
	}
	return float32Of(bits)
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
		return nil, fmt.Errorf("offset %q and length %q do not fit a tensor of %d bytes", entries["offset"], entries["length"], size)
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
	if n, _ := file.ReadAt(head, 0); string(head[:n]) == lfsPrefix {
		return nil, fmt.Errorf("%q: %w", name, errLFS)
	}
	if end := offset + int64(size); info.Size() < end {
		return nil, fmt.Errorf("%q is truncated: it has %d bytes, and the tensor ends at %d", name, info.Size(), end)
	}
	data := make([]byte, size)
	_, err = io.ReadFull(io.NewSectionReader(file, offset, int64(size)), data)
	return data, err
}
