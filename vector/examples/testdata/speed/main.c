/* The examples with intrinsics, by the same methods, for any VLEN and any alignment.
   Each has the LMUL that is fastest on the X60, and hex and dot load a strip ahead. */
#include <riscv_vector.h>

/* Only functions with such names are traced. */
#define TRACED(name) __asm__("main." #name) __attribute__((noinline))

void mark(void) TRACED(mark);
void base64(uint8_t *dst, const uint8_t *src, size_t n) TRACED(base64);
void hex(uint8_t *dst, const uint8_t *src, size_t n) TRACED(hex);
int utf8(const uint8_t *text, size_t n) TRACED(utf8);
int dot(const int8_t *x, const int8_t *y, size_t n) TRACED(dot);
void grey(uint8_t *dst, const uint8_t *rgb, size_t n) TRACED(grey);
void chacha20(uint8_t *dst, const uint8_t *src, size_t n, const uint8_t *key, const uint8_t *nonce, uint32_t counter)
	TRACED(chacha20);

void mark(void) { __asm__ volatile("" ::: "memory"); }

#define INLINE static inline __attribute__((always_inline))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define BYTES __riscv_vsetvlmax_e8m1()

/* A gather over four registers takes four times as long as four gathers over one. */
INLINE vuint8m4_t lookup(vuint8m1_t table, vuint8m4_t index) {
#define PIECE(i) __riscv_vrgather(table, __riscv_vget_u8m1(index, i), BYTES)
	return __riscv_vcreate_v_u8m1_u8m4(PIECE(0), PIECE(1), PIECE(2), PIECE(3));
}

/* shuffle numbers the bytes of words that are picked from records of three bytes. */
INLINE vuint8m1_t shuffle(uint32_t picks) {
	size_t vl = __riscv_vsetvlmax_e32m1();
	return __riscv_vreinterpret_u8m1(__riscv_vadd(__riscv_vmul(__riscv_vid_v_u32m1(vl), 0x03030303, vl), picks, vl));
}

/* records loads n records, of which each register takes at most per. */
INLINE vuint32m4_t records(const uint8_t *src, size_t n, size_t per, vuint8m1_t order) {
	size_t n0 = MIN(n, per), n1 = MIN(n - n0, per), n2 = MIN(n - n0 - n1, per), n3 = n - n0 - n1 - n2;
	vuint8m1_t a = __riscv_vle8_v_u8m1(src, 3 * n0), b = __riscv_vle8_v_u8m1(src + 3 * per, 3 * n1);
	vuint8m1_t c = __riscv_vle8_v_u8m1(src + 6 * per, 3 * n2), d = __riscv_vle8_v_u8m1(src + 9 * per, 3 * n3);
#define WORDS(x) __riscv_vrgather(x, order, BYTES)
	return __riscv_vreinterpret_u32m4(__riscv_vcreate_v_u8m1_u8m4(WORDS(a), WORDS(b), WORDS(c), WORDS(d)));
}

INLINE void base64_strip(uint8_t *dst, vuint32m4_t words, size_t vl, vuint8m1_t offsets, vuint16m4_t right,
                         vuint16m4_t left) {
	vuint16m4_t even = __riscv_vreinterpret_u16m4(__riscv_vand(words, 0x0fc0fc00, vl));
	vuint16m4_t odd = __riscv_vreinterpret_u16m4(__riscv_vand(words, 0x003f03f0, vl));
	vuint16m4_t both = __riscv_vsaddu(__riscv_vmulhu(even, right, 2 * vl), __riscv_vmul(odd, left, 2 * vl), 2 * vl);
	vuint8m4_t digits = __riscv_vreinterpret_u8m4(both);
	vuint8m4_t no_capital = __riscv_vminu(__riscv_vssubu(digits, 25, 4 * vl), 1, 4 * vl);
	vuint8m4_t run = __riscv_vmaxu(no_capital, __riscv_vssubu(digits, 50, 4 * vl), 4 * vl);
	__riscv_vse8(dst, __riscv_vadd(digits, lookup(offsets, run), 4 * vl), 4 * vl);
}

