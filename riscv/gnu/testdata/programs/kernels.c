// Loops for the vectoriser, with jump tables, thread-local variables and other things that need relocations.
#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000 };

_Thread_local int seen = 5;
static _Thread_local long hidden;
static atomic_int total;
static float x[N], y[N];
static short h[N];
int table[64];
extern int absent(void) __attribute__((weak));

__attribute__((noinline)) int located(int n) { return n * 3 + seen; } // addr2line must find this line

__attribute__((noinline)) static void axpy(float a, int n) {
	for (int i = 0; i < n; i++) y[i] += a * x[i];
}

__attribute__((noinline)) static long squares(int n) {
	long sum = 0;
	for (int i = 0; i < n; i++) sum += h[i] > 0 ? h[i] * h[i] : -1;
	return sum;
}

__attribute__((noinline)) static long choose(int n) {
	switch (n) {
	case 0: return 0x123456789abcdef;
	case 1: return seen++;
	case 2: return hidden += 2;
	case 3: return table[n] = 9;
	case 4: return located(n);
	case 5: return (long)sqrt(n * 1e6);
	case 7: return absent ? absent() : -7;
	}
	return 0;
}

static double add(int n, ...) {
	va_list args;
	double sum = 0;
	for (va_start(args, n); n > 0; n--) sum += va_arg(args, double);
	va_end(args);
	return sum;
}

static void *work(void *arg) {
	seen += (long)arg;
	atomic_fetch_add(&total, seen + hidden);
	return NULL;
}

static int descending(const void *a, const void *b) { return *(int *)b - *(int *)a; }

__attribute__((constructor)) static void prepare(void) {
	for (int i = 0; i < N; i++) x[i] = i, y[i] = 1, h[i] = i % 200 - 50;
}

int main(int argc, char **argv) {
	static void *const labels[] = {&&even, &&odd};
	long sum = 0;
	axpy(2, N * argc);
	for (int i = 0; i < 8 * argc; i++) sum += choose(i);
	pthread_t thread;
	pthread_create(&thread, NULL, work, (void *)10);
	pthread_join(thread, NULL);
	qsort(table, 64, sizeof(int), descending);
	__asm__ volatile("1: addi %0, %0, 1; bltz %0, 1b" : "+r"(sum));
	goto *labels[argc & 1];
even:
	return 1;
odd:
	printf("%g %ld %ld %d %d %g\n", y[N - 1], squares(N * argc), sum, total, table[0], add(2, 0.5, 2.25));
	return 0;
}
