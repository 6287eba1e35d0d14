/* The loops of main.go with intrinsics, each at the LMUL that is fastest on the X60. */
#include <riscv_vector.h>

/* Only functions with such names are traced. */
#define TRACED(name) __asm__("main." #name) __attribute__((noinline))

void mark(void) TRACED(mark);
void saxpy(float a, const float *x, float *y, size_t n) TRACED(saxpy);
int dot(const int8_t *x, const int8_t *y, size_t n) TRACED(dot);
long find(const uint8_t *x, size_t n, uint8_t c) TRACED(find);

void mark(void) { __asm__ volatile("" ::: "memory"); }

void saxpy(float a, const float *x, float *y, size_t n) {
	for (size_t vl; n > 0; n -= vl, x += vl, y += vl) {
		vl = __riscv_vsetvl_e32m8(n);
		__riscv_vse32(y, __riscv_vfmacc(__riscv_vle32_v_f32m8(y, vl), a, __riscv_vle32_v_f32m8(x, vl), vl), vl);
	}
}

int dot(const int8_t *x, const int8_t *y, size_t n) {
	size_t all = __riscv_vsetvlmax_e32m8();
	vint32m8_t sum = __riscv_vmv_v_x_i32m8(0, all);
	for (size_t vl; n > 0; n -= vl, x += vl, y += vl) {
		vl = __riscv_vsetvl_e8m2(n);
		sum = __riscv_vwadd_wv_tu(sum, sum, __riscv_vwmul(__riscv_vle8_v_i8m2(x, vl), __riscv_vle8_v_i8m2(y, vl), vl), vl);
	}
	return __riscv_vmv_x(__riscv_vredsum(sum, __riscv_vmv_s_x_i32m1(0, 1), all));
}

long find(const uint8_t *x, size_t n, uint8_t c) {
	for (size_t i = 0, vl; i < n; i += vl) {
		vl = __riscv_vsetvl_e8m8(n - i);
		long lane = __riscv_vfirst(__riscv_vmseq(__riscv_vle8_v_u8m8(x + i, vl), c, vl), vl);
		if (lane >= 0)
			return i + lane;
	}
	return -1;
}

float floats[2 * 65536];
int8_t ints[2 * 65536];
uint8_t bytes[65536];
volatile long result;

int main(void) {
	for (size_t n = 4096; n <= 65536; n *= 16) {
		mark(), saxpy(2, floats, floats + n, n), mark();
		mark(), result = dot(ints, ints + n, n), mark();
		mark(), result = find(bytes, n, 1), mark();
	}
}
