// Package elftest lets tests make ELF objects and compare what they mean.
package elftest

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/stretchr/testify/require"

	objelf "github.com/rvasm/rvasm/obj/elf"
	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/gnu"
)

// Options returns the options for an -march.
func Options(t testing.TB, march string) gnu.Options {
	isa, err := riscv.ParseISA(march)
	require.NoError(t, err)
	return gnu.Options{ISA: isa}
}

// Try assembles source, as the file t.s, to an object.
func Try(opts gnu.Options, source string) ([]byte, error) {
	return Bytes(gnu.Assemble(opts, gnu.File{Name: "t.s", Text: source}))
}

// Bytes writes the outcome of an assembly.
func Bytes(file *objelf.File, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = file.Write(&out)
	return out.Bytes(), err
}

// Assemble is Try for source that must assemble.
func Assemble(t testing.TB, march, source string) []byte {
	t.Helper()
	object, err := Try(Options(t, march), source)
	require.NoError(t, err)
	return object
}

// Save writes data to a temporary file and returns its path.
func Save(t testing.TB, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, data, 0o666))
	return path
}

// Load reads a file.
func Load(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

// Section returns the contents of a section.
func Section(t testing.TB, object []byte, name string) []byte {
	t.Helper()
	f, err := elf.NewFile(bytes.NewReader(object))
	require.NoError(t, err)
	s := f.Section(name)
	require.NotNil(t, s, "no section %s", name)
	data, err := s.Data()
	require.NoError(t, err)
	return data
}

// Equal fails the test unless two objects have the same sections, relocations and
// symbols, in any order. Names of local labels do not count, nor the sections in skip.
func Equal(t testing.TB, want, got []byte, skip ...string) {
	t.Helper()
	d := diff.Diff("want", describe(t, want, skip), "got", describe(t, got, skip))
	if d != nil {
		t.Errorf("the objects differ:\n%.6000s", d)
	}
}

func describe(t testing.TB, object []byte, skip []string) []byte {
	f, err := elf.NewFile(bytes.NewReader(object))
	require.NoError(t, err)
	symbols, _ := f.Symbols()
	place := func(s elf.Symbol, add int64) string {
		if s.Section == elf.SHN_UNDEF || s.Section >= elf.SHN_LORESERVE {
			return fmt.Sprintf("%v%+d", s.Section, int64(s.Value)+add)
		}
		return fmt.Sprintf("%s%+d", f.Sections[s.Section].Name, int64(s.Value)+add)
	}
	var lines []string
	for _, s := range symbols {
		typ := elf.ST_TYPE(s.Info)
		if typ != elf.STT_SECTION && typ != elf.STT_FILE && s.Name != "" && s.Name[0] != '$' &&
			!strings.HasPrefix(s.Name, ".L") && (s.Info != 0 || s.Name[0] != '.' && s.Value != 0) {
			lines = append(lines, fmt.Sprintf("symbol %s %v %v other %#x size %d at %s",
				s.Name, elf.ST_BIND(s.Info), typ, s.Other, s.Size, place(s, 0)))
		}
	}
	for _, s := range f.Sections {
		isTable := s.Type == elf.SHT_SYMTAB || s.Type == elf.SHT_STRTAB
		if s.Size == 0 || slices.Contains(skip, strings.TrimPrefix(s.Name, ".rela")) || isTable {
			continue
		}
		if s.Flags&elf.SHF_MERGE == 0 {
			s.Entsize = 0 // only merging gives it a meaning
		}
		lines = append(lines, fmt.Sprintf("%s: %v %v align %d entry %d size %d",
			s.Name, s.Type, s.Flags&^elf.SHF_INFO_LINK, s.Addralign, s.Entsize, s.Size))
		if s.Type == elf.SHT_NOBITS || s.Type == elf.SHT_GROUP {
			continue
		}
		data, err := s.Data()
		require.NoError(t, err)
		for at := 0; at < len(data) && s.Type != elf.SHT_RELA; at += 16 {
			lines = append(lines, fmt.Sprintf("%s %06x: % x", s.Name, at, data[at:min(at+16, len(data))]))
		}
		for at := 0; at < len(data) && s.Type == elf.SHT_RELA; at += 24 {
			var r elf.Rela64
			_, err := binary.Decode(data[at:], binary.LittleEndian, &r)
			require.NoError(t, err)
			target := fmt.Sprint(r.Addend)
			i := elf.R_SYM64(r.Info)
			if i > 0 && elf.ST_BIND(symbols[i-1].Info) == elf.STB_LOCAL {
				target = place(symbols[i-1], r.Addend)
			} else if i > 0 {
				target = fmt.Sprintf("%s%+d", symbols[i-1].Name, r.Addend)
			}
			typ := elf.R_RISCV(elf.R_TYPE64(r.Info))
			lines = append(lines, fmt.Sprintf("%s %06x: %v %s", s.Name, r.Off, typ, target))
		}
	}
	slices.Sort(lines)
	return []byte(strings.Join(lines, "\n") + "\n")
}
