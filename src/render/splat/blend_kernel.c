// A bin has 8 x 8 blocks of pixels, so one 64-bit word says which of them still let light through, and
// another which of them a sprite's box touches. Blocks close whole, so every instruction set does the same
// sums.
#include "render/simd/colours.h"
#include "render/splat/splat_kernels.h"

enum { BLOCK = 16, BLOCKS_ACROSS = BIN_SIDE / 4, BATCH = 16 };
#define LEAST_LIGHT 0.008F

// exp(-fade) for fades from 0.01, which gives the trainers' most of 0.99, to FAINTEST_FADE: the eighth power
// of a parabola that follows exp(-fade / 8). It is within 0.002.
INLINE Floats alpha_of(Floats fade) {
    Floats t = floats_max(fade, floats_of(0.01F)), root = 1.0F - t * (0.997F / 8 - 0.435F / 64 * t);
    root *= root;
    root *= root;
    return root * root;
}

// Sixteen sprites, side by side, with what the inner loop needs of each.
typedef struct {
    _Alignas(64) float u[BATCH]; // at the centre of the bin's first pixel
    float v[BATCH], colours[3][BATCH];
    int32_t columns[BATCH],
        rows[BATCH]; // of blocks: the first, and in the second byte the one after the last
} Batch;

INLINE Ints span_of(Floats centre, Ints packed_reach) {
    Floats reach = floats_select(ints_equal(packed_reach, ints_of(0xFFFF)), floats_of(1e30F),
                                 floats_from_ints(packed_reach) * SPRITE_REACH_UNIT);
    // A pixel counts if its centre is within reach. Adding a half makes rounding go up.
    Ints first = ints_round(floats_clamp(centre - reach + 0.5F, 0, BIN_SIDE)),
         past = ints_round(floats_clamp(centre + reach + 0.5F, 0, BIN_SIDE));
    return first >> 2 | (past + 3) >> 2 << 8;
}

INLINE void prepare(Batch *batch, const Bin *bin, const Row *fronts, const Row *backs) {
    for (int i = 0; i < BATCH; i += LANES) {
        Quads front = quads_gather(fronts, lanes_in_turn + i, 1),
              back = quads_gather(backs, lanes_in_turn + i, 1);
        Floats x = front.x - ((float)bin->left + 0.5F), y = front.y - ((float)bin->top + 0.5F);
        floats_store(batch->u + i, -(x * front.z + y * front.w));
        floats_store(batch->v + i, -(y * back.x));
        for (int k = 0; k < 3; k++)
            floats_store(batch->colours[k] + i,
                         floats_from_ints(floats_bits(back.z) >> 10 * k & 1023) * (1.0F / 255));
        ints_store(batch->columns + i, span_of(x, floats_bits(back.w) & 0xFFFF));
        ints_store(batch->rows + i, span_of(y, (Ints)((Words)floats_bits(back.w) >> 16)));
    }
}

INLINE uint64_t blocks_in_box(int32_t columns, int32_t rows) {
    static const uint64_t rows_before[] = {0,
                                           0x01,
                                           0x0101,
                                           0x010101,
                                           0x01010101,
                                           0x0101010101,
                                           0x010101010101,
                                           0x01010101010101,
                                           0x0101010101010101};
    return ((1U << (columns >> 8)) - (1U << (columns & 255))) *
           (rows_before[rows >> 8] - rows_before[rows & 255]);
}

// Where each of the bin's pixels lies in it.
typedef struct {
    _Alignas(64) float x[BLOCKS_ACROSS * BLOCK];
    float y[BLOCKS_ACROSS * BLOCK];
} Places;

// Returns whether the block still lets light through.
INLINE bool blend_block(Bin *bin, const Places *places, int block, const Sprite *sprite, const Batch *batch,
                        int i, const BinEntry *entry, int32_t number) {
    uint32_t open = 0;
    for (int part = 0; part < BLOCK; part += LANES) {
        int at = block * BLOCK + part;
        Floats x = floats_load(places->x + block % BLOCKS_ACROSS * BLOCK + part),
               y = floats_load(places->y + block / BLOCKS_ACROSS * BLOCK + part);
        Floats u = (batch->u[i] + sprite->u_per_x * x) + sprite->u_per_y * y,
               v = batch->v[i] + sprite->v_per_y * y;
        Floats fade = (sprite->fade + v * v) + u * u, light = floats_load(bin->light + at);
        Mask counts = floats_at_most(fade, floats_of(FAINTEST_FADE));
        if (entry) counts &= floats_less(floats_of(sprite_depth(entry->depth)), floats_load(bin->limit + at));
        Floats stopped = floats_select(counts, alpha_of(fade) * light, floats_of(0)), left = light - stopped;
        floats_store(bin->red + at, floats_load(bin->red + at) + stopped * batch->colours[0][i]);
        floats_store(bin->green + at, floats_load(bin->green + at) + stopped * batch->colours[1][i]);
        floats_store(bin->blue + at, floats_load(bin->blue + at) + stopped * batch->colours[2][i]);
        floats_store(bin->light + at, left);
        if (entry)
            ints_store_where(bin->surface + at,
                             floats_less(left, floats_of(0.5F)) & floats_at_most(floats_of(0.5F), light),
                             ints_of(number));
        open |= mask_bits(floats_less(floats_of(LEAST_LIGHT), left));
    }
    return open;
}

