package plan9

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A scanner cuts one text into lines of tokens.
type scanner struct {
	words *words
	src   string
	off   int
	line  int32

	sawCode bool
	plain   bool // the last line held no macro, directive or invalid token
}

func newScanner(ws *words, src string) scanner {
	return scanner{words: ws, src: strings.TrimPrefix(src, "\ufeff"), line: 1}
}

func (s *scanner) done() bool { return s.off >= len(s.src) }

// identBytes has a 1 for each ASCII byte that can continue an identifier.
const identBytes = "" +
	"0000000000000000000000000000000000000000000000001111111111000000" +
	"0111111111111111111111111110000101111111111111111111111111100000" +
	"0000000000000000000000000000000000000000000000000000000000000000" +
	"0000000000000000000000000000000000000000000000000000000000000000"

func isIdentByte(c byte) bool { return identBytes[c] == '1' }

func isDigit(c byte) bool { return c-'0' < 10 }

func isIdentRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '·' || r == '∕'
}

// touchesName is the val of a ( with no space or comment before it, which
// after the name in a #define opens the parameters.
const touchesName = 1

// scanLine appends the tokens of the next line to toks, and then a tEnd.
func (s *scanner) scanLine(toks []token) []token {
	src, i := s.src, s.off
	s.plain = true
	for i < len(src) && src[i] != '\n' {
		t := token{line: s.line}
		switch c := src[i]; {
		case c == ' ' || c == '\t' || c == '\r':
			i++
			continue
		case c == ',' || c == ')' || c == '$' || c == '-':
			t.kind = kind(c)
			i++
		case c == '(':
			if t.kind = '('; i > 0 && src[i-1] > ' ' && src[i-1] != '/' {
				t.val = touchesName
			}
			i++
		case isDigit(c):
			t.kind, t.val, t.word, i = s.number(i)
		case isIdentByte(c):
			start, hash := i, uint32(0)
			for ; i < len(src) && isIdentByte(src[i]); i++ {
				hash = hash*131 + uint32(src[i])
			}
			if i < len(src) && src[i] >= utf8.RuneSelf {
				i = s.identEnd(i)
			}
			t.kind, t.word = tIdent, s.words.intern(src[start:i], hash)
			if t.word.macro != nil {
				s.plain = false
			}
		default:
			s.sawCode = s.sawCode || len(toks) > 0
			if t, i = s.rare(i); t.kind == 0 {
				continue
			}
		}
		if toks = append(toks, t); len(toks) > maxLineTokens {
			s.off = len(src)
			return append(toks[:0], s.invalid("line has more than %d tokens", maxLineTokens), token{kind: tEnd})
		}
	}
	s.sawCode = s.sawCode || len(toks) > 0
	toks = append(toks, token{kind: tEnd, line: s.line})
	s.off = i + 1
	s.line++
	return toks
}

func (s *scanner) identEnd(i int) int {
	if n := strings.IndexFunc(s.src[i:], func(r rune) bool { return !isIdentRune(r) }); n >= 0 {
		return i + n
	}
	return len(s.src)
}

func (s *scanner) invalid(format string, args ...any) token {
	s.plain = false
	return token{kind: tInvalid, line: s.line, word: &word{text: fmt.Sprintf(format, args...)}}
}

// rare scans what scanLine does not, and returns it with its end. A comment gives the zero token.
func (s *scanner) rare(i int) (token, int) {
	rest, t := s.src[i:], token{line: s.line}
	switch c := rest[0]; {
	case strings.HasPrefix(rest, "//"):
		end := strings.IndexByte(rest, '\n')
		if end < 0 {
			end = len(rest)
		}
		if s.sawCode && strings.HasPrefix(rest, "//go:build ") {
			return s.invalid("misplaced //go:build comment"), i + end
		}
		return token{}, i + end
	case strings.HasPrefix(rest, "/*"):
		body, _, closed := strings.Cut(rest[2:], "*/")
		if !closed {
			return s.invalid("comment not terminated"), len(s.src)
		}
		s.line += int32(strings.Count(body, "\n"))
		return token{}, i + len(body) + 4
	case strings.HasPrefix(rest, "<<"):
		t.kind = tShl
		return t, i + 2
	case strings.HasPrefix(rest, ">>"):
		t.kind = tShr
		return t, i + 2
	case c == '"' || c == '\'':
		return s.quoted(i)
	case c == '.' && len(rest) > 1 && isDigit(rest[1]):
		t.kind, t.val, t.word, i = s.number(i)
		return t, i
	case ' ' < c && c < 0x7f:
		t.kind = kind(c)
		s.plain = s.plain && c != '#'
		return t, i + 1
	}
	r, n := utf8.DecodeRuneInString(rest)
	if !isIdentRune(r) {
		return s.invalid("unexpected character %+q", rest[:n]), i + n
	}
	end := s.identEnd(i)
	t.kind, t.word = tIdent, s.words.lookup(s.src[i:end])
	s.plain = s.plain && t.word.macro == nil
	return t, end
}

// quoted scans a string or a character constant.
func (s *scanner) quoted(i int) (token, int) {
	text, err := strconv.QuotedPrefix(s.src[i:])
	if err != nil {
		rest, _, _ := strings.Cut(s.src[i:], "\n")
		return s.invalid("malformed string or character constant"), i + len(rest)
	}
	if text[0] == '\'' {
		r, _, _, err := strconv.UnquoteChar(text[1:len(text)-1], '\'')
		if err != nil {
			return s.invalid("empty character constant"), i + len(text)
		}
		return token{kind: tInt, val: uint64(r), line: s.line}, i + len(text)
	}
	value, _ := strconv.Unquote(text) // QuotedPrefix has checked it
	return token{kind: tString, word: &word{text: value}, line: s.line}, i + len(text)
}

// number scans a number in Go's syntax.
func (s *scanner) number(start int) (k kind, val uint64, complaint *word, end int) {
	src, i := s.src, start
	for ; i < len(src) && isDigit(src[i]); i++ {
		val = val*10 + uint64(src[i]-'0')
	}
	const safeDigits = 19
	if n := i - start; (n == 1 || n <= safeDigits && src[start] != '0') && (i == len(src) || !isIdentByte(src[i]) && src[i] != '.') {
		return tInt, val, nil, i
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
		f, err = strconv.ParseFloat(src[start:i], 64)
		k, val = tFloat, math.Float64bits(f)
	} else {
		k = tInt
		val, err = strconv.ParseUint(src[start:i], 0, 64)
	}
	if err != nil {
		return tInvalid, 0, s.invalid("number %.40s: %v", src[start:i], errors.Unwrap(err)).word, i
	}
	return k, val, nil, i
}
