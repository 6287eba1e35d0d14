package obj

import (
	"fmt"
	"strings"
)

// PackagePrefix returns an import path as it starts the names of the package's
// symbols: with unprintable bytes, and dots in the last element, in hex.
// The empty path gives the prefix of a package that cannot be linked.
func PackagePrefix(path string) string {
	if path == "" {
		return "<unlinkable>"
	}
	var b strings.Builder
	last := strings.LastIndexByte(path, '/')
	for i, c := range []byte(path) {
		if c <= ' ' || c >= 0x7f || c == '%' || c == '"' || c == '.' && i > last {
			fmt.Fprintf(&b, "%%%02x", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}
