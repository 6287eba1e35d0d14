package modelrun

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/vector/graph"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

const npyMagic = "\x93NUMPY"

// An npyType is a type with NumPy's code for it, which is a letter and a size.
type npyType struct {
	code string
	typ  graph.Type
}

var npyTypes = []npyType{
	{"f4", graph.Float32}, {"f8", graph.Float64}, {"f2", graph.Float16}, {"b1", graph.Bool},
	{"i1", graph.Int8}, {"i2", graph.Int16}, {"i4", graph.Int32}, {"i8", graph.Int64},
	{"u1", graph.Uint8}, {"u2", graph.Uint16}, {"u4", graph.Uint32}, {"u8", graph.Uint64},
}

// An npyHeader is what the dictionary before the data says.
type npyHeader struct {
	typ                    graph.Type
	shape                  []int
	bigEndian, columnMajor bool
}

// DecodeNPY reads an array of numbers or bools as numpy.save writes it, in either byte order and either order of axes.
func DecodeNPY(file []byte) (*graph.Tensor, error) {
	dictionary, data, err := splitNPY(file)
	if err != nil {
		return nil, err
	}
	h, err := parseNPYHeader(dictionary)
	if err != nil {
		return nil, err
	}
	size := h.typ.Size()
	need := graph.Count(h.shape) * size
	if len(data) != need {
		return nil, fmt.Errorf("the file has %d bytes of data, and the shape %v of %v needs %d", len(data), h.shape,
			h.typ, need)
	}
	t := &graph.Tensor{Type: h.typ, Shape: h.shape, Data: slices.Clone(data)}
	if h.columnMajor {
		toRowMajor(t.Data, data, h.shape, size)
	}
	for element := range slices.Chunk(t.Data, size) {
		if h.bigEndian {
			slices.Reverse(element)
		}
		if h.typ == graph.Bool {
			element[0] = min(element[0], 1)
		}
	}
	return t, nil
}

func splitNPY(file []byte) (dictionary string, data []byte, err error) {
	rest, ok := bytes.CutPrefix(file, []byte(npyMagic))
	switch {
	case bytes.HasPrefix(file, []byte("PK")):
		return "", nil, errors.New("the file is an archive, as numpy.savez writes; save each array with numpy.save")
	case !ok:
		return "", nil, errors.New("the file is not in NumPy's .npy format; write it with numpy.save")
	}
	// After two bytes of version comes the dictionary's length: in two bytes in version 1, and later in four.
	const versionBytes, mostLengthBytes = 2, 4
	if len(rest) >= versionBytes+mostLengthBytes {
		length := uint64(binary.LittleEndian.Uint32(rest[versionBytes:]))
		start := uint64(versionBytes + mostLengthBytes)
		if rest[0] == 1 {
			length &= 0xffff
			start -= 2
		}
		if start+length <= uint64(len(rest)) {
			return string(rest[start : start+length]), rest[start+length:], nil
		}
	}
	return "", nil, errors.New("the file is truncated")
}

func parseNPYHeader(dictionary string) (npyHeader, error) {
	field := func(key, value string) []string {
		return regexp.MustCompile(`['"]` + key + `['"]\s*:\s*` + value).FindStringSubmatch(dictionary)
	}
	descr := field("descr", `['"]([<>|=]?)(\w+)['"]`)
	order := field("fortran_order", `(True|False)`)
	shape := field("shape", `\(([\d\s,L]*)\)`)
	if order == nil || shape == nil {
		return npyHeader{}, errors.New("the file's header is damaged")
	}
	known := slices.IndexFunc(npyTypes, func(n npyType) bool { return descr != nil && n.code == descr[2] })
	if known < 0 {
		return npyHeader{}, errors.New("the array holds neither real numbers nor bools")
	}
	h := npyHeader{typ: npyTypes[known].typ, shape: []int{}}
	h.bigEndian = descr[1] == ">"
	h.columnMajor = order[1] == "True"
	count := 1
	for length := range strings.FieldsFuncSeq(shape[1], func(r rune) bool { return r < '0' || r > '9' }) {
		n, err := strconv.Atoi(length)
		if err != nil || n > graph.MaxElements/count {
			return npyHeader{}, fmt.Errorf("the array exceeds the limit of %d elements", graph.MaxElements)
		}
		count *= max(n, 1)
		h.shape = append(h.shape, n)
	}
	return h, nil
}

func toRowMajor(to, from []byte, shape []int, size int) {
	reversed := slices.Clone(shape)
	slices.Reverse(reversed)
	strides := tensor.DenseStrides(reversed...)
	slices.Reverse(strides)
	for i := range len(to) / size {
		offset := 0
		for axis, n := range indexOf(i, shape) {
			offset += n * strides[axis]
		}
		copy(to[i*size:][:size], from[offset*size:])
	}
}

// EncodeNPY returns t as numpy.load reads it.
func EncodeNPY(t *graph.Tensor) []byte {
	t = t.Widened()
	code := npyTypes[slices.IndexFunc(npyTypes, func(n npyType) bool { return n.typ == t.Type })].code
	var shape strings.Builder
	for _, n := range t.Shape {
		fmt.Fprint(&shape, n, ",")
	}
	dictionary := fmt.Sprintf("{'descr': '<%s', 'fortran_order': False, 'shape': (%s), }", code, &shape)

	// Spaces and a newline bring the data to a multiple of 64 bytes.
	const start, alignment = len(npyMagic) + 4, 64
	length := tensor.RoundUp(start+len(dictionary)+1, alignment) - start
	file := binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(length))
	return append(fmt.Appendf(file, "%-*s\n", length-1, dictionary), t.Data...)
}