void base64(uint8_t *dst, const uint8_t *src, size_t n) {
	static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	static const uint8_t table[] = {65, 71, 252, 252, 252, 252, 252, 252, 252, 252, 252, 252, 237, 240};
	size_t per = __riscv_vsetvlmax_e32m1(), all = 4 * per, groups = n / 3, rest = n % 3;
	vuint8m1_t offsets = __riscv_vle8_v_u8m1(table, 14), order = shuffle(0x01020001);
	vuint16m4_t right = __riscv_vreinterpret_u16m4(__riscv_vmv_v_x_u32m4(0x04000040, all));
	vuint16m4_t left = __riscv_vreinterpret_u16m4(__riscv_vmv_v_x_u32m4(0x01000010, all));
	for (; groups >= all; groups -= all, src += 3 * all, dst += 4 * all)
		base64_strip(dst, records(src, all, per, order), all, offsets, right, left);
	if (groups > 0)
		base64_strip(dst, records(src, groups, per, order), groups, offsets, right, left);
	src += 3 * groups, dst += 4 * groups;
	if (rest > 0) {
		unsigned bits = src[0] << 10 | (rest == 2 ? src[1] << 2 : 0);
		dst[0] = letters[bits >> 12], dst[1] = letters[bits >> 6 & 63];
		dst[2] = rest == 2 ? letters[bits & 63] : '=', dst[3] = '=';
	}
}

INLINE vuint8m8_t hex_pairs(vuint8m4_t high, vuint8m4_t low, vuint8m1_t digits, size_t vl) {
	vuint8m4_t first = lookup(digits, high), second = lookup(digits, low);
	return __riscv_vreinterpret_u8m8(__riscv_vwmaccu(__riscv_vwaddu_vv(first, second, vl), 255, second, vl));
}

void hex(uint8_t *dst, const uint8_t *src, size_t n) {
	vuint8m1_t digits = __riscv_vle8_v_u8m1((const uint8_t *)"0123456789abcdef", 16);
	size_t all = __riscv_vsetvlmax_e8m4();
	if (n >= 2 * all) {
		for (vuint8m4_t x = __riscv_vle8_v_u8m4(src, all); n >= 2 * all; n -= all, src += all, dst += 2 * all) {
			vuint8m4_t high = __riscv_vsrl(x, 4, all), low = __riscv_vand(x, 15, all);
			x = __riscv_vle8_v_u8m4(src + all, all);
			vuint8m8_t pairs = hex_pairs(high, low, digits, all);
			__riscv_vse8(dst, __riscv_vget_u8m4(pairs, 0), all);
			__riscv_vse8(dst + all, __riscv_vget_u8m4(pairs, 1), all);
		}
	}
	for (size_t vl; n > 0; n -= vl, src += vl, dst += 2 * vl) {
		vl = __riscv_vsetvl_e8m4(n);
		vuint8m4_t x = __riscv_vle8_v_u8m4(src, vl);
		__riscv_vse8(dst, hex_pairs(__riscv_vsrl(x, 4, vl), __riscv_vand(x, 15, vl), digits, vl), 2 * vl);
	}
}

INLINE vuint8m4_t wrong(const uint8_t *p, size_t vl, vuint8m1_t t0, vuint8m1_t t1, vuint8m1_t t2) {
	vuint8m4_t second = __riscv_vle8_v_u8m4(p, vl), first = __riscv_vle8_v_u8m4(p - 1, vl);
	vuint8m4_t third = __riscv_vssubu(__riscv_vle8_v_u8m4(p - 2, vl), 0x60, vl);
	vuint8m4_t fourth = __riscv_vssubu(__riscv_vle8_v_u8m4(p - 3, vl), 0x70, vl);
	vuint8m4_t expected = __riscv_vand(__riscv_vmaxu(third, fourth, vl), 0x80, vl);
	vuint8m4_t i = __riscv_vsrl(first, 4, vl), j = __riscv_vand(first, 15, vl), k = __riscv_vsrl(second, 4, vl);
	vuint8m4_t a = lookup(t0, i), b = lookup(t1, j), c = lookup(t2, k);
	return __riscv_vxor(__riscv_vand(__riscv_vand(a, b, vl), c, vl), expected, vl);
}

