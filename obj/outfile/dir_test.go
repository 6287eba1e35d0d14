package outfile

import (
	"go/build"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func generated(names ...string) (files []File) {
	for _, name := range names {
		files = append(files, File{Name: name, Data: []byte("// " + Marker + "\npackage p\n")})
	}
	files[0].Data = append(files[0].Data, List(files[1:])...)
	return files
}

func names(t *testing.T, dir string) (list []string) {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, e := range entries {
		list = append(list, e.Name())
	}
	return list
}

// interrupt writes files but stops after so many replacements, and leaves a temporary file as a kill would.
func interrupt(t *testing.T, dir string, files []File, after int) {
	require.Error(t, writeDir(dir, files, func(s staged) error {
		after--
		if after >= 0 {
			return s.commit()
		}
		require.NoError(t, os.Rename(s.temp, s.temp+"x"))
		return io.ErrClosedPipe
	}))
}

func TestInterruptedPackageDoesNotBuild(t *testing.T) {
	for after := range 4 {
		dir := t.TempDir()
		require.NoError(t, WriteDir(dir, generated("a.go", "b.go", "old.go")))
		files := generated("a.go", "b.go", "c.go")
		interrupt(t, dir, files, after)
		_, err := build.ImportDir(dir, 0)
		assert.Equal(t, after > 0, err != nil, "after %d: %v", after, err)

		require.NoError(t, WriteDir(dir, files))
		assert.Equal(t, []string{"a.go", "b.go", "c.go"}, names(t, dir))
	}
}

func TestInterruptedHeaderDoesNotCompile(t *testing.T) {
	dir := t.TempDir()
	interrupt(t, dir, generated("k.h", "k.s"), 2)
	header, err := os.ReadFile(filepath.Join(dir, "k.h"))
	require.NoError(t, err)
	assert.Contains(t, string(header), "#error")
}

func TestOnlyListedGeneratedFilesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, WriteDir(dir, generated("a.go", "old.go", "edited.go")))
	require.NoError(t, WriteDir(dir, generated("other.go")))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "edited.go"), []byte("package p\n"), 0o666))
	require.NoError(t, WriteDir(dir, generated("a.go")))
	assert.Equal(t, []string{"a.go", "edited.go", "other.go"}, names(t, dir))
}
