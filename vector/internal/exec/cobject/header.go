package cobject

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rvasm/rvasm/obj/outfile"
	"github.com/rvasm/rvasm/vector"
	"github.com/rvasm/rvasm/vector/internal/exec"
	"github.com/rvasm/rvasm/vector/internal/tensor"
)

const headerStart = `/* %[1]s */

#ifndef RVASM_%[2]s_H
#define RVASM_%[2]s_H

%[4]s#include <stdint.h>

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
 * The functions need %[3]s. Each _dlpack form checks its tensors,
 * and returns null or a constant message that says what is wrong.
 *
`

const headerEnd = `
#ifdef __cplusplus
}
#endif

#endif
`

const promisedHalf = `
/* The same without asking Linux whether the machine has Zvfh, for a program that is compiled to need it. */
void %[1]s_pack_zvfh(void *packed);
#ifdef __riscv_zvfh
#define %[1]s_pack %[1]s_pack_zvfh
#endif
`

// A header gathers the declarations of an object's entries.
type header struct {
	bytes.Buffer
	*Object
	packParams, runParams []string // the names of the ports
}

func (h *header) printf(format string, args ...any) { fmt.Fprintf(&h.Buffer, format, args...) }

func (o *Object) header() []byte {
	h := &header{Object: o, packParams: o.params(o.PackPorts), runParams: o.params(o.Ports)}
	h.printf(headerStart, outfile.Marker+" "+o.generator.Signature(), o.Name, o.needs(), o.boolInclude())
	h.listPorts(o.PackPorts, h.packParams)
	h.listPorts(o.Ports, h.runParams)
	h.printf(" */\n")
	if o.isModel() {
		h.declareModel()
	} else {
		h.declareKernel()
	}
	h.printf(headerEnd)
	return h.Bytes()
}

// boolInclude includes stdbool.h only if a port needs it, since a C program may define a bool of its own.
func (o *Object) boolInclude() string {
	if slices.ContainsFunc(o.Ports, func(p exec.Port) bool { return p.Type == vector.Bool }) {
		return "#include <stdbool.h>\n"
	}
	return ""
}

// needs says in words what the machine must have.
func (o *Object) needs() string {
	if o.Variants[0].Target.Dialect == vector.THead {
		return "RVV 0.7.1"
	}
	if len(o.Variants[len(o.Variants)-1].Extensions) > 0 {
		return "RVV 1.0 with float16"
	}
	return "RVV 1.0"
}

func (h *header) listPorts(ports []exec.Port, params []string) {
	for i, p := range ports {
		h.printf(" *   %s: ", params[i])
		if h.isModel() {
			h.printf("%s, ", strings.ReplaceAll(h.label(p), "*", `\x2a`)) // a star could end the comment
		}
		h.printf("%s\n", h.Describe(p))
	}
}

// macro returns the name of one of the header's macros.
func (h *header) macro(name string) string { return strings.ToUpper(h.Name + "_" + name) }

func (h *header) declareKernel() {
	const floatSize = 4
	h.printf("\n/* The floats in the buffers that the caller provides. */\n")
	if h.hasPacking() {
		h.printf("#define %s %d\n", h.macro("packed_len"), tensor.CeilDiv(h.packedBytes(), floatSize))
	}
	h.printf("#define %s %d\n", h.macro("scratch_len"), tensor.CeilDiv(h.scratchBytes(), floatSize))
	buffers := "float *scratch"
	if h.hasPacking() {
		h.printf("\n/* Fills packed, which then serves any number of runs on cores whose vectors are no shorter. */\n")
		h.declare("void", h.packCall(), "float *packed", h.packParams, "")
		buffers = "const float *packed, " + buffers
	}
	h.printf("\n/* Computes out, which must overlap no other argument. Calls at once need a scratch each. */\n")
	h.declare("void", h.runCall(), buffers, h.runParams, "")
}

