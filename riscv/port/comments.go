package port

import (
	"go/build/constraint"
	"strings"
	"unicode"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/source"
)

// comments are the line comments of the source, to carry into the output.
type comments struct {
	file  obj.FileID
	lines map[int32]commentLine // those with a comment, by number

	heading    string // what the file starts with, which is often its licence
	constraint string // its //go:build line
}

type commentLine struct {
	text  string
	alone bool // the line has a comment and nothing else
}

func newComments(file source.File, id obj.FileID) *comments {
	c := &comments{file: id, lines: map[int32]commentLine{}}
	isGo, atTop, inBlock := file.IsGo(), true, false
	var heading strings.Builder
	var number int32
	for line := range strings.Lines(strings.TrimPrefix(file.Text, "\ufeff")) {
		line = strings.TrimSpace(line)
		if expr, err := constraint.Parse(line); err == nil {
			if atTop && constraint.IsGoBuild(line) {
				c.constraint = "//go:build " + expr.String() + "\n\n"
			}
			line = ""
		}
		comment := lineComment(line, isGo)
		if inBlock || atTop && strings.HasPrefix(line, "/*") {
			inBlock = !strings.Contains(line, "*/")
			comment = commentLine{clean(strings.Trim(line, "/*")), true}
		}
		if atTop = atTop && (comment.alone || line == ""); atTop && comment.alone {
			heading.WriteString(strings.TrimSpace("// "+comment.text) + "\n")
			comment = commentLine{}
		}
		if number++; comment != (commentLine{}) && len(c.lines) < maxComments {
			c.lines[number] = comment
		}
	}
	if heading.Len() > 0 {
		c.heading = heading.String() + "\n"
	}
	return c
}

func lineComment(line string, isGo bool) commentLine {
	code, text, found := strings.Cut(line, "//")
	if before, after, ok := strings.Cut(line, "#"); ok && !isGo && len(before) < len(code) {
		code, text, found = before, after, true
	}
	if strings.Contains(code, `"`) {
		return commentLine{}
	}
	return commentLine{clean(text), found && code == ""}
}

// clean keeps a comment from ending early, running on, or becoming a build constraint.
func clean(text string) string {
	text = strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
	return strings.TrimLeft(strings.TrimRight(text, ` \`), " +")
}

func (c *comments) filePos() obj.Pos { return obj.Pos{File: c.file} }

// at returns the comment lines right above a line, and the comment on it.
func (c *comments) at(pos obj.Pos) (above, beside string) {
	if pos.File != c.file {
		return "", ""
	}
	first := pos.Line
	for c.lines[first-1].alone {
		first--
	}
	var text strings.Builder
	for ; first < pos.Line; first++ {
		text.WriteString(c.lines[first].text + "\n")
	}
	return text.String(), c.lines[pos.Line].text
}
