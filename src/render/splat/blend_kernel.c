// A bin has 8 x 8 blocks of pixels, so one 64-bit word says which of them still let light through, and
// another which of them a sprite touches. Blocks close whole, so every instruction set does the same
// sums.
#include "render/simd/colours.h"
#include "render/splat/splat_kernels.h"

enum { BLOCK = 16, BLOCKS_ACROSS = BIN_SIDE / 4, BATCH = 16, PATCHES_AT_ONCE = 8, ALPHAS_AT_ONCE = 96 };
#define LEAST_LIGHT 0.045F

// A float's bits, read as an integer, are a straight line through each octave of its logarithm. So fades are
// scaled by 2^23 / ln 2, and the exponential is then one conversion to an integer (Schraudolph, 1999).
// ALPHA_ONE is the bits of 1, less what makes the mean error zero. The greatest is 4%.
#define PER_FADE 12102203.0F
#define ROOT_PER_FADE 3478.8221F
#define ALPHA_ONE 1064870816.0F
#define MOST_ALPHA 1065185444.0F // 0.99, as trainers have it

// Sixteen sprites, side by side, in those units and relative to the centre of the bin's first pixel.
typedef struct {
    _Alignas(64) float u[BATCH];
    float u_per_x[BATCH], u_per_y[BATCH], v[BATCH], v_per_y[BATCH], peak[BATCH], colours[3][BATCH];
    uint32_t blocks[2][BATCH]; // that each can touch, in the upper and the lower half of the bin
} Batch;

// The bit of the first block that has a pixel at or after `x`, or after the last. A half makes rounding go
// up.
INLINE Ints bit_at(Floats x, int extra) {
    return ints_round(
        floats_from_bits((((ints_round(floats_clamp(x + 0.5F, 0, BIN_SIDE)) + extra) >> 2) + 127) << 23));
}

// In each row of blocks, v is least at one height. That leaves so much for u, whose zero runs along a slant.
INLINE void find_blocks(Batch *batch, int i, Floats x, Floats y, Quads front, Quads back) {
    Floats room = FAINTEST_FADE - back.y, per_u = 1.0F / front.z, slant = front.w * per_u,
           lean = 1.5F * floats_abs(slant);
    Words halves[2] = {0};
    for (int row = 0; row < BLOCKS_ACROSS; row++) {
        Floats down = ((float)(4 * row) + 1.5F) - y, v = floats_positive(floats_abs(down) - 1.5F) * back.x,
               rest = room - v * v;
        Floats middle = x - slant * down, reach = floats_sqrt(floats_positive(rest)) * per_u + lean;
        Ints bits = bit_at(floats_min(middle + reach, x + back.w), 3) -
                    bit_at(floats_max(middle - reach, x - back.w), 0);
        halves[row / 4] |=
            (Words)ints_select(floats_less(floats_of(0), rest), ints_max(bits, ints_of(0)), ints_of(0))
            << row % 4 * 8;
    }
    ints_store(batch->blocks[0] + i, (Ints)halves[0]);
    ints_store(batch->blocks[1] + i, (Ints)halves[1]);
}

INLINE void prepare(Batch *batch, const Bin *bin, const Row *fronts, const Row *backs) {
    for (int i = 0; i < BATCH; i += LANES) {
        Quads front = quads_gather(fronts, lanes_in_turn + i, 1),
              back = quads_gather(backs, lanes_in_turn + i, 1);
        Floats x = front.x - ((float)bin->left + 0.5F), y = front.y - ((float)bin->top + 0.5F);
        floats_store(batch->u + i, -ROOT_PER_FADE * (x * front.z + y * front.w));
        floats_store(batch->u_per_x + i, ROOT_PER_FADE * front.z);
        floats_store(batch->u_per_y + i, ROOT_PER_FADE * front.w);
        floats_store(batch->v + i, -ROOT_PER_FADE * (y * back.x));
        floats_store(batch->v_per_y + i, ROOT_PER_FADE * back.x);
        floats_store(batch->peak + i, ALPHA_ONE - PER_FADE * back.y);
        for (int k = 0; k < 3; k++)
            floats_store(batch->colours[k] + i,
                         floats_from_ints(floats_bits(back.z) >> 10 * k & 1023) * (1.0F / 255));
        find_blocks(batch, i, x, y, front, back);
    }
}

// Where each of the bin's pixels lies in it.
typedef struct {
    _Alignas(64) float x[BLOCKS_ACROSS * BLOCK];
    float y[BLOCKS_ACROSS * BLOCK];
} Places;

// A sprite's number in its batch, above that of a block.
typedef uint16_t Patch;

// One list for the whole batch: a loop for each sprite would end in a missed branch. Returns its length.
INLINE size_t list_patches(const Batch *batch, int size, uint64_t open, Patch *patches, uint64_t *touched) {
    size_t count = 0;
    for (int i = 0; i < size; i++) {
        uint64_t blocks = ((uint64_t)batch->blocks[1][i] << 32 | batch->blocks[0][i]) & open;
        Patch *next = patches + count;
        count += (size_t)__builtin_popcountll(blocks);
        *touched |= blocks;
        do
            for (int k = 0; k < PATCHES_AT_ONCE; k++, blocks &= blocks - 1)
                *next++ = (Patch)(i << 6 | __builtin_ctzll(blocks | 1ULL << 63));
        while (blocks);
    }
    return count;
}

