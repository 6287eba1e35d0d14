//go:build unix

package outfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// The reader of a named pipe is often started at the same time as its writer, so it gets a moment to arrive.
const (
	readerWait = time.Second
	readerPoll = 10 * time.Millisecond
)

// openSpecial opens a device or a pipe for writing. An ordinary open would wait for ever for a pipe's reader.
func openSpecial(path string, mode fs.FileMode) (*os.File, error) {
	for waited := time.Duration(0); ; waited += readerPoll {
		fd, err := syscall.Open(path, syscall.O_WRONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
		if err == nil {
			return blockingFile(fd, path)
		}
		if err == syscall.ENXIO && mode&fs.ModeNamedPipe != 0 {
			if waited < readerWait {
				time.Sleep(readerPoll)
				continue
			}
			err = errors.New("nothing reads from this named pipe")
		}
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
}

func blockingFile(fd int, path string) (*os.File, error) {
	if err := syscall.SetNonblock(fd, false); err != nil {
		syscall.Close(fd)
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(fd), path), nil
}
