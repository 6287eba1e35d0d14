package ir

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// A Site is the user's line of a call of the builder.
type Site struct {
	file string
	line int
}

const builderPrefix = "github.com/rvasm/rvasm/vector."

// Sites remembers, for one package, the site of each return address: nil for one within the builder.
type Sites map[uintptr]*Site

// Here returns the site of the builder call that is running. That must be three or more calls up.
func (sites Sites) Here() *Site {
	// Each frame takes long to unwind, and the user's is mostly near.
	var stack [32]uintptr
	for _, depth := range [...]int{5, len(stack)} {
		for _, pc := range stack[:runtime.Callers(4, stack[:depth])] {
			s, known := sites[pc]
			if !known {
				frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
				if !strings.HasPrefix(frame.Function, builderPrefix) {
					s = &Site{filepath.Base(frame.File), frame.Line}
				}
				sites[pc] = s
			}
			if s != nil {
				return s
			}
		}
	}
	return &Site{file: "?"}
}

// Position returns the file's base name and the line.
func (s *Site) Position() (file string, line int) { return s.file, s.line }

func (s *Site) String() string { return fmt.Sprintf("%s:%d", s.file, s.line) }

// Errorf returns an error at the site.
func (s *Site) Errorf(format string, args ...any) error {
	return fmt.Errorf("%v: %w", s, fmt.Errorf(format, args...))
}
