package gnu_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rvasm/rvasm/riscv/internal/elftest"
)

func TestFloatsByTheirBitsAndWithPrefixes(t *testing.T) {
	// The bytes are those of GNU as 2.45.1.
	for source, want := range map[string]string{
		".float 0f:7fc00000":              "\x00\x00\xc0\x7f",
		".double 0d:7ff8000000000000":     "\x00\x00\x00\x00\x00\x00\xf8\x7f",
		".float16 0h:7c00, 0h1.5":         "\x00\x7c\x00\x3e",
		".bfloat16 0b:7f80":               "\x80\x7f",
		".float 0F:7f_c0_1, :3f8":         "\x00\x10\xc0\x7f\x00\x00\x80\x3f",
		".float 0x:41, 0e1.5, 0s-1.0":     "\x00\x00\x00\x41\x00\x00\xc0\x3f\x00\x00\x80\xbf",
		".float 0f:7f800001 # signalling": "\x01\x00\x80\x7f",
	} {
		object := elftest.Assemble(t, gcv, ".data\n"+source)
		assert.Equal(t, []byte(want), elftest.Section(t, object, ".data"), source)
	}
	for source, want := range map[string]string{
		".float 0f:7fc000000": "more digits than a 32-bit",
		".float 0f:7g":        "not hexadecimal",
		".float -0f:7fc00000": "not a floating-point number",
	} {
		_, err := elftest.Try(elftest.Options(t, gcv), source)
		assert.ErrorContains(t, err, want, source)
	}
}
