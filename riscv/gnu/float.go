package gnu

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// A floatFormat is the widths of the fields of an IEEE 754 format.
type floatFormat struct{ exponent, fraction int }

var (
	float16Format  = floatFormat{5, 10}
	bfloat16Format = floatFormat{8, 7}
	float32Format  = floatFormat{8, 23}
	float64Format  = floatFormat{11, 52}
)

func (f floatFormat) width() int { return 1 + f.exponent + f.fraction }

func (p *parser) floats(format floatFormat) {
	p.list(func() {
		x := p.float(format.width())
		bits, ok := format.round(x)
		if !ok {
			p.errorf("%g does not fit in a %d-bit floating-point number", x, format.width())
		}
		p.emit(le.AppendUint64(nil, bits)[:format.width()/8])
	})
}

// float takes a floating-point literal, rounded to 32 bits if that is its width.
func (p *parser) float(width int) float64 {
	sign := 1.0
	if p.accept('-') {
		sign = -1
	} else {
		p.accept('+')
	}
	text := p.field()
	digits := strings.ToLower(text)
	switch {
	case len(digits) > 2 && (digits[:2] == "0f" || digits[:2] == "0d" || digits[:2] == "0r"):
		digits = digits[2:]
	case strings.HasPrefix(digits, "0x") && !strings.Contains(digits, "p"):
		digits += "p0"
	}
	x, err := strconv.ParseFloat(digits, width)
	if errors.Is(err, strconv.ErrRange) {
		p.errorf("%s does not fit in a %d-bit floating-point number", quote(text), width)
	} else if err != nil {
		p.errorf("%s is not a floating-point number", quote(text))
	}
	if sign < 0 {
		return math.Float64frombits(math.Float64bits(x) ^ 1<<63)
	}
	return x
}

// round returns the bits of the number nearest to x, and whether that is finite if x is.
func (f floatFormat) round(x float64) (uint64, bool) {
	sign := math.Float64bits(x) >> 63 << (f.width() - 1)
	infinity := uint64(1<<f.exponent-1) << f.fraction
	switch {
	case math.IsNaN(x):
		return sign | (1<<(f.width()-1) - 1), true
	case math.IsInf(x, 0):
		return sign | infinity, true
	case x == 0:
		return sign, true
	}
	lowest := 2 - 1<<(f.exponent-1)
	exponent := max(math.Ilogb(x), lowest)
	// The leading bit of a normal number adds one to the exponent's field.
	bits := uint64(exponent-lowest)<<f.fraction + uint64(math.RoundToEven(math.Ldexp(math.Abs(x), f.fraction-exponent)))
	return sign | bits, bits < infinity
}