int utf8(const uint8_t *text, size_t n) {
	static const uint8_t tables[3][16] = {
		{2, 2, 2, 2, 2, 2, 2, 2, 128, 128, 128, 128, 5, 1, 25, 97},
		{207, 135, 131, 131, 163, 227, 227, 227, 227, 227, 227, 227, 227, 243, 227, 227},
		{1, 1, 1, 1, 1, 1, 1, 1, 206, 174, 182, 182, 1, 1, 1, 1},
	};
	for (size_t vl;; n -= vl, text += vl) {
		if (n == 0)
			return 1;
		vl = __riscv_vsetvl_e8m8(n);
		long lane = __riscv_vfirst(__riscv_vmsgtu(__riscv_vle8_v_u8m8(text, vl), 0x7f, vl), vl);
		if (lane >= 0) {
			n -= lane, text += lane;
			break;
		}
	}
	if (n >= 3 && (text[n - 1] >= 0xc0 || text[n - 2] >= 0xe0 || text[n - 3] >= 0xf0))
		return 0;
	vuint8m1_t t0 = __riscv_vle8_v_u8m1(tables[0], 16), t1 = __riscv_vle8_v_u8m1(tables[1], 16);
	vuint8m1_t t2 = __riscv_vle8_v_u8m1(tables[2], 16);
	uint8_t head[6] = {0, 0, 0, text[0], n > 1 ? text[1] : 0, n > 2 ? text[2] : 0};
	size_t all = __riscv_vsetvlmax_e8m4();
	vuint8m4_t worst = __riscv_vmv_v_v_u8m4_tu(__riscv_vmv_v_x_u8m4(0, all), wrong(head + 3, 3, t0, t1, t2), 3);
	for (size_t i = 3, vl; i < n; i += vl) {
		vl = __riscv_vsetvl_e8m4(n - i);
		worst = __riscv_vmaxu_tu(worst, worst, wrong(text + i, vl, t0, t1, t2), vl);
	}
	return __riscv_vfirst(__riscv_vmsne(worst, 0, all), all) < 0;
}

int dot(const int8_t *x, const int8_t *y, size_t n) {
	size_t all = __riscv_vsetvlmax_e32m8();
	vint32m8_t sum = __riscv_vmv_v_x_i32m8(0, all);
	if (n >= 3 * all) {
		vint8m2_t a = __riscv_vle8_v_i8m2(x, all), b = __riscv_vle8_v_i8m2(y, all);
		for (; n >= 3 * all; n -= 2 * all, x += 2 * all, y += 2 * all) {
			vint8m2_t c = __riscv_vle8_v_i8m2(x + all, all), d = __riscv_vle8_v_i8m2(y + all, all);
			sum = __riscv_vwadd_wv(sum, __riscv_vwmul(a, b, all), all);
			a = __riscv_vle8_v_i8m2(x + 2 * all, all), b = __riscv_vle8_v_i8m2(y + 2 * all, all);
			sum = __riscv_vwadd_wv(sum, __riscv_vwmul(c, d, all), all);
		}
		sum = __riscv_vwadd_wv(sum, __riscv_vwmul(a, b, all), all);
		n -= all, x += all, y += all;
	}
	for (size_t vl; n > 0; n -= vl, x += vl, y += vl) {
		vl = __riscv_vsetvl_e8m2(n);
		vint16m4_t products = __riscv_vwmul(__riscv_vle8_v_i8m2(x, vl), __riscv_vle8_v_i8m2(y, vl), vl);
		sum = __riscv_vwadd_wv_tu(sum, sum, products, vl);
	}
	return __riscv_vmv_x(__riscv_vredsum(sum, __riscv_vmv_s_x_i32m1(0, 1), all));
}

INLINE void grey_strip(uint8_t *dst, vuint32m8_t rgbb, size_t vl) {
	const uint32_t red = 19595, green = 38470, blue = 7471;
	vuint32m8_t gbb = __riscv_vmulhu(rgbb, 1 << 24, vl), bb = __riscv_vmulhu(rgbb, 1 << 16, vl);
	vuint32m8_t sum = __riscv_vmul(rgbb, 257 * red, vl);
	sum = __riscv_vmacc(sum, 257 * (green - 256 * red), gbb, vl);
	sum = __riscv_vmacc(sum, blue - 256 * 257 * green, bb, vl);
	__riscv_vse8(dst, __riscv_vnsrl(__riscv_vnclipu(sum, 16, __RISCV_VXRM_RNU, vl), 8, vl), vl);
}

void grey(uint8_t *dst, const uint8_t *rgb, size_t n) {
	size_t per = __riscv_vsetvlmax_e32m1(), half = 4 * per;
	vuint8m1_t order = shuffle(0x02020100);
	for (; n >= 2 * half; n -= 2 * half, rgb += 6 * half, dst += 2 * half) {
		vuint32m4_t low = records(rgb, half, per, order), high = records(rgb + 3 * half, half, per, order);
		grey_strip(dst, __riscv_vcreate_v_u32m4_u32m8(low, high), 2 * half);
	}
	for (size_t vl; n > 0; n -= vl, rgb += 3 * vl, dst += vl) {
		vl = MIN(n, half);
		grey_strip(dst, __riscv_vlmul_ext_u32m8(records(rgb, vl, per, order)), vl);
	}
}

