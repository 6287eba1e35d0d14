package source

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rvasm/rvasm/obj"
)

// ignoreComment matches a line with the comment that silences a finding, and gives what stands before the comment.
var ignoreComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(.*?)(?://|/\*|#).*\bvet:ignore\b`)
})

// Ignored returns a function that reports whether a comment silences the findings at a place of ctxt.
// It reads a file that is not among those given, such as an included one, when that first has a finding.
func Ignored(ctxt *obj.Link, files ...File) func(obj.Pos) bool {
	lines := map[obj.FileID]map[int32]bool{}
	return func(pos obj.Pos) bool {
		if lines[pos.File] == nil {
			lines[pos.File] = ignoredLines(textOf(ctxt.FileName(pos.File), files))
		}
		return lines[pos.File][pos.Line]
	}
}

func textOf(name string, files []File) string {
	i := slices.IndexFunc(files, func(f File) bool { return f.Name == name })
	if i >= 0 {
		return files[i].Text
	}
	// A line marker can give any name, and reading a pipe could wait for ever.
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, _ := Read(name) // a file that cannot be read silences nothing
	return file.Text
}

// ignoredLines returns the lines that have the comment, and those that follow one with nothing but the comment.
func ignoredLines(text string) map[int32]bool {
	ignored := map[int32]bool{}
	var number int32
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		number++
		if !strings.Contains(line, "vet:ignore") {
			continue
		}
		match := ignoreComment().FindStringSubmatch(line)
		switch {
		case match == nil:
		case strings.TrimSpace(match[1]) == "":
			ignored[number+1] = true
		default:
			ignored[number] = true
		}
	}
	return ignored
}
