package asmtest

import (
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/goasm"
	"github.com/rvasm/rvasm/riscv/plan9"
)

// Golden checks a file of Go assembly against the notes in its comments, and
// fails the test with a diff of the lines that differ. The notes follow the
// files in the Go distribution's cmd/asm/internal/asm/testdata:
//
//	ADD	X5, X6, X7	// b3035300
//	MOVB	X5, X6		// 1393820313538343 or 13934260
//	NOP			// empty
//	MOV	$0x10, X5	// MOV $16, X5	// 93020001
//	SLLI	$64, X5		// ERROR "must be in the range"
//
// A line without ERROR must assemble. Go's printed form is not checked. Go's
// own files expect c.NoCompress, and have the wording of its messages, for which
// see [CheckGolden].
func Golden(t testing.TB, c *goasm.Config, path string) {
	t.Helper()
	mismatches, err := CheckGolden(c, path)
	if err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	for _, m := range mismatches {
		fmt.Fprintf(&b, "@@ %s:%d @@\n-\t%s\t// %s\n+\t%[3]s\t// %[5]s\n", path, m.Line, m.Code, m.Want, m.Got)
	}
	if len(mismatches) > 0 {
		t.Errorf("%d lines differ from their notes:\n%s", len(mismatches), &b)
	}
}

// A Mismatch is a line of a golden file that does not do what its note says.
type Mismatch struct {
	Line      int
	Code      string // the line without its comment
	Want, Got string // as notes
}

// OnlyWording reports whether the line is refused, as it should be, but in other words.
func (m Mismatch) OnlyWording() bool {
	return strings.HasPrefix(m.Want, errorNote) && strings.HasPrefix(m.Got, errorNote)
}

const errorNote = "ERROR"

// CheckGolden returns the mismatches that [Golden] would report.
func CheckGolden(c *goasm.Config, path string) ([]Mismatch, error) {
	text, err := plan9.ReadSource(path)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(text, "\n")
	refusals, code, err := assembleLines(*c, path, slices.Clone(lines))
	if err != nil {
		return nil, err
	}
	hexNote := regexp.MustCompile(`^(empty|([0-9a-f]{2})+)( or ([0-9a-f]{2})+)*$`)
	var mismatches []Mismatch
	for i, line := range lines {
		parts := strings.Split(line, "//")
		m := Mismatch{Line: i + 1, Code: strings.TrimSpace(parts[0]), Got: hex.EncodeToString(code[i+1])}
		if m.Got == "" {
			m.Got = "empty"
		}
		message, refused := refusals[m.Line]
		if refused {
			m.Got = errorNote + " " + strconv.Quote(message)
		}
		ok := !refused
		_, wantedError, wantsError := strings.Cut(line, "// "+errorNote)
		note := strings.TrimSpace(parts[len(parts)-1])
		switch {
		case m.Code == "":
		case wantsError:
			m.Want = errorNote + strings.TrimRight(wantedError, " \t\r")
			ok = refused && strings.Contains(message, strings.Trim(strings.TrimSpace(wantedError), `"`))
		case len(parts) > 1 && hexNote.MatchString(note):
			m.Want = note
			ok = slices.Contains(strings.Split(note, " or "), m.Got)
		}
		if !ok {
			mismatches = append(mismatches, m)
		}
	}
	return mismatches, nil
}

// assembleLines returns each line's error or code. It replaces the lines in
// error and tries again, so that they hide no other line's result.
func assembleLines(c goasm.Config, path string, lines []string) (map[int]string, map[int][]byte, error) {
	c.KeepProgs = true
	refusals := map[int]string{}
	for {
		object, err := goasm.Assemble(&c, goasm.Source{Name: path, Text: strings.Join(lines, "\n")})
		if err == nil {
			return refusals, codeByLine(object.Link, path), nil
		}
		list, _ := errors.AsType[obj.Diagnostics](err)
		before := slices.Clone(lines)
		for _, d := range list {
			i := d.Line - 1
			if d.File != path || i < 0 || i >= len(lines) || lines[i] != before[i] {
				continue
			}
			if _, ok := refusals[d.Line]; ok {
				lines[i] = ""
			} else {
				refusals[d.Line], lines[i] = d.Msg, standIn(lines[i], d.Line)
			}
		}
		if slices.Equal(lines, before) {
			return nil, nil, err
		}
	}
}

// standIn returns a harmless line that keeps the count of n(PC) and the bounds of functions.
func standIn(line string, number int) string {
	switch {
	case strings.HasPrefix(line, "TEXT"):
		return fmt.Sprintf("TEXT refused%d(SB), $0", number)
	case strings.HasPrefix(line, "\t") || strings.HasPrefix(line, " "):
		return "\tNOP"
	}
	return ""
}

func codeByLine(ctxt *obj.Link, path string) map[int][]byte {
	code := map[int][]byte{}
	for _, s := range ctxt.Text {
		for p := s.Func.Text; p != nil; p = p.Link {
			end := len(s.P)
			if p.Link != nil {
				end = int(p.Link.Pc)
			}
			if ctxt.FileName(p.Pos.File) == path {
				line := int(p.Pos.Line)
				code[line] = append(code[line], s.P[p.Pc:end]...)
			}
		}
	}
	return code
}
