package plan9

import (
	"encoding/binary"
	"errors"
	"math"
	"strconv"
)

// hex scans a plain hexadecimal integer. Tables are full of them, and strconv is several times slower.
func (s *scanner) hex(start int) (val uint64, end int, ok bool) {
	const first, longest = len("0x"), len("0x") + 16
	text := s.src[start:]
	if len(text) <= first+16 || text[0] != '0' || text[1] != 'x' {
		return 0, 0, false
	}
	n := first
	for more := true; more && n < longest; {
		chunk := binary.LittleEndian.Uint64(text[n:])
		digits := leadingBytes(digitBytes(chunk) | bytesIn(chunk|0x20*eachByte, 'a', 'f'))
		val, n, more = val<<(4*digits)|hexadecimal(chunk<<(64-8*digits)), n+digits, digits == 8
	}
	return val, start + n, n > first && text[n] != '.' && !isIdentByte(text[n])
}

// number scans a number in Go's syntax.
func (s *scanner) number(start int) (k kind, val uint64, complaint *word, end int) {
	src, i := s.src, start
	if val, end, ok := s.hex(start); ok {
		return tInt, val, nil, end
	}
	exponent := byte('e')
	if start+1 < len(src) && src[start+1]|0x20 == 'x' {
		exponent = 'p'
	}
	float := false
	for ; i < len(src); i++ {
		c := src[i]
		if !isIdentByte(c) && c != '.' && (c != '+' && c != '-' || src[i-1]|0x20 != exponent) {
			break
		}
		float = float || c == '.' || c|0x20 == exponent
	}
	var err error
	if float {
		var f float64
		f, err = strconv.ParseFloat(string(src[start:i]), 64)
		k, val = tFloat, math.Float64bits(f)
	} else {
		k = tInt
		val, err = strconv.ParseUint(string(src[start:i]), 0, 64)
	}
	if err != nil {
		return tInvalid, 0, s.invalid("number %.40s: %v", src[start:i], errors.Unwrap(err)).word, i
	}
	return k, val, nil, i
}
