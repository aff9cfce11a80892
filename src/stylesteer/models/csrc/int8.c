/* Matrix products in 8-bit integers. models/int8.py describes the format. */

#include "vectors.h"

#define PANEL 64 /* outputs whose weights lie together */
#define LINE 64  /* bytes of a cache line */

/* A tile of the product is ROWS x VECTORS registers. */
#define ROWS 6
#define VECTORS (LANES / 4)

/* A lane holds four weights. In each of PARTS steps, `dot` multiplies a part of them by their inputs,
 * and adds the products to the lane's sum. */
#if defined(__AVX512VNNI__) || defined(__AVXVNNI__)
#define PARTS 1
/* VNNI wants one side without a sign, so this is added to the inputs, and taken out of the sums. */
#define OFFSET 128
INLINE void widen(int8_t *row, long depth) {}
INLINE raw_ints part_of(raw_ints weights, int part) { return weights; }
INLINE raw_ints dot(raw_ints sums, raw_ints inputs, raw_ints weights) {
    /* With the intrinsic, GCC 12 copies every sum to another register and back. */
#if LANES == 16
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(inputs), "v"(weights));
#else
    __asm__("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(inputs), "x"(weights));
#endif
    return sums;
}
#else
/* AVX2's products of bytes can overflow, and to guard against that costs more than 16-bit products.
 * The parts are the even bytes and the odd ones. */
#define PARTS 2
#define OFFSET 0
INLINE void widen(int8_t *row, long depth) {
    __m128i order = _mm_setr_epi8(0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11, 12, 14, 13, 15);
    for (long at = depth / 16 - 1; at >= 0; at--) /* Backwards, since it works in place. */
        ((__m256i *)row)[at] = _mm256_cvtepi8_epi16(_mm_shuffle_epi8(((__m128i *)row)[at], order));
}
INLINE raw_ints part_of(raw_ints weights, int part) {
    return _mm256_srai_epi16(part ? weights : _mm256_slli_epi16(weights, 8), 8);
}
INLINE raw_ints dot(raw_ints sums, raw_ints inputs, raw_ints weights) {
    /* With the intrinsic, GCC 12 puts off the additions, and runs out of registers. */
    __asm__("vpaddd %1, %0, %0" : "+x"(sums) : "x"(_mm256_madd_epi16(inputs, weights)));
    return sums;
}
#endif

INLINE void butterfly(floats *a, floats *b) {
    floats sum = *a + *b;
    *b = *a - *b;
    *a = sum;
}

/* The Hadamard transform of each `block` values, after they are multiplied by `factors`. */
INLINE void rotate(const float *row, long width, long block, const float *factors, floats *out) {
    enum { HELD = 64 / LANES };
    long vectors = round_up(width, 64) / LANES;
    for (long first = 0; first < vectors; first += HELD) {
        floats held[HELD];
        UNROLLED for (int v = 0; v < HELD; v++) {
            long at = (first + v) * LANES;
            held[v] = load(row + at, width - at) * *(const floats *)(factors + at);
            UNROLLED for (int bit = 0; bit < (LANES == 16 ? 4 : 3); bit++) {
                int stride = 1 << bit;
                ints side = ((ints)NUMBERS & stride) / stride * -2 + 1;
                floats sign = __builtin_convertvector(side, floats);
                held[v] = multiply_add(held[v], sign, swapped(held[v], stride));
            }
        }
        UNROLLED for (int bit = 0; bit < (LANES == 16 ? 2 : 3); bit++)
            UNROLLED for (int v = 0; v < HELD; v++)
                if (!(v >> bit & 1)) butterfly(held + v, held + v + (1 << bit));
        UNROLLED for (int v = 0; v < HELD; v++) out[first + v] = held[v];
    }
    for (long stride = HELD; stride < block / LANES; stride *= 2)
        for (long first = 0; first < vectors; first += 2 * stride)
            for (long v = first; v < first + stride; v++) butterfly(out + v, out + v + stride);
}

/* Returns the row's scale. */
static float quantise_row(const float *row, long width, long block, const float *factors, int offset,
                          int8_t *out) {
    long vectors = round_up(width, 64) / LANES;
    floats rotated[vectors] __attribute__((aligned(LINE)));
    rotate(row, width, block, factors, rotated);
    /* Compared as integers, a NaN is the largest, and so reaches the product. */
    raw_ints bits = {0};
    for (long v = 0; v < vectors; v++)
        bits = WIDE(max_epi32)(bits, (raw_ints)((ints)rotated[v] & INT32_MAX));
    UNROLLED for (int stride = 1; stride < LANES; stride *= 2)
        bits = WIDE(max_epi32)(bits, (raw_ints)swapped((floats)bits, stride));
    float peak = ((floats)bits)[0], factor = 127 / fmaxf(peak, 1e-30f);
    for (long v = 0; v < vectors; v++) {
        raw_ints whole = WIDE(cvtps_epi32)(rotated[v] * factor);
#if LANES == 16
        __m128i bytes = _mm512_cvtepi32_epi8(whole);
#else
        __m128i halves = _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1));
        __m128i bytes = _mm_packs_epi16(halves, halves);
#endif
        bytes = _mm_add_epi8(bytes, _mm_set1_epi8((char)offset));
        memcpy(out + v * LANES, &bytes, LANES);
    }
    return peak / 127;
}

