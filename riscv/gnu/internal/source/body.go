package source

import (
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
)

// A Body is the statements of a macro or repetition, cut where arguments go.
type Body struct {
	lines  []obj.Pos
	pieces []piece
}

// A piece is fixed text followed by an argument.
type piece struct {
	text string
	arg  int // the index of a parameter, or one of the constants below
}

const (
	noArg     = -1 - iota
	serialArg // \@
	countArg  // \+
)

// A Call is what one expansion puts into a Body.
type Call struct {
	Args   []string
	Serial int // for \@: how many macros were expanded before
	Count  int // for \+: how often this body was expanded before
}

// A Block is statements as they were read, one on each line.
type Block struct {
	text  []byte
	lines []obj.Pos
}

// Add appends a statement.
func (b *Block) Add(stmt string, pos obj.Pos) {
	b.text = append(append(b.text, stmt...), '\n')
	b.lines = append(b.lines, pos)
}

// Body finds where the block uses each parameter: after a backslash, or under
// .altmacro (alt) also as a bare name. Then LOCAL gives names that are new at each call.
func (b *Block) Body(params map[string]int, alt bool) *Body {
	body := &Body{lines: b.lines}
	text, start := string(b.text), 0
	var locals map[string]bool
	if alt {
		text, locals = takeLocals(text)
	}
	cut := func(from, to, arg int) int {
		body.pieces = append(body.pieces, piece{text[start:from], arg})
		start = to
		return to
	}
	for i := 0; i < len(text); {
		escaped, nameAt := text[i] == '\\', i
		if !escaped && !(alt && IsNameByte(text[i])) {
			i++
			continue
		}
		if escaped {
			nameAt++
		}
		end := NameEnd(text, nameAt)
		arg, isParam := params[text[nameAt:end]]
		rest := text[nameAt:]
		switch {
		case isParam:
			if alt && i > start && text[i-1] == '&' {
				i--
			}
			if alt && text[end] == '&' {
				end++
			}
			i = cut(i, end, arg)
		case locals[text[nameAt:end]]:
			i = cut(i, end, serialArg)
			body.pieces[len(body.pieces)-1].text += ".LL" + text[nameAt:end] + "."
		case strings.HasPrefix(rest, "()"):
			// A macro that this one defines may need the separator for its own parameter.
			if i > start && endsInEscape(text[start:i]) {
				i += 3
			} else {
				i = cut(i, i+3, noArg)
			}
		case rest[0] == '@':
			i = cut(i, i+2, serialArg)
		case rest[0] == '+':
			i = cut(i, i+2, countArg)
		default:
			i = end
		}
	}
	cut(len(text), len(text), noArg)
	return body
}

// takeLocals empties the LOCAL statements of a body, but for those of the macros
// that it defines, and returns the names that they list.
func takeLocals(text string) (string, map[string]bool) {
	var kept strings.Builder
	locals, depth := map[string]bool{}, 0
	for stmt := range strings.Lines(text) {
		word, at := Keyword(stmt)
		rest := Trim(stmt[at+len(word):])
		switch strings.ToLower(word) {
		case ".macro":
			depth++
		case ".endm", ".endmacro":
			depth--
		case "local":
			if depth == 0 && rest != "" && IsNameByte(rest[0]) {
				for name := range strings.FieldsSeq(strings.ReplaceAll(rest, ",", " ")) {
					locals[name] = true
				}
				stmt = stmt[:at] + "\n"
			}
		}
		kept.WriteString(stmt)
	}
	return kept.String(), locals
}

// Bracketed returns the text within the <> at the start of s, in which ! quotes
// the next byte, and its length with the brackets. That is 0 if they are not closed.
func Bracketed(s string) (string, int) {
	var text []byte
	for i, depth := 1, 1; i < len(s); i++ {
		switch {
		case s[i] == '!' && i+1 < len(s):
			i++
		case s[i] == '<':
			depth++
		case s[i] == '>':
			depth--
			if depth == 0 {
				return string(text), i + 1
			}
		}
		text = append(text, s[i])
	}
	return "", 0
}

// endsInEscape reports whether s ends in a backslash and a name.
func endsInEscape(s string) bool {
	i := len(s)
	for i > 0 && IsNameByte(s[i-1]) {
		i--
	}
	return 0 < i && i < len(s) && s[i-1] == '\\'
}

// Size returns a bound on the length of the expansion, which also measures the work of making it.
func (b *Body) Size(c Call) int64 {
	const digits = 8
	var size int64
	for _, p := range b.pieces {
		size += int64(len(p.text)) + 1
		if p.arg >= 0 {
			size += int64(len(c.Args[p.arg]))
		} else if p.arg != noArg {
			size += digits
		}
	}
	return size
}

// Expand returns a Reader of the body with the call's arguments in place.
func (b *Body) Expand(ctxt *obj.Link, c Call) Reader {
	if len(b.pieces) == 1 {
		return Reader{ctxt: ctxt, text: b.pieces[0].text, lines: b.lines}
	}
	var text strings.Builder
	text.Grow(int(b.Size(c)))
	for _, p := range b.pieces {
		text.WriteString(p.text)
		switch p.arg {
		case noArg:
		case serialArg:
			text.WriteString(strconv.Itoa(c.Serial))
		case countArg:
			text.WriteString(strconv.Itoa(c.Count))
		default:
			text.WriteString(c.Args[p.arg])
		}
	}
	return Reader{ctxt: ctxt, text: text.String(), lines: b.lines}
}

// ArgEnd returns the end of the macro argument that starts at s[i]. Outside
// quotes and brackets a comma ends it, and so does white space, unless an
// operator beside that carries an expression on.
func ArgEnd(s string, i int) int {
	depth := 0
	for start := i; i < len(s); {
		c := s[i]
		switch {
		case c == '"' || c == '\'':
			i = QuoteEnd(s, i)
			continue
		case c == '(' || c == '[':
			depth++
		case (c == ')' || c == ']') && depth > 0:
			depth--
		case depth > 0:
		case c == ',':
			return i
		case IsSpace(c):
			next := SkipSpace(s, i)
			if next == len(s) || s[next] == ',' || i == start || !isOperator(s[i-1]) && !continuesExpr(s[next:]) {
				return i
			}
			i = next
			continue
		}
		i++
	}
	return i
}

func isOperator(c byte) bool { return strings.IndexByte("+-*/%<>=!&|^~", c) >= 0 }

// continuesExpr tells a binary operator from the % that starts %lo(x).
func continuesExpr(s string) bool {
	return isOperator(s[0]) && (s[0] != '%' || len(s) == 1 || !IsNameByte(s[1]))
}

// Keyword returns the first word of a statement after its labels.
func Keyword(stmt string) (word string, start int) {
	for {
		end := start
		// In a body that is not expanded yet, a label may hold \name, \@ or \().
		for end < len(stmt) && (IsNameByte(stmt[end]) || strings.IndexByte(`\@`, stmt[end]) >= 0) {
			if strings.HasPrefix(stmt[end:], `\()`) {
				end += 2
			}
			end++
		}
		colon := SkipSpace(stmt, end)
		if end == start || colon == len(stmt) || stmt[colon] != ':' {
			return stmt[start:NameEnd(stmt, start)], start
		}
		start = SkipSpace(stmt, colon+1)
	}
}
