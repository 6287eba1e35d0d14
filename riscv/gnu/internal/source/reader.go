// Package source cuts GNU assembly into statements, and expands the bodies of
// macros and repetitions. It knows nothing of what a statement means.
package source

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
)

// A Reader yields the statements of a file or of one expansion.
type Reader struct {
	ctxt  *obj.Link
	text  string
	at    int
	pos   obj.Pos   // of the line that holds text[at]; in an expansion, Line indexes lines
	lines []obj.Pos // where each line of an expansion was written
}

// NewReader returns a Reader of a file's text.
func NewReader(ctxt *obj.Link, name, text string) Reader {
	// Where lines end in CR alone, the first comment would otherwise swallow the file.
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return Reader{ctxt: ctxt, text: strings.TrimPrefix(text, "\ufeff"), pos: obj.Pos{File: ctxt.File(name), Line: 1}}
}

// class has a letter for each byte: s for white space, n for a part of a name or
// number, N for one that may be a capital, and p for what may end a statement or start a string or comment.
const class = "         spsss                  " +
	"s ppn  p      npnnnnnnnnnn p    " +
	" NNNNNNNNNNNNNNNNNNNNNNNNNN    n" +
	" nnnnnnnnnnnnnnnnnnnnnnnnnn     " +
	nonASCII + nonASCII + nonASCII + nonASCII

const nonASCII = "NNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNN"

// IsSpace reports whether c is white space within a statement.
func IsSpace(c byte) bool { return class[c] == 's' }

// IsNameByte reports whether c can be part of a name or number.
func IsNameByte(c byte) bool { return class[c]|0x20 == 'n' }

// IsLowerNameByte reports whether c can be part of a name, and is the same in lower case.
func IsLowerNameByte(c byte) bool { return class[c] == 'n' }

// nextSpecial returns the index of the first byte of class p from i on, or len(s).
func nextSpecial(s string, i int) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(s); i += 8 {
		b := s[i : i+8]
		w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// Subtracting one sets the top bit of a zero byte. With a bit set, " and # look alike, and so do ' and /.
		hits := (w ^ '\n'*ones - ones) | (w ^ ';'*ones - ones) |
			(w | ones ^ '#'*ones - ones) | (w | 8*ones ^ '/'*ones - ones)
		hits &= tops &^ w
		if hits != 0 {
			return i + bits.TrailingZeros64(hits)/8
		}
	}
	for i < len(s) && class[s[i]] != 'p' {
		i++
	}
	return i
}

// NameEnd returns the end of the name that starts at s[i], which is i if there is none.
func NameEnd(s string, i int) int {
	for i < len(s) && IsNameByte(s[i]) {
		i++
	}
	return i
}

// SkipSpace returns the index of the first byte from i on that is not white space.
func SkipSpace(s string, i int) int {
	for i < len(s) && IsSpace(s[i]) {
		i++
	}
	return i
}

// Trim returns s without the white space around it.
func Trim(s string) string {
	const spaces = "        " // compilers line up their comments with long runs of them
	for len(s) >= len(spaces) && s[len(s)-len(spaces):] == spaces {
		s = s[:len(s)-len(spaces)]
	}
	for s != "" && IsSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s[SkipSpace(s, 0):]
}

// QuoteEnd returns the end of the string or character constant that starts at
// s[i]. A string that is not closed ends with its line, and a character needs no closing quote.
func QuoteEnd(s string, i int) int {
	quote := s[i]
	for i++; i < len(s) && s[i] != '\n'; {
		c := s[i]
		i++
		if c == '\\' && i < len(s) && s[i] != '\n' {
			i++
		}
		if quote == '\'' && i < len(s) && s[i] == '\'' {
			return i + 1
		}
		if quote == '\'' || c == '"' {
			break
		}
	}
	return i
}

// Next returns the next statement that is not empty, without its comments and
// the white space around it. At the end it returns "".
func (r *Reader) Next() (string, obj.Pos) {
	for r.at < len(r.text) {
		text, start, pos := r.text, r.at, r.pos
		if text[start] == '\t' {
			start++
		}
		end := nextSpecial(text, start)
		// Most lines are one statement, with at most a tab before it.
		if start < end && end < len(text) && text[end] == '\n' && !IsSpace(text[start]) && !IsSpace(text[end-1]) {
			r.at = end + 1
			r.pos.Line++
			return text[start:end], r.place(pos)
		}
		stmt, pos := r.statement(end)
		if stmt != "" {
			return stmt, r.place(pos)
		}
	}
	return "", obj.Pos{}
}

func (r *Reader) place(pos obj.Pos) obj.Pos {
	if r.lines != nil {
		return r.lines[int(pos.Line)%len(r.lines)]
	}
	return pos
}

// statement takes any statement. Its first special byte is at i.
func (r *Reader) statement(i int) (string, obj.Pos) {
	text, start, pos := r.text, r.at, r.pos
	var before []byte // what precedes the statement's block comments
	for ; !r.endStatement(i); i = nextSpecial(text, i) {
		switch {
		case strings.HasPrefix(text[i:], "/*"):
			piece := text[SkipSpace(text, start):i]
			if piece != "" {
				before = append(append(before, piece...), ' ')
			}
			start = r.blockComment(i)
			i = start
			if before == nil {
				pos = r.pos
			}
		case text[i] == '/':
			i++
		default:
			i = QuoteEnd(text, i)
		}
	}
	if before != nil {
		return Trim(string(append(before, Trim(text[start:i])...))), pos
	}
	return Trim(text[start:i]), pos
}

// endStatement reports whether a statement ends at text[i], and if so moves on to the next one.
func (r *Reader) endStatement(i int) bool {
	rest := r.text[i:]
	switch {
	case rest == "":
		r.at = i
	case rest[0] == '\n':
		r.at = i + 1
		r.pos.Line++
	case rest[0] == ';':
		r.at = i + 1
	case rest[0] == '#' || strings.HasPrefix(rest, "//"):
		r.lineComment(i)
	default:
		return false
	}
	return true
}

// blockComment returns the end of the comment that starts at text[i].
func (r *Reader) blockComment(i int) int {
	comment, after, closed := strings.Cut(r.text[i+2:], "*/")
	if !closed {
		r.ctxt.Errorf(r.place(r.pos), "comment is not closed with */")
	}
	r.pos.Line += int32(strings.Count(comment, "\n"))
	return len(r.text) - len(after)
}

// lineComment skips to the next line, and heeds the C preprocessor's # LINE "FILE".
func (r *Reader) lineComment(i int) {
	comment := r.text[i:]
	r.at = len(r.text)
	n := strings.IndexByte(comment, '\n')
	if n >= 0 {
		comment, r.at = comment[:n], i+n+1
	}
	r.pos.Line++
	if r.lines != nil || i > 0 && r.text[i-1] != '\n' || !strings.HasPrefix(comment, "# ") {
		return
	}
	number, rest, found := strings.Cut(comment[2:], ` "`)
	if !found {
		return
	}
	line, lineErr := strconv.ParseUint(number, 10, 30)
	quoted, nameErr := strconv.QuotedPrefix(`"` + rest)
	if lineErr != nil || nameErr != nil {
		return
	}
	// gcc ends inline assembly with an empty name, which leaves the place as it is.
	file, _ := strconv.Unquote(quoted)
	if file != "" {
		r.pos = obj.Pos{File: r.ctxt.File(file), Line: int32(line)}
	}
}
