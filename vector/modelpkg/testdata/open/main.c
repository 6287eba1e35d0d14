/* Calls the open model through both of its entries. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net.h"

enum { WIDTH = 1 << 15 };

static void *packed, *scratch;
static int64_t ids[8];
static bool mask[8], kept[8];
static float state[WIDTH];
static int8_t ones[9];

static void run(int64_t count, int64_t masked) {
	int failure = net_run(packed, scratch, ids, mask, state, state, kept, ones, NULL, (int64_t[]){count, masked});
	if (failure)
		puts(net_error(failure));
	else
		printf("next %g %g, kept %d, ones %d of %d\n", state[0], state[WIDTH - 1],
		       (int)NET_OUT_KEPT_DIM0(scratch), (int)NET_OUT_ONES_DIM0(scratch), ones[0]);
}

#define TENSOR(p, code, bits, ...) \
	{.data = p, .device = {1, 0}, .dtype = {code, bits, 1}, .shape = (int64_t[]){__VA_ARGS__}, \
	 .ndim = sizeof((int64_t[]){__VA_ARGS__}) / 8}

/* Runs on three ids, after one change to the tensors. */
#define TRY(change) do { \
	net_tensor t[] = {TENSOR(ids, 0, 64, 3), TENSOR(mask, 6, 8, 3), TENSOR(state, 2, 32, WIDTH), \
	                  TENSOR(kept, 6, 8, 2), TENSOR(ones, 0, 8, 9), TENSOR(NULL, 2, 32, 0, 3)}; \
	change; \
	const char *problem = net_run_dlpack(packed, scratch, t, t + 1, t + 2, t + 2, t + 3, t + 4, t + 5); \
	puts(problem ? problem : "ok"); \
} while (0)

int main(void) {
	packed = aligned_alloc(64, NET_PACKED_SIZE);
	scratch = memset(aligned_alloc(64, NET_SCRATCH_SIZE), 0xff, NET_SCRATCH_SIZE);
	net_pack(packed);
	for (int i = 0; i < WIDTH; i++)
		state[i] = 1;
	ids[0] = 3, ids[1] = 2, ids[2] = 3;
	run(3, 3);
	for (int i = 0; i < WIDTH; i++)
		state[i] = 4;
	ids[0] = 1, ids[7] = -1;
	ids[5] = 4, ids[6] = 1;
	run(8, 8);
	run(3, 4);
	run(9, 9);
	ids[2] = 9;
	run(3, 3);

	ids[2] = 0;
	int64_t stride = 1;
	TRY(t[1].strides = &stride);
	TRY(t[0].dtype.bits = 32);
	TRY(t[3].shape[0] = 3);
	stride = 2;
	TRY(t[1].strides = &stride);
	TRY(ids[1] = -10);

	memset(packed, 0, NET_PACKED_SIZE);
	run(1, 1);
}
