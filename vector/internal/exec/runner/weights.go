package runner

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"slices"
	"strings"
)

// A weightsFile describes the file that was generated with a model's code.
type weightsFile struct {
	header   int64 // the bytes before the weights
	bytes    int64 // those of the whole file
	checksum uint32
	resident []extent
}

// load checks the file and packs its weights. Besides the result, only one kernel's are in memory at a time.
func (k *instance) load(w *weightsFile, name string, file io.ReaderAt) error {
	hash := crc32.NewIEEE()
	size, err := io.Copy(hash, io.NewSectionReader(file, 0, w.bytes+1))
	if err != nil {
		return k.errorf("%v", err)
	}
	if size != w.bytes || hash.Sum32() != w.checksum {
		return k.errorf("%s is not the file that was generated with this code; run rvasm model again", name)
	}

	weights := io.NewSectionReader(file, w.header, w.bytes-w.header)
	k.attach(residentBuffer, k.allocate(reach(w.resident)))
	if err := k.read(residentBuffer, w.resident, weights); err != nil {
		return err
	}

	staging := 0
	for _, p := range k.plan.packings {
		staging = max(staging, reach(p.sources))
	}
	k.attach(packedBuffer, k.allocate(k.plan.packed))
	k.attach(stagingBuffer, k.allocate(staging))
	defer k.dropStaging()
	for _, p := range k.plan.packings {
		if err := k.read(stagingBuffer, p.sources, weights); err != nil {
			return err
		}
		k.runOnce(p.steps)
	}
	k.packed = true
	return nil
}

func (k *instance) dropStaging() {
	k.buffers[stagingBuffer] = buffer{}
	k.memory[stagingBuffer].free()
	k.memory[stagingBuffer] = nil
}

// reach returns the size of a buffer that holds the extents, which are in order.
func reach(extents []extent) int {
	if len(extents) == 0 {
		return 0
	}
	last := extents[len(extents)-1]
	return last.to + last.bytes
}

// read copies parts of the weights into a buffer, in the machine's byte order.
func (k *instance) read(index int, extents []extent, weights io.ReaderAt) error {
	bigEndian := binary.NativeEndian.Uint16([]byte{0, 1}) == 1
	for _, e := range extents {
		data := k.memory[index].data[e.to:][:e.bytes]
		if n, err := weights.ReadAt(data, int64(e.from)); n < len(data) {
			return k.errorf("reading the weights: %v", err)
		}
		if bigEndian {
			for element := range slices.Chunk(data, e.size) {
				slices.Reverse(element)
			}
		}
	}
	return nil
}

// loadEmbedded is [instance.load] for a file within the program, whose pages it leaves out of memory.
func (k *instance) loadEmbedded(w *weightsFile, name, data string) error {
	if len(data) < leastMapped || !isFileBacked(data) {
		return k.load(w, name, strings.NewReader(data))
	}
	defer dropPages(data) // Linux also maps the pages around those that are read
	return k.load(w, name, passingReader(data))
}

// A passingReader lets go of the pages that it has read.
type passingReader string

func (r passingReader) ReadAt(to []byte, offset int64) (int, error) {
	n, err := strings.NewReader(string(r)).ReadAt(to, offset)
	if n > 0 {
		dropPages(string(r[max(offset-leastMapped, 0) : offset+int64(n)]))
	}
	return n, err
}

// shareWeights lets k use what another instance of its plan has loaded.
func (k *instance) shareWeights(other *instance) {
	k.attach(packedBuffer, other.memory[packedBuffer])
	k.attach(residentBuffer, other.memory[residentBuffer])
	k.packed = true
}
