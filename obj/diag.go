package obj

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Pos is a place in a source file. The zero Pos is no place.
type Pos struct {
	Line int32
	File FileID
}

// FileID stands for a file name within one [Link].
type FileID uint16

// File returns the ID of a file name, which it adds if it is new.
func (ctxt *Link) File(name string) FileID {
	if id, ok := ctxt.fileIDs[name]; ok {
		return id
	}
	if len(ctxt.files) == math.MaxUint16 {
		ctxt.Errorf(Pos{}, "%s: more than %d source files", name, math.MaxUint16)
		return 0
	}
	if ctxt.fileIDs == nil {
		ctxt.fileIDs = map[string]FileID{}
	}
	ctxt.files = append(ctxt.files, name)
	id := FileID(len(ctxt.files))
	ctxt.fileIDs[name] = id
	return id
}

// FileName returns the name that id stands for, or "" if there is none.
func (ctxt *Link) FileName(id FileID) string {
	if id == 0 || int(id) > len(ctxt.files) {
		return ""
	}
	return ctxt.files[id-1]
}

// A Diagnostic is a message about a place in the input.
type Diagnostic struct {
	File string
	Line int
	Msg  string
}

// Error returns file:line: message, less the parts that are unknown.
func (d Diagnostic) Error() string {
	if d.File == "" {
		return d.Msg
	}
	place := d.File
	if d.Line > 0 {
		place += ":" + strconv.Itoa(d.Line)
	}
	return place + ": " + d.Msg
}

// Diagnostics is a list of messages that serves as one error.
type Diagnostics []Diagnostic

// Error returns the messages, one on each line.
func (ds Diagnostics) Error() string {
	lines := make([]string, len(ds))
	for i, d := range ds {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// maxDiagnostics bounds the memory that hopeless input can take.
const maxDiagnostics = 100_000

// Errorf records an error at pos, unless it repeats the one before it.
func (ctxt *Link) Errorf(pos Pos, format string, args ...any) {
	ctxt.Errors++
	if len(ctxt.diags) > maxDiagnostics {
		return
	}
	d := Diagnostic{ctxt.FileName(pos.File), int(pos.Line), fmt.Sprintf(format, args...)}
	n := len(ctxt.diags)
	if n > 0 && ctxt.diags[n-1] == d {
		return
	}
	if n == maxDiagnostics {
		d.Msg = "too many errors"
	}
	ctxt.diags = append(ctxt.diags, d)
}

// Diagnostics returns the errors in the order that they were recorded.
func (ctxt *Link) Diagnostics() Diagnostics { return ctxt.diags }

// Err returns the recorded errors as [Diagnostics], or nil if there are none.
func (ctxt *Link) Err() error {
	if len(ctxt.diags) == 0 {
		return nil
	}
	return ctxt.diags
}
