package centry

import (
	"fmt"
	"strings"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector/internal/steps"
)

const headerStart = `/* %[1]s */

#ifndef RVASM_%[2]s_H
#define RVASM_%[2]s_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* This is DLTensor if dlpack.h has been included, and otherwise has its layout. */
#ifdef DLPACK_DLPACK_H_
typedef DLTensor %[2]s_tensor;
#else
typedef struct {
	void *data;
	struct { int32_t device_type, device_id; } device; /* the CPU is {1, 0} */
	int32_t ndim;
	struct { uint8_t code, bits; uint16_t lanes; } dtype; /* float32 is {2, 32, 1} */
	int64_t *shape;
	int64_t *strides; /* in elements; null for row-major order */
	uint64_t byte_offset;
} %[2]s_tensor;
#endif

/*
 * The functions need RVV 1.0. Each _dlpack form checks its tensors, and returns
 * null, or without running a constant message that says what is wrong.
 *
`

const headerEnd = `
#ifdef __cplusplus
}
#endif

#endif
`

// Header returns the declarations of the entries.
func (k Kernel) Header() []byte {
	b := fmt.Appendf(nil, headerStart, outfile.Marker+" "+outfile.Kernel.Signature(), k.Name)
	for _, t := range k.Tensors {
		b = fmt.Appendf(b, " *   %s: %s\n", t.Name, t.Description)
	}
	b = append(b, " */\n\n/* The floats in the buffers that the caller provides. */\n"...)
	entries := k.entries()
	for _, buffer := range entries[len(entries)-1].buffers {
		if buffer < steps.FirstTensor { // at least one, since C has no empty arrays
			b = fmt.Appendf(b, "#define %s_LEN %d\n", strings.ToUpper(k.Name+"_"+k.nameOf(buffer)), max(k.elements(buffer), 1))
		}
	}
	for _, e := range entries {
		doc := "Computes out, which must overlap no other argument. Calls at the same time need a scratch each."
		if e.packs {
			doc = "Fills packed, which then serves any number of runs on this machine."
		}
		b = fmt.Appendf(b, "\n/* %s */\nvoid %s(%s);\nconst char *%[2]s_dlpack(%[4]s);\n", doc, e.name, k.params(e, false), k.params(e, true))
	}
	return append(b, headerEnd...)
}

func (k Kernel) nameOf(buffer int) string {
	switch buffer {
	case steps.Packed:
		return "packed"
	case steps.Scratch:
		return "scratch"
	}
	return k.Tensors[buffer-steps.FirstTensor].Name
}

func (k Kernel) params(e entry, dlpack bool) string {
	params := make([]string, len(e.buffers))
	for i, buffer := range e.buffers {
		typ := "const float"
		switch {
		case dlpack && buffer >= steps.FirstTensor:
			typ = "const " + k.Name + "_tensor"
		case buffer == steps.Scratch, buffer == steps.Packed && e.packs, buffer == steps.FirstTensor+len(k.Tensors)-1:
			typ = "float"
		}
		params[i] = typ + " *" + k.nameOf(buffer)
	}
	return strings.Join(params, ", ")
}