INLINE void find_alphas(const Batch *batch, const Places *places, size_t patch, float alphas[BLOCK]) {
    size_t i = patch >> 6;
    for (int part = 0; part < BLOCK; part += LANES) {
        Floats x = floats_load(places->x + (patch & 7) * BLOCK + part),
               y = floats_load(places->y + (patch >> 3 & 7) * BLOCK + part);
        Floats u = (batch->u[i] + batch->u_per_x[i] * x) + batch->u_per_y[i] * y,
               v = batch->v[i] + batch->v_per_y[i] * y;
        Floats bits = (batch->peak[i] - v * v) - u * u;
        ints_store(alphas + part,
                   ints_select(floats_less(floats_of(ALPHA_ONE - PER_FADE * FAINTEST_FADE), bits),
                               ints_round(floats_min(bits, floats_of(MOST_ALPHA))), ints_of(0)));
    }
}

// `entries` is NULL unless depth is heeded. The batch starts at `first` among them.
INLINE void lay_behind(Bin *bin, const Batch *batch, size_t patch, const float alphas[BLOCK],
                       const BinEntry *entries, size_t first) {
    size_t i = patch >> 6;
    for (size_t part = 0; part < BLOCK; part += LANES) {
        size_t at = (patch & 63) * BLOCK + part;
        BinBlock *sums = &bin->blocks[patch & 63];
        Floats light = floats_load(sums->light + part), stopped = floats_load(alphas + part) * light;
        if (entries) {
            stopped = floats_select(
                floats_less(floats_of(sprite_depth(entries[first + i].depth)), floats_load(bin->limit + at)),
                stopped, floats_of(0));
            ints_store_where(bin->surface + at,
                             floats_less(light - stopped, floats_of(0.5F)) &
                                 floats_at_most(floats_of(0.5F), light),
                             ints_of((int32_t)(first + i)));
        }
        floats_store(sums->light + part, light - stopped);
        floats_store(sums->red + part, floats_load(sums->red + part) + stopped * batch->colours[0][i]);
        floats_store(sums->green + part, floats_load(sums->green + part) + stopped * batch->colours[1][i]);
        floats_store(sums->blue + part, floats_load(sums->blue + part) + stopped * batch->colours[2][i]);
    }
}

INLINE uint64_t find_closed(const Bin *bin, uint64_t blocks) {
    uint64_t closed = 0;
    for (; blocks; blocks &= blocks - 1) {
        int block = __builtin_ctzll(blocks);
        uint32_t lit = 0;
        for (int part = 0; part < BLOCK; part += LANES)
            lit |=
                mask_bits(floats_less(floats_of(LEAST_LIGHT), floats_load(bin->blocks[block].light + part)));
        closed |= (uint64_t)!lit << block;
    }
    return closed;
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
        for (size_t i = 0; i < BATCH; i++) {
            const Sprite *sprite = &sprites[entries[first + i < count ? first + i : first].sprite];
            memcpy(&fronts[i], sprite, sizeof(Row));
            memcpy(&backs[i], (const char *)sprite + sizeof(Row), sizeof(Row));
            if (first + BATCH + i < count) __builtin_prefetch(&sprites[entries[first + BATCH + i].sprite]);
        }
        Batch batch;
        prepare(&batch, bin, fronts, backs);
        Patch patches[BATCH * 64 + PATCHES_AT_ONCE];
        uint64_t touched = 0;
        size_t patch_count = list_patches(&batch, count - first < BATCH ? (int)(count - first) : BATCH, open,
                                          patches, &touched);
        // In two short loops, whose turns the processor can overlap, and not one long chain.
        for (size_t done = 0; done < patch_count; done += ALPHAS_AT_ONCE) {
            _Alignas(64) float alphas[ALPHAS_AT_ONCE][BLOCK];
            size_t size = patch_count - done < ALPHAS_AT_ONCE ? patch_count - done : ALPHAS_AT_ONCE;
            for (size_t k = 0; k < size; k++) find_alphas(&batch, &places, patches[done + k], alphas[k]);
            for (size_t k = 0; k < size; k++)
                lay_behind(bin, &batch, patches[done + k], alphas[k], heeds_depth ? entries : NULL, first);
        }
        open &= ~find_closed(bin, touched);
    }
}

void KERNEL(splat_blend)(Bin *bin, const Sprite *sprites, const BinEntry *entries, size_t count) {
    for (BinBlock *block = bin->blocks; block < bin->blocks + BIN_PIXELS / BLOCK; block++) {
        memset(block, 0, sizeof *block);
        floats_fill(block->light, BLOCK, 1);
    }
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
            const BinBlock *sums = &bin->blocks[block];
            Colours behind = colours_unpack(ints_load(pixels + part));
            Floats light = floats_load(sums->light + part);
            // Where the blend may have stopped, what it left out is more like the splats than the background.
            Mask is_closed = floats_at_most(light, floats_of(LEAST_LIGHT));
            Floats through = floats_select(is_closed, floats_of(0), light * behind.a),
                   alpha = 1.0F - light + through;
            Floats per_alpha = 1.0F / floats_max(alpha, floats_of(1e-6F));
            ints_store(pixels + part, colours_pack((Colours){
                                          (floats_load(sums->red + part) + through * behind.r) * per_alpha,
                                          (floats_load(sums->green + part) + through * behind.g) * per_alpha,
                                          (floats_load(sums->blue + part) + through * behind.b) * per_alpha,
                                          floats_select(is_closed, floats_of(1), alpha)}));
        }
        for (int y = 0; y < 4; y++) memcpy(&rows[top + y][left], pixels + 4 * y, sizeof(Pixel[4]));
    }
    for (int y = 0; y < height; y++)
        memcpy(picture_row(picture, bin->top + y) + bin->left, rows[y], (size_t)width * sizeof(Pixel));
}