func (h *header) declareModel() {
	h.printf("\n/* The bytes in the buffers that the caller provides. Align them to %d. */\n", exec.AlignToLine(1))
	h.printf("#define %s %d\n", h.macro("packed_size"), exec.AlignToLine(h.packedBytes()))
	h.printf("#define %s %d\n", h.macro("scratch_size"), exec.AlignToLine(h.scratchBytes()))
	h.printf("\n/* Fills packed, which then serves any number of runs on cores whose vectors are no shorter. */\n")
	h.printf("void %s_pack(void *packed);\n", h.Name)
	if h.hasHalf() {
		h.printf(promisedHalf, h.Name)
	}

	h.printf("\n/*\n * Computes the outputs, and returns 0 or the number of a failure. Calls at the same time need a\n")
	h.printf(" * scratch each. An output must overlap no other argument, unless it is listed as in place.\n")
	lengths := ""
	for i, a := range h.openAxes() {
		h.printf(" *   lengths[%d]: axis %d of %s\n", i, a.axis, h.paramOf(a.port))
		lengths = ", const int64_t *lengths"
	}
	for i, p := range h.Ports {
		for _, input := range p.InPlace {
			h.printf(" *   in place: %s may be %s\n", h.runParams[i], h.runParams[input])
		}
	}
	h.printf(" */\n")
	h.declare("int", h.runCall(), "const void *packed, void *scratch", h.runParams, lengths)
	h.printf("\n/* Returns the message of a failure. */\nconst char *%s_error(int failure);\n", h.Name)
	h.defineLengths()
}

// paramOf returns the name of an input's parameter.
func (h *header) paramOf(input exec.Port) string {
	for i, p := range h.Ports {
		if p.Name == input.Name {
			return h.runParams[i]
		}
	}
	return ""
}

// defineLengths defines a macro for each open axis of an output.
func (h *header) defineLengths() {
	comment := "\n/* The length of an output's axis, as the last run with that scratch left it. */\n"
	for i, p := range h.Ports {
		for axis, v := range p.Open {
			if p.Output && v != tensor.Fixed {
				name := h.macro(fmt.Sprint(h.runParams[i], "_dim", axis))
				h.printf("%s#define %s(scratch) (((const int64_t *)(scratch))[%d])\n", comment, name, v)
				comment = ""
			}
		}
	}
}

// declare declares both forms of a call. Only the plain one has the last parameter.
func (h *header) declare(result string, c call, buffers string, params []string, last string) {
	var plain, checked strings.Builder
	for i, p := range c.ports {
		pointee := elementType(p.Type)
		if !p.Output {
			pointee = "const " + pointee
		}
		fmt.Fprintf(&plain, ", %s *%s", pointee, params[i])
		fmt.Fprintf(&checked, ", const %s_tensor *%s", h.Name, params[i])
	}
	h.printf("%s %s(%s%s%s);\n", result, c.name, buffers, &plain, last)
	h.printf("const char *%s_dlpack(%s%s);\n", c.name, buffers, &checked)
}

func elementType(t tensor.Type) string {
	switch t {
	case vector.Bool:
		return "bool"
	case vector.Float16:
		return "uint16_t"
	case vector.Float32:
		return "float"
	case vector.Float64:
		return "double"
	}
	return t.String() + "_t"
}

// label returns how messages name a port. Those of a model have any text for names.
func (o *Object) label(p exec.Port) string {
	if o.isModel() {
		return strconv.QuoteToASCII(p.Name)
	}
	return p.Name
}

// params returns distinct names in C for the ports. A model's have a prefix, since
// the name of a tensor might be a keyword or one of the caller's macros.
func (o *Object) params(ports []exec.Port) []string {
	names := make([]string, len(ports))
	for i, p := range ports {
		names[i] = p.Name
		if o.isModel() {
			prefix := "in_"
			if p.Output {
				prefix = "out_"
			}
			names[i] = strings.ToLower(strings.Join(exec.Words(prefix+p.Name), "_"))
		}
	}
	return exec.Distinct(names)
}
