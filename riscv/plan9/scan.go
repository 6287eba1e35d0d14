package plan9

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strconv"
	"unicode"
	"unicode/utf8"
)

// A scanner cuts one text into lines of tokens.
type scanner struct {
	window
	words *words
	line  int32

	sawCode bool
	plain   bool // the last line held no macro, directive or invalid token
}

func isIdentByte(c byte) bool { return isDigit(c) || c|0x20-'a' < 26 || c == '_' }

func isDigit(c byte) bool { return c-'0' < 10 }

func isIdentRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '·' || r == '∕'
}

// touchesName is the val of a ( with no space or comment before it, which
// after the name in a #define opens the parameters.
const touchesName = 1

// scanLine appends the tokens of the next line to toks, and then a tEnd.
func (s *scanner) scanLine(toks []token) []token {
	i := s.off
	s.plain = true
	for {
		toks, i = s.scanCommon(toks, i)
		if len(toks) > maxLineTokens {
			s.off = len(s.src)
			return append(toks[:0], s.invalid("line has more than %d tokens", maxLineTokens), token{kind: tEnd})
		}
		s.sawCode = s.sawCode || len(toks) > 0
		if i >= len(s.src) || s.src[i] == '\n' {
			break
		}
		var t token
		t, i = s.scanAny(i)
		if t.kind != 0 {
			toks = append(toks, t)
		}
	}
	toks = append(toks, token{kind: tEnd, line: s.line})
	s.off = i + 1
	s.line++
	return toks
}

// lookahead is how many bytes scanCommon needs at a token: 8 of its own, and the ", " after them.
const lookahead = 10

// scanCommon takes the short names, short decimal numbers and punctuation that
// make up most of any source, and stops at anything else. It looks at 8 bytes at
// once, because a loop over a token's bytes ends in a mispredicted branch.
func (s *scanner) scanCommon(toks []token, i int) ([]token, int) {
	rest, free := s.src[i:], toks[len(toks):cap(toks)]
	if len(rest) > 0 && rest[0] == '\t' {
		rest = rest[1:]
	}
scan:
	for len(rest) > lookahead && len(free) > 2 {
		chunk := binary.LittleEndian.Uint64(rest)
		t, size := &free[0], 1
		c := byte(chunk)
		switch {
		case c|0x20-'a' < 26:
			// The cache holds only names, so what it finds needs no closer look.
			size = bytesBefore(chunk, '0')
			key := chunk << ((64 - 8*size) & 63)
			slot := s.words.slot(key)
			w := slot.word
			if slot.key != key || rest[size] >= '0' {
				w, size = s.shortName(rest)
				if w == nil {
					break scan
				}
			}
			if w.macro != nil {
				s.plain = false
			}
			t.word, t.val, t.line, t.kind = w, 0, s.line, tIdent
		case isDigit(c):
			size = leadingBytes(digitBytes(chunk))
			after := rest[size]
			if after == '.' || isIdentByte(after) || c == '0' && size > 1 {
				break scan
			}
			t.word, t.val, t.line, t.kind = nil, decimal(chunk<<((64-8*size)&63)), s.line, tInt
		case c == '(':
			t.word, t.val, t.line, t.kind = nil, s.touches(len(s.src)-len(rest)), s.line, '('
		case c == ')', c == '$', c == '-', c == ',', c == ':', c == '+', c == '/' && isDigit(byte(chunk>>8)):
			t.word, t.val, t.line, t.kind = nil, 0, s.line, kind(c)
		case c == ' ' || c == '\t':
			rest = rest[1:]
			continue
		default:
			break scan
		}
		// What follows most tokens is taken here, where it is easier to predict.
		after := rest[size]
		switch {
		case after == ',' && rest[size+1] == ' ':
			t = &free[1]
			t.word, t.val, t.line, t.kind = nil, 0, s.line, ','
			rest, free = rest[size+2:], free[2:]
		case after == '\t':
			rest, free = rest[size+1:], free[1:]
		case after == '\n':
			rest, free = rest[size:], free[1:]
			break scan
		default:
			rest, free = rest[size:], free[1:]
		}
	}
	return toks[:cap(toks)-len(free)], len(s.src) - len(rest)
}

