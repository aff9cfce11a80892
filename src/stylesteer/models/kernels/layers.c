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

void silu(long threads, const float *inputs, long count, float *out) {
#pragma omp parallel for num_threads(threads)
    for (long i = 0; i < count; i += LANES) {
        floats x = load(inputs + i, count - i);
        store(out + i, x / (1 + exponential(-x)), count - i);
    }
}
