package asmtest

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/goasm"
)

func TestCheckGoldenFindsEachKindOfMismatch(t *testing.T) {
	dir := WriteFiles(t, map[string]string{"golden.s": `TEXT f(SB), $0
	ADD	X5, X6, X7	// b3035300
	ADD	X5, X6, X8	// b3035300
	MOV	$0x10, X5	// MOV $16, X5 // ffff or c142
	NOP			// empty
	SLL	$64, X5		// ERROR "range"
	SLL	$65, X5		// ERROR "other words"
	SLL	$1, X5		// ERROR "range"
	SLL	$66, X5
	RET			// a remark
`})
	config := &goasm.Config{Toolchain: GoToolchain(t, "", riscv.RVA20U64)}
	mismatches, err := CheckGolden(config, filepath.Join(dir, "golden.s"))
	require.NoError(t, err)
	require.Len(t, mismatches, 4)
	assert.Equal(t, Mismatch{3, "ADD\tX5, X6, X8", "b3035300", "33045300"}, mismatches[0])
	assert.True(t, mismatches[1].OnlyWording())
	assert.Equal(t, Mismatch{8, "SLL\t$1, X5", `ERROR "range"`, "8602"}, mismatches[2])
	assert.Equal(t, 9, mismatches[3].Line)
	assert.False(t, mismatches[3].OnlyWording())
}
