package gnu

import (
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/riscv/gnu/internal/source"
)

// A scanner is a place in a statement. It always stands past white space.
type scanner struct {
	s string
	i int
}

// peek returns the next byte, or 0 at the end.
func (sc *scanner) peek() byte {
	if sc.i < len(sc.s) {
		return sc.s[sc.i]
	}
	return 0
}

func (sc *scanner) atEnd() bool { return sc.i >= len(sc.s) }

func (sc *scanner) moveTo(i int) { sc.i = source.SkipSpace(sc.s, i) }

// accept takes c if it comes next.
func (sc *scanner) accept(c byte) bool {
	if sc.i >= len(sc.s) || sc.s[sc.i] != c {
		return false
	}
	sc.moveTo(sc.i + 1)
	return true
}

// take returns the text up to end, and moves past it.
func (sc *scanner) take(end int) string {
	text := sc.s[sc.i:end]
	sc.moveTo(end)
	return text
}

func (sc *scanner) wordEnd() int { return source.NameEnd(sc.s, sc.i) }

func (sc *scanner) nextWord() string { return sc.s[sc.i:sc.wordEnd()] }

// word takes a name or number, or returns "".
func (sc *scanner) word() string { return sc.take(sc.wordEnd()) }

// head is word, and also reports whether that holds capitals.
func (sc *scanner) head() (word string, capitals bool) {
	s, end := sc.s, sc.i
	for end < len(s) && source.IsLowerNameByte(s[end]) {
		end++
	}
	if end < len(s) && source.IsNameByte(s[end]) {
		return sc.take(source.NameEnd(s, end)), true
	}
	return sc.take(end), false
}

// rest takes all that is left.
func (sc *scanner) rest() string { return sc.take(len(sc.s)) }

// field takes the text up to the next comma or white space.
func (sc *scanner) field() string {
	end := sc.i
	for end < len(sc.s) && sc.s[end] != ',' && !source.IsSpace(sc.s[end]) {
		end++
	}
	return sc.take(end)
}

// found describes what comes next, for a message.
func (sc scanner) found() string {
	if sc.atEnd() {
		return "the end of the line"
	}
	text := sc.field()
	if text != "" {
		return quote(text)
	}
	return `","`
}

// quote quotes the user's text for a message, cut short if it is long.
func quote(s string) string {
	const longest = 100
	if len(s) > longest {
		s = s[:longest] + "..."
	}
	return strconv.Quote(s)
}

func isDigit(c byte) bool { return c-'0' < 10 }

func (p *parser) expected(what string) {
	if !p.failed {
		p.errorf("expected %s, found %s", what, p.found())
	}
}

func (p *parser) expect(c byte) {
	if !p.accept(c) {
		p.expected(quote(string(c)))
	}
}

// name takes a symbol's name, which may be in quotes.
func (p *parser) name() string {
	if p.peek() == '"' {
		return p.checkName(p.string())
	}
	if isDigit(p.peek()) || !source.IsNameByte(p.peek()) {
		p.expected("a name")
	}
	return p.word()
}

// checkName refuses a name that a string table cannot hold.
func (p *parser) checkName(name string) string {
	if name == "" || strings.Contains(name, "\x00") {
		p.errorf("%s cannot be a name", quote(name))
	}
	return name
}

// string takes a string in quotes.
func (p *parser) string() string { return string(p.appendString(nil)) }

func (p *parser) appendString(b []byte) []byte {
	if p.peek() != '"' {
		p.expected("a string in quotes")
		return b
	}
	for p.i++; !p.atEnd() && p.s[p.i] != '"'; {
		c := p.s[p.i]
		if c != '\\' {
			b = append(b, c)
			p.i++
		} else {
			b = append(b, p.character())
		}
	}
	if !p.accept('"') {
		p.errorf("string is not closed")
	}
	return b
}

// character takes one byte of a string, or one escape.
func (p *parser) character() byte {
	c := p.s[p.i]
	p.i++
	if c != '\\' || p.atEnd() {
		return c
	}
	base, most := 8, 3
	if p.s[p.i]|0x20 == 'x' {
		base, most = 16, len(p.s)
		p.i++
	}
	start, n := p.i, 0
	for ; p.i-start < most && digitValue(p.peek()) < base; p.i++ {
		n = (n*base + digitValue(p.s[p.i])) & 0xffff
	}
	switch {
	case base == 8 && n > 0xff:
		p.errorf(`\%s does not fit in a byte`, p.s[start:p.i])
	case p.i > start:
	case base == 16:
		p.errorf(`\x needs hexadecimal digits`)
	default:
		c = p.s[p.i]
		p.i++
		i := strings.IndexByte("bfnrtv", c)
		if i >= 0 {
			return "\b\f\n\r\t\v"[i]
		}
		return c
	}
	return byte(n)
}

// digitValue returns the value of a digit in any base up to 16, and else 16.
func digitValue(c byte) int { return int(digitValues[c]) }

// digitValues spares digitValue a branch between digits and letters, which nothing can predict.
var digitValues = func() (values [256]uint8) {
	for c := range values {
		values[c] = 16
	}
	for value := range uint8(16) {
		values["0123456789abcdef"[value]], values["0123456789ABCDEF"[value]] = value, value
	}
	return values
}()
