/* The int8 product in AMX's matrix registers, of 16 rows of 64 bytes. Its sums are VNNI's, to the bit. */

#include <sys/syscall.h>
#include <unistd.h>

#define SIDE 32         /* rows and outputs of a square of 2 x 2 registers */
#define SPARE_ROWS SIDE /* The last square reads past the inputs, and drops those sums. */
#define CACHED (1 << 20) /* bytes of inputs that stay in the second-level cache beside a panel */

static int permitted;

/* Linux hands these registers only to a process that asks. */
__attribute__((constructor)) static void ask_for_matrices(void) {
    enum { REQUEST_PERMISSION = 0x1023, TILE_DATA = 18 };
    permitted = !syscall(SYS_arch_prctl, REQUEST_PERMISSION, TILE_DATA);
}

/* Meanwhile it asks memory for `lines` cache lines from `ahead`, for each 64 inputs. */
INLINE void square(const Product *p, long row, long rows, long output, const int8_t *ahead, int lines) {
    const int8_t *weights = p->weights + output / PANEL * PANEL * p->depth + output % PANEL * 4;
    const int8_t *inputs = p->inputs + row * p->stride;
    int32_t sums[SIDE][SIDE] __attribute__((aligned(LINE)));
    _tile_zero(0);
    _tile_zero(1);
    _tile_zero(2);
    _tile_zero(3);
    for (long k = 0; k < p->depth; k += 64, weights += 64 * PANEL) {
        _tile_loadd(4, inputs + k, p->stride);
        _tile_loadd(6, weights, 4 * PANEL);
        _tile_dpbusd(0, 4, 6);
        _tile_loadd(7, weights + 64, 4 * PANEL);
        _tile_dpbusd(1, 4, 7);
        _tile_loadd(5, inputs + 16 * p->stride + k, p->stride);
        _tile_dpbusd(2, 5, 6);
        _tile_dpbusd(3, 5, 7);
        for (int line = 0; line < lines; line++, ahead += LINE) _mm_prefetch(ahead, _MM_HINT_T1);
    }
    _tile_stored(0, &sums[0][0], sizeof *sums);
    _tile_stored(1, &sums[0][16], sizeof *sums);
    _tile_stored(2, &sums[16][0], sizeof *sums);
    _tile_stored(3, &sums[16][16], sizeof *sums);
    for (long r = 0; r < SIDE && r < rows; r++)
        UNROLLED for (int v = 0; v < SIDE; v += LANES) finish(p, row + r, output + v, *(ints *)&sums[r][v]);
}

/* One thread's share of the product. Returns 0 if that is left to the vector registers. */
static int in_matrices(const Product *p, long rows) {
    if (!permitted || rows <= 2 * ROWS) return 0;
    static const struct { uint8_t palette, unused[15]; uint16_t bytes[16]; uint8_t rows[16]; } shapes = {
        1, .bytes = {[0 ... 7] = 64}, .rows = {[0 ... 7] = 16}};
    _tile_loadconfig(&shapes);
    long band = round_up(CACHED / p->stride + 1, SIDE);
    for (long first = 0; first < rows; first += band) {
        long last = first + band < rows ? first + band : rows;
        long squares = round_up(last - first, SIDE) / SIDE * (PANEL / SIDE);
        /* A panel's squares fetch the next panel between them. */
        int lines = (PANEL + squares - 1) / squares;
#pragma omp for nowait
        for (long panel = 0; panel < round_up(p->outputs, PANEL) / PANEL; panel++) {
            const int8_t *ahead = p->weights + (panel + 1) * PANEL * p->depth;
            for (long row = first; row < last; row += SIDE)
                for (long part = 0; part < PANEL; part += SIDE, ahead += lines * p->depth)
                    square(p, row, last - row, panel * PANEL + part, ahead, lines);
        }
    }
    _tile_release();
    return 1;
}
