//go:build !unix

package outfile

import (
	"io/fs"
	"os"
)

func openSpecial(path string, _ fs.FileMode) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY, 0)
}
