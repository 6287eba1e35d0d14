package outfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/stretchr/testify/require"
)

func contents(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	files := map[string]string{}
	for _, e := range entries {
		data, err := os.ReadFile(filepath.Join(dir, e.Name()))
		require.NoError(t, err)
		files[e.Name()] = string(data)
	}
	return files
}

func text(s string, result error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return errors.Join(err, result)
	}
}

func TestFailedWriteKeepsOldOutput(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.o")
	require.NoError(t, outfile.Write(path, text("old", nil)))
	require.ErrorIs(t, outfile.Write(path, text("half", io.ErrShortWrite)), io.ErrShortWrite)
	require.Equal(t, map[string]string{"a.o": "old"}, contents(t, dir))
}

func TestErrorNamesTheUsersPath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "a.o")
	require.ErrorContains(t, outfile.Write(path, text("x", nil)), path)
}

func TestDeviceIsWrittenInPlace(t *testing.T) {
	require.NoError(t, outfile.Write(os.DevNull, text("x", nil)))
	info, err := os.Stat(os.DevNull)
	require.NoError(t, err)
	require.False(t, info.Mode().IsRegular())
}

func TestWriteDirReplacesOnlyItsOwnFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "pkg")
	generated := func(name, body string) outfile.File {
		return outfile.File{Name: name, Data: []byte(outfile.Marker + body)}
	}
	require.NoError(t, outfile.WriteDir(dir, []outfile.File{generated("a.go", "1")}))
	require.NoError(t, outfile.WriteDir(dir, []outfile.File{generated("a.go", "2")}))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "b.go"), []byte("mine"), 0o666))

	err := outfile.WriteDir(dir, []outfile.File{generated("a.go", "3"), generated("b.go", "3")})
	require.ErrorContains(t, err, "b.go: rvasm did not generate this file")
	require.Equal(t, map[string]string{"a.go": outfile.Marker + "2", "b.go": "mine"}, contents(t, dir))
}
