package plan9_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/plan9"
)

// The scanner has fast and slow ways for numbers, and takes the slow one near the end of the text.
func TestEverySpellingOfAnInteger(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.Uint64().Draw(t, "value") * 0x9e3779b97f4a7c15 >> rapid.IntRange(0, 63).Draw(t, "shift")
		formats := []string{"%d", "%#x", "0x%X", "%#X", "0x%016x", "0x%020x", "0x_%x", "%#o", "%O", "%#b"}
		format := rapid.SampledFrom(formats).Draw(t, "format")
		rest := strings.Repeat(" ", rapid.IntRange(0, 20).Draw(t, "rest"))
		source := "GLOBL x(SB), $8\nDATA x(SB)/8, $" + fmt.Sprintf(format, v) + rest
		var ctxt obj.Link
		plan9.Parse(&ctxt, "x.s", source, plan9.Options{})
		require.NoError(t, ctxt.Err())
		require.Equal(t, v, binary.LittleEndian.Uint64(ctxt.Data[0].P))
	})
}