INLINE void blend(Bin *bin, const Sprite *sprites, const BinEntry *entries, size_t count, bool heeds_depth) {
    Places places;
    for (int i = 0; i < BLOCKS_ACROSS * BLOCK; i++) {
        int corner = i / BLOCK * 4, row = i % BLOCK / 4;
        places.x[i] = (float)(corner + i % 4);
        places.y[i] = (float)(corner + row);
    }
    uint64_t open = UINT64_MAX;
    for (size_t first = 0; first < count && open; first += BATCH) {
        Row fronts[BATCH], backs[BATCH];
        int size = count - first < BATCH ? (int)(count - first) : BATCH;
        for (size_t i = 0; i < BATCH; i++) {
            const Sprite *sprite = &sprites[entries[first + i < count ? first + i : first].sprite];
            memcpy(&fronts[i], sprite, sizeof(Row));
            memcpy(&backs[i], (const char *)sprite + sizeof(Row), sizeof(Row));
            if (first + BATCH + i < count) __builtin_prefetch(&sprites[entries[first + BATCH + i].sprite]);
        }
        Batch batch;
        prepare(&batch, bin, fronts, backs);
        // One list of blocks for the whole batch: a loop for each sprite would end in a missed branch.
        uint16_t work[BATCH * 64 + 4];
        int work_count = 0;
        for (int i = 0; i < size; i++) {
            uint64_t blocks = blocks_in_box(batch.columns[i], batch.rows[i]) & open;
            uint16_t *next = work + work_count;
            work_count += __builtin_popcountll(blocks);
            do
                for (int k = 0; k < 4; k++, blocks &= blocks - 1)
                    *next++ = (uint16_t)(i << 6 | __builtin_ctzll(blocks | 1ULL << 63));
            while (blocks);
        }
        for (int k = 0; k < work_count; k++) {
            int i = work[k] >> 6, block = work[k] & 63;
            const BinEntry *entry = &entries[first + (size_t)i];
            open &= ~((uint64_t)!blend_block(bin, &places, block, &sprites[entry->sprite], &batch, i,
                                             heeds_depth ? entry : NULL, (int32_t)first + i)
                      << block);
        }
    }
}

void KERNEL(splat_blend)(Bin *bin, const Sprite *sprites, const BinEntry *entries, size_t count) {
    floats_fill(bin->red, BIN_PIXELS, 0);
    floats_fill(bin->green, BIN_PIXELS, 0);
    floats_fill(bin->blue, BIN_PIXELS, 0);
    floats_fill(bin->light, BIN_PIXELS, 1);
    if (bin->heeds_depth) {
        memset(bin->surface, -1, sizeof bin->surface);
        blend(bin, sprites, entries, count, true);
    } else {
        blend(bin, sprites, entries, count, false);
    }
}

void KERNEL(splat_cover)(const Bin *bin, const Picture *picture) {
    int width = int_min(BIN_SIDE, picture->width - bin->left),
        height = int_min(BIN_SIDE, picture->height - bin->top);
    Pixel rows[BIN_SIDE][BIN_SIDE] = {0};
    for (int y = 0; y < height; y++)
        memcpy(rows[y], picture_row(picture, bin->top + y) + bin->left, (size_t)width * sizeof(Pixel));
    for (int block = 0; block < BIN_PIXELS / BLOCK; block++) {
        int left = block % BLOCKS_ACROSS * 4, top = block / BLOCKS_ACROSS * 4;
        Pixel pixels[BLOCK];
        for (int y = 0; y < 4; y++) memcpy(pixels + 4 * y, &rows[top + y][left], sizeof(Pixel[4]));
        for (int part = 0; part < BLOCK; part += LANES) {
            int at = block * BLOCK + part;
            Colours behind = colours_unpack(ints_load(pixels + part));
            Floats light = floats_load(bin->light + at);
            // Where the blend may have stopped, what it left out is more like the splats than the background.
            Mask is_closed = floats_at_most(light, floats_of(LEAST_LIGHT));
            Floats through = floats_select(is_closed, floats_of(0), light * behind.a),
                   alpha = 1.0F - light + through;
            Floats per_alpha = 1.0F / floats_max(alpha, floats_of(1e-6F));
            ints_store(pixels + part,
                       colours_pack((Colours){(floats_load(bin->red + at) + through * behind.r) * per_alpha,
                                              (floats_load(bin->green + at) + through * behind.g) * per_alpha,
                                              (floats_load(bin->blue + at) + through * behind.b) * per_alpha,
                                              floats_select(is_closed, floats_of(1), alpha)}));
        }
        for (int y = 0; y < 4; y++) memcpy(&rows[top + y][left], pixels + 4 * y, sizeof(Pixel[4]));
    }
    for (int y = 0; y < height; y++)
        memcpy(picture_row(picture, bin->top + y) + bin->left, rows[y], (size_t)width * sizeof(Pixel));
}
