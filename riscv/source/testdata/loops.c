// Loops of many kinds for the auto-vectoriser.
#include <stddef.h>
#include <stdint.h>

_Noreturn void abort(void);

extern float helper(float);

#define LOOP for (size_t i = 0; i < n; i++)
#define MIXED(A, B)                                                                                       \
  void convert_##A##_##B(A *restrict a, const B *b, size_t n) { LOOP a[i] = b[i]; }                       \
  void fma_##A##_##B(A *restrict a, const B *b, const B *c, size_t n) { LOOP a[i] += (A)b[i] * c[i]; }    \
  A sum_##A##_##B(const B *b, size_t n) { A s = 0; LOOP s += b[i]; return s; }                            \
  void pick_##A##_##B(A *restrict a, const B *b, size_t n) { LOOP if (b[i] > 3) a[i] = a[i] / 3 + 1; }
#define ALL(T)                                                                                            \
  MIXED(T, int8_t) MIXED(T, uint16_t) MIXED(T, int64_t) MIXED(T, float)                                   \
  void gather_##T(T *restrict a, const T *b, const uint8_t *k, size_t n) { LOOP a[i] = b[k[i]]; }         \
  void scatter_##T(T *restrict a, const T *b, const int *k, size_t n) { LOOP a[k[i]] = b[i]; }            \
  void planes_##T(T *restrict a, const T *b, size_t n) { LOOP a[i] = b[3 * i] + b[3 * i + 1] * b[3 * i + 2]; } \
  void weave_##T(T *restrict a, const T *b, size_t n) { LOOP a[2 * i] = b[i], a[2 * i + 1] = i; }         \
  void reverse_##T(T *restrict a, const T *b, size_t n) { LOOP a[i] = b[n - i] - b[n - i - 1]; }          \
  T most_##T(const T *b, size_t n) { T m = 0; LOOP m = b[i] > m ? b[i] : m; return m; }                   \
  void block_##T(T *restrict a, const T *b) { for (int i = 0; i < 16; i++) a[i] = b[i ^ 1] + b[15 - i]; } \
  void calls_##T(T *restrict a, size_t n, int k) {                                                        \
    while (k--) { LOOP a[i] += k; if (helper(a[0]) < 0) abort(); LOOP a[i] *= a[i]; }                     \
  }

ALL(uint8_t) ALL(int16_t) ALL(int32_t) ALL(uint64_t) ALL(float) ALL(double)
