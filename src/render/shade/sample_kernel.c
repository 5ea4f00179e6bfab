// Bilinear sampling of the mip level whose texels are nearest in size to a pixel.
#include "render/shade/surfaces.h"

// Positions count in 128ths of a texel.
enum { TEXEL_BITS = 7, TEXEL = 1 << TEXEL_BITS };

// The four texels of each lane, as texels_filter() takes them.
typedef struct {
    int32_t upper[LANES], lower[LANES];
    Ints across, down;
} Footprints;

// Into the range 0 to 1, even for what is not a number.
INLINE Floats wrap(Floats t, Wrap mode) {
    if (mode == WRAP_REPEAT) return floats_positive(t - floats_floor(t));
    if (mode == WRAP_CLAMP) return floats_clamp(t, 0, 1);
    Floats half = t * 0.5F;
    return 1.0F - floats_abs(2.0F * floats_positive(half - floats_floor(half)) - 1.0F);
}

// The mip level of each lane.
typedef struct {
    Ints numbers, starts, pitches;
    Floats widths, heights; // in positions
} Levels;

INLINE Levels levels_of(const Texture *texture, Ints numbers) {
    Ints widths = ints_max(ints_of(texture->width) >> numbers, ints_of(1)),
         heights = ints_max(ints_of(texture->height) >> numbers, ints_of(1));
    return (Levels){numbers, ints_pick(texture->level_start, numbers), widths + 2,
                    floats_from_ints(widths * TEXEL), floats_from_ints(heights * TEXEL)};
}

// From the centre of the border's first texel.
INLINE Ints position_along(Floats t, Wrap mode, Floats size) {
    return ints_round(wrap(t, mode) * size) + TEXEL / 2;
}

// Turns TexturePoints.span into a number whose exponent is the level to use.
static float span_factor(const Surfaces *surfaces, const MaterialMap *map) {
    const Tile *tile = surfaces->tile;
    const MaterialMap *first = first_map_of(surfaces->draw, map->uv_set != 0);
    // The span is the pixel's longer side, so the finer level is chosen a little beyond halfway. With many
    // samples in a pixel, each stands for a smaller area.
    float factor = tile->frame->def->anti_aliased ? 0.5F : 1.3F;
    if (map == first) return factor;
    return factor * fmaxf(texels_per_unit(tile, map, 0) / texels_per_unit(tile, first, 0),
                          texels_per_unit(tile, map, 1) / texels_per_unit(tile, first, 1));
}

INLINE Ints sharpened(Ints position, Ints level) {
    return ints_select(ints_equal(level, ints_of(0)), (position + (TEXEL / 2 - 1)) & -TEXEL, position);
}

// `plain` promises a texture that repeats, is not transformed and is not magnified into squares.
INLINE void find_footprints(const Surfaces *surfaces, const MaterialMap *map, const Texture *texture,
                            bool plain, Footprints *restrict footprints) {
    const float(*m)[3] = map->transform;
    const TexturePoints *points = surfaces->points[map->uv_set != 0];
    float factor = span_factor(surfaces, map), widest = (float)(1 << (texture->level_count - 1));
    Levels levels = levels_of(texture, ints_of(0));
    for (int i = 0, count = surfaces->count; i < count; i++) {
        TexturePoints at = points[i];
        Ints level = (floats_bits(floats_clamp(at.span * factor, 1, widest)) >> 23) - 127;
        if (mask_bits(ints_equal(level, levels.numbers)) != ALL_LANES) levels = levels_of(texture, level);

        Floats u = plain ? at.u : at.u * m[0][0] + at.v * m[0][1] + m[0][2];
        Floats v = plain ? at.v : at.u * m[1][0] + at.v * m[1][1] + m[1][2];
        Ints x = position_along(u, plain ? WRAP_REPEAT : texture->wrap_u, levels.widths);
        Ints y = position_along(v, plain ? WRAP_REPEAT : texture->wrap_v, levels.heights);
        if (!plain && texture->nearest) {
            x = sharpened(x, level);
            y = sharpened(y, level);
        }
        Ints upper = levels.starts + (y >> TEXEL_BITS) * levels.pitches + (x >> TEXEL_BITS);
        ints_store(footprints[i].upper, upper);
        ints_store(footprints[i].lower, upper + levels.pitches);
        __builtin_prefetch(texture->texels + footprints[i].upper[0]);
        __builtin_prefetch(texture->texels + footprints[i].lower[LANES - 1]);
        footprints[i].across = x & (TEXEL - 1);
        footprints[i].down = y & (TEXEL - 1);
    }
}

static bool is_plain(const MaterialMap *map, const Texture *texture) {
    const float(*m)[3] = map->transform;
    return m[0][0] == 1 && m[0][1] == 0 && m[0][2] == 0 && m[1][0] == 0 && m[1][1] == 1 && m[1][2] == 0 &&
           texture->wrap_u == WRAP_REPEAT && texture->wrap_v == WRAP_REPEAT && !texture->nearest;
}

void KERNEL(surfaces_sample)(const Surfaces *surfaces, MapKind kind, Ints texels[QUEUE_LENGTH]) {
    const MaterialMap *map = &surfaces->draw->material->maps[kind];
    const Texture *texture = &surfaces->tile->frame->stage->scene->textures[map->texture];
    Footprints footprints[QUEUE_LENGTH];
    if (is_plain(map, texture))
        find_footprints(surfaces, map, texture, true, footprints);
    else
        find_footprints(surfaces, map, texture, false, footprints);
    const Pixel *image = texture->texels;
    for (int i = 0, count = surfaces->count; i < count; i++)
        texels[i] = texels_filter(image, footprints[i].upper, footprints[i].lower, footprints[i].across,
                                  footprints[i].down);
}
