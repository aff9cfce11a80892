/* Small layers in one pass each. Unlike torch's, they round alike wherever a row lies. */

#include "vectors.h"

void rms_norm(long threads, const float *inputs, long rows, long width, const float *weight,
              double epsilon, float *out) {
#pragma omp parallel for num_threads(threads)
    for (long row = 0; row < rows; row++) {
        const float *x = inputs + row * width;
        floats squares = {0};
        for (long i = 0; i < width; i += LANES) {
            floats part = load(x + i, width - i);
            squares = multiply_add(part, part, squares);
        }
        float factor = 1 / sqrtf(sum_of(squares) / width + (float)epsilon);
        for (long i = 0; i < width; i += LANES) {
            floats normed = load(x + i, width - i) * factor;
            store(out + row * width + i, normed * load(weight + i, width - i), width - i);
        }
    }
}

/* `out` may be `inputs`. It is multiplied by `factors`, if they are given. */
void silu(long threads, const float *inputs, const float *factors, long count, float *out) {
#pragma omp parallel for num_threads(threads)
    for (long i = 0; i < count; i += LANES) {
        floats x = load(inputs + i, count - i);
        x /= 1 + exponential(-x);
        if (factors) x *= load(factors + i, count - i);
        store(out + i, x, count - i);
    }
}

INLINE void turn(float *heads, long count, long size, const float *cos, const float *sin) {
    long half = size / 2;
    for (float *head = heads; head < heads + count * size; head += size)
        for (long i = 0; i < half; i += LANES) {
            long left = half - i;
            floats a = load(head + i, left), b = load(head + half + i, left);
            floats c = load(cos + i, left), s = load(sin + i, left);
            store(head + i, a * c - b * s, left);
            store(head + half + i, b * c + a * s, left);
        }
}

/* Rotary position embeddings, in place, on [tokens, heads, size]. */
void rotary(long threads, float *queries, float *keys, long tokens, long query_heads, long heads,
            long size, const float *cos, const float *sin) {
#pragma omp parallel for num_threads(threads)
    for (long t = 0; t < tokens; t++) {
        turn(queries + t * query_heads * size, query_heads, size, cos + t * size, sin + t * size);
        turn(keys + t * heads * size, heads, size, cos + t * size, sin + t * size);
    }
}
