package asmtest

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachCPUHasItsVLEN(t *testing.T) {
	program := Build(t, WriteFiles(t, map[string]string{
		"go.mod":  "module m\ngo 1.26\n",
		"main.go": "package main\nimport \"fmt\"\nfunc vlenb() int\nfunc main() { fmt.Print(8 * vlenb()) }\n",
		"a.s":     "TEXT ·vlenb(SB), $0-8\n\tVSETVLI X0, E8, M1, TA, MA, X5\n\tMOV X5, ret+0(FP)\n\tRET\n",
	}))
	for _, cpu := range CPUs() {
		if cpu.VLEN == 0 {
			out, _ := cpu.Command(t, program).CombinedOutput()
			assert.Contains(t, string(out), "SIGILL")
		} else {
			assert.Equal(t, fmt.Sprint(cpu.VLEN), cpu.Run(t, program))
		}
	}
}
