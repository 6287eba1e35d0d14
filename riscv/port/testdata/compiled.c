#include <riscv_vector.h>
#include <stddef.h>
#include <stdint.h>

float dot(const float *x, const float *y, size_t n) {
  size_t most = __riscv_vsetvlmax_e32m4();
  vfloat32m4_t sum = __riscv_vfmv_v_f_f32m4(0, most);
  for (size_t vl; n > 0; n -= vl, x += vl, y += vl) {
    vl = __riscv_vsetvl_e32m4(n);
    sum = __riscv_vfmacc_vv_f32m4_tu(sum, __riscv_vle32_v_f32m4(x, vl), __riscv_vle32_v_f32m4(y, vl), vl);
  }
  return __riscv_vfmv_f(__riscv_vfredusum(sum, __riscv_vfmv_s_f_f32m1(0, 1), most)) * 0.3f;
}

static const int32_t weights[5] = {3, 1, 4, 1, 5};

__attribute__((noinline)) static int32_t weight(size_t i) { return weights[i % 5]; }

// Five groups of eight registers live across a call, so they are spilled, by an amount that depends on VLEN.
void spill(int32_t *x, size_t n) {
  for (size_t vl; n > 0; n -= vl, x += vl) {
    vl = __riscv_vsetvl_e32m8(n);
    vint32m8_t a = __riscv_vle32_v_i32m8(x, vl), b = __riscv_vmul(a, a, vl), c = __riscv_vmul(a, b, vl);
    vint32m8_t d = __riscv_vxor(b, c, vl), e = __riscv_vsub(d, a, vl);
    int32_t w = weight(n - n + (x == NULL) + 2);
    __asm__ volatile("" ::: "v0", "v8", "v16", "v24", "memory");
    a = __riscv_vadd(__riscv_vadd(__riscv_vmacc(a, w, b, vl), c, vl), __riscv_vadd(d, e, vl), vl);
    __riscv_vse32(x, a, vl);
  }
}

// The frame is large, over-aligned, and has its address taken.
int64_t histogram(const uint8_t *p, size_t n) {
  _Alignas(64) volatile int32_t counts[2048];
  for (int i = 0; i < 256; i++) counts[8 * i] = 0;
  for (size_t i = 0; i < n; i++) counts[8 * p[i]] += weight(i);
  int64_t sum = (uintptr_t)counts % 64;
  for (int i = 0; i < 256; i++) sum += i * counts[8 * i];
  return sum;
}

// These fill the integer registers, the floating-point ones, and then the stack.
double many(int8_t a, uint8_t b, int16_t c, uint16_t d, int32_t e, uint32_t f, _Bool g, float f0, float f1, float f2,
            float f3, float f4, float f5, float f6, double f7, float f8, int64_t h, double f9, int8_t i) {
  return a + 2 * b + 3 * c + 4 * d + 5.0 * e + (f == 0x80000000u) + 7 * g + f0 + f1 + f2 + f3 + f4 + f5 + f6 + 8 * f7 +
         9 * f8 + 10 * h + 11 * f9 + 12 * i;
}

#include "crowded.c"