INLINE vuint32m1_t rotate(vuint32m1_t x, int n, size_t vl) {
	return __riscv_vmacc(__riscv_vsrl(x, 32 - n, vl), 1u << n, x, vl);
}

#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15)
#define SUM(a, b) x##a = __riscv_vadd(x##a, x##b, vl);
#define MIX(d, a, n) x##d = rotate(__riscv_vxor(x##d, x##a, vl), n, vl);
#define STEP(a0, a1, a2, a3, b0, b1, b2, b3, d0, d1, d2, d3, n) \
	SUM(a0, b0) SUM(a1, b1) SUM(a2, b2) SUM(a3, b3) MIX(d0, a0, n) MIX(d1, a1, n) MIX(d2, a2, n) MIX(d3, a3, n)
#define ROUND(b0, b1, b2, b3, c0, c1, c2, c3, d0, d1, d2, d3) \
	STEP(0, 1, 2, 3, b0, b1, b2, b3, d0, d1, d2, d3, 16) STEP(c0, c1, c2, c3, d0, d1, d2, d3, b0, b1, b2, b3, 12) \
	STEP(0, 1, 2, 3, b0, b1, b2, b3, d0, d1, d2, d3, 8) STEP(c0, c1, c2, c3, d0, d1, d2, d3, b0, b1, b2, b3, 7)

void chacha20(uint8_t *dst, const uint8_t *src, size_t n, const uint8_t *key, const uint8_t *nonce, uint32_t counter) {
	uint32_t initial[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574}, stream[32 * 16];
	__riscv_vse8((uint8_t *)(initial + 4), __riscv_vle8_v_u8m2(key, 32), 32);
	__riscv_vse8((uint8_t *)(initial + 13), __riscv_vle8_v_u8m1(nonce, 12), 12);
	for (size_t size; n > 0; n -= size, src += size, dst += size) {
		size = MIN(n, sizeof stream);
		for (size_t i = 0, blocks = (size + 63) / 64, vl; i < blocks; i += vl, counter += vl) {
			vl = __riscv_vsetvl_e32m1(blocks - i);
			vuint32m1_t counters = __riscv_vadd(__riscv_vid_v_u32m1(vl), counter, vl);
#define START(j) vuint32m1_t x##j = j == 12 ? counters : __riscv_vmv_v_x_u32m1(initial[j], vl);
			EACH(START)
			for (int k = 0; k < 10; k++) {
				ROUND(4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
				ROUND(5, 6, 7, 4, 10, 11, 8, 9, 15, 12, 13, 14)
			}
#define FINISH(j) \
	x##j = j == 12 ? __riscv_vadd(x##j, counters, vl) : __riscv_vadd(x##j, initial[j], vl); \
	__riscv_vsse32(stream + 16 * i + j, 64, x##j, vl);
			EACH(FINISH)
		}
		for (size_t i = 0, vl; i < size; i += vl) {
			vl = __riscv_vsetvl_e8m8(size - i);
			vuint8m8_t x = __riscv_vle8_v_u8m8(src + i, vl), y = __riscv_vle8_v_u8m8((uint8_t *)stream + i, vl);
			__riscv_vse8(dst + i, __riscv_vxor(x, y, vl), vl);
		}
	}
}

enum { MOST = 65536 };
uint8_t in[2 * MOST], out[2 * MOST], text[MOST];

int printf(const char *, ...);

/* report prints a hash of a result, for the test to compare with that of main.go. */
static void report(size_t n, uint32_t hash) {
	for (size_t i = 0; i < n; i++)
		hash = hash * 31 + out[i];
	printf("%u\n", hash);
}

int main(void) {
	for (size_t i = 0; i < sizeof in; i++)
		in[i] = i * i >> 5;
	for (size_t i = 0; i < sizeof text; i++)
		text[i] = "\u00e9t\u00e9 \u20ac \U0001F600ok"[i % 16];
	for (size_t n = 4096; n <= MOST; n *= 16) {
		int result;
		mark(), base64(out, in, n), mark(), report((n + 2) / 3 * 4, 0);
		mark(), hex(out, in, n), mark(), report(2 * n, 0);
		mark(), result = utf8(text, n), mark(), report(0, result);
		mark(), result = dot((int8_t *)in, (int8_t *)in + n, n), mark(), report(0, result);
		mark(), grey(out, in, n / 3), mark(), report(n / 3, 0);
		mark(), chacha20(out, in, n, in + 100, in + 200, 1), mark(), report(n, 0);
	}
}
