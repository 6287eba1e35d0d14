/* Packs into a file, or runs with what such a file holds. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "dense.h"

enum { M = 8, K = 16, N = 64 };

static void trapped(int signal) {
	puts("trapped");
	exit(0);
}

int main(int argc, char **argv) {
	static float packed[DENSE_PACKED_LEN], scratch[DENSE_SCRATCH_LEN], a[M * K], b[K * N], out[M * N];
	for (int i = 0; i < M; i++)
		a[i * K + 2 * i] = 1; /* row i of out is row 2i of b */
	for (int i = 0; i < K * N; i++)
		b[i] = i;
	if (argv[1][0] == 'p') {
		dense_pack(packed, b);
		return fwrite(packed, sizeof packed, 1, fopen(argv[2], "wb")) != 1;
	}
	if (fread(packed, sizeof packed, 1, fopen(argv[2], "rb")) != 1)
		return 1;
	signal(SIGTRAP, trapped);
	dense_run(packed, scratch, a, out);
	int wrong = 0;
	for (int i = 0; i < M * N; i++)
		wrong += out[i] != b[i / N * 2 * N + i % N];
	printf("%d wrong\n", wrong);
}
