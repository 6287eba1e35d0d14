package asmtest

import (
	"fmt"
	"regexp"
	"strings"
)

// StandInHeader returns a go_asm.h for a source file of Go's distribution,
// without compiling its package: each name such as g_stack or const_StackGuard
// that an operand uses gets an arbitrary value.
func StandInHeader(source string) string {
	field := regexp.MustCompile(`[\s$(+-]((?:const|g|m|p|gobuf|stack|libcall|moduledata|wbBuf)_\w+)`)
	var header strings.Builder
	seen := map[string]bool{}
	for i, m := range field.FindAllStringSubmatch(source, -1) {
		name := m[1]
		if !seen[name] && !strings.Contains(source, "#define "+name) {
			seen[name] = true
			fmt.Fprintf(&header, "#define %s %d\n", name, i%100*8)
		}
	}
	return header.String()
}
