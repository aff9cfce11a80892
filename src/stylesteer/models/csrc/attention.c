/* Attention over packed tokens. Each token sums over its context in the order of positions, so its
 * result does not depend on its batch mates, nor on where a shared prefix ends.
 *
 * A cache is [2, slots, key heads, capacity, padded head size], of 32 or 16 bits. Its keys are
 * transposed in blocks of LANES positions, so that one vector holds a dimension of as many keys. */

#include "vectors.h"

typedef struct {
    char *keys, *values;
    long head_bytes;
} Cache;

typedef struct {
    long heads, size, padded, window;
    float scaling, softcap;
} Shape;

INLINE Cache open_cache(char *data, long slots, long capacity, Shape shape, int half) {
    long head_bytes = capacity * shape.padded * (half ? 2 : 4);
    return (Cache){data, data + slots * shape.heads * head_bytes, head_bytes};
}

INLINE Cache head_of(Cache cache, long index) {
    long start = index * cache.head_bytes;
    return (Cache){cache.keys + start, cache.values + start, cache.head_bytes};
}

INLINE floats cached(const char *data, long at, int half) {
    if (!half) return *(const floats *)(data + 4 * at);
    return WIDE(cvtph_ps)(*(const raw_halves *)(data + 2 * at));
}

INLINE void put(char *data, long at, float value, int half) {
    if (half) ((uint16_t *)data)[at] = _cvtss_sh(value, _MM_FROUND_TO_NEAREST_INT);
    else ((float *)data)[at] = value;
}

INLINE void remember(Cache cache, long column, const float *key, const float *value, Shape shape,
                     int half) {
    long first = column / LANES * LANES * shape.padded + column % LANES;
    for (long d = 0; d < shape.size; d++) put(cache.keys, first + d * LANES, key[d], half);
    for (long d = 0; d < shape.padded; d += LANES) {
        floats part = load(value + d, shape.size - d);
        long at = column * shape.padded + d;
        if (half) *(raw_halves *)(cache.values + 2 * at) = WIDE(cvtps_ph)(part, _MM_FROUND_TO_NEAREST_INT);
        else *(floats *)(cache.values + 4 * at) = part;
    }
}

/* Of the columns `from` to `to`, and of others in their blocks. */
INLINE void score(Cache cache, long from, long to, const float *query, Shape shape, int half,
                  float *scores) {
    for (long column = from > 0 ? from / LANES * LANES : 0; column < to; column += LANES) {
        floats sums[4] = {0};
        for (long d = 0; d < shape.padded; d += 4)
            UNROLLED for (int i = 0; i < 4; i++) {
                floats keys = cached(cache.keys, column * shape.padded + (d + i) * LANES, half);
                sums[i] = multiply_add(keys, splat(query[d + i]), sums[i]);
            }
        *(floats *)(scores + column) = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }
}

/* In place, but for the division by the total, which it returns. */
INLINE float softmax(float *scores, long count, float softcap) {
    for (long i = 0; softcap && i < count; i++) scores[i] = softcap * tanhf(scores[i] / softcap);
    *(floats *)(scores + count) = splat(-INFINITY);
    floats peak = splat(-INFINITY), total = {0};
    for (long i = 0; i < count; i += LANES) peak = WIDE(max_ps)(peak, *(floats *)(scores + i));
    float largest = largest_of(peak);
    for (long i = 0; i < count; i += LANES)
        total += *(floats *)(scores + i) = exponential(*(floats *)(scores + i) - largest);
    return sum_of(total);
}

INLINE void gather(Cache cache, long from, long to, const float *weights, long d, int vectors,
                   Shape shape, int half, floats *sums) {
    for (long column = from > 0 ? from : 0; column < to; column++)
        UNROLLED for (int v = 0; v < vectors; v++) {
            floats values = cached(cache.values, column * shape.padded + d + v * LANES, half);
            sums[v] = multiply_add(values, splat(weights[column]), sums[v]);
        }
}

/* It sees `start` columns of the prefix, and of its own row those below `offset`, and `column`. */
INLINE void attend_one(const float *query, Cache prefix, long start, Cache own, long offset,
                       long column, Shape shape, int half, int vectors, float *out) {
    long count = start + offset + 1;
    long first = shape.window && count > shape.window ? count - shape.window : 0;
    float scores[start + column + 1 + 2 * LANES], scaled[shape.padded], *later = scores + start;
    for (long d = 0; d < shape.padded; d += LANES)
        *(floats *)(scaled + d) = load(query + d, shape.size - d) * shape.scaling;
    score(prefix, first, start, scaled, shape, half, scores);
    score(own, first - start, column + 1, scaled, shape, half, later);
    later[offset] = later[column];
    float total = softmax(scores + first, count - first, shape.softcap);
    later[column] = later[offset];
    for (long d = 0; d < shape.padded; d += vectors * LANES) {
        floats sums[4] = {0};
        gather(prefix, first, start, scores, d, vectors, shape, half, sums);
        gather(own, first - start, offset, later, d, vectors, shape, half, sums);
        gather(own, column, column + 1, later, d, vectors, shape, half, sums);
        UNROLLED for (int v = 0; v < vectors; v++)
            store(out + d + v * LANES, sums[v] / total, shape.size - d - v * LANES);
    }
}

/* `places` is [5, tokens], as the fields of Packing. `queries`, `keys` and `values` have a stride
 * for heads and one for tokens. `out` is [tokens, query heads, head size]. */
void attend(long threads, const float *queries, const float *keys, const float *values,
            long query_head, long query_token, long key_head, long key_token, long value_head,
            long value_token, long tokens, long query_heads, long heads, long size, long padded,
            const long *places, char *own_data, long own_slots, long own_capacity,
            char *prefix_data, long prefix_slots, long prefix_capacity, long half, long window,
            double scaling, double softcap, float *out) {
    const long *slots = places, *columns = slots + tokens, *offsets = columns + tokens;
    const long *prefixes = offsets + tokens, *starts = prefixes + tokens;
    Shape shape = {heads, size, padded, window, scaling, softcap};
    Cache own = open_cache(own_data, own_slots, own_capacity, shape, half);
    Cache prefix = open_cache(prefix_data, prefix_slots, prefix_capacity, shape, half);
    long group = query_heads / heads;
#pragma omp parallel num_threads(threads)
    {
#pragma omp for collapse(2)
        for (long head = 0; head < heads; head++)
            for (long t = 0; t < tokens; t++) {
                Cache row = head_of(own, slots[t] * heads + head);
                const float *key = keys + head * key_head + t * key_token;
                const float *value = values + head * value_head + t * value_token;
                if (half) remember(row, columns[t], key, value, shape, 1);
                else remember(row, columns[t], key, value, shape, 0);
            }
#pragma omp for collapse(2) nowait
        for (long head = 0; head < heads; head++)
            for (long t = 0; t < tokens; t++)
                for (long q = head * group; q < (head + 1) * group; q++) {
                    Cache row = head_of(own, slots[t] * heads + head);
                    Cache shared = head_of(prefix, prefixes[t] * heads + head);
                    const float *query = queries + q * query_head + t * query_token;
                    float *to = out + (t * query_heads + q) * size;
/* With constants, each case is compiled apart. */
#define ONE(half, vectors) \
    attend_one(query, shared, starts[t], row, offsets[t], columns[t], shape, half, vectors, to)
                    if (padded % (4 * LANES)) half ? ONE(1, 1) : ONE(0, 1);
                    else half ? ONE(1, 4) : ONE(0, 4);
                }
    }
}
