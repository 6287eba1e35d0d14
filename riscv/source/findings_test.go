package source_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/riscv/source"
	"github.com/rvasm/rvasm/riscv/vet"
)

var (
	wantComment     = regexp.MustCompile(`want "(.*)"`)
	marchComment    = regexp.MustCompile(`-march=(\w+)`)
	unjudgedComment = regexp.MustCompile(`unjudged: (\d+)`)
)

// TestFindings vets each file of the archives. A line with a finding says `want "PART OF IT"` in a
// comment. Every vector instruction must be judged, unless a comment says "unjudged: COUNT".
func TestFindings(t *testing.T) {
	archives, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, archives)
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		for _, f := range archive.Files {
			t.Run(f.Name, func(t *testing.T) {
				checkFindings(t, source.File{Name: f.Name, Text: string(f.Data)})
				saved := "\ufeff" + strings.ReplaceAll(strings.TrimSpace(string(f.Data)), "\n", "\r\n")
				checkFindings(t, source.File{Name: f.Name, Text: saved})
			})
		}
	}
}

func checkFindings(t *testing.T, file source.File) {
	opts := source.Options{Coverage: new(vet.Coverage)}
	march := marchComment.FindStringSubmatch(file.Text)
	if march != nil {
		isa, err := riscv.ParseISA(march[1])
		require.NoError(t, err)
		opts.ISA = isa
	}
	got := map[int]string{}
	for _, finding := range file.Vet(opts) {
		got[finding.Line] += finding.Msg
	}
	for i, line := range strings.Split(file.Text, "\n") {
		want := wantComment.FindStringSubmatch(line)
		if want != nil {
			assert.Contains(t, got[i+1], want[1], "line %d", i+1)
			delete(got, i+1)
		}
	}
	assert.Empty(t, got)
	unjudged := unjudgedComment.FindStringSubmatch(file.Text + "unjudged: 0")
	assert.Equal(t, unjudged[1], fmt.Sprint(opts.Coverage.Unjudged), "instructions not judged")
}

// Each helper calls the next 20 times, so there are 20^40 chains of calls.
func TestDeepCallsEnd(t *testing.T) {
	text := ".globl f\nf: vsetivli zero, 4, e32, m2, ta, ma\nvadd.vv v1, v2, v4\n"
	for i := range 40 {
		text += fmt.Sprintf("h%d: %sret\n", i, strings.Repeat(fmt.Sprintf("call h%d; ", i+1), 20))
	}
	findings := source.File{Name: "a.s", Text: text + "h40: ret\n"}.Vet(source.Options{})
	assert.Len(t, findings, 1)
}
