package port_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/riscv/source"
)

// portTHead returns the Go assembly for a function body that may have T-Head's scalar loads and stores.
func portTHead(t *testing.T, body string) (string, error) {
	file := source.File{Name: "a.s", Text: "f:\n" + body + "\nret\n"}
	opts := march(t, "rv64gc_xtheadmemidx_xtheadfmemidx_xtheadmempair")
	files, err := portFile(t, "p", file, opts, "f=F(n int) int")
	if err != nil {
		return "", err
	}
	return string(files[0].Data), nil
}

func TestTHeadAccessesPastTheArguments(t *testing.T) {
	for _, body := range []string{
		"th.ldd a0, a1, (sp), 0, 4",
		"addi a2, sp, -8; th.sdd a0, a1, (a2), 0, 4",
		"addi a2, sp, -24; th.lwd a0, a1, (a2), 3, 3",
		"mv a1, sp; th.ldia a0, (a1), -1, 3",
		"addi a1, sp, -8; th.sdib a0, (a1), 1, 3",
		"addi a1, sp, -8; th.sdia a0, (a1), 1, 3; sd a0, (a1)",
		"th.lrd a0, sp, zero, 0",
		"th.lrd a0, zero, sp, 0",
		"addi a1, sp, -16; li a2, 2; th.surd a0, a1, a2, 3",
		"li a2, 1; th.flrd fa0, sp, a2, 3",
	} {
		_, err := portTHead(t, body)
		assert.ErrorContains(t, err, "past the arguments", body)
	}
}

func TestTHeadAccessesDeepenTheFrame(t *testing.T) {
	const alignment = 8 // room to align the register that stands for sp
	for body, depth := range map[string]int{
		"addi a2, sp, -64; th.sdd a0, a1, (a2), 3, 4":           16,
		"addi a2, sp, -8; th.swd a0, a1, (a2), 0, 3":            8,
		"mv a1, sp; th.sdib a0, (a1), -4, 3":                    32,
		"addi a1, sp, -8; th.sdia a0, (a1), -4, 3":              8,
		"addi a1, sp, -8; th.sdia a0, (a1), -4, 3; sd a0, (a1)": 40,
		"th.sdib a0, (sp), -2, 3; th.ldia a0, (sp), 2, 3":       16,
		"li a1, -6; th.srd a0, sp, a1, 3":                       48,
		"li a1, -6; th.fsrw fa0, sp, a1, 2":                     24,
		"addi sp, sp, -32; th.lrd a0, sp, a0, 3":                32, // an element of a local array
	} {
		text, err := portTHead(t, body)
		assert.NoError(t, err, body)
		assert.Contains(t, text, fmt.Sprintf(" $%d-16\n", depth+alignment), body)
	}
}

// The least used registers move to the frame, but only two can be loaded for one instruction.
func TestTHeadAccessesKeepTheirRegisters(t *testing.T) {
	crowd := strings.Repeat(usesAllBut("t0", "t1", "t2"), 2) + "addi a1, sp, -8\n"
	for access, want := range map[string]string{
		"th.srd t0, t1, t2, 0":      "THSRD X5, X6, X7, $0",
		"th.sdd t0, t1, (t2), 0, 4": "THSDD X5, X6, (X7), $0, $4",
		"th.ldd t0, t1, (t2), 0, 4": "THLDD $4, $0, (X7), X6, X5",
	} {
		text, err := portTHead(t, crowd+access)
		assert.NoError(t, err, access)
		assert.Contains(t, text, want)
	}
}
