/* Vectors of the CPU's width, and the few operations on them that C lacks. */

#include <immintrin.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __AVX512F__
#define LANES 16
#define WIDE(name) _mm512_##name
#define NUMBERS {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
typedef __m512i raw_ints;
typedef __m256i raw_halves;
#else
#define LANES 8
#define WIDE(name) _mm256_##name
#define NUMBERS {0, 1, 2, 3, 4, 5, 6, 7}
typedef __m256i raw_ints;
typedef __m128i raw_halves;
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

typedef float floats __attribute__((vector_size(4 * LANES), aligned(1), may_alias));
typedef int32_t ints __attribute__((vector_size(4 * LANES), aligned(1), may_alias));

INLINE long round_up(long count, long multiple) {
    return (count + multiple - 1) / multiple * multiple;
}

INLINE floats splat(float value) { return WIDE(set1_ps)(value); }

INLINE floats multiply_add(floats a, floats b, floats c) { return WIDE(fmadd_ps)(a, b, c); }

/* The first `count` lanes, and zeros. */
INLINE floats load(const float *from, long count) {
    if (count >= LANES) return *(const floats *)from;
#if LANES == 16
    return _mm512_maskz_loadu_ps(count > 0 ? (1 << count) - 1 : 0, from);
#else
    return _mm256_maskload_ps(from, (raw_ints)((ints)NUMBERS < (int32_t)count));
#endif
}

INLINE void store(float *to, floats values, long count) {
    if (count >= LANES) *(floats *)to = values;
    else for (long lane = 0; lane < count; lane++) to[lane] = values[lane];
}

/* Each lane, swapped with the one whose number differs by the bit `stride`. */
INLINE floats swapped(floats values, int stride) {
    ints order = (ints)NUMBERS ^ stride;
#if LANES == 16
    return _mm512_permutexvar_ps((raw_ints)order, values);
#else
    return _mm256_permutevar8x32_ps(values, (raw_ints)order);
#endif
}

INLINE float sum_of(floats values) {
    UNROLLED for (int stride = 1; stride < LANES; stride *= 2) values += swapped(values, stride);
    return values[0];
}

INLINE float largest_of(floats values) {
    UNROLLED for (int stride = 1; stride < LANES; stride *= 2)
        values = WIDE(max_ps)(values, swapped(values, stride));
    return values[0];
}

/* e^x = 2^n e^r, with Taylor's series for the small r. NaN stays NaN. */
INLINE floats exponential(floats x) {
    x = WIDE(min_ps)(splat(88), WIDE(max_ps)(splat(-60), x));
    ints n = (ints)WIDE(cvtps_epi32)(x * 1.44269504f);
    floats whole = __builtin_convertvector(n, floats);
    /* ln 2 in two parts, of which the first leaves no rounding error. */
    floats r = multiply_add(whole, splat(-0.693115234375f), x);
    r = multiply_add(whole, splat(-3.1946184945e-5f), r);
    floats series = splat(1.f / 5040);
    const float terms[] = {1.f / 720, 1.f / 120, 1.f / 24, 1.f / 6, 0.5f, 1, 1};
    UNROLLED for (int term = 0; term < 7; term++)
        series = multiply_add(series, r, splat(terms[term]));
    return series * (floats)((n + 127) << 23);
}
