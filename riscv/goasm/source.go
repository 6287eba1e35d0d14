package goasm

import (
	"io"
	"os"
	"strings"

	"github.com/rvasm/rvasm/obj"
	"github.com/rvasm/rvasm/riscv/plan9"
)

// A Source is a file of Go assembly: a name with its text, or one of [Files].
type Source struct {
	Name, Text string
	onDisk     bool
}

// Files returns the named files as sources. Those that can be read twice stay on the disk.
func Files(paths ...string) ([]Source, error) {
	sources := make([]Source, len(paths))
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			sources[i] = Source{Name: path, onDisk: true}
			continue
		}
		text, err := plan9.ReadSource(path)
		if err != nil {
			return nil, err
		}
		sources[i] = Source{Name: path, Text: text}
	}
	return sources, nil
}

func (s Source) read(ctxt *obj.Link, use func(io.Reader)) {
	if !s.onDisk {
		use(strings.NewReader(s.Text))
		return
	}
	f, err := plan9.Open(s.Name)
	if err != nil {
		ctxt.Errorf(obj.Pos{}, "%v", err)
		return
	}
	defer f.Close()
	use(f)
}
