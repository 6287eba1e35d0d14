package examples

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"image/color"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/asmtest"
)

const functionTests = "Base64|Hex|UTF8|Dot|Grey|ChaCha20"

// TestEmulated runs the tests of this file on RISC-V machines.
func TestEmulated(t *testing.T) {
	if runtime.GOARCH == "riscv64" {
		t.Skip("the other tests run vector code themselves")
	}
	cpus := asmtest.AllCPUs()
	for _, vlen := range []int{128, 512, 1024} {
		cpus = append(cpus, asmtest.CPU{VLEN: vlen, Kind: asmtest.Recent})
	}
	binaries := map[string]string{}
	for _, cpu := range cpus {
		flags := strings.Join(cpu.BuildFlags(), " ")
		if binaries[flags] == "" {
			binaries[flags] = asmtest.BuildTest(t, ".", cpu.BuildFlags()...)
		}
		t.Run(cpu.String(), func(t *testing.T) {
			out := cpu.Run(t, binaries[flags], "-test.v", "-test.run=Backend|"+functionTests)
			assert.Contains(t, out, "--- PASS: TestBackend")
		})
	}
}

// TestWithShortInts runs the Go forms where an int has 32 bits.
func TestWithShortInts(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("this machine may not run programs for 386")
	}
	cmd := asmtest.Go.Command(t, "test", "-run="+functionTests, ".")
	cmd.Env = append(cmd.Environ(), "GOARCH=386")
	assert.NotContains(t, asmtest.Output(t, cmd), "no tests to run")
}

func TestBackend(t *testing.T) {
	want := os.Getenv("ASMTEST_BACKEND")
	if want == "" {
		t.Skip("only an emulator says what it has")
	}
	require.Equal(t, want, Backend())
}

// eachInput calls test with random bytes of many lengths, which end where readable memory does.
func eachInput(t *testing.T, test func(src []byte)) {
	rng := rand.NewChaCha8([32]byte{})
	lengths := []int{191, 192, 193, 383, 385, 1023, 1536, 2048, 2049, 4607, 4608, 9217}
	for n := range 70 {
		lengths = append(lengths, n)
	}
	for _, n := range lengths {
		src := make([]byte, n)
		_, _ = rng.Read(src)
		test(asmtest.Guarded(t, src, asmtest.End))
	}
}

// output returns room for exactly n bytes, so at any alignment.
func output(t *testing.T, n int) []byte { return asmtest.Guarded(t, make([]byte, n), asmtest.End) }

func TestBase64Encode(t *testing.T) {
	eachInput(t, func(src []byte) {
		want := base64.StdEncoding.EncodeToString(src)
		dst := output(t, len(want))
		require.Equal(t, len(want), Base64Encode(dst, src))
		require.Equal(t, want, string(dst))
	})
	assert.Panics(t, func() { Base64Encode(make([]byte, 7), make([]byte, 4)) })
}

func TestHexEncode(t *testing.T) {
	eachInput(t, func(src []byte) {
		dst := output(t, 2*len(src)+1)
		require.Equal(t, hex.EncodeToString(src), string(dst[:HexEncode(dst, src)]))
	})
	same := make([]byte, 8)
	assert.PanicsWithValue(t, "examples.HexEncode: dst overlaps src at another element", func() {
		HexEncode(same, same[:4])
	})
}

func TestDot(t *testing.T) {
	eachInput(t, func(src []byte) {
		x, y, want := make([]int8, len(src)), make([]int8, len(src)), int32(0)
		for i, b := range src {
			x[i], y[i] = int8(b), int8(src[len(src)-1-i])
			want += int32(x[i]) * int32(y[i])
		}
		require.Equal(t, want, Dot(x, y))
	})
	least := slices.Repeat([]int8{-128}, 1000)
	assert.Equal(t, int32(1000<<14), Dot(least, least))
}

func TestGrey(t *testing.T) {
	check := func(src []byte) {
		rgb, dst := src[len(src)%3:], output(t, len(src)/3)
		Grey(dst, rgb)
		want := make([]byte, len(dst))
		for i := range want {
			want[i] = color.GrayModel.Convert(color.RGBA{rgb[3*i], rgb[3*i+1], rgb[3*i+2], 255}).(color.Gray).Y
		}
		require.Equal(t, string(want), string(dst))
	}
	eachInput(t, check)
	check([]byte{0, 0, 0, 255, 255, 255, 255, 0, 0, 0, 255, 0, 0, 0, 255})
}

func TestValidUTF8(t *testing.T) {
	check := func(text []byte) {
		if ValidUTF8(text) != utf8.Valid(text) {
			t.Fatalf("%+q: got %v", text, ValidUTF8(text))
		}
	}
	// The bytes at which some rule changes, in every order, at the start and in the middle of a text.
	first := []byte("\x00\x7f\x80\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xec\xed\xee\xef\xf0\xf1\xf3\xf4\xf5\xff")
	second, others := []byte("\x7f\x80\x8f\x90\x9f\xa0\xbf\xc2"), []byte("\x7f\x80\xbf\xe1")
	for i := range len(first) * len(second) * len(others) * len(others) {
		sequence := make([]byte, 4)
		for k, choices := range [][]byte{first, second, others, others} {
			sequence[k] = choices[i%len(choices)]
			i /= len(choices)
		}
		for n := range 4 {
			check(sequence[:n+1])
			check(append([]byte("a€"), sequence[:n+1]...))
		}
	}
	eachInput(t, func(src []byte) {
		text := bytes.Repeat([]byte("a"), len(src)/2)
		for _, b := range src[len(src)/2:] {
			text = utf8.AppendRune(text, rune(b)<<(b%13))
		}
		text = asmtest.Guarded(t, text, asmtest.End)
		check(text)
		for _, b := range src[:min(len(src), 8)] {
			at := int(b) * len(text) / 256
			text[at] ^= 1 << (7 - b%3)
			check(text)
			text[at] ^= 1 << (7 - b%3)
		}
	})
}

func TestChaCha20(t *testing.T) {
	// RFC 8439, section 2.4.2.
	const plain = "Ladies and Gentlemen of the class of '99: If I could offer you only one tip " +
		"for the future, sunscreen would be it."
	const cipher = "6e2e359a2568f98041ba0728dd0d6981e97e7aec1d4360c20a27afccfd9fae0b" +
		"f91b65c5524733ab8f593dabcd62b3571639d624e65152ab8f530c359f0861d8" +
		"07ca0dbf500d6a6156a38e088a22b65e52bc514d16ccf806818ce91ab7793736" +
		"5af90bbf74a35be6b40b8eedf2785e42874d"
	key, nonce := (*[32]byte)(output(t, 33)), &[12]byte{7: 0x4a}
	for i := range key {
		key[i] = byte(i)
	}
	text := []byte(plain)
	ChaCha20(text, text, key, nonce, 1)
	require.Equal(t, cipher, hex.EncodeToString(text))

	// Each block of a long text is what it would be by itself. The second is that of the RFC.
	eachInput(t, func(src []byte) {
		got, want := output(t, len(src)), make([]byte, len(src))
		ChaCha20(got, src, key, nonce, 0)
		for at := 0; at < len(src); at += 64 {
			ChaCha20(want[at:], src[at:min(at+64, len(src))], key, nonce, uint32(at/64))
		}
		require.Equal(t, string(want), string(got))
	})
}
