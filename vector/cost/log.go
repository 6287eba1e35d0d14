package cost

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"
)

// A block is a run of instructions that QEMU translates as one.
type block struct {
	id      uint32
	address uint64
	code    []uint32
	vector  int
	vtype   uint32 // its last instruction that sets vtype, or 0
}

// The fields of an instruction that are of interest here.
const (
	opcodeMask, opVector, opLoadFP, opStoreFP = 0x7f, 0x57, 0x07, 0x27
	configMask, opConfig                      = 0x707f, 0x7057
	linkMask, jalT0                           = 0xfff, 0x2ef
)

// isVectorAccess reports whether word is a vector load or store. They take the widths that scalar floats leave.
func isVectorAccess(word uint32) bool {
	op, width := word&opcodeMask, word>>12&7
	return (op == opLoadFP || op == opStoreFP) && (width == 0 || width > 4)
}

func (b *block) add(word uint32) {
	b.code = append(b.code, word)
	if word&opcodeMask == opVector || isVectorAccess(word) {
		b.vector++
	}
	if word&configMask == opConfig {
		b.vtype = word
	}
}

// yields reports whether b calls the runtime's morestack, which alone is linked through t0.
func (b *block) yields() bool { return b.code[len(b.code)-1]&linkMask == jalT0 }

// A logReader follows what QEMU prints for "-d in_asm,exec,nochain": the
// instructions of each block when it is translated, and a line each time that it runs.
//
//	IN: main.mark
//	0x0000000000091a40:  00008067          ret
//	Trace 0: 0x7f3c54032100 [0000000000000000/0000000000091a40/00206600/00000200] main.mark
type logReader struct {
	blocks map[string]*block // by the text in brackets
	fresh  *block            // translated, and not yet run
	count  uint32

	held   []*block // the latest blocks, which may yet be taken back
	mark   uint64
	open   *region
	follow func(*block)
}

// readLog calls visit with each region between two runs of the block at the address mark.
// If follow is not nil, it gets each block of a region before that.
func readLog(log io.Reader, mark uint64, follow func(*block), visit func(*region) error) error {
	r := logReader{blocks: map[string]*block{}, mark: mark, follow: follow}
	lines := bufio.NewScanner(log)
	lines.Buffer(make([]byte, 1<<16), 1<<20)
	for lines.Scan() {
		if err := r.read(lines.Bytes()); err != nil {
			return err
		}
		if err := r.release(3, visit); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return err
	}
	return r.release(0, visit)
}

func (r *logReader) read(line []byte) error {
	switch {
	case bytes.HasPrefix(line, []byte("Trace")):
		_, key, _ := bytes.Cut(line, []byte("["))
		key, _, _ = bytes.Cut(key, []byte("]"))
		if r.fresh != nil {
			r.blocks[string(key)], r.fresh = r.fresh, nil
		}
		b := r.blocks[string(key)]
		if b == nil || len(b.code) == 0 {
			return fmt.Errorf("QEMU's log does not give the code of %q", line)
		}
		r.held = append(r.held, b)
	case bytes.HasPrefix(line, []byte("Stopped execution")) && len(r.held) > 0:
		r.held = r.held[:len(r.held)-1] // another thread interrupted it before it began
	case bytes.HasPrefix(line, []byte("IN:")):
		r.count++
		r.fresh = &block{id: r.count}
	case bytes.HasPrefix(line, []byte("0x")) && r.fresh != nil:
		var address uint64
		var bits string
		_, err := fmt.Sscanf(string(line), "0x%x: %s", &address, &bits)
		word, notHex := strconv.ParseUint(bits, 16, 32)
		if err != nil || notHex != nil {
			return fmt.Errorf("cannot read the instruction %q in QEMU's log", line)
		}
		if len(r.fresh.code) == 0 {
			r.fresh.address = address
		}
		r.fresh.add(uint32(word))
	}
	return nil
}

// release adds all but the latest blocks to the open region.
func (r *logReader) release(keep int, visit func(*region) error) error {
	for len(r.held) > keep {
		b, taken := r.held[0], 1
		switch {
		case len(r.held) > 2 && r.held[1].yields():
			// The scheduler ended a time slice: drop the check of the stack, the call, and the jump back to the check.
			taken = 3
		case b.address == r.mark && r.open == nil:
			r.open = newRegion()
		case b.address == r.mark:
			r.open.cut()
			if err := visit(r.open); err != nil {
				return err
			}
			r.open = nil
		case r.open != nil:
			r.open.add(b)
			if r.follow != nil {
				r.follow(b)
			}
		}
		r.held = r.held[:copy(r.held, r.held[taken:])]
	}
	return nil
}
