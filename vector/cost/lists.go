package cost

import "encoding/binary"

// A kernel may list the indices of the elements that pass a test, and then take addresses from that list.
// A replay does not know which pass. It takes all to, so that the addresses at least differ as the true ones do.

// A ramp is a vector register whose lanes count up, as those of vid.v do.
type ramp struct {
	register uint32
	first    uint64
	listed   bool // vcompress has made it
}

// listAction returns the action of an instruction that has a part in making such a list, and nil for any other.
func listAction(name string, word uint32) action {
	result, scalar, source := word>>7&31, word>>15&31, word>>20&31
	switch name {
	case "vid.v":
		return func(r *replay) { r.ramp = ramp{register: result} }
	case "vadd.vx":
		return func(r *replay) {
			if r.ramp.register == source {
				r.ramp = ramp{register: result, first: r.ramp.first + r.x[scalar]}
			}
		}
	case "vcompress.vm":
		return func(r *replay) {
			if r.ramp.register == source {
				r.ramp = ramp{register: result, first: r.ramp.first, listed: true}
			}
		}
	case "vcpop.m":
		return func(r *replay) { r.x[result] = r.vl }
	case "vse16.v":
		access := vectorAccess(word)
		return func(r *replay) {
			access(r)
			if r.ramp.listed && r.ramp.register == result {
				r.storeRamp(r.x[scalar])
			}
		}
	}
	return nil
}

func (r *replay) storeRamp(address uint64) {
	var indices []byte
	for lane := range r.vl {
		indices = binary.LittleEndian.AppendUint16(indices, uint16(r.ramp.first+lane))
	}
	r.memory.write(address, indices)
	r.ramp = ramp{}
}
