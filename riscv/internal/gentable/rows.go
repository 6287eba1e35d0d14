package main

import (
	_ "embed"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

//go:embed xtheadvector.txt
var theadText string

//go:embed vendors.txt
var vendorsText string

// A row is one line of the table.
type row struct {
	name   string // in GNU syntax; in capitals for a pseudo-instruction of Go
	file   string // its file in riscv-opcodes, less the rv_ or rv64_
	base   string // what it is an alias of
	pseudo bool
	bits   uint32
	fixed  uint32 // the bits that riscv-opcodes gives; zero for a row of ours

	// The rest comes from the annotations.
	goName   string
	since    int
	needs    []string
	operands []operand
	goOrder  []int
	flags    []string
	sews     int
	aux      [2]int
}

func (r *row) size() int {
	switch {
	case r.pseudo:
		return 0
	case r.bits&3 == 3:
		return 4
	}
	return 2
}

// constant returns the name of the row's opcode in package riscv.
func (r *row) constant() string { return "A" + strings.ReplaceAll(r.goName, ".", "") }

// readRows returns every row, in order of name with RVV 0.7.1 last.
func readRows(checkout string, n *notes) []*row {
	byName := map[string]*row{}
	add := func(r *row) {
		// An instruction outranks a pseudo-op of the same name, such as the short "jal".
		old := byName[r.name]
		if old == nil || old.base != "" && r.base == "" {
			byName[r.name] = r
		}
	}
	for _, path := range must(filepath.Glob(filepath.Join(checkout, "extensions", "rv*"))) {
		prefix, file, _ := strings.Cut(filepath.Base(path), "_")
		if prefix != "rv32" {
			for _, words := range records(string(must(os.ReadFile(path)))) {
				for _, r := range parseOpcodesLine(file, words, n) {
					add(r)
				}
			}
		}
	}
	if len(byName) == 0 {
		log.Fatalf("%s is no checkout of riscv-opcodes", checkout)
	}
	for _, r := range ownRows(n, byName) {
		add(r)
	}
	var rows []*row
	for _, r := range byName {
		if r.base != "" && r.file != "f" && r.file != "zcb" {
			r.file = byName[r.base].file
		}
		rows = append(rows, r)
	}
	key := func(r *row) string { return strings.Replace(strings.ToLower(r.name), "th.v", "~", 1) }
	slices.SortFunc(rows, func(a, b *row) int { return strings.Compare(key(a), key(b)) })
	return rows
}

// parseOpcodesLine returns the rows of one line of riscv-opcodes: eight for a
// load or store with a number of fields.
func parseOpcodesLine(file string, words []string, n *notes) []*row {
	r := &row{file: file}
	switch words[0] {
	case "$import":
		return nil
	case "$pseudo_op":
		_, r.base, _ = strings.Cut(words[1], "::")
		words = words[2:]
	}
	r.name = n.replace("rename", words[0], words[0])
	if _, ok := n.match("skip", r.name); ok {
		return nil
	}
	if _, ok := n.match("machine", r.name); ok {
		r.base = ""
	}
	r.bits, r.fixed = parseBits(words[1:])
	if !slices.Contains(words, "nf") {
		return []*row{r}
	}
	r.fixed |= 7 << 29
	rows := []*row{r}
	for fields := 2; fields <= 8; fields++ {
		segment := *r
		segment.name = elementWidth.ReplaceAllString(r.name, fmt.Sprintf("seg%d$0", fields))
		segment.bits |= uint32(fields-1) << 29
		rows = append(rows, &segment)
	}
	return rows
}

var elementWidth = regexp.MustCompile(`ei?\d+`)

// parseBits reads the words of the form 6..2=0x1C and ignores the rest.
func parseBits(words []string) (bits, fixed uint32) {
	for _, w := range words {
		if span, value, ok := strings.Cut(w, "="); ok && '0' <= w[0] && w[0] <= '9' {
			high, low := parseRange(span, "..")
			bits |= uint32(number(value)) << low
			fixed |= bitRange(high, low)
		}
	}
	return bits, fixed
}

// ownRows returns the rows that riscv-opcodes lacks.
func ownRows(n *notes, upstream map[string]*row) []*row {
	var rows []*row
	for _, w := range n.lines["alias"] {
		bits, _ := parseBits(w[2:])
		rows = append(rows, &row{name: w[0], base: w[1], bits: upstream[w[1]].bits | bits})
	}
	for _, w := range n.lines["row"] {
		rows = append(rows, &row{name: w[0], file: strings.TrimPrefix(w[1], "rv_"), bits: uint32(number(w[2]))})
	}
	for _, w := range n.lines["pseudo"] {
		rows = append(rows, &row{name: w[0], file: "i", pseudo: true})
	}
	for _, w := range records(vendorsText) {
		rows = append(rows, &row{name: w[0], file: w[1], bits: uint32(number(w[2]))})
	}
	for _, w := range records(theadText) {
		rows = append(rows, &row{name: w[0], bits: uint32(number(w[1])), base: strings.Join(w[2:], "")})
	}
	return rows
}
