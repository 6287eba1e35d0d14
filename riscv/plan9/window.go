package plan9

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// A window shows a text some whole lines at a time, so that a large file is never in memory.
type window struct {
	src []byte // the lines, the last of which may lack its newline only at the end of the text
	off int    // in src

	r      io.Reader
	buf    []byte // src and the start of the line after it
	budget *int   // the bytes that may still be read, shared with the other files
	err    error  // io.EOF once all has been read
}

// A window starts small, since most files are.
const (
	firstWindow = 8 << 10
	fullWindow  = 64 << 10
)

// advance moves on to the next lines, and reports whether there are any.
func (w *window) advance() bool {
	first := w.buf == nil
	w.buf = w.buf[:copy(w.buf, w.buf[len(w.src):])]
	w.src, w.off = nil, 0
	for w.src == nil && w.err == nil {
		start := len(w.buf)
		if start >= maxLineBytes {
			w.err = fmt.Errorf("a line has more than %d MiB", maxLineBytes>>20)
			break
		}
		if start == cap(w.buf) || cap(w.buf) < fullWindow {
			w.buf = slices.Grow(w.buf, max(2*cap(w.buf), firstWindow)-start)
		}
		n, err := io.ReadFull(w.r, w.buf[start:cap(w.buf)])
		w.buf, w.err = w.buf[:start+n], err
		if err == io.ErrUnexpectedEOF {
			w.err = io.EOF
		}
		*w.budget -= n
		if *w.budget < 0 {
			w.err = errTooLarge{}
		}
		i := bytes.LastIndexByte(w.buf[start:], '\n')
		if i >= 0 {
			w.src = w.buf[:start+i+1]
		}
	}
	switch w.err {
	case nil:
	case io.EOF:
		w.src = w.buf
	default:
		w.src, w.buf = nil, w.buf[:0]
	}
	mark := "\ufeff"
	if first && bytes.HasPrefix(w.src, []byte(mark)) {
		w.off = len(mark)
	}
	return w.off < len(w.src)
}

// done reports whether the text is at its end.
func (w *window) done() bool { return w.off >= len(w.src) && !w.advance() }

type errTooLarge struct{}

func (errTooLarge) Error() string {
	return fmt.Sprintf("more than %d MiB of source", maxSourceBytes>>20)
}

// Open opens a source file, unless it is known to be larger than [Parse] allows.
func Open(path string) (*os.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err == nil && info.Size() > maxSourceBytes {
		f.Close()
		return nil, fmt.Errorf("%s: %w", path, errTooLarge{})
	}
	return f, nil
}

// ReadSource returns the text of a file, or an error if it is larger than [Parse] allows.
func ReadSource(path string) (string, error) {
	f, err := Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	// Pieces, joined once, take less memory than a buffer that grows.
	var pieces []string
	buf := make([]byte, fullWindow)
	for size := 0; size <= maxSourceBytes; {
		n, err := f.Read(buf)
		if err == io.EOF {
			return strings.Join(pieces, ""), nil
		}
		if err != nil {
			return "", err
		}
		pieces, size = append(pieces, string(buf[:n])), size+n
	}
	return "", fmt.Errorf("%s: %w", path, errTooLarge{})
}
