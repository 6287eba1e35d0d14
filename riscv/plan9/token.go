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
	tIdent                      // word; val counts the macro expansions that it lies within
	tInt                        // val
	tFloat                      // val holds the bits
	tString                     // word holds the value
	tShl                        // <<
	tShr                        // >>
	tParam                      // in a macro's body, parameter number val
	tInvalid                    // word holds the complaint, which skipped lines never make
)

// A token has four fields, the most that the compiler keeps in registers.
type token struct {
	word *word
	val  uint64
	line int32
	kind kind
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
	text  string // with · as . and ∕ as /
	macro *macro
	meaning
}

// words interns identifiers. A direct-mapped cache spares the short ones the map.
type words struct {
	all    map[string]*word
	free   []word
	recent [1 << cacheBits]cached
}

type cached struct {
	key  uint64 // the bytes of the identifier
	word *word
}

const cacheBits = 10

// slot returns where the cache keeps the identifier of up to 8 bytes that key holds.
func (ws *words) slot(key uint64) *cached {
	const goldenRatio = 0x9e3779b97f4a7c15
	return &ws.recent[key*goldenRatio>>(64-cacheBits)]
}

func (ws *words) lookup(spelling []byte) *word {
	if w, ok := ws.all[string(spelling)]; ok {
		return w
	}
	s := string(spelling)
	if len(ws.free) == 0 {
		ws.free = make([]word, 64)
	}
	w := &ws.free[0]
	ws.free = ws.free[1:]
	w.text = strings.ReplaceAll(strings.ReplaceAll(s, "·", "."), "∕", "/")
	w.meaning = meaningOf(s)
	ws.all[s] = w
	return w
}