void quantise(long threads, const float *matrix, long rows, long width, long block,
              const float *factors, int8_t *out, float *scales) {
#pragma omp parallel for num_threads(threads)
    for (long row = 0; row < rows; row++)
        scales[row] = quantise_row(matrix + row * width, width, block, factors, 0,
                                   out + row * round_up(width, 64));
}

typedef struct {
    const int8_t *inputs, *weights;
    const float *input_scales, *scales, *bias;
    const int32_t *totals; /* of each output's weights */
    float *out;
    long depth, stride, outputs;
} Product;

/* Scales one row's sums for a vector of outputs, and stores them. */
INLINE void finish(const Product *p, long row, long output, ints sums) {
    long left = p->outputs - output;
    ints excess = *(const ints *)(p->totals + output) * OFFSET;
    floats exact = __builtin_convertvector(sums - excess, floats);
    floats value = exact * *(const floats *)(p->scales + output) * p->input_scales[row];
    store(p->out + row * p->outputs + output, value + (p->bias ? load(p->bias + output, left) : splat(0)), left);
}

/* Meanwhile it asks memory for `lines` cache lines from `ahead`, for each four inputs. */
INLINE void tile(const Product *p, long row, int rows, long output, const int8_t *ahead, int lines) {
    const int8_t *weights = p->weights + output / PANEL * PANEL * p->depth + output % PANEL * 4;
    const int8_t *inputs = p->inputs + row * p->stride;
    long depth = p->depth, stride = p->stride;
    raw_ints sums[ROWS][VECTORS];
    UNROLLED for (int r = 0; r < rows; r++)
        UNROLLED for (int v = 0; v < VECTORS; v++) sums[r][v] = (raw_ints){0};
    for (long k = 0; k < depth; k += 4, weights += 4 * PANEL) {
        for (int line = 0; line < lines; line++, ahead += LINE) _mm_prefetch(ahead, _MM_HINT_T1);
        UNROLLED for (int part = 0; part < PARTS; part++) {
            raw_ints held[VECTORS];
            UNROLLED for (int v = 0; v < VECTORS; v++)
                held[v] = part_of((raw_ints)((const ints *)weights)[v], part);
            UNROLLED for (int r = 0; r < rows; r++) {
                int32_t lane;
                memcpy(&lane, inputs + r * stride + k * PARTS + part * 4, 4);
                raw_ints spread = WIDE(set1_epi32)(lane);
                UNROLLED for (int v = 0; v < VECTORS; v++) sums[r][v] = dot(sums[r][v], spread, held[v]);
            }
        }
    }
    UNROLLED for (int v = 0; v < VECTORS; v++)
        UNROLLED for (int r = 0; r < rows; r++) finish(p, row + r, output + v * LANES, (ints)sums[r][v]);
}

/* One thread's share of the product, in vector registers. */
static void in_vectors(const Product *p, long rows) {
    enum { ACROSS = PANEL / (VECTORS * LANES) };
    long down = (rows + ROWS - 1) / ROWS, tiles = down * ACROSS, depth = p->depth;
#pragma omp for nowait
    for (long task = 0; task < round_up(p->outputs, PANEL) / PANEL * tiles; task++) {
        long panel = task / tiles, turn = task % tiles, part = turn % down;
        long row = rows * part / down, output = panel * PANEL + turn / down * VECTORS * LANES;
        /* A panel's first tiles fetch the next panel between them. A lone one looks less far. */
        int lines = tiles == 1 ? 4 : tiles < 4 ? 2 : 1;
        const int8_t *ahead = p->weights + panel * PANEL * depth;
        ahead += tiles == 1 ? 4096 : PANEL * depth + turn * lines * LINE * depth / 4;
        lines = turn * lines < 4 ? lines : 0;
        switch (rows * (part + 1) / down - row) {
        case 1: tile(p, row, 1, output, ahead, lines); break;
        case 2: tile(p, row, 2, output, ahead, lines); break;
        case 3: tile(p, row, 3, output, ahead, lines); break;
        case 4: tile(p, row, 4, output, ahead, lines); break;
        case 5: tile(p, row, 5, output, ahead, lines); break;
        case 6: tile(p, row, 6, output, ahead, lines); break;
        }
    }
}

#ifdef __AMX_INT8__
#include "amx.h"
#else
#define SPARE_ROWS 0
INLINE int in_matrices(const Product *p, long rows) { return 0; }
#endif

/* Returns 0 if there is no memory for the quantised inputs. */
int product(long threads, const float *inputs, long rows, long width, long block,
             const float *factors, const int8_t *weights, const int32_t *totals, const float *scales,
             const float *bias, long outputs, float *out) {
    /* Rows that are a power of two apart would share their places in the cache. */
    long depth = round_up(width, 64), stride = depth * PARTS + LINE;
    int8_t *scratch = aligned_alloc(LINE, (rows + 1 + SPARE_ROWS) * (stride + LINE));
    if (!scratch) return 0;
    float *input_scales = (float *)(scratch + rows * stride);
    Product p = {scratch, weights, input_scales, scales, bias, totals, out, depth, stride, outputs};
#pragma omp parallel num_threads(threads)
    {
#pragma omp for
        for (long row = 0; row < rows; row++) {
            input_scales[row] = quantise_row(inputs + row * width, width, block, factors, OFFSET,
                                             scratch + row * stride);
            widen(scratch + row * stride, depth);
        }
        if (!in_matrices(&p, rows)) in_vectors(&p, rows);
    }
    free(scratch);
    return 1;
}
