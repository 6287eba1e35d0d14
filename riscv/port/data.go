package port

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj"
)

// data turns the places whose addresses the code takes into Go variables. A
// section stays in one piece, since code may step from one label to the next.
type data struct {
	*code
	ctxt  *obj.Link
	vars  map[location]*obj.LSym // by where they start
	names map[location]string
}

func newData(ctxt *obj.Link, c *code) *data {
	d := &data{code: c, ctxt: ctxt, vars: map[location]*obj.LSym{}, names: map[location]string{}}
	for _, s := range c.symbols {
		if place, ok := locate(&s.LSym, 0); ok && (d.names[place] == "" || !s.Temporary()) {
			d.names[place] = s.Name
		}
	}
	return d
}

// maxAlign is the most that Go's linker aligns a variable to. It goes by the size.
const maxAlign = 32

// address returns the operand for the address of a place.
func (d *data) address(place location) (obj.Addr, error) {
	start, end, err := d.extent(place)
	if err != nil {
		return obj.Addr{}, err
	}
	key := location{section: place.section, offset: start}
	v := d.vars[key]
	if v == nil {
		v = d.define(key, d.names[location{section: place.section, offset: place.offset}], end)
		if err := d.relocate(v, place.section, start, end); err != nil {
			return obj.Addr{}, err
		}
	}
	a := v.Addr()
	a.Type, a.Offset = obj.TYPE_ADDR, place.offset+place.bias-start
	return a, nil
}

// extent returns the data around a place: its section, or its run of data within code.
func (d *data) extent(place location) (start, end int64, err error) {
	nodes := d.nodes[place.section]
	if len(nodes) == 0 {
		return 0, place.section.Size, nil
	}
	i := sort.Search(len(nodes), func(i int) bool { return int64(nodes[i].Pc) >= place.offset })
	first, last := i, i
	for first > 0 && nodes[first-1].isData {
		first--
	}
	for last < len(nodes) && nodes[last].isData {
		last++
	}
	if first == last {
		return 0, 0, errors.New("it needs the address of code, which Go assembly cannot take")
	}
	end = place.section.Size
	if last < len(nodes) {
		end = int64(nodes[last].Pc)
	}
	return int64(nodes[first].Pc) &^ (min(int64(place.section.Align), maxAlign) - 1), end, nil
}

func (d *data) define(start location, usedName string, end int64) *obj.LSym {
	name := d.names[start]
	if len(d.nodes[start.section]) > 0 {
		name = usedName
	}
	name = "data_" + strings.Trim(identifier(cmp.Or(name, start.section.Name)), "_")
	if d.ctxt.LookupStatic(name).Type != obj.Sxxx {
		name += "_" + strconv.Itoa(len(d.vars))
	}
	v, section := d.ctxt.LookupStatic(name), d.sections[start.section]
	v.Type, v.Pos = obj.SNOPTRBSS, start.section.Pos
	v.Size = roundUp(max(end-start.offset, 1), maxAlign)
	if section != nil && section.Type != elf.SHT_NOBITS {
		v.Type, v.P = obj.SNOPTRDATA, slices.Clone(section.P[start.offset:end])
		if section.Flags&elf.SHF_WRITE == 0 {
			v.Type = obj.SRODATA
		}
	}
	d.vars[start] = v
	d.ctxt.Data = append(d.ctxt.Data, v)
	return v
}

// relocate gives v the pointers that its part of the section holds.
func (d *data) relocate(v, section *obj.LSym, start, end int64) error {
	tokens := map[int64]bool{}
	for _, e := range d.entriesFrom(section, start) {
		if e.offset+e.size > end {
			break
		}
		n := d.token(e.target)
		if e.relative {
			n -= e.from - start
		}
		copy(v.P[e.offset-start:][:e.size], binary.LittleEndian.AppendUint64(nil, uint64(n)))
		tokens[e.offset] = true
	}
	for _, r := range section.R {
		if int64(r.Off) < start || int64(r.Off) >= end || tokens[int64(r.Off)] {
			continue
		}
		place, ok := locate(r.Sym, r.Add)
		if !ok {
			return fmt.Errorf("its data refers to %v, which is in none of the files", r.Sym)
		}
		target, err := d.address(place)
		if err != nil {
			return err
		}
		if r.Type != obj.R_RISCV_64 {
			return fmt.Errorf("its data has a %v relocation, and Go's holds only whole pointers", r.Type)
		}
		offset := r.Off - int32(start)
		v.R = append(v.R, obj.Reloc{Off: offset, Siz: 8, Type: obj.R_ADDR, Sym: target.Sym, Add: target.Offset})
	}
	return nil
}
