package modelpkg

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rvasm/rvasm/obj/outfile"
)

const (
	weightsStart = outfile.Marker + "\nweights v1 "

	// headerSize leaves room for a zero byte, by which Git knows that the file is not text.
	headerSize = 96
)

// weightsHeader returns what stands before the weights in their file. Its hash lets people tell such files apart.
func weightsHeader(weights []byte) []byte {
	hash := sha256.Sum256(weights)
	header := make([]byte, headerSize)
	copy(header, fmt.Sprintf("%s%x\n", weightsStart, hash[:20]))
	return header
}

// writeWeights replaces the weights' own file, once it is complete and writePackage has succeeded.
func (m *Model) writeWeights(header []byte, writePackage func() error) error {
	extension := filepath.Ext(m.weights)
	if extension == ".go" || extension == ".s" {
		return fmt.Errorf("%s: the weights cannot have the name of a source file", m.weights)
	}
	if err := checkOwn(m.weights, weightsStart); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(m.weights), 0o777); err != nil {
		return err
	}
	return outfile.Write(m.weights, func(w io.Writer) error {
		if _, err := io.Copy(w, io.MultiReader(bytes.NewReader(header), bytes.NewReader(m.model.Weights))); err != nil {
			return err
		}
		return writePackage()
	})
}

// checkOwn returns an error if path is a regular file with contents that begin with none of the given texts.
func checkOwn(path string, starts ...string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && (!info.Mode().IsRegular() || info.Size() == 0) {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, headerSize))
	if err != nil {
		return err
	}
	head = bytes.ReplaceAll(bytes.TrimPrefix(head, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	for _, start := range starts {
		if bytes.HasPrefix(head, []byte(start)) {
			return nil
		}
	}
	return fmt.Errorf("%s: rvasm did not write this file for this purpose, and will not overwrite it", path)
}
