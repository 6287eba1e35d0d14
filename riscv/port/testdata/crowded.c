#include <stddef.h>
#include <stdint.h>

#define EACH(m) m(0) m(1) m(2) m(3) m(4) m(5) m(6) m(7) m(8) m(9) m(10) m(11) m(12) m(13) m(14) m(15) \
  m(16) m(17) m(18) m(19) m(20) m(21) m(22) m(23) m(24) m(25) m(26) m(27) m(28) m(29)

static uint64_t twice(uint64_t x) { return 2 * x; }
static uint64_t square(uint64_t x) { return x * x; }
static uint64_t (*const maps[])(uint64_t) = {twice, square, twice};

// This takes every register, and has a jump table and a call by way of a table.
uint64_t crowded(uint64_t x, size_t n) {
#define DECLARE(i) uint64_t v##i = x + i;
  EACH(DECLARE)
  for (size_t k = 0; k < n; k++) {
#define MIX(i) v##i += x >> 3, x = (x ^ v##i) + (v##i < k ? v##i : k);
    EACH(MIX)
    switch (x % 7) {
    case 0: v0 += v7; break;
    case 1: v1 ^= v8; break;
    case 2: v2 -= v9; break;
    case 3: v3 *= 3; break;
    case 4: v4 >>= 1; break;
    case 5: v5 = maps[k % 3](v5);
    }
  }
  return x;
}

// Its table shares gcc's section anchor with maps.
int other(int i) {
  static const void *const labels[] = {&&one, &&two};
  goto *labels[i];
one: return 1;
two: return 2;
}
