/* Calls the kernels that the test generates beside it. Standard input has their
 * inputs, and the outputs go to the file argv[1]. */
#ifdef WITH_DLPACK
#include <dlpack/dlpack.h>
#endif
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conv.h"
#include "many.h"

static float *input(size_t n) {
	float *x = malloc(n * sizeof *x);
	if (fread(x, sizeof *x, n, stdin) != n)
		abort();
	return x;
}

#define TENSOR(p, ...) \
	{.data = p, .device = {1, 0}, .dtype = {2, 32, 1}, .shape = (int64_t[]){__VA_ARGS__}, .ndim = sizeof((int64_t[]){__VA_ARGS__}) / 8}

static void say(const char *message) { puts(message ? message : "ok"); }

enum { OUT = 1 * 4 * 5 * 24 };

static void convolve(FILE *results) {
	static float packed[CONV_PACKED_LEN], scratch[CONV_SCRATCH_LEN], raw[OUT], checked[OUT + 2];
	conv_tensor image = TENSOR(input(9 * 10 * 8), 1, 9, 10, 8), out = TENSOR(checked, 1, 4, 5, 24), bad;
	conv_tensor weights = TENSOR(input(24 * 8 * 9), 24, 8, 3, 3), bias = TENSOR(input(24), 24);

	/* The compiler keeps these where a callee must preserve them. */
	register long kept __asm__("s2") = 42;
	register double also __asm__("fs2") = 1.5;
	__asm__ volatile("" : "+r"(kept), "+f"(also));
	conv_pack(packed, weights.data, bias.data);
	conv_run(packed, scratch, image.data, raw);
	__asm__ volatile("" : "+r"(kept), "+f"(also));
	fwrite(raw, sizeof raw, 1, results);

	memset(packed, 0, sizeof packed);
	out.byte_offset = 8;
	out.strides = (int64_t[]){7, 120, 24, 1};
	say(conv_pack_dlpack(packed, &weights, &bias));
	say(conv_run_dlpack(packed, scratch, &image, &out));
	if (kept != 42 || also != 1.5 || memcmp(raw, checked + 2, sizeof raw))
		abort();

#define TRY(change) bad = image, bad.change, say(conv_run_dlpack(packed, scratch, &bad, &out))
	TRY(ndim = 3);
	TRY(dtype.bits = 64);
	TRY(device.device_type = 2);
	TRY(shape = ((int64_t[]){1, 9, 11, 8}));
	TRY(strides = ((int64_t[]){720, 10, 1, 90}));
	TRY(byte_offset = 2);
	TRY(data = NULL);
	say(conv_run_dlpack(packed, scratch, &image, NULL));
	say(conv_pack_dlpack(NULL, &weights, &bias));
}

/* It has more arguments than there are registers for. */
static void multiply(FILE *results) {
	static float scratch[MANY_SCRATCH_LEN], raw[35], checked[35];
	many_tensor a = TENSOR(input(15), 3, 5), b = TENSOR(input(21), 7, 3), out = TENSOR(checked, 5, 7), o[7];
	int64_t shape[] = {5, 7};
	for (int i = 0; i < 7; i++)
		o[i] = out, o[i].data = input(35), o[i].shape = shape;
	many_run(scratch, a.data, b.data, o[0].data, o[1].data, o[2].data, o[3].data, o[4].data, o[5].data, o[6].data, raw);
	say(many_run_dlpack(scratch, &a, &b, o, o + 1, o + 2, o + 3, o + 4, o + 5, o + 6, &out));
	if (memcmp(raw, checked, sizeof raw))
		abort();
	fwrite(raw, sizeof raw, 1, results);
}

int main(int argc, char **argv) {
	FILE *results = fopen(argv[argc - 1], "wb");
	convolve(results);
	multiply(results);
	return fclose(results);
}
