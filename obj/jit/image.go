package jit

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/rvasm/rvasm/obj"
)

// An image is the place of each symbol in one mapping: code, then constants,
// then variables, each kind on pages of its own.
type image struct {
	syms    []*obj.LSym
	offsets map[*obj.LSym]int
	ends    [segments]int
}

const (
	codeSegment = iota
	constantSegment
	variableSegment
	segments
)

// maxImage keeps everything within reach of an AUIPC.
const maxImage = 1 << 30

func segmentOf(s *obj.LSym) int {
	switch {
	case s.Func != nil:
		return codeSegment
	case s.Type == obj.SRODATA:
		return constantSegment
	}
	return variableSegment
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func address(memory []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(memory))) }

func layOut(roots []*obj.LSym, pageSize int) (*image, error) {
	im := &image{offsets: map[*obj.LSym]int{}}
	if err := im.gather(roots); err != nil {
		return nil, err
	}
	depths := map[*obj.LSym]int{}
	end := 0
	for segment := range segments {
		for _, s := range im.syms {
			if segmentOf(s) != segment {
				continue
			}
			if int(s.Align) > pageSize || s.Size > int64(maxImage-end) {
				return nil, fmt.Errorf("%s: the limits are %d bytes in all, and alignment to a page", s.Name, maxImage)
			}
			if _, err := stackDepth(s, depths); err != nil {
				return nil, err
			}
			im.offsets[s] = roundUp(end, max(int(s.Align), 16))
			end = im.offsets[s] + max(int(s.Size), len(s.P))
		}
		end = roundUp(end, pageSize)
		im.ends[segment] = end
	}
	if im.ends[codeSegment] == 0 {
		return nil, errors.New("there is no function to load")
	}
	return im, nil
}

// gather lists the roots and all that their relocations lead to.
func (im *image) gather(roots []*obj.LSym) error {
	add := func(s *obj.LSym) {
		if _, ok := im.offsets[s]; !ok {
			im.offsets[s] = 0
			im.syms = append(im.syms, s)
		}
	}
	for _, s := range roots {
		add(s)
	}
	for i := 0; i < len(im.syms); i++ {
		s := im.syms[i]
		switch {
		case s.Func != nil && len(s.P) == 0:
			return fmt.Errorf("%s has not been assembled", s.Name)
		case s.Func == nil && s.Type == obj.Sxxx:
			return fmt.Errorf("%s is not defined", s.Name)
		case s.Type == obj.STLSBSS:
			return fmt.Errorf("%s is thread-local, which is not supported", s.Name)
		}
		for _, r := range s.R {
			if r.Sym != nil && strings.HasPrefix(r.Sym.Name, "runtime.morestack") {
				return fmt.Errorf("%s checks its stack; mark it NOSPLIT", s.Name)
			}
			if r.Sym != nil {
				add(r.Sym)
			}
		}
	}
	return nil
}

// stackDepth returns the stack that s needs, with the functions that it refers to.
func stackDepth(s *obj.LSym, depths map[*obj.LSym]int) (int, error) {
	const inProgress = -1
	if depth, ok := depths[s]; ok {
		if depth == inProgress {
			return 0, fmt.Errorf("%s is recursive, so its stack has no bound", s.Name)
		}
		return depth, nil
	}
	depths[s] = inProgress
	depth := 0
	for _, r := range s.R {
		if r.Sym != nil && (r.Sym.Func != nil || r.Sym != s) {
			callee, err := stackDepth(r.Sym, depths)
			if err != nil {
				return 0, err
			}
			depth = max(depth, callee)
		}
	}
	if s.Func != nil {
		depth += int(s.Func.Locals)
	}
	if depth > MaxStack {
		return 0, fmt.Errorf("%s needs %d bytes of stack, and the limit is %d", s.Name, depth, MaxStack)
	}
	depths[s] = depth
	return depth, nil
}

// write copies the symbols into memory and relocates them for that address.
func (im *image) write(memory []byte) error {
	for _, s := range im.syms {
		start := im.offsets[s]
		body := memory[start:][:max(int(s.Size), len(s.P))]
		copy(body, s.P)
		for _, r := range s.R {
			if r.Type == obj.R_CALLIND {
				continue
			}
			if r.Sym == nil || r.Off < 0 || int(r.Off)+int(r.Siz) > len(body) {
				return fmt.Errorf("%s: the relocation at %d is malformed", s.Name, r.Off)
			}
			target := int64(im.offsets[r.Sym]) + r.Add
			distance := target - int64(start) - int64(r.Off)
			absolute := uint64(address(memory)) + uint64(target)
			if err := relocate(body[r.Off:][:r.Siz], r.Type, absolute, distance); err != nil {
				return fmt.Errorf("%s: reference to %s: %w", s.Name, r.Sym.Name, err)
			}
		}
	}
	return nil
}

// relocate puts an address, or the distance to it, into the zero fields of place.
func relocate(place []byte, kind obj.RelocType, target uint64, distance int64) error {
	le := binary.LittleEndian
	or := func(i int, bits uint32) { le.PutUint32(place[4*i:], le.Uint32(place[4*i:])|bits) }
	d := uint32(distance)
	reach := int64(maxImage)
	pair := len(place) == 8
	switch {
	case kind == obj.R_ADDR && pair:
		le.PutUint64(place, target)
		return nil
	case kind == obj.R_RISCV_JAL && len(place) == 4:
		reach = 1 << 20
		or(0, d&0x100000<<11|d&0x7fe<<20|d&0x800<<9|d&0xff000)
	case (kind == obj.R_RISCV_CALL || kind == obj.R_RISCV_CALL_PLT || kind == obj.R_RISCV_PCREL_ITYPE) && pair:
		or(0, (d+0x800)&^0xfff)
		or(1, d<<20)
	case kind == obj.R_RISCV_PCREL_STYPE && pair:
		or(0, (d+0x800)&^0xfff)
		or(1, d&0xfe0<<20|d&0x1f<<7)
	default:
		return fmt.Errorf("%v of %d bytes is not supported", kind, len(place))
	}
	if distance < -reach || distance >= reach {
		return fmt.Errorf("it is %d bytes away, too far for %v", distance, kind)
	}
	return nil
}
