// Package outfile writes objects and generated packages so that a failure, a
// full disk or a kill never leaves partial output that passes for whole.
package outfile

import (
	"bufio"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// Write replaces the file at path with what write produces, if write succeeds.
// A device or pipe, such as /dev/null, is written in place. A named pipe that nothing reads is an error.
func Write(path string, write func(io.Writer) error) error {
	s, err := stage(path, write)
	if err != nil {
		return err
	}
	return s.commit()
}

// A staged file is complete under a temporary name. temp is empty if it was written in place.
type staged struct{ temp, path string }

func stage(path string, write func(io.Writer) error) (staged, error) {
	s, f, err := create(path)
	if err != nil {
		return s, s.named(err)
	}
	w := bufio.NewWriterSize(f, 64<<10)
	err = write(w)
	if err == nil {
		err = w.Flush()
	}
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		s.discard()
	}
	return s, s.named(err)
}

// create opens a temporary file beside the one at path, or path itself if a rename cannot replace that.
func create(path string) (staged, *os.File, error) {
	s := staged{path: path}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		f, err := openSpecial(path, info.Mode())
		return s, f, err
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		s.path = target
	}
	s.temp = filepath.Join(filepath.Dir(s.path), tempPrefix(s.path)+strconv.FormatUint(rand.Uint64(), 36))
	f, err := os.OpenFile(s.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return s, f, err
}

// tempPrefix starts the temporary names for path. The go command ignores a name
// that starts with a dot, should a kill leave it behind.
func tempPrefix(path string) string {
	hash := fnv.New32a()
	hash.Write([]byte(filepath.Base(path)))
	return fmt.Sprintf(".rvasm-%08x-", hash.Sum32())
}

// named puts the user's path in place of the temporary one.
func (s staged) named(err error) error {
	if pe, ok := errors.AsType[*fs.PathError](err); ok && pe.Path == s.temp {
		pe.Path = s.path
	}
	return err
}

func (s staged) commit() error {
	if s.temp == "" {
		return nil
	}
	err := os.Rename(s.temp, s.path)
	if err != nil {
		s.discard()
	}
	return err
}

func (s staged) discard() {
	if s.temp != "" {
		os.Remove(s.temp)
	}
}
