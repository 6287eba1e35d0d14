package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// inputFiles are the files that an assembly has read.
type inputFiles struct {
	paths []string // in order of first use
	seen  map[string]bool
	stdin bool
}

func (in *inputFiles) add(path string) {
	if in.seen[path] {
		return
	}
	if in.seen == nil {
		in.seen = map[string]bool{}
	}
	in.seen[path] = true
	in.paths = append(in.paths, path)
}

// protect returns an error if one of the outputs is an input, under any name.
func (in *inputFiles) protect(outputs ...string) error {
	for _, output := range outputs {
		target, err := os.Stat(output)
		if err != nil || !target.Mode().IsRegular() {
			continue
		}
		for _, path := range in.paths {
			if input, err := os.Stat(path); err == nil && os.SameFile(input, target) {
				return usagef("the output %s would overwrite the input %s", output, path)
			}
		}
		if !in.stdin {
			continue
		}
		if input, err := os.Stdin.Stat(); err == nil && os.SameFile(input, target) {
			return usagef("the output %s would overwrite the standard input", output)
		}
	}
	return nil
}

// sameOutput reports whether two paths name one regular file, which need not exist yet.
func sameOutput(a, b string) bool {
	if first, err := os.Stat(a); err == nil {
		second, _ := os.Stat(b)
		return first.Mode().IsRegular() && os.SameFile(first, second)
	}
	firstDir, _ := os.Stat(filepath.Dir(a))
	secondDir, _ := os.Stat(filepath.Dir(b))
	return filepath.Base(a) == filepath.Base(b) && os.SameFile(firstDir, secondDir)
}

// makeRule returns a rule for make which says that target depends on the inputs.
func (in *inputFiles) makeRule(target string) ([]byte, error) {
	var rule []byte
	for i, path := range append([]string{target}, in.paths...) {
		if strings.ContainsAny(path, "\n\r;") {
			return nil, fmt.Errorf("--MD: a rule for make cannot name the file %q", path)
		}
		if i == 0 {
			rule = append(appendMakeWord(rule, path), ':')
		} else {
			rule = appendMakeWord(append(rule, ' '), path)
		}
	}
	return append(rule, '\n'), nil
}

// appendMakeWord appends a file's name in the form that make reads as that name.
func appendMakeWord(b []byte, name string) []byte {
	backslashes := 0 // just before this byte; make halves those that precede an escaped one
	for i, c := range []byte(name) {
		switch {
		case c == ' ' || c == '\t' || c == '#' || c == ':' && i >= len(filepath.VolumeName(name)):
			b = append(b, strings.Repeat(`\`, backslashes+1)...)
		case c == '$':
			b = append(b, '$')
		}
		b = append(b, c)
		backslashes++
		if c != '\\' {
			backslashes = 0
		}
	}
	return b
}
