// Package cpu finds out which vector code and which extensions this process may use. Generated
// and ported packages must not import rvasm, so they get a copy of its source.
package cpu

import (
	"embed"
	"strings"
	"sync"
)

// A Machine is what this process may use.
type Machine struct {
	VLEN       int    // 0 if it may use no vectors
	THead      bool   // its vectors are those of RVV 0.7.1
	Extensions uint64 // as hwprobe lists them; see [Masks]
}

// Detect returns the machine that this process runs on.
func Detect() Machine { return detected() }

var detected = sync.OnceValue(func() Machine {
	vlen, theadVLEN, extensions := detectVectors()
	return Machine{VLEN: max(vlen, theadVLEN), THead: theadVLEN != 0, Extensions: extensions}
})

//go:embed decide.go detect_riscv64.go detect_riscv64.s tag_*.go
var sources embed.FS

// after returns what follows marker in one of the sources.
func after(marker, name string) string {
	text, _ := sources.ReadFile(name) // the build has checked that it is there
	_, rest, _ := strings.Cut(string(text), marker)
	return rest
}

const clause = "package cpu"

// Source returns the imports and declarations of func detectVectors for linux/riscv64, and the assembly that
// it calls, which needs textflag.h. It returns the VLEN of RVV 1.0, that of RVV 0.7.1, and the extensions.
func Source() (decls, text string) {
	return after(clause, "detect_riscv64.go") + after(clause, "decide.go"), after(`"textflag.h"`, "detect_riscv64.s")
}

// Names returns what [Source] declares and imports.
func Names() []string {
	return []string{
		"detectVectors", "vectorProbe", "probeVLEN", "probeTHead", "probeTHeadAnswer", "runtimeAuxv",
		"syscall", "unsafe",
	}
}

// Tags returns the build tags that promise an extension.
func Tags() []string { return []string{"xtheadvector", "zvfh"} }

// TagSource returns the declaration that a build with one of [Tags] adds to [Source].
func TagSource(tag string) string { return after(clause, "tag_"+tag+".go") }
