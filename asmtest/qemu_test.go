package asmtest

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// grantProgram prints the vl that the machine grants for so many bytes at LMUL 1. Both dialects encode that alike.
var grantProgram = map[string]string{
	"go.mod": "module m\ngo 1.26\n",
	"main.go": `package main
import ("fmt"; "os"; "strconv")
func grant(n int) int
func main() { n, _ := strconv.Atoi(os.Args[1]); fmt.Print(grant(n)) }
`,
	"a.s": `TEXT ·grant(SB), $0-16
	MOV n+0(FP), X5
	VSETVLI X5, E8, M1, TU, MU, X5
	MOV X5, ret+8(FP)
	RET
`,
}

func TestCPUs(t *testing.T) {
	program := Build(t, WriteFiles(t, grantProgram))
	for _, cpu := range AllCPUs() {
		t.Run(cpu.String(), func(t *testing.T) {
			out, _ := cpu.Command(t, program, "1000").CombinedOutput()
			if cpu.VLEN == 0 {
				assert.Contains(t, string(out), "SIGILL")
			} else {
				assert.Equal(t, fmt.Sprint(cpu.VLEN/8), string(out), "the VLEN, and no warning")
			}
		})
	}
	t.Run("shortest vl", func(t *testing.T) {
		assert.Equal(t, "18", RecentCPU().Run(t, program, "36"))
	})
}
