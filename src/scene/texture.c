#include "scene/texture.h"

#include "base/memory.h"
#include "base/vec.h"
#include "scene/texture_fill.h"

#include <inttypes.h>
#include <string.h>

// A level without its border.
typedef struct {
    Pixel *texels;
    int width, height;
    ptrdiff_t pitch;
} Level;

static int level_side(int side, int level) { return int_max(side >> level, 1); }

static Level texture_level(const Texture *texture, int level) {
    int width = level_side(texture->width, level);
    ptrdiff_t pitch = width + 2;
    return (Level){texture->texels + texture->level_start[level] + pitch + 1, width,
                   level_side(texture->height, level), pitch};
}

static void fill_border(const Texture *texture, Level level) {
    int before_first = texture->wrap_u == WRAP_REPEAT ? level.width - 1 : 0;
    for (int y = 0; y < level.height; y++) {
        Pixel *row = level.texels + y * level.pitch;
        row[-1] = row[before_first];
        row[level.width] = row[level.width - 1 - before_first];
    }
    int above_first = texture->wrap_v == WRAP_REPEAT ? level.height - 1 : 0;
    Pixel *top = level.texels - 1;
    size_t row_bytes = (size_t)level.pitch * sizeof *top;
    memcpy(top - level.pitch, top + above_first * level.pitch, row_bytes);
    memcpy(top + level.height * level.pitch, top + (level.height - 1 - above_first) * level.pitch, row_bytes);
}

// The first of the two source texels under target texel `i`. Odd sides drop their middle texel rather than
// their last, so that the image does not creep towards one corner. A side of 1 reads its border.
static int source_texel(int i, int source_side, int target_side) {
    return 2 * i + (source_side > 2 * target_side && 2 * i >= target_side);
}

static void halve_run(const Pixel *upper, const Pixel *lower, Pixel *restrict row, ptrdiff_t count) {
    for (ptrdiff_t x = 0; x < count; x++)
        row[x] = texels_average(upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]);
}

static void halve(Level source, Level target) {
    for (int y = 0; y < target.height; y++) {
        const Pixel *upper = source.texels + source_texel(y, source.height, target.height) * source.pitch;
        const Pixel *lower = upper + source.pitch;
        Pixel *row = target.texels + y * target.pitch;
        // In two runs, each of which is simple enough to be vectorized.
        int middle = (target.width + 1) / 2, rest = source_texel(middle, source.width, target.width);
        halve_run(upper, lower, row, middle);
        halve_run(upper + rest, lower + rest, row + middle, target.width - middle);
    }
}

static bool has_alpha(Level level) {
    Pixel common_bits = ~0U;
    for (int y = 0; y < level.height; y++)
        for (int x = 0; x < level.width; x++) common_bits &= level.texels[y * level.pitch + x];
    return common_bits >> 24 != 255;
}

bool texture_check_size(int64_t width, int64_t height, Error *error) {
    if (width < 1 || height < 1) return error_set(error, "the image has no pixels");
    return (width <= TEXTURE_MAX_SIDE && height <= TEXTURE_MAX_SIDE) ||
           error_set(error, "more than %d pixels a side: %" PRId64 " x %" PRId64, TEXTURE_MAX_SIDE, width,
                     height);
}

bool texture_allocate(Texture *texture, int64_t width, int64_t height, Error *error) {
    *texture = (Texture){0};
    if (!texture_check_size(width, height, error)) return false;
    texture->width = (int)width;
    texture->height = (int)height;
    int32_t total = 0;
    for (int level = 0; int_max(texture->width, texture->height) >> level; level++) {
        texture->level_start[texture->level_count++] = total;
        total += (level_side(texture->width, level) + 2) * (level_side(texture->height, level) + 2);
    }
    texture->texels = memory_array((size_t)total, sizeof(Pixel));
    return texture->texels || error_out_of_memory(error);
}

void texture_finish(Texture *texture) {
    texture->has_alpha = has_alpha(texture_level(texture, 0));
    for (int level = 0; level < texture->level_count; level++) {
        if (level > 0) halve(texture_level(texture, level - 1), texture_level(texture, level));
        fill_border(texture, texture_level(texture, level));
    }
}

bool texture_create(Texture *texture, const TextureDef *def, Error *error) {
    if (!texture_allocate(texture, def->width, def->height, error)) return false;
    size_t width = (size_t)def->width, pitch = def->pitch ? def->pitch : width;
    for (int y = 0; y < def->height; y++)
        memcpy(texture_row(texture, y), def->pixels + (size_t)y * pitch, width * sizeof(Pixel));
    texture->wrap_u = def->wrap_u;
    texture->wrap_v = def->wrap_v;
    texture->nearest = def->nearest;
    texture_finish(texture);
    return true;
}

// As halve(). Texels with less alpha than `least_solid` count as holes and the others as solid, unless it is
// 0.
static void halve_mask(Level source, Level target, uint32_t least_solid) {
    for (int y = 0; y < target.height; y++)
        for (int x = 0; x < target.width; x++) {
            const Pixel *first = source.texels +
                                 source_texel(y, source.height, target.height) * source.pitch +
                                 source_texel(x, source.width, target.width);
            const Pixel four[4] = {first[0], first[1], first[source.pitch], first[source.pitch + 1]};
            uint32_t cover = 0, sums[3] = {0};
            for (int i = 0; i < 4; i++) {
                uint32_t alpha = four[i] >> 24, weight = !least_solid           ? alpha
                                                         : alpha >= least_solid ? 255
                                                                                : 0;
                cover += weight;
                for (int channel = 0; channel < 3; channel++)
                    sums[channel] += weight * (four[i] >> 8 * channel & 255);
            }
            // Filtering reads the holes beside an edge too, so they keep a colour.
            Pixel colour = cover ? 0 : texels_average(four[0], four[1], four[2], four[3]) & 0xffffff;
            for (int channel = 0; cover && channel < 3; channel++)
                colour |= (sums[channel] + cover / 2) / cover << 8 * channel;
            // Ties go up and down in turn, or each level would be a little more solid than the last.
            target.texels[y * target.pitch + x] = colour | (cover + 1 + (uint32_t)((x + y) & 1)) / 4 << 24;
        }
}

bool texture_make_mask(Texture *mask, const Texture *texture, float cutoff, Error *error) {
    if (!texture_allocate(mask, texture->width, texture->height, error)) return false;
    Pixel *texels = mask->texels;
    *mask = *texture;
    mask->texels = memcpy(texels, texture->texels,
                          (size_t)(texture->width + 2) * (size_t)(texture->height + 2) * sizeof *texels);
    for (int level = 1; level < mask->level_count; level++) {
        halve_mask(texture_level(mask, level - 1), texture_level(mask, level),
                   level == 1 ? (uint32_t)clamp(ceil(cutoff * 255.0), 1, 256) : 0);
        fill_border(mask, texture_level(mask, level));
    }
    return true;
}

void texture_release(Texture *texture) {
    free(texture->texels);
    texture->texels = NULL;
}
