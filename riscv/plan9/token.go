package plan9

import (
	"math"
	"strconv"
	"strings"
)

// A kind is the class of a token. Punctuation stands for itself.
type kind uint8

const (
	tEnd     kind = 0x80 + iota // of a line or an operand
	tIdent                      // word
	tInt                        // val
	tFloat                      // val holds the bits
	tString                     // word holds the value
	tShl                        // <<
	tShr                        // >>
	tParam                      // in a macro's body, parameter number val
	tInvalid                    // word holds the complaint, which skipped lines never make
)

type token struct {
	word  *word
	val   uint64
	line  int32
	kind  kind
	depth uint8 // how many macro expansions deep it was made
}

func (t token) String() string {
	switch t.kind {
	case tEnd:
		return "end of line"
	case tIdent, tInvalid:
		return t.word.text
	case tInt:
		return strconv.FormatUint(t.val, 10)
	case tFloat:
		return strconv.FormatFloat(math.Float64frombits(t.val), 'g', -1, 64)
	case tString:
		return strconv.Quote(t.word.text)
	case tShl:
		return "<<"
	case tShr:
		return ">>"
	}
	return strconv.QuoteRune(rune(t.kind))
}

// A word is an identifier with all that it stands for, so that one look-up
// serves the preprocessor and the parser.
type word struct {
	spelling string
	text     string // with · as . and ∕ as /
	macro    *macro
	meaning
}

// words interns identifiers. A direct-mapped cache spares the common ones the map.
type words struct {
	all    map[string]*word
	recent [1 << cacheBits]*word
	free   []word
}

const cacheBits = 10

// intern returns the word for s, which has the given hash.
func (ws *words) intern(s string, hash uint32) *word {
	slot := &ws.recent[hash*0x9e3779b1>>(32-cacheBits)]
	if w := *slot; w != nil && w.spelling == s {
		return w
	}
	*slot = ws.lookup(s)
	return *slot
}

func (ws *words) lookup(s string) *word {
	if w := ws.all[s]; w != nil {
		return w
	}
	if len(ws.free) == 0 {
		ws.free = make([]word, 64)
	}
	w := &ws.free[0]
	ws.free = ws.free[1:]
	w.spelling, w.text = s, strings.ReplaceAll(strings.ReplaceAll(s, "·", "."), "∕", "/")
	w.meaning = meaningOf(s)
	ws.all[s] = w
	return w
}
