package goasm

import (
	"cmp"
	"path/filepath"
	"strings"
)

// recordedPath returns a source file's name as tracebacks will show it.
// trimPath is a list of PREFIX or PREFIX=>REPLACEMENT, separated by semicolons.
func recordedPath(name, trimPath, goroot string) string {
	if abs, err := filepath.Abs(name); err == nil {
		name = abs
	}
	name = filepath.ToSlash(name)
	for rule := range strings.SplitSeq(trimPath+";"+goroot+"=>$GOROOT", ";") {
		prefix, replacement := rule, ""
		i := strings.LastIndex(rule, "=>")
		if i >= 0 {
			prefix, replacement = rule[:i], rule[i+2:]
		}
		// The toolchain ignores case here on every system.
		if prefix == "" || len(name) < len(prefix) || !strings.EqualFold(name[:len(prefix)], filepath.ToSlash(prefix)) {
			continue
		}
		rest := name[len(prefix):]
		if rest == "" || rest[0] == '/' {
			if replacement == "" {
				rest = strings.TrimPrefix(rest, "/")
			}
			return cmp.Or(replacement+rest, "??")
		}
	}
	return name
}
