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
	p.list(func() { p.emit(le.AppendUint64(nil, p.floatBits(format))[:format.width()/8]) })
}

// floatBits takes a floating-point number and returns its encoding.
func (p *parser) floatBits(format floatFormat) uint64 {
	ahead := p.scanner
	if digits, ok := strings.CutPrefix(trimFloatPrefix(ahead.field()), ":"); ok {
		p.scanner = ahead
		return p.hexFloat(digits, format.width())
	}
	x := p.float(format.width())
	bits, ok := format.round(x)
	if !ok {
		p.errorf("%g does not fit in a %d-bit floating-point number", x, format.width())
	}
	return bits
}

// trimFloatPrefix removes a zero and any letter, by which GNU as lets source mark a floating-point number.
func trimFloatPrefix(text string) string {
	if len(text) > 2 && text[0] == '0' && (text[1]|0x20)-'a' < 26 {
		return text[2:]
	}
	return text
}

// hexFloat returns the encoding that follows the colon of 0f:7fc00000. The digits fill it from the top.
func (p *parser) hexFloat(digits string, width int) (bits uint64) {
	free := width
	for _, c := range []byte(digits) {
		switch {
		case c == '_':
		case digitValue(c) >= 16:
			p.errorf("%s is not hexadecimal digits", quote(digits))
		case free == 0:
			p.errorf("%s has more digits than a %d-bit floating-point number", quote(digits), width)
		default:
			free -= 4
			bits |= uint64(digitValue(c)) << free
		}
	}
	return bits
}

// float takes a floating-point literal, rounded to 32 bits if that is its width.
func (p *parser) float(width int) float64 {
	negative := p.accept('-')
	if !negative {
		p.accept('+')
	}
	text := p.field()
	digits := strings.ToLower(text)
	if strings.HasPrefix(digits, "0x") && !strings.Contains(digits, "p") {
		digits += "p0"
	}
	x, err := strconv.ParseFloat(digits, width)
	if errors.Is(err, strconv.ErrSyntax) {
		x, err = strconv.ParseFloat(trimFloatPrefix(text), width)
	}
	if errors.Is(err, strconv.ErrRange) {
		p.errorf("%s does not fit in a %d-bit floating-point number", quote(text), width)
	} else if err != nil {
		p.errorf("%s is not a floating-point number", quote(text))
	}
	if negative {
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
