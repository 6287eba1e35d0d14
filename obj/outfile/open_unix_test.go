//go:build linux || darwin

package outfile

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func namedPipe(t *testing.T, dir, name string) string {
	path := filepath.Join(dir, name)
	require.NoError(t, syscall.Mkfifo(path, 0o666))
	return path
}

func TestPipeWithoutReaderIsAnError(t *testing.T) {
	path := namedPipe(t, t.TempDir(), "a.o")
	assert.ErrorContains(t, Write(path, File{}.write), "nothing reads from this named pipe")
}

func TestPipeGetsMoreThanItsBuffer(t *testing.T) {
	path := namedPipe(t, t.TempDir(), "a.o")
	// This end is a reader from the start, however late the goroutine runs.
	early, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	require.NoError(t, err)
	defer early.Close()
	received := make(chan []byte)
	go func() {
		data, _ := os.ReadFile(path)
		received <- data
	}()
	require.NoError(t, Write(path, File{Data: make([]byte, 4<<20)}.write))
	assert.Len(t, <-received, 4<<20)
}

func TestWriteDirOpensNoPipe(t *testing.T) {
	object := []File{{Name: "k.o", Object: true}, generated("k.h")[0]}
	for name, files := range map[string][]File{
		"rvasm.go": goPackage(), "rvasm_riscv64.s": goPackage(), "rvasm_interrupted.go": goPackage(),
		"k.o": object, "k.h": object,
	} {
		dir := t.TempDir()
		namedPipe(t, dir, name)
		assert.ErrorContains(t, WriteDir(dir, files), name+": this is not a regular file")
		assert.Equal(t, []string{name}, names(t, dir))
	}
	assert.ErrorIs(t, WriteDir(namedPipe(t, t.TempDir(), "dir"), goPackage()), syscall.ENOTDIR)

	// A pipe that is not to be written is left alone, even if the old list names it.
	dir := t.TempDir()
	require.NoError(t, WriteDir(dir, generated("a.go", "old.go")))
	require.NoError(t, os.Remove(filepath.Join(dir, "old.go")))
	namedPipe(t, dir, "old.go")
	namedPipe(t, dir, "rvasm.go")
	require.NoError(t, WriteDir(dir, generated("a.go")))
	assert.Equal(t, []string{"a.go", "old.go", "rvasm.go"}, names(t, dir))
}
