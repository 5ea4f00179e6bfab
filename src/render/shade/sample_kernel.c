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

// From the centre of the border's first texel.
INLINE Ints position_along(Floats t, Wrap mode, Ints size) {
    return ints_round(wrap(t, mode) * floats_from_ints(size * TEXEL)) + TEXEL / 2;
}

INLINE Ints sharpened(Ints position, Ints level) {
    return ints_select(ints_equal(level, ints_of(0)), (position + (TEXEL / 2 - 1)) & -TEXEL, position);
}

// `plain` promises a texture that repeats, is not transformed and is not magnified into squares.
INLINE void find_footprints(const Surfaces *surfaces, const MaterialMap *map, const Texture *texture,
                            bool plain, Footprints *restrict footprints) {
    const float(*m)[3] = map->transform;
    const TexturePoints *points = surfaces->points[map->uv_set != 0];
    // A rate times its weight is twice the square of the texels that a pixel spans. With many samples in a
    // pixel, each stands for a smaller area.
    float sharpness = surfaces->tile->frame->def->anti_aliased ? 2.0F / 6 : 2;
    float width_squared = (float)(texture->width * texture->width),
          height_squared = (float)(texture->height * texture->height);
    float u_weight = sharpness * (m[0][0] * m[0][0] * width_squared + m[1][0] * m[1][0] * height_squared);
    float v_weight = sharpness * (m[0][1] * m[0][1] * width_squared + m[1][1] * m[1][1] * height_squared);
    float widest_span = (float)(1 << 2 * (texture->level_count - 1));
    Ints full_width = ints_of(texture->width), full_height = ints_of(texture->height);

    for (int i = 0; i < surfaces->count; i++) {
        TexturePoints at = points[i];
        // Half of this float's exponent is the rounded logarithm of the span.
        Floats span = floats_clamp(floats_max(at.u_rate * u_weight, at.v_rate * v_weight), 1, widest_span);
        Ints level = (floats_bits(span) - (127 << 23)) >> 24;
        Ints width = ints_max(full_width >> level, ints_of(1)),
             height = ints_max(full_height >> level, ints_of(1));

        Floats u = plain ? at.u : at.u * m[0][0] + at.v * m[0][1] + m[0][2];
        Floats v = plain ? at.v : at.u * m[1][0] + at.v * m[1][1] + m[1][2];
        Ints x = position_along(u, plain ? WRAP_REPEAT : texture->wrap_u, width);
        Ints y = position_along(v, plain ? WRAP_REPEAT : texture->wrap_v, height);
        if (!plain && texture->nearest) {
            x = sharpened(x, level);
            y = sharpened(y, level);
        }
        Ints pitch = width + 2;
        Ints upper = ints_pick(texture->level_start, level) + (y >> TEXEL_BITS) * pitch + (x >> TEXEL_BITS);
        ints_store(footprints[i].upper, upper);
        ints_store(footprints[i].lower, upper + pitch);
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
