package port_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/riscv/source"
)

func TestLimits(t *testing.T) {
	longGo := "TEXT ·f(SB), 4, $0\n" + strings.Repeat("RET\n", 500_001)
	for want, text := range map[string]string{
		"a.s: more than the limit of 32 MiB of source":           strings.Repeat("\n", 32<<20+1),
		"a.s: more than the limit of 8 MiB of data":              "f: lla a0, x\nret\n.data\nx: .fill 9000000, 1, 1\n",
		"a.s: more than the limit of 500000 instructions":        "f:\n.rept 500000\nnop\n.endr\nret\n",
		"a.s:500002: more than the limit of 500000 instructions": longGo,
		"more than the limit of 200000 instructions":             "f:\n.rept 200000\nnop\n.endr\nret\n",
	} {
		_, err := portFile(t, "p", source.File{Name: "a.s", Text: text}, source.Options{}, "f=F()")
		assert.ErrorContains(t, err, want)
	}
}
