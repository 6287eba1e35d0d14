package asmtest

import (
	"debug/elf"
	"encoding/hex"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// An Encoding is what another assembler made of one line.
type Encoding struct {
	Bytes []byte
	Error string // why it refused the line; empty if it did not
}

// LLVMEncode assembles each line of GNU syntax on its own with one run of
// llvm-mc. The lines name no symbols. The features are those of its -mattr
// flag, such as "+v,+zba".
func LLVMEncode(t testing.TB, features string, lines []string) []Encoding {
	t.Helper()
	// A label after each line marks the end of its output.
	const marker = ".Lend"
	var source, stderr strings.Builder
	for i, line := range lines {
		source.WriteString(line + "\n" + marker + strconv.Itoa(i) + ":\n")
	}
	cmd := LLVMMC.Command(t, "-triple=riscv64", "-mattr="+features, "-show-encoding")
	cmd.Stdin, cmd.Stderr = strings.NewReader(source.String()), &stderr
	out, err := cmd.Output() // refused lines make it fail

	results := make([]Encoding, len(lines))
	done := 0
	for line := range strings.Lines(string(out)) {
		if strings.HasPrefix(line, marker) {
			done++
		} else if _, list, ok := strings.Cut(line, "encoding: "); ok {
			code, err := hex.DecodeString(hexDigits(list))
			if err != nil {
				t.Fatalf("llvm-mc leaves %q to the linker: %s", lines[done], line)
			}
			results[done].Bytes = append(results[done].Bytes, code...)
		}
	}
	if done != len(lines) {
		t.Fatalf("llvm-mc: %v\n%s", err, &stderr)
	}
	for line := range strings.Lines(stderr.String()) {
		if place, message, ok := strings.Cut(line, ": error: "); ok {
			number, _ := strconv.Atoi(strings.Split(place, ":")[1])
			results[(number-1)/2] = Encoding{Error: strings.TrimSpace(message)}
		}
	}
	return results
}

// hexDigits turns "[0x13,0x05]" into "1305".
func hexDigits(list string) string {
	return strings.ReplaceAll(strings.TrimPrefix(strings.Trim(list, "[]\r\n"), "0x"), ",0x", "")
}

// LLVMObject assembles a file of GNU syntax with llvm-mc and returns the path of the ELF object.
func LLVMObject(t testing.TB, features, source string) string {
	t.Helper()
	object := filepath.Join(t.TempDir(), "llvm.o")
	cmd := LLVMMC.Command(t, "-triple=riscv64", "-mattr="+features, "-filetype=obj", "-o", object)
	cmd.Stdin = strings.NewReader(source)
	Output(t, cmd)
	return object
}

// Section returns the contents of the named section of an ELF file.
func Section(t testing.TB, path, name string) []byte {
	t.Helper()
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	section := file.Section(name)
	if section == nil {
		t.Fatalf("%s has no section %s", path, name)
	}
	data, err := section.Data()
	if err != nil {
		t.Fatal(err)
	}
	return data
}
