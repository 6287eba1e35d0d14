package ir

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// A Site is a call of the builder. It keeps the top of the call stack, which is
// cheap to take, and finds the user's own line in it only when asked.
type Site struct {
	stack [siteDepth]uintptr
	file  string
	line  int
}

// siteDepth is more than the frames that the builder puts above its caller.
const siteDepth = 8

const builderPrefix = "github.com/rvasm/rvasm/vector."

// Sites interns the sites of one package.
type Sites map[[siteDepth]uintptr]*Site

// Here returns the site of the builder call that is running.
func (sites Sites) Here() *Site {
	var stack [siteDepth]uintptr
	runtime.Callers(3, stack[:])
	s := sites[stack]
	if s == nil {
		s = &Site{stack: stack}
		sites[stack] = s
	}
	return s
}

// Position returns the first line on the stack that is not the builder's.
func (s *Site) Position() (file string, line int) {
	if s.file == "" {
		frames := runtime.CallersFrames(s.stack[:])
		frame, more := frames.Next()
		for more && strings.HasPrefix(frame.Function, builderPrefix) {
			frame, more = frames.Next()
		}
		s.file, s.line = filepath.Base(frame.File), frame.Line
	}
	return s.file, s.line
}

func (s *Site) String() string {
	file, line := s.Position()
	return fmt.Sprintf("%s:%d", file, line)
}

// Errorf returns an error at the site.
func (s *Site) Errorf(format string, args ...any) error {
	return fmt.Errorf("%v: %w", s, fmt.Errorf(format, args...))
}
