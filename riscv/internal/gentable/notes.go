package main

import (
	_ "embed"
	"log"
	"math/bits"
	"regexp"
	"slices"
	"strings"
)

//go:embed annotations.txt
var annotationsText string

// notes is the content of annotations.txt.
type notes struct {
	regs  map[string]regField
	imms  []immField
	lines map[string][][]string // the other directives, less their first word
	rules map[string][]rule     // those of them that start with a pattern
}

type rule struct {
	pattern *regexp.Regexp
	words   []string
}

type regField struct {
	position, width int
	allowed, hints  uint32
	encoded         uint32 // the bits of the register's number that the field holds
}

type immField struct {
	name     string
	min, max int
	quirk    string
	pieces   []piece
}

// A piece is a run of an immediate's bits that stays together in the instruction.
type piece struct{ from, to, width int }

func readAnnotations() *notes {
	n := &notes{regs: map[string]regField{}, lines: map[string][][]string{}, rules: map[string][]rule{}}
	for _, words := range records(annotationsText) {
		kind, rest := words[0], words[1:]
		switch kind {
		case "reg":
			n.regs[rest[0]] = parseRegField(rest[1:])
		case "imm":
			n.imms = append(n.imms, parseImmField(rest))
		case "go":
			n.addRule(kind, rest[1], rest[:1])
		case "skip", "machine", "needs", "form":
			n.addRule(kind, rest[0], rest[1:])
		default:
			n.lines[kind] = append(n.lines[kind], rest)
		}
	}
	return n
}

func (n *notes) addRule(kind, pattern string, words []string) {
	n.rules[kind] = append(n.rules[kind], rule{regexp.MustCompile("^(?:" + pattern + ")$"), words})
}

// match returns the words of the first rule of that kind for name, with $1 and the like filled in.
// A pattern sees a name's "th." only if it asks for it.
func (n *notes) match(kind, name string) ([]string, bool) {
	for _, r := range n.rules[kind] {
		subject := name
		if kind == "form" && !strings.Contains(r.pattern.String(), `th\.`) {
			subject = strings.TrimPrefix(name, "th.")
		}
		if r.pattern.MatchString(subject) {
			return strings.Fields(r.pattern.ReplaceAllString(subject, strings.Join(r.words, " "))), true
		}
	}
	return nil, false
}

// replace returns the second word of the line of that kind whose first is key, or else otherwise.
func (n *notes) replace(kind, key, otherwise string) string {
	for _, words := range n.lines[kind] {
		if words[0] == key {
			return words[1]
		}
	}
	return otherwise
}

func (n *notes) imm(name string) immField {
	i := slices.IndexFunc(n.imms, func(f immField) bool { return f.name == name })
	if i < 0 {
		log.Fatalf("no immediate field %q", name)
	}
	return n.imms[i]
}

func (n *notes) reg(name string) regField {
	f, ok := n.regs[name]
	if !ok {
		log.Fatalf("no register field %q", name)
	}
	return f
}

func parseRegField(words []string) regField {
	f := regField{position: number(words[0]), width: number(words[1]), allowed: ^uint32(0)}
	f.encoded = 1<<f.width - 1
	for _, w := range words[2:] {
		key, list, _ := strings.Cut(w, "=")
		switch key {
		case "only":
			f.allowed = parseRegSet(list)
		case "not":
			f.allowed = ^parseRegSet(list)
		case "even":
			f.allowed, f.encoded = 0x55555555, f.encoded&^1
		case "hint":
			f.hints = parseRegSet(list)
		}
	}
	return f
}

func parseRegSet(list string) (set uint32) {
	for item := range strings.SplitSeq(list, ",") {
		first, last := parseRange(item, "-")
		set |= bitRange(last, first)
	}
	return set
}

// parseRange reads "a" or "a" sep "b".
func parseRange(s, sep string) (a, b int) {
	first, second, ok := strings.Cut(s, sep)
	if !ok {
		second = first
	}
	return number(first), number(second)
}

func bitRange(high, low int) uint32 { return uint32(1<<(high+1) - 1<<low) }

func parseImmField(words []string) immField {
	f := immField{name: words[0], min: number(words[1]), max: number(words[2])}
	for _, w := range words[3:] {
		start, runs, ok := strings.Cut(w, "=")
		if !ok {
			f.quirk = w
			continue
		}
		next := number(start) + 1
		for run := range strings.SplitSeq(runs, "|") {
			high, low := parseRange(run, ":")
			next -= high - low + 1
			f.pieces = append(f.pieces, piece{from: low, to: next, width: high - low + 1})
		}
	}
	return f
}

// masks returns the bits that the field takes in the instruction and in the value.
func (f immField) masks() (inst, value uint32) {
	for _, p := range f.pieces {
		inst |= bitRange(p.to+p.width-1, p.to)
		value |= bitRange(p.from+p.width-1, p.from)
	}
	return inst, value
}

// step returns what every value is a multiple of.
func (f immField) step() int {
	_, value := f.masks()
	if value != 0 {
		return 1 << bits.TrailingZeros32(value)
	}
	return 1
}
