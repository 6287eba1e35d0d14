package port

import (
	"go/build/constraint"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/source"
)

// comments are the line comments of a source file, to carry into the output.
type comments struct {
	lines map[int32]commentLine // those with a comment, by number

	heading    string          // what the file starts with, as comment lines
	constraint constraint.Expr // of its //go:build line, or nil
}

type commentLine struct {
	text  string
	alone bool // the line has a comment and nothing else
}

// cppDirective matches a line for the C preprocessor, which looks like a comment of GNU syntax.
var cppDirective = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^#\s*(include|define|undef|if|ifdef|ifndef|elif|else|endif|error|pragma)\b`)
})

// newComments reads the heading, the build constraint, and up to limit other comments.
func newComments(file source.File, limit int) *comments {
	c := &comments{lines: map[int32]commentLine{}}
	isGo, atTop, inBlock := file.IsGo(), true, false
	var heading strings.Builder
	var number int32
	for line := range strings.Lines(strings.TrimPrefix(file.Text, "\ufeff")) {
		number++
		line = strings.TrimSpace(line)
		if expr, err := constraint.Parse(line); err == nil {
			if atTop && constraint.IsGoBuild(line) {
				c.constraint = expr
			}
			line = ""
		}
		var comment commentLine
		switch {
		case inBlock || atTop && strings.HasPrefix(line, "/*"):
			inBlock = !strings.Contains(line, "*/")
			comment = commentLine{clean(strings.Trim(line, "/*")), true}
		case !file.IsForCPP() || !cppDirective().MatchString(line):
			comment = lineComment(line, isGo)
		}
		atTop = atTop && (comment.alone || line == "")
		if atTop && comment.alone {
			heading.WriteString(strings.TrimSpace("// "+comment.text) + "\n")
		} else if comment != (commentLine{}) && len(c.lines) < limit {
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

// commentsAt returns the comment lines right above a line, and the comment on it.
func (u *unit) commentsAt(pos obj.Pos) (above, beside string) {
	c := u.comments[pos.File]
	if c == nil {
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

// keepComments puts the source's comments before the first Prog of each line, and beside its first instruction.
func (u *unit) keepComments(text *obj.Prog) {
	above, beside := u.commentsAt(text.Pos)
	u.remarks[text] = above + beside
	beside = ""
	for previous, p := text, text.Link; p != nil; previous, p = p, p.Link {
		if p.Pos != previous.Pos {
			above, beside = u.commentsAt(p.Pos)
			if above != "" {
				note := u.ctxt.Appendp(previous)
				note.As = obj.ANOP
				u.remarks[note] = above
			}
		}
		if beside != "" && (p.As != obj.ANOP || p.Link == nil || p.Link.Pos != p.Pos) {
			u.remarks[p] += beside
			beside = ""
		}
	}
}
