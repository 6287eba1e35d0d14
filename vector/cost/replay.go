package cost

import (
	"encoding/binary"

	"github.com/rvasm/rvasm/riscv"
	"github.com/rvasm/rvasm/vector/internal/target"
)

// A replay finds the addresses that traced code touches, which QEMU's log does not show. The log gives the path,
// so it is enough to compute the integer registers along it. What comes into one from a float or a vector counts as 0.
type replay struct {
	x       [32]uint64
	vl      uint64
	vtype   riscv.VType
	vlen    uint64
	ramp    ramp
	memory  *image
	caches  caches
	decoded map[*block][]action
}

// An action is what one instruction does to a replay.
type action func(r *replay)

// The log does not tell where the stack and the goroutine lie. These addresses are free in any program.
const (
	stackTop         = 0x7f00_0000_0800
	goroutineAddress = 0x7f00_0001_0000
)

func newReplay(memory *image, vlen int, c target.Caches) *replay {
	r := &replay{vlen: uint64(vlen), memory: memory, caches: newCaches(c), decoded: map[*block][]action{}}
	r.x[riscv.RegNum(riscv.REG_SP)] = stackTop
	r.x[riscv.RegNum(riscv.REG_X27)] = goroutineAddress
	return r
}

func (r *replay) run(b *block) error {
	actions, known := r.decoded[b]
	if !known {
		var err error
		actions, err = decodeBlock(b)
		if err != nil {
			return err
		}
		r.decoded[b] = actions
	}
	for _, act := range actions {
		act(r)
		r.x[0] = 0
	}
	return nil
}

// endRegion returns the misses since it was last called. The caches keep their lines.
func (r *replay) endRegion() (l1, l2 int64) {
	l1, l2 = r.caches.l1.misses, r.caches.l2.misses
	r.caches.l1.misses, r.caches.l2.misses = 0, 0
	return l1, l2
}

func (r *replay) touch(address, size uint64) { r.caches.touch(r.memory.settle(address), size) }

// load returns size bytes, extended with zeros.
func (r *replay) load(address, size uint64) uint64 {
	var word [8]byte
	r.touch(address, size)
	r.memory.read(address, word[:size])
	return binary.LittleEndian.Uint64(word[:])
}

func (r *replay) store(address, size, value uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], value)
	r.touch(address, size)
	r.memory.write(address, word[:size])
}

// setLength does what vsetvli does on a machine that grants as many elements as it can.
func (r *replay) setLength(wanted uint64, vtype riscv.VType) uint64 {
	r.vtype = vtype
	r.vl = min(wanted, r.vlen/uint64(max(vtype.Ratio(), 1)))
	return r.vl
}