// shortName returns the name of up to 8 ASCII bytes that text starts with, which it caches, or else nil.
func (s *scanner) shortName(text []byte) (w *word, size int) {
	chunk := binary.LittleEndian.Uint64(text)
	size = leadingBytes(digitBytes(chunk) | letterBytes(chunk) | bytesIn(chunk, '_', '_'))
	after := text[size]
	if after >= utf8.RuneSelf || isIdentByte(after) {
		return nil, 0
	}
	key := chunk << (64 - 8*size)
	slot := s.words.slot(key)
	if slot.key != key {
		*slot = cached{key, s.words.lookup(text[:size])}
	}
	return slot.word, size
}

func (s *scanner) touches(i int) uint64 {
	if i > 0 && s.src[i-1] > ' ' && s.src[i-1] != '/' {
		return touchesName
	}
	return 0
}

func (s *scanner) identEnd(i int) int {
	for i < len(s.src) && isIdentByte(s.src[i]) {
		i++
	}
	n := bytes.IndexFunc(s.src[i:], func(r rune) bool { return !isIdentRune(r) })
	if n >= 0 {
		return i + n
	}
	return len(s.src)
}

func (s *scanner) invalid(format string, args ...any) token {
	s.plain = false
	return token{kind: tInvalid, line: s.line, word: &word{text: fmt.Sprintf(format, args...)}}
}

// scanAny returns the token at i and its end. Space and comments give the zero token.
func (s *scanner) scanAny(i int) (token, int) {
	rest, t := s.src[i:], token{line: s.line}
	c := rest[0]
	switch {
	case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
		t.kind, t.val, t.word, i = s.number(i)
		return t, i
	case c == ' ' || c == '\t' || c == '\r':
		return token{}, i + 1
	case c == '(':
		t.kind, t.val = '(', s.touches(i)
		return t, i + 1
	case hasPrefix(rest, "//"):
		end := s.lineEnd(i)
		if s.sawCode && hasPrefix(rest, "//go:build ") {
			return s.invalid("misplaced //go:build comment"), end
		}
		if bytes.IndexByte(bytes.TrimSpace(s.src[i:end]), '\r') >= 0 {
			return s.invalid("a carriage return alone does not end a comment; " +
				"save the file with LF or CRLF line ends"), end
		}
		return token{}, end
	case hasPrefix(rest, "/*"):
		return s.blockComment(i)
	case hasPrefix(rest, "<<"):
		t.kind = tShl
		return t, i + 2
	case hasPrefix(rest, ">>"):
		t.kind = tShr
		return t, i + 2
	case c == '"' || c == '\'':
		return s.quoted(i)
	case ' ' < c && c < 0x7f && !isIdentByte(c):
		t.kind = kind(c)
		s.plain = s.plain && c != '#'
		return t, i + 1
	}
	r, n := utf8.DecodeRune(rest)
	if !isIdentRune(r) {
		return s.invalid("unexpected character %+q", rest[:n]), i + n
	}
	end := s.identEnd(i)
	t.kind, t.word = tIdent, s.words.lookup(s.src[i:end])
	s.plain = s.plain && t.word.macro == nil
	return t, end
}

func hasPrefix(b []byte, prefix string) bool { return bytes.HasPrefix(b, []byte(prefix)) }

func (s *scanner) lineEnd(i int) int {
	n := bytes.IndexByte(s.src[i:], '\n')
	if n >= 0 {
		return i + n
	}
	return len(s.src)
}

// blockComment skips a comment, which may move the window.
func (s *scanner) blockComment(i int) (token, int) {
	first := s.line
	for i += 2; ; i = 0 {
		body, _, closed := bytes.Cut(s.src[i:], []byte("*/"))
		s.line += int32(bytes.Count(body, []byte{'\n'}))
		if closed {
			return token{}, i + len(body) + 2
		}
		if !s.advance() {
			s.line = first
			return s.invalid("comment not terminated"), len(s.src)
		}
	}
}

// quoted scans a string or a character constant.
func (s *scanner) quoted(i int) (token, int) {
	end := i + 1
	for ; end < len(s.src) && s.src[end] != s.src[i] && s.src[end] != '\n'; end++ {
		if s.src[end] == '\\' {
			end++
		}
	}
	text, err := strconv.QuotedPrefix(string(s.src[i:min(end+1, len(s.src))]))
	if err != nil {
		return s.invalid("malformed string or character constant"), s.lineEnd(i)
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
