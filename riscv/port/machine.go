package port

import (
	"regexp"
	"strings"
	"sync"

	"github.com/rvasm/rvasm/riscv/cpu"
	"github.com/rvasm/rvasm/riscv/plan9"
)

// The variables by which a ported package knows its machine.
const (
	vlenVariable       = "portVLEN"
	theadVLENVariable  = "portTHeadVLEN"
	extensionsVariable = "portExtensions"
)

// machineStem starts the names of the files that all ports into one package share.
const machineStem = "rvasm_supported"

// machineFiles writes a copy of package cpu's detection, which is the same for every port.
func (w *writer) machineFiles() {
	const variables = `
// The bits in a vector register of RVV 1.0 and of RVV 0.7.1, each 0 where such code
// cannot run, and the extensions that Linux lists.
var ` + vlenVariable + ", " + theadVLENVariable + ", " + extensionsVariable + " = "

	decls, assembly := cpu.Source()
	w.goFile(machineStem+"_linux_riscv64.go", nil, withPrefix(decls+variables+"detectVectors()\n"))
	w.add(machineStem+"_linux_riscv64.s", nil, strings.TrimSpace(plan9.Includes)+withPrefix(assembly))
	w.goFile(machineStem+"_riscv64.go", not(tag("linux")), variables+"0, 0, uint64(0)\n")
	for _, name := range cpu.Tags() {
		w.goFile(machineStem+"_"+name+"_linux_riscv64.go", tag(name), withPrefix(cpu.TagSource(name)))
	}
}

var detectionNames = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(` + strings.Join(cpu.Names(), "|") + `)\b`)
})

// withPrefix renames what the detection declares, since the package may hold the vector builder's copy too.
func withPrefix(source string) string {
	return detectionNames().ReplaceAllStringFunc(source, func(name string) string {
		if strings.Contains(source, `"`+name+`"`) { // an import
			return name
		}
		return "port" + strings.ToUpper(name[:1]) + name[1:]
	})
}
