package cost

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"sort"
)

const pageSize = 4096

// An image is what is known of a program's memory. The rest reads as zero.
type image struct {
	pages map[uint64]*[pageSize]byte // by their numbers
	parts []part                     // by rising address
}

// A part is memory that the program has allocated. Go puts it elsewhere in each
// run, which would change the misses, so the caches see it at a settled address.
type part struct{ address, size, settled uint64 }

// firstSettled is an address that is free in any program.
const firstSettled = 0x7e00_0000_0000

// settle returns the address under which the caches see a byte.
func (m *image) settle(address uint64) uint64 {
	i := sort.Search(len(m.parts), func(i int) bool { return m.parts[i].address+m.parts[i].size > address })
	if i == len(m.parts) || address < m.parts[i].address {
		return address
	}
	return m.parts[i].settled + address - m.parts[i].address
}

func (m *image) read(address uint64, to []byte) {
	for len(to) > 0 {
		n := min(len(to), int(pageSize-address%pageSize))
		page := m.pages[address/pageSize]
		if page == nil {
			clear(to[:n])
		} else {
			copy(to, page[address%pageSize:])
		}
		address += uint64(n)
		to = to[n:]
	}
}

func (m *image) write(address uint64, from []byte) {
	for len(from) > 0 {
		page := m.pages[address/pageSize]
		if page == nil {
			page = new([pageSize]byte)
			m.pages[address/pageSize] = page
		}
		n := copy(page[address%pageSize:], from)
		address += uint64(n)
		from = from[n:]
	}
}

// readImage returns the data of an executable, overlaid with the snapshot that it has written.
func readImage(executable, snapshot string) (*image, error) {
	m := &image{pages: map[uint64]*[pageSize]byte{}}
	if err := m.addSections(executable); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(snapshot)
	if err != nil {
		return nil, err
	}
	settled := uint64(firstSettled)
	for len(data) > 0 {
		var head struct{ Address, Size, Contents uint64 }
		n, err := binary.Decode(data, binary.LittleEndian, &head)
		if err != nil || head.Contents > uint64(len(data)-n) {
			return nil, fmt.Errorf("%s is cut short", snapshot)
		}
		m.write(head.Address, data[n:][:head.Contents])
		data = data[n:][head.Contents:]
		if head.Size > 0 {
			m.parts = append(m.parts, part{head.Address, head.Size, settled})
			settled += (head.Size + pageSize - 1) &^ (pageSize - 1)
		}
	}
	slices.SortFunc(m.parts, func(a, b part) int { return cmp.Compare(a.address, b.address) })
	return m, nil
}

func (m *image) addSections(executable string) error {
	f, err := elf.Open(executable)
	if err != nil {
		return err
	}
	defer f.Close()
	for _, s := range f.Sections {
		if s.Type != elf.SHT_PROGBITS || s.Flags&(elf.SHF_ALLOC|elf.SHF_EXECINSTR) != elf.SHF_ALLOC {
			continue
		}
		data, err := s.Data()
		if err != nil {
			return err
		}
		m.write(s.Addr, data)
	}
	return nil
}
